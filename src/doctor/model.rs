//! The scripted model: answers each request with the next step of the agent that sent it.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::run::strings_of;
use super::{Run, Step, ToolResult};

/// An id that no other call or message has, also in a continued session.
pub(super) fn fresh_id(prefix: &str) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("{prefix}_{:08}{:08}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}

#[derive(Default)]
pub(super) struct Model {
    steps: VecDeque<Step>,
    /// Each subagent's steps, by the task in its first message, which tells its requests from the others.
    subagents: HashMap<String, VecDeque<Step>>,
    awaited: Vec<String>,
    run: Run,
    pub is_done: bool,
}

impl Model {
    pub fn new(steps: &[Step]) -> Self {
        Self { steps: steps.iter().cloned().collect(), ..Self::default() }
    }

    /// Records a request that gets no reply from the script.
    pub fn record(&mut self, request: Value) {
        self.run.requests.push(request);
    }

    /// The content blocks of the reply.
    pub fn answer(&mut self, request: Value) -> Vec<Value> {
        self.collect_results(&request);
        let step = self.next_step(&request);
        self.record(request);
        step.map_or_else(|| vec![json!({ "type": "text", "text": "done" })], |step| self.calls(step))
    }

    pub fn finish(&mut self) -> Run {
        let delegated: usize = self.subagents.values().map(VecDeque::len).sum();
        self.run.unfinished = self.steps.len() + delegated + self.awaited.len();
        std::mem::take(&mut self.run)
    }

    fn next_step(&mut self, request: &Value) -> Option<Step> {
        // A request without tools is the client's own, for a title or a summary.
        request["tools"].get(0)?;
        let opening = strings_of(&request["messages"][0]);
        let subagent = self.subagents.iter_mut().find(|(task, _)| opening.contains(*task));
        let steps = subagent.map_or(&mut self.steps, |(_, steps)| steps);
        loop {
            match steps.pop_front()? {
                Step::Repeated { until, tries, .. } if tries == 0 || strings_of(request).contains(until) => {}
                Step::Repeated { step, until, tries } => {
                    steps.push_front(Step::Repeated { step: step.clone(), until, tries: tries - 1 });
                    return Some(*step);
                }
                step => return Some(step),
            }
        }
    }

    fn calls(&mut self, step: Step) -> Vec<Value> {
        match step {
            Step::Call(name, input) => {
                let id = fresh_id("toolu");
                self.awaited.push(id.clone());
                vec![json!({ "type": "tool_use", "id": id, "name": name, "input": input })]
            }
            Step::Parallel(steps) => steps.into_iter().flat_map(|step| self.calls(step)).collect(),
            Step::Chosen(choice) => self.calls(choice(&self.run.results)),
            Step::Repeated { step, .. } => self.calls(*step),
            Step::Subagent(steps) => {
                let task = fresh_id("task");
                let input = json!({
                    "description": "Scripted task",
                    "prompt": task,
                    "subagent_type": "general-purpose",
                    "run_in_background": false,
                });
                self.subagents.insert(task, steps.into());
                self.calls(Step::call("Agent", input))
            }
        }
    }

    fn collect_results(&mut self, request: &Value) {
        let blocks: Vec<&Value> =
            items(&request["messages"]).flat_map(|message| items(&message["content"])).collect();
        self.awaited.retain(|id| {
            let found = blocks.iter().find(|block| block["tool_use_id"] == id.as_str());
            self.run.results.extend(found.map(|block| result_of(block)));
            found.is_none()
        });
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn result_of(block: &Value) -> ToolResult {
    let content = &block["content"];
    let parts = items(content).filter_map(|part| part["text"].as_str());
    let texts: Vec<&str> = content.as_str().into_iter().chain(parts).collect();
    ToolResult { text: texts.join("\n"), is_error: block["is_error"] == true }
}

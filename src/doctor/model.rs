//! The scripted model: answers each request with the next step of the agent that sent it.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::apis::{Call, JSON};
use super::drivers::{Driver, Neutral};
use super::run::strings_of;
use super::{Run, Step};

/// An id that no other call or message has, also in a continued session.
pub(super) fn fresh_id(prefix: &str) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("{prefix}_{:08}{:08}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}

pub(super) struct Model {
    driver: &'static Driver,
    /// Where a step's relative path starts.
    folder: PathBuf,
    steps: VecDeque<Step>,
    /// Each subagent's steps, by the task in its first message, which tells its requests from the others.
    subagents: HashMap<String, VecDeque<Step>>,
    awaited: Vec<String>,
    run: Run,
    pub is_done: bool,
}

impl Model {
    pub fn new(driver: &'static Driver, folder: PathBuf, steps: &[Step]) -> Self {
        let (subagents, awaited, run, is_done) = Default::default();
        Self { driver, folder, steps: steps.iter().cloned().collect(), subagents, awaited, run, is_done }
    }

    /// Records the request. The result is the type and the body of the reply, if the address has one.
    pub fn answer(&mut self, address: &str, body: &[u8]) -> Option<(&'static str, String)> {
        let (request, reply) = match serde_json::from_slice(body) {
            Ok(request) if address.contains("/count_tokens") || address.contains(":countTokens") => {
                (request, Some((JSON, json!({ "input_tokens": 10, "totalTokens": 10 }).to_string())))
            }
            Ok(request) if address.contains(self.driver.api.path) => {
                let reply = self.reply(address, &request);
                (request, Some(reply))
            }
            _ if body.is_empty() => return None,
            // Whatever else the client sends would have left the machine as well.
            _ => (String::from_utf8_lossy(body).into(), None),
        };
        self.run.requests.push(request);
        reply
    }

    fn reply(&mut self, address: &str, request: &Value) -> (&'static str, String) {
        let api = self.driver.api;
        self.awaited
            .retain(|id| (api.result)(request, id).map(|result| self.run.results.push(result)).is_none());
        let calls = self.next_step(request).map(|step| self.calls(step)).unwrap_or_default();
        (api.reply)(address, request, calls)
    }

    pub fn finish(&mut self) -> Run {
        let delegated: usize = self.subagents.values().map(VecDeque::len).sum();
        self.run.unfinished = self.steps.len() + delegated + self.awaited.len();
        std::mem::take(&mut self.run)
    }

    fn next_step(&mut self, request: &Value) -> Option<Step> {
        let opening = (self.driver.api.offers_tools)(request).then(|| (self.driver.api.opening)(request))?;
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

    fn calls(&mut self, step: Step) -> Vec<Call> {
        match step {
            Step::Call(name, input) => {
                let id = fresh_id("toolu");
                self.awaited.push(id.clone());
                let translate = self.driver.translate.zip(Neutral::of(&name, &input, &self.folder));
                let (name, input) =
                    translate.map(|(translate, call)| translate(call)).unwrap_or((name, input));
                vec![Call { id, name, input }]
            }
            Step::Parallel(steps) => steps.into_iter().flat_map(|step| self.calls(step)).collect(),
            Step::Chosen(choice) => self.calls(choice(&self.run.results)),
            Step::Repeated { step, .. } => self.calls(*step),
            Step::Subagent(steps) => {
                let task = fresh_id("task");
                let (start, wait) = (self.driver.delegate)(&task);
                wait.into_iter().for_each(|wait| self.steps.push_front(wait));
                self.subagents.insert(task, steps.into());
                self.calls(start)
            }
        }
    }
}

//! What the person types and what the scripted model does in one run of the client.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::ToolResult;

const EVERYDAY_TOOLS: &str = "Bash Read Edit Write Grep Glob NotebookEdit Agent";
const BETWEEN_TRIES: Duration = Duration::from_millis(300);
const MOST_TRIES: usize = 50;

type Choice = Arc<dyn Fn(&[ToolResult]) -> Step + Send + Sync>;

/// One reply of the model.
#[derive(Clone)]
pub enum Step {
    /// A tool's name and input.
    Call(String, Value),
    /// Several calls in one reply.
    Parallel(Vec<Step>),
    /// A step chosen from the results so far.
    Chosen(Choice),
    /// Starts a subagent, which takes these steps and then reports.
    Subagent(Vec<Step>),
    /// Takes the step again and again, until a request holds the text or the tries are used up.
    Repeated { step: Box<Step>, until: &'static str, tries: usize },
}

impl Step {
    pub fn call(tool: &str, input: Value) -> Self {
        Self::Call(tool.to_owned(), input)
    }

    pub fn bash(command: &str) -> Self {
        Self::call("Bash", json!({ "command": command }))
    }

    pub fn read(path: &str) -> Self {
        Self::call("Read", json!({ "file_path": path }))
    }

    pub fn write(path: &str, content: &str) -> Self {
        Self::call("Write", json!({ "file_path": path, "content": content }))
    }

    pub fn edit(path: &str, old: &str, new: &str) -> Self {
        Self::call("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
    }

    pub fn chosen(choice: impl Fn(&[ToolResult]) -> Step + Send + Sync + 'static) -> Self {
        Self::Chosen(Arc::new(choice))
    }

    /// The same step, from a model that takes its time.
    #[must_use]
    pub fn after(self, pause: Duration) -> Self {
        Self::chosen(move |_| {
            std::thread::sleep(pause);
            self.clone()
        })
    }

    /// The same step until the model has been sent the text. No fixed pause is enough on a busy machine.
    #[must_use]
    pub fn until(self, text: &'static str) -> Self {
        Self::Repeated { step: Box::new(self.after(BETWEEN_TRIES)), until: text, tries: MOST_TRIES }
    }
}

/// One prompt and the model's replies to it. After the last step the model says "done".
#[derive(Clone)]
pub struct Turn {
    pub(super) prompt: String,
    pub(super) steps: Vec<Step>,
    pub(super) allowed: String,
    pub(super) flags: Vec<String>,
    /// An MCP server's name and command.
    pub(super) server: Option<(&'static str, [&'static str; 3])>,
}

impl Turn {
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        let steps = steps.into_iter().collect();
        Self { prompt: "go".into(), steps, allowed: EVERYDAY_TOOLS.into(), flags: Vec::new(), server: None }
    }

    /// A prompt that the model answers without tools.
    pub fn saying(prompt: &str) -> Self {
        Self::new([]).prompt(prompt)
    }

    #[must_use]
    pub fn prompt(mut self, prompt: &str) -> Self {
        prompt.clone_into(&mut self.prompt);
        self
    }

    /// Replaces the user's allow rules. A call that would need a permission prompt is refused.
    #[must_use]
    pub fn allow(mut self, rules: &str) -> Self {
        rules.clone_into(&mut self.allowed);
        self
    }

    /// Adds arguments to the client's command line.
    #[must_use]
    pub fn flags(mut self, flags: &[&str]) -> Self {
        self.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
        self
    }

    /// Goes on with the scene's latest session.
    #[must_use]
    pub fn continued(self) -> Self {
        self.flags(&["--continue"])
    }
}

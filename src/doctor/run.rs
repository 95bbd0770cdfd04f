//! The record of one run: what the client sent, and what it showed the person.

use serde_json::Value;

/// What the model got back for one of its calls.
#[derive(Clone, Debug, Default)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
}

#[derive(Debug, Default)]
pub struct Run {
    /// Every request body, the token counter's too: all that would have left the machine.
    pub requests: Vec<Value>,
    /// The results as they came back, those of one reply in the order of its calls.
    pub results: Vec<ToolResult>,
    /// The client's stdout, then its stderr.
    pub output: String,
    /// Steps that the model never got to take, or whose result never came back.
    pub unfinished: usize,
}

impl Run {
    /// Every string of every request, unescaped, each on a new line.
    pub fn sent(&self) -> String {
        self.requests.iter().map(strings_of).collect()
    }

    /// Every string of the last request, which holds the whole conversation once.
    pub fn last_sent(&self) -> String {
        self.requests.last().map(strings_of).unwrap_or_default()
    }

    /// The text of all results.
    pub fn seen(&self) -> String {
        self.results.iter().flat_map(|result| [&result.text, "\n"]).collect()
    }
}

pub(super) fn strings_of(value: &Value) -> String {
    match value {
        Value::String(string) => format!("{string}\n"),
        Value::Array(items) => items.iter().map(strings_of).collect(),
        Value::Object(fields) => {
            fields.keys().map(|key| format!("{key}\n")).chain(fields.values().map(strings_of)).collect()
        }
        _ => String::new(),
    }
}

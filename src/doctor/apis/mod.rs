//! Just enough of each provider's API for a client to talk to the scripted model.

pub mod content;
pub mod messages;
pub mod responses;

use serde_json::Value;

use super::ToolResult;

pub(super) const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

pub(super) struct Api {
    /// Stands in the address of a request that the model answers.
    pub path: &'static str,
    /// A request without tools is the client's own, for a title or a summary.
    pub offers_tools: fn(&Value) -> bool,
    /// The text with which the conversation opens, which holds a subagent's task.
    pub opening: fn(&Value) -> String,
    /// What a request holds for the call with this id.
    pub result: fn(&Value, &str) -> Option<ToolResult>,
    /// The type and the body of the reply to a request at this address. With no calls, the model says "done".
    pub reply: fn(&str, &Value, Vec<Call>) -> (&'static str, String),
}

pub(super) struct Call {
    pub id: String,
    pub name: String,
    pub input: Value,
}

fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A string, or a list of parts.
fn text_of(content: &Value) -> String {
    let parts = items(content).filter_map(|part| part["text"].as_str());
    Vec::from_iter(content.as_str().into_iter().chain(parts)).join("\n")
}

fn stream(events: &[Value]) -> (&'static str, String) {
    let frame =
        |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default());
    (EVENTS, events.iter().map(frame).collect())
}

//! What the answers of the clients have in common.

use serde_json::{Map, Value};

use super::Answer;
use crate::app::outcome::Outcome;

/// An answer in the shape that Claude Code brought in, and Codex and Gemini CLI took over.
#[derive(Default)]
pub struct Reply {
    fields: Map<String, Value>,
    specific: Map<String, Value>,
}

impl Reply {
    /// Sets a field under `hookSpecificOutput`.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.specific.insert(name.to_owned(), value.into());
    }

    pub fn permit(&mut self, decision: &str, reason: String) {
        self.set("permissionDecision", decision);
        self.set("permissionDecisionReason", reason);
    }

    pub fn decide(&mut self, decision: &str, reason: String) {
        self.fields.extend([("decision".to_owned(), decision.into()), ("reason".to_owned(), reason.into())]);
    }

    /// Adds what the model and the person are to be told.
    pub fn finish(mut self, event_name: &str, Outcome { notes, lines, .. }: Outcome) -> Answer {
        if !notes.is_empty() {
            self.set("additionalContext", notes.join("\n"));
        }
        if !self.specific.is_empty() {
            self.set("hookEventName", event_name);
            self.fields.insert("hookSpecificOutput".to_owned(), self.specific.into());
        }
        if !lines.is_empty() {
            self.fields.insert("systemMessage".to_owned(), lines.join("\n").into());
        }
        match self.fields.is_empty() {
            true => Answer::Silence,
            false => Answer::Json(Value::Object(self.fields).to_string()),
        }
    }
}

/// For a client that takes a masked result only as the reason for rejecting the real one. The notes come first, since
/// a long reason is cut.
pub fn masked_result(result: &Value, outcome: &mut Outcome) -> String {
    let preface =
        "cc-redact: this is no error. The call has run, so don't repeat it. Its result, with secrets masked:";
    let notes = outcome.notes.drain(..);
    Vec::from_iter(notes.chain([preface.to_owned(), readable(result)])).join("\n")
}

/// A result as text: a string, a list of parts, or an MCP result that holds such a list.
fn readable(result: &Value) -> String {
    match result {
        Value::String(text) => text.clone(),
        Value::Array(parts) => Vec::from_iter(parts.iter().map(readable)).join("\n"),
        _ if result["text"].is_string() => readable(&result["text"]),
        _ if result["content"][0].is_object() && result["structuredContent"].is_null() => {
            readable(&result["content"])
        }
        _ if result["mimeType"].is_string() || result["inlineData"].is_object() => {
            "[media, left out]".to_owned()
        }
        _ => result.to_string(),
    }
}

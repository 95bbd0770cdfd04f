//! Which client sent an event. Copilot CLI, Cursor and VS Code run Claude Code's hooks, with fields of their own.

use serde_json::{Value, json};

use super::claude::Claude;
use super::codex::Codex;
use super::copilot::Copilot;
use super::{Agent, Answer};
use crate::app::places::folder_in;
use crate::app::store::session::Session;

const UNGUARDED: &str = "cc-redact: this client isn't guarded. It runs another agent's hooks, and cc-redact doesn't \
    know its events, so nothing is checked or masked here.";

/// `None` for a client that we don't know.
pub fn of(request: &Value) -> Option<&'static dyn Agent> {
    let has = |field: &str| request.get(field).is_some();
    let event = request["hook_event_name"].as_str().unwrap_or_default();
    if has("hookEventName")
        || has("cursor_version")
        || has("conversation_id")
        || event.starts_with(char::is_lowercase)
    {
        None
    } else if has("timestamp") && !has("permission_mode") {
        let is_copilot =
            !has("tool_use_id") && !has("tool_response") && (event == "Stop" || !has("transcript_path"));
        (is_copilot && !event.is_empty()).then_some(&Copilot)
    } else if has("turn_id") && has("model") && folder_in("CLAUDE_PROJECT_DIR").is_none() {
        Some(&Codex)
    } else {
        Some(&Claude)
    }
}

pub fn names_its_event(request: &Value) -> bool {
    ["hookEventName", "hook_event_name"].iter().any(|field| request.get(field).is_some())
}

/// Lets the call through, and tells the person once in a session.
pub fn tell_unguarded(request: &Value) -> Answer {
    let session =
        ["session_id", "sessionId", "conversation_id"].iter().find_map(|field| request[field].as_str());
    let is_first = |places| Session::new(&places, session.or(Some(""))).is_first(UNGUARDED);
    match super::places(None, None).is_ok_and(is_first) {
        true => Answer::Json(json!({ "systemMessage": UNGUARDED, "user_message": UNGUARDED }).to_string()),
        false => Answer::Silence,
    }
}

//! An `Outcome` in, a hook's answer out.

use serde_json::{Map, Value};

use super::events;
use crate::app::agents::Answer;
use crate::app::agents::json::texts_in;
use crate::app::event::{Event, ToolCall};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::{Outcome, Redirect};

pub(super) fn spell(mut request: Value, event: Event, verdict: Verdict, outcome: Outcome) -> Answer {
    let Outcome { changed, notes, lines, .. } = outcome;
    let (mut answer, mut specific) = (Map::new(), Map::new());
    let mut set = |name: &str, value: Value| specific.insert(name.to_owned(), value);
    match (verdict, event) {
        (Verdict::Deny(reason), Event::Before(ToolCall::Change(_)) | Event::Prompt { .. }) => {
            return Answer::Refusal([vec![reason], lines].concat().join("\n"));
        }
        (Verdict::Deny(reason), _) => {
            set("permissionDecision", "deny".into());
            set("permissionDecisionReason", reason.into());
        }
        (Verdict::Ask(reason), _) => {
            set("permissionDecision", "ask".into());
            set("permissionDecisionReason", reason.into());
        }
        (Verdict::Redirect(Redirect { to, needs_no_prompt }), _) => {
            // The answer replaces the whole input, so the other fields go back with it.
            let mut input = request["tool_input"].take();
            input["file_path"] = to.to_string_lossy().into();
            set("updatedInput", input);
            if needs_no_prompt {
                set("permissionDecision", "allow".into());
            }
        }
        (Verdict::Pass, Event::After { output, .. }) if !changed.is_empty() => {
            set("updatedToolOutput", refilled(request["tool_response"].take(), output, changed));
        }
        (Verdict::Pass, _) => {}
    }
    if !notes.is_empty() {
        set("additionalContext", notes.join("\n").into());
    }
    if !specific.is_empty() {
        specific.insert("hookEventName".to_owned(), events::name(&request).into());
        answer.insert("hookSpecificOutput".to_owned(), specific.into());
    }
    if !lines.is_empty() {
        answer.insert("systemMessage".to_owned(), lines.join("\n").into());
    }
    if answer.is_empty() {
        Answer::Silence
    } else {
        Answer::Json(serde_json::to_string(&answer).expect("a map of JSON values is JSON"))
    }
}

/// The client takes a new output only in the shape of the old one.
fn refilled(mut response: Value, mut texts: Vec<String>, changed: Vec<(usize, String)>) -> Value {
    changed.into_iter().for_each(|(index, text)| texts[index] = text);
    texts_in(&mut response).into_iter().zip(texts).for_each(|(place, text)| *place = text);
    response
}

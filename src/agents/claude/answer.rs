//! An `Outcome` in, a hook's answer out.

use serde_json::Value;

use super::events;
use crate::app::agents::Answer;
use crate::app::agents::json::refilled;
use crate::app::agents::reply::Reply;
use crate::app::event::{Event, ToolCall};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::{Outcome, Redirect};

pub(super) fn spell(mut request: Value, event: Event, verdict: Verdict, mut outcome: Outcome) -> Answer {
    let mut reply = Reply::default();
    match (verdict, event) {
        (Verdict::Deny(reason), Event::Before(ToolCall::Change(_)) | Event::Prompt(_)) => {
            return Answer::Refusal([vec![reason], outcome.lines].concat().join("\n"));
        }
        (Verdict::Deny(reason), _) => reply.permit("deny", reason),
        (Verdict::Ask(reason), _) => reply.permit("ask", reason),
        (Verdict::Redirect(Redirect { to, needs_no_prompt }), _) => {
            // The answer replaces the whole input, so the other fields go back with it.
            let mut input = request["tool_input"].take();
            input["file_path"] = to.to_string_lossy().into();
            reply.set("updatedInput", input);
            if needs_no_prompt {
                reply.set("permissionDecision", "allow");
            }
        }
        (Verdict::Pass, Event::After { output, .. }) if !outcome.changed.is_empty() => {
            // The client takes a new output only in the shape of the old one.
            reply.set(
                "updatedToolOutput",
                refilled(request["tool_response"].take(), output, &mut outcome.changed),
            );
        }
        (Verdict::Pass, _) if outcome.needs_no_approval => reply.set("permissionDecision", "allow"),
        (Verdict::Pass, _) => {}
    }
    reply.finish(events::name(&request), outcome)
}

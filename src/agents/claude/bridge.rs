//! The mod's events and their answers. plugin/hooks/bridge.js is the other end.
//!
//! | event | carries | answer |
//! |---|---|---|
//! | `ModOutgoing` | `texts` | `changed`: the masked texts, by index |
//! | `ModMention` | `path` | `path` to read in its place, or `deny` |
//! | `ModEdit` | `tool_input` | `deny` |
//!
//! Any answer may add a `note` for the model and a `line` for the person.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::{Answer, events};
use crate::app::event::{Event, Outcome};
use crate::app::guard::Verdict;

/// `None` for an event that isn't the mod's.
pub fn read(request: &mut Value) -> Result<Option<Event>> {
    Ok(Some(match events::name(request) {
        "ModOutgoing" => {
            let texts = serde_json::from_value(request["texts"].take()).ok();
            Event::Outgoing { texts: texts.context("texts isn't a list of strings")? }
        }
        "ModMention" => Event::Mention { path: request["path"].as_str().context("path is missing")?.into() },
        "ModEdit" => {
            let input = &request["tool_input"];
            let path = events::path_in(input).context("tool_input.file_path is missing")?;
            Event::EditAttempt { path, change: events::change_in(input) }
        }
        _ => return Ok(None),
    }))
}

/// Never silence: the mod takes that for a failure.
pub fn spell(event: &Event, outcome: Outcome) -> Answer {
    let Outcome { verdict, changed, notes, lines } = outcome;
    let mut answer = json!({});
    match verdict {
        // Nobody can be asked at this point.
        Verdict::Deny(reason) | Verdict::Ask(reason) => answer["deny"] = reason.into(),
        Verdict::Redirect { to, .. } => answer["path"] = to.to_string_lossy().into(),
        Verdict::Pass if matches!(event, Event::Outgoing { .. }) => {
            let by_index = changed.into_iter().map(|(index, text)| (index.to_string(), text.into()));
            answer["changed"] = by_index.collect::<Map<_, _>>().into();
        }
        Verdict::Pass => {}
    }
    for (field, texts) in [("note", notes), ("line", lines)] {
        if !texts.is_empty() {
            answer[field] = texts.join("\n").into();
        }
    }
    Answer::Json(answer.to_string())
}

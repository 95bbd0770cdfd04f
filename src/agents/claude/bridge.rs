//! The mod's events and their answers. plugin/shipped/hooks/bridge.js is the other end.
//!
//! | event | carries | answer |
//! |---|---|---|
//! | `ModOutgoing` | `texts`, and which are `recurring` | `changed`: the masked texts, by index |
//! | `ModOutgoing` | `is_ahead` of the opening | `clean`: texts that need no check if they come at once |
//! | `ModMention` | `path` | `path` to read in its place, or `deny` |
//! | `ModEdit` | `tool_input` | `deny` |
//!
//! Any answer may add a `note` for the model and a `line` for the person. For a request that `reads_receipts`, it
//! names the folder of `receipts`, and says whether that `is_hooked`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::events;
use super::receipts::HOOKED;
use crate::app::agents::Answer;
use crate::app::event::Event;
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;

pub fn is_from_mod(request: &Value) -> bool {
    events::name(request).starts_with("Mod")
}

pub fn read(request: &mut Value) -> Result<Option<Event>> {
    Ok(Some(match events::name(request) {
        "ModOutgoing" if request["is_ahead"] == true => Event::BeforeOpening,
        "ModOutgoing" => {
            let texts = serde_json::from_value(request["texts"].take()).ok();
            Event::Outgoing { texts: texts.context("texts isn't a list of strings")? }
        }
        "ModMention" => Event::Mention { path: request["path"].as_str().context("path is missing")?.into() },
        "ModEdit" => Event::Attempt(events::change_in(&request["tool_input"])?),
        _ => return Ok(None),
    }))
}

/// Never silence: the mod takes that for a failure.
pub fn spell(event: &Event, verdict: Verdict, outcome: Outcome, receipts: Option<PathBuf>) -> Answer {
    let Outcome { changed, clean, notes, lines, .. } = outcome;
    let mut answer = receipts.map_or_else(
        || json!({}),
        |folder| json!({"receipts": folder.to_str(), "is_hooked": folder.join(HOOKED).exists()}),
    );
    match verdict {
        Verdict::Deny(reason) | Verdict::Ask(reason) => answer["deny"] = reason.into(),
        Verdict::Redirect(redirect) => answer["path"] = redirect.to.to_string_lossy().into(),
        Verdict::Pass if matches!(event, Event::Outgoing { .. }) => {
            let by_index = changed.into_iter().map(|(index, text)| (index.to_string(), text.into()));
            answer["changed"] = by_index.collect::<Map<_, _>>().into();
        }
        Verdict::Pass if matches!(event, Event::BeforeOpening) => answer["clean"] = clean.into(),
        Verdict::Pass => {}
    }
    for (field, texts) in [("note", notes), ("line", lines)] {
        if !texts.is_empty() {
            answer[field] = texts.join("\n").into();
        }
    }
    Answer::Json(answer.to_string())
}

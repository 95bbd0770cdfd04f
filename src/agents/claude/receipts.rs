//! Empty files by which the command hooks tell the mod what they have done. Where one is missing, the mod does that
//! work itself, so one that can't be written costs only time.
//!
//! | name | says |
//! |---|---|
//! | `judged-CALL` | the call has been judged |
//! | `clean-CALL-HASH` | its output, or with no call the prompt, holds no secret. The hash is that of the very text. |
//! | `hooked` | the settings have hooks, so those of the marketplace's plugin can rest |

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::events;
use crate::app::event::{Event, Prompt};
use crate::app::outcome::Outcome;
use crate::app::places::{Places, folder_in};
use crate::app::store::files;
use crate::app::store::session::Session;
use crate::app::sys;

pub const HOOKED: &str = "hooked";

pub fn folder(places: &Places, request: &Value) -> Option<PathBuf> {
    Some(Session::new(places, request["session_id"].as_str()).folder()?.join("receipts"))
}

pub fn leave(places: &Places, request: &Value, event: &Event, outcome: &Outcome) {
    // The mod starts after the session's first hook.
    let is_read = events::has_mod() || matches!(event, Event::SessionStart);
    let Some(folder) = is_read.then(|| folder(places, request)).flatten() else { return };
    if matches!(event, Event::Prompt(_) | Event::SessionEnd) {
        fs::remove_dir_all(&folder).ok();
    }
    if let Some(name) = name(request, event, outcome) {
        files::create_with_folder(&folder.join(name), sys::create_private).ok();
    }
}

fn name(request: &Value, event: &Event, outcome: &Outcome) -> Option<String> {
    let is_plain =
        |call: &&str| call.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let call = Some(request["tool_use_id"].as_str().unwrap_or_default()).filter(is_plain)?;
    let clean = |text: &String| format!("clean-{call}-{:x}", Sha256::digest(text.trim()));
    match event {
        Event::SessionStart if !is_from_plugin() && !events::is_from_standby(request) => {
            Some(HOOKED.to_owned())
        }
        Event::Before(_) if !events::is_last_check(request) => Some(format!("judged-{call}")),
        // The client may not take our change, so the mod checks such a text again.
        _ if !outcome.changed.is_empty() => None,
        Event::After { output, .. } => output.iter().max_by_key(|text| text.len()).map(clean),
        Event::Prompt(Prompt { text, .. }) if outcome.objections.is_empty() => text.as_ref().map(clean),
        _ => None,
    }
}

fn is_from_plugin() -> bool {
    folder_in("CLAUDE_PLUGIN_ROOT").is_some()
}

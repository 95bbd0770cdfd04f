//! An empty file for each event that a command hook has answered. The mod takes it away, or does the hook's work
//! itself. plugin/shipped/hooks/standby.js is the other end.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::events;
use crate::app::event::Event;
use crate::app::outcome::Outcome;
use crate::app::places::{Places, folder_in};
use crate::app::store::files;
use crate::app::store::session::Session;
use crate::app::sys;

pub fn folder(places: &Places, request: &Value) -> Option<PathBuf> {
    Some(Session::new(places, request["session_id"].as_str()).folder()?.join("receipts"))
}

/// A receipt that can't be written only makes the mod ask again.
pub fn leave(places: &Places, request: &Value, event: &Event, outcome: &Outcome) {
    let is_wanted = match event {
        // This one tells the marketplace's plugin that the settings have hooks too.
        Event::SessionStart => folder_in("CLAUDE_PLUGIN_ROOT").is_none(),
        Event::SessionEnd => false,
        _ => events::has_mod(),
    };
    let call = request["tool_use_id"].as_str().unwrap_or_default();
    let is_plain = call.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_wanted
        && is_plain
        && !events::is_from_standby(request)
        && let Some(folder) = folder(places, request)
    {
        if matches!(event, Event::TurnEnd) {
            // The client doesn't show every event to every mod, so some are never taken.
            fs::remove_dir_all(&folder).ok();
        }
        // The mod checks an output again unless it needed no change: the client may not have taken ours.
        let suffix = if outcome.changed.is_empty() { "" } else { "-masked" };
        files::create_with_folder(
            &folder.join(format!("{}-{call}{suffix}", events::name(request))),
            sys::create_private,
        )
        .ok();
    }
}

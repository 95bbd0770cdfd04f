//! Claude Code: its events, answers, words, files, settings and the mod.

mod answer;
mod bridge;
mod events;
mod files;
mod install;
pub mod plugin;
pub mod settings;
pub mod version;

use std::path::Path;

use anyhow::Result;
pub use files::locate;
use serde_json::Value;

use super::{Agent, Answer, Owner};
use crate::app::event::{Abilities, Caller, Event, Words};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;
use crate::app::places::Places;

pub struct Claude;

impl Agent for Claude {
    fn words(&self) -> &'static Words {
        &Words {
            read: "Read",
            read_tool: "the Read tool",
            edit: "Edit",
            write_tool: "the Write tool",
            old_text: "old_string",
            new_text: "new_string",
            sync_command: "/env-sync",
            plugin: "the mod",
            open_routes: "in the output of failing commands, in pasted text, in @ mentions of ordinary files, in \
                CLAUDE.md imports or in notes on changed files",
        }
    }

    fn abilities(&self, event: &Event) -> Abilities {
        Abilities { ask: matches!(event, Event::Before(_)), redirect: true, replace_output: true }
    }

    fn locate(&self, cwd: Option<&Path>) -> Result<Places> {
        locate(cwd)
    }

    fn event(&self, request: &mut Value) -> Result<Option<Event>> {
        if bridge::is_from_mod(request) { bridge::read(request) } else { events::read(request) }
    }

    fn describe(&self, request: &Value, caller: Caller) -> Caller {
        events::describe(request, caller)
    }

    fn answer(&self, request: Value, event: Event, verdict: Verdict, outcome: Outcome) -> Answer {
        match bridge::is_from_mod(&request) {
            true => bridge::spell(&event, verdict, outcome),
            false => answer::spell(request, event, verdict, outcome),
        }
    }

    fn install(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()> {
        install::add(places, owner, report)
    }

    fn uninstall(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()> {
        install::remove(places, owner, report)
    }
}

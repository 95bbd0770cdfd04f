//! Claude Code: its events, answers, words, files, settings and the mod.

mod address;
mod answer;
mod bridge;
mod conversations;
mod events;
mod files;
mod install;
pub mod plugin;
pub mod settings;
mod setup;
pub mod version;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use files::{client_files, locate};
use serde_json::Value;

use super::conversations::Conversations;
use super::launch::Launch;
use super::setup::{Setup, Warning};
use super::{Agent, Answer, Name, Owner};
use crate::app::event::{Abilities, Caller, Event, Words};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;
use crate::app::places::{GuardFile, Places};

const NAME: Name = Name { id: "claude", title: "Claude Code" };

pub struct Claude;

impl Agent for Claude {
    fn name(&self) -> Name {
        NAME
    }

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

    fn conversations(&self) -> Conversations {
        conversations::CONVERSATIONS
    }

    fn home(&self, places: &Places) -> PathBuf {
        places.client.config_dir.clone()
    }

    /// `Places` has them already.
    fn guard_files(&self, _: &Places) -> Vec<GuardFile> {
        Vec::new()
    }

    fn locate(&self, request: &Value) -> Result<Places> {
        locate(request["cwd"].as_str().map(Path::new))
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

    fn redirect(&self, launch: &mut Launch) -> Result<()> {
        address::redirect(launch)
    }

    fn install(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()> {
        install::add(places, owner, report)
    }

    fn uninstall(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()> {
        install::remove(places, owner, report)
    }

    fn setup(&self, places: &Places) -> Result<Setup> {
        setup::of(places)
    }

    /// `setup` would start the client, to ask for its version.
    fn state_of_hooks(&self, places: &Places) -> Result<&'static str> {
        Ok(setup::hooks(places, &settings::Review::of(places)).state)
    }

    /// `install` doesn't start the client, and a project's has said itself what it lacks.
    fn obstacles(&self, places: &Places) -> Result<Vec<Warning>> {
        Ok(setup::setup_warnings(places, &settings::Review::of(places)))
    }
}

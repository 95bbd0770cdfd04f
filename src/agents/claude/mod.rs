//! Claude Code: its events, answers, words, files, settings and the mod.

mod address;
mod answer;
mod bridge;
mod conversations;
mod events;
mod files;
mod install;
mod marketplace;
pub mod plugin;
mod receipts;
pub mod settings;
mod setup;
pub mod version;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use files::{client_files, locate};
use serde_json::Value;

use self::settings::layers::MANAGED_FOLDER;
use self::setup::Standing;
use super::conversations::Conversations;
use super::launch::Launch;
use super::setup::{Setup, Warning};
use super::{Agent, Answer, Name, Owner};
use crate::app::event::{Abilities, Caller, Event, Words};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;
use crate::app::outgoing;
use crate::app::places::{GuardFile, Places};
use crate::app::store::session::Session;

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

    /// `Places` has the person's settings and the mod.
    fn guard_files(&self, places: &Places) -> Vec<GuardFile> {
        marketplace::guard_files(places).chain([GuardFile::wholly(MANAGED_FOLDER.into())]).collect()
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

    fn answer(
        &self,
        places: &Places,
        request: Value,
        event: Event,
        verdict: Verdict,
        mut outcome: Outcome,
    ) -> Answer {
        if bridge::is_from_mod(&request) {
            let receipts = receipts::folder(places, &request).filter(|_| request["reads_receipts"] == true);
            return bridge::spell(&event, verdict, outcome, receipts);
        }
        if matches!(event, Event::SessionStart) {
            let session = Session::new(places, request["session_id"].as_str());
            let notices = Standing::of(places).notices(!events::is_from_standby(&request));
            outcome = outcome.and(outgoing::tell_once_in(&session, notices));
        }
        receipts::leave(places, &request, &event, &outcome);
        answer::spell(request, event, verdict, outcome)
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
        Standing::of(places).setup()
    }

    /// `setup` would start the client, to ask for its version.
    fn state_of_hooks(&self, places: &Places) -> Result<&'static str> {
        Ok(Standing::of(places).hooks().state)
    }

    /// `install` doesn't start the client, and a project's has said itself what it lacks.
    fn obstacles(&self, places: &Places) -> Result<Vec<Warning>> {
        Ok(Standing::of(places).obstacles())
    }
}

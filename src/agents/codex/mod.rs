//! Codex: it has commands and patches for tools, can't ask, and takes a masked result only as a refusal.

mod address;
mod conversations;
mod files;
mod hooks;
pub mod trust;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::conversations::Conversations;
use super::json::{refilled, take_texts, text};
use super::launch::Launch;
use super::reply::{Reply, masked_result};
use super::setup::Setup;
use super::tools::{Fields, Tools};
use super::{Agent, Answer, Name, Owner};
use crate::app::event::{Abilities, Caller, Event, Prompt, Words};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;
use crate::app::places::{GuardFile, Places, folder_in};

const NAME: Name = Name { id: "codex", title: "Codex" };
const TOOLS: Tools = Tools {
    command: "Bash",
    patch: "apply_patch",
    fields: Fields { patch: "command", ..Fields::NONE },
    ..Tools::NONE
};

pub struct Codex;

impl Agent for Codex {
    fn name(&self) -> Name {
        NAME
    }

    fn words(&self) -> &'static Words {
        &Words {
            edit: "apply_patch",
            write_tool: "apply_patch",
            old_text: "the patch's old lines",
            new_text: "its new ones",
            ..Words::SHELL
        }
    }

    fn abilities(&self, event: &Event) -> Abilities {
        Abilities { ask: false, redirect: false, replace_output: matches!(event, Event::After { .. }) }
    }

    fn conversations(&self) -> Conversations {
        conversations::CONVERSATIONS
    }

    fn home(&self, places: &Places) -> PathBuf {
        folder_in("CODEX_HOME").unwrap_or_else(|| places.home.join(".codex"))
    }

    fn guard_files(&self, places: &Places) -> Vec<GuardFile> {
        files::guard_files(places)
    }

    fn instructions(&self, places: &Places) -> Vec<PathBuf> {
        files::instructions(places)
    }

    /// `cwd` follows a command's `workdir`, and the hook itself runs where the session does.
    fn locate(&self, request: &Value) -> Result<Places> {
        super::places(request["cwd"].as_str().map(Path::new), env::current_dir().ok().as_deref())
    }

    fn event(&self, request: &mut Value) -> Result<Option<Event>> {
        let call = |request: &Value| TOOLS.call(&request["tool_name"], &request["tool_input"]);
        Ok(Some(match request["hook_event_name"].as_str().unwrap_or_default() {
            "PreToolUse" => Event::Before(call(request)),
            "PostToolUse" => {
                Event::After { call: call(request), output: take_texts(&mut request["tool_response"]) }
            }
            "UserPromptSubmit" => {
                Event::Prompt(Prompt { text: text(request, "prompt"), ..Prompt::default() })
            }
            "SessionStart" => Event::SessionStart,
            "Stop" => Event::TurnEnd,
            "SessionEnd" => Event::SessionEnd,
            _ => return Ok(None),
        }))
    }

    fn describe(&self, request: &Value, caller: Caller) -> Caller {
        Caller { session: text(request, "session_id"), call: text(request, "tool_use_id"), ..caller }
    }

    fn answer(
        &self,
        _: &Places,
        mut request: Value,
        event: Event,
        verdict: Verdict,
        mut outcome: Outcome,
    ) -> Answer {
        let mut reply = Reply::default();
        match (verdict, event) {
            (Verdict::Deny(reason), Event::Before(_)) => reply.permit("deny", reason),
            (Verdict::Deny(reason), _) => reply.decide("block", reason),
            (_, Event::After { output, .. }) if !outcome.changed.is_empty() => {
                let result = refilled(request["tool_response"].take(), output, &mut outcome.changed);
                let lost =
                    "\n(cc-redact: Codex drops the exit code of a masked result, and the rest of a script.)";
                reply.decide("block", masked_result(&result, &mut outcome) + lost);
            }
            _ => {}
        }
        reply.finish(request["hook_event_name"].as_str().unwrap_or_default(), outcome)
    }

    fn redirect(&self, launch: &mut Launch) -> Result<()> {
        address::redirect(launch)
    }

    fn install(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        hooks::add(places, report)
    }

    fn uninstall(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        hooks::remove(places, report)
    }

    fn setup(&self, places: &Places) -> Result<Setup> {
        hooks::setup(places)
    }
}

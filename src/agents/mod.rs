//! One folder for each agent that we guard, and what they share. Nothing below this layer names a client or its tools.

mod bundle;
pub mod claude;
pub mod codex;
mod config;
pub mod conversations;
pub mod copilot;
pub mod gemini;
mod hook_file;
mod instructions;
pub mod json;
pub mod launch;
pub mod opencode;
mod patch;
mod program;
mod reply;
mod sender;
pub mod setup;
mod tools;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use self::conversations::Conversations;
use self::launch::Launch;
use self::setup::{Setup, Warning};
use crate::app::dispatch::dispatch;
use crate::app::event::{Abilities, Caller, Event, Words};
use crate::app::guard::logging;
use crate::app::guard::wording::{self, Verdict};
use crate::app::outcome::Outcome;
use crate::app::places::{GuardFile, Places};
use crate::app::policy::Policy;

pub const ALL: [&dyn Agent; 5] =
    [&claude::Claude, &codex::Codex, &gemini::Gemini, &opencode::OpenCode, &copilot::Copilot];
/// Those that `--agent` must name, unlike Claude Code.
pub const OTHERS: &[&dyn Agent] = ALL.split_at(1).1;

#[derive(Clone, Copy, PartialEq)]
pub struct Name {
    /// Its program, and its name after `--agent`.
    pub id: &'static str,
    pub title: &'static str,
}

/// The bounds keep the released types that hold an agent `Sync` and `UnwindSafe`.
pub trait Agent: Sync + std::panic::RefUnwindSafe {
    fn name(&self) -> Name;
    fn words(&self) -> &'static Words;
    /// What its client can do with the answer to this event.
    fn abilities(&self, event: &Event) -> Abilities;

    fn conversations(&self) -> Conversations;
    /// The folder of the person's settings.
    fn home(&self, places: &Places) -> PathBuf;
    /// The files that decide whether, and beside what, its hooks run.
    fn guard_files(&self, places: &Places) -> Vec<GuardFile>;
    /// The files that its client sends with a prompt and lets no hook mask.
    fn instructions(&self, _places: &Places) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The project, and the folder in which the request's call runs.
    fn locate(&self, request: &Value) -> Result<Places>;
    /// `None` for a request that is none of our business. A tool's output is moved, not copied.
    fn event(&self, request: &mut Value) -> Result<Option<Event>>;
    /// Adds what the request tells of its session and its call.
    fn describe(&self, request: &Value, caller: Caller) -> Caller;
    fn answer(
        &self,
        places: &Places,
        request: Value,
        event: Event,
        verdict: Verdict,
        outcome: Outcome,
    ) -> Answer;

    /// Both add a line to `report` for each thing that they have done.
    fn install(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()>;
    fn uninstall(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()>;
    fn setup(&self, places: &Places) -> Result<Setup>;

    /// Sends its requests through `run`, or says why that can't be done.
    fn redirect(&self, launch: &mut Launch) -> Result<()>;

    /// As `status` words it.
    fn state_of_hooks(&self, places: &Places) -> Result<&'static str> {
        Ok(self.setup(places)?.hooks.state)
    }

    /// What keeps a fresh install from working.
    fn obstacles(&self, places: &Places) -> Result<Vec<Warning>> {
        Ok(self.setup(places)?.warnings)
    }

    fn caller(&self, event: &Event) -> Caller {
        Caller { agent: self.name().id, ..Caller::new(self.words(), self.abilities(event)) }
    }

    /// Whether this machine has the agent.
    fn is_found(&self, places: &Places) -> bool {
        self.home(places).is_dir() || self.is_on_path()
    }

    fn is_on_path(&self) -> bool {
        program::on_path(self.name().id).next().is_some()
    }
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    Silence,
    /// For standard output, in one piece.
    Json(String),
    /// For standard error, with exit code 2.
    Refusal(String),
}

/// Whose settings hold the hooks.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    User,
    Project,
}

pub fn named(id: &str) -> Option<&'static dyn Agent> {
    ALL.into_iter().find(|agent| agent.name().id == id)
}

/// The policy that every agent gets. It guards the settings of them all.
pub fn policy(places: Places) -> Policy {
    Policy::load(places).guarding(|places| ALL.iter().flat_map(|agent| agent.guard_files(places)).collect())
}

/// The places of an agent that was started in `launch`. The same files are secret whichever agent asks.
pub fn places(cwd: Option<&Path>, launch: Option<&Path>) -> Result<Places> {
    Places::find(cwd, launch, claude::client_files)
}

/// Answers one event of Claude Code's hooks, which other clients run too.
/// An error means that the event can't be judged, and must block the call.
pub fn hook(input: Vec<u8>) -> Result<Answer> {
    let request = json::parse(&input)?;
    // Fresh pages are much of a call's cost, and these can be used again.
    drop(input);
    match sender::of(&request) {
        Some(agent) => serve(agent, request),
        None => Ok(sender::tell_unguarded(&request)),
    }
}

/// Answers one event of the hooks that we gave this agent. `event` is its name, where the event doesn't carry it.
pub fn hook_of(agent: &dyn Agent, event: Option<&str>, input: &[u8]) -> Result<Answer> {
    let mut request = json::parse(input)?;
    // An editor that reads such hooks sends events of its own.
    if event.is_some() && sender::names_its_event(&request) {
        return Ok(sender::tell_unguarded(&request));
    }
    if let Some(event) = event {
        request["hook_event_name"] = event.into();
    }
    serve(agent, request)
}

fn serve(agent: &dyn Agent, mut request: Value) -> Result<Answer> {
    let Some(mut event) = agent.event(&mut request)? else { return Ok(Answer::Silence) };
    let caller = agent.describe(&request, agent.caller(&event));
    let policy = policy(agent.locate(&request)?);
    if let Event::Prompt(prompt) = &mut event {
        prompt.instructions = agent.instructions(&policy.places);
    }
    let mut outcome = dispatch(&policy, &caller, &event);
    logging::record(&policy, &caller, Some(&event), &outcome);
    let verdict = wording::verdict(&policy, &caller, &mut outcome);
    Ok(agent.answer(&policy.places, request, event, verdict, outcome))
}

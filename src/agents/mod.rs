//! One folder for each agent that we guard. Nothing below this layer names a client or its tools.

pub mod claude;
mod json;

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::app::dispatch::dispatch;
use crate::app::event::{Abilities, Caller, Event, Words};
use crate::app::guard::wording::{self, Verdict};
use crate::app::outcome::Outcome;
use crate::app::places::Places;
use crate::app::policy::Policy;

pub trait Agent {
    fn words(&self) -> &'static Words;
    /// What its client can do with the answer to this event.
    fn abilities(&self, event: &Event) -> Abilities;
    /// Its own files, and the project. `cwd` is the agent's working directory, where it isn't ours.
    fn locate(&self, cwd: Option<&Path>) -> Result<Places>;

    /// `None` for a request that is none of our business. A tool's output is moved, not copied.
    fn event(&self, request: &mut Value) -> Result<Option<Event>>;
    /// Adds what the request tells of its session and its call.
    fn describe(&self, request: &Value, caller: Caller) -> Caller;
    fn answer(&self, request: Value, event: Event, verdict: Verdict, outcome: Outcome) -> Answer;

    /// Both add a line to `report` for each thing that they have done.
    fn install(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()>;
    fn uninstall(&self, places: &Places, owner: Owner, report: &mut String) -> Result<()>;

    fn caller(&self, event: &Event) -> Caller {
        Caller::new(self.words(), self.abilities(event))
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

/// Answers one hook event. An error means that the event can't be judged, and must block the call.
pub fn hook(agent: &dyn Agent, input: Vec<u8>) -> Result<Answer> {
    let mut request = json::parse(&input)?;
    // Fresh pages are much of a call's cost, and these can be used again.
    drop(input);
    let Some(event) = agent.event(&mut request)? else { return Ok(Answer::Silence) };
    let caller = agent.describe(&request, agent.caller(&event));
    let policy = Policy::load(agent.locate(request["cwd"].as_str().map(Path::new))?);
    let mut outcome = dispatch(&policy, &caller, &event);
    let verdict = wording::verdict(&policy, &caller, &mut outcome);
    Ok(agent.answer(request, event, verdict, outcome))
}

//! How each real client is started against the scripted model, and what it calls its tools.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use super::apis::Api;
use super::{Scene, Step, Turn};
use crate::app::agents::Agent;

pub(super) const ALL: [&Driver; 5] =
    [&claude::DRIVER, &codex::DRIVER, &gemini::DRIVER, &opencode::DRIVER, &copilot::DRIVER];
/// In a `Turn`'s flags, as Claude Code spells it.
const CONTINUE: &str = "--continue";

/// A tool's name and input.
type OwnCall = (String, Value);

pub(super) struct Driver {
    pub agent: &'static dyn Agent,
    pub api: &'static Api,
    /// Has the command run this turn against the model at this address.
    pub start: fn(&mut Command, &Scene, &Turn, &str) -> Result<()>,
    /// What the person does after `install`.
    pub approve: Option<fn(&Scene) -> Result<()>>,
    /// Steps are written in Claude Code's words. This puts them in another client's.
    pub translate: Option<fn(Neutral) -> OwnCall>,
    /// The step that hands a subagent this task, and the one that waits for it, if that takes another.
    pub delegate: fn(&str) -> (Step, Option<Step>),
}

pub(super) enum Neutral<'a> {
    Command(&'a str),
    Read(String),
    Search { pattern: &'a str, path: String },
    Write { path: String, content: &'a str },
    Edit { path: String, old: &'a str, new: &'a str },
    Mcp { server: &'a str, tool: &'a str },
}

impl<'a> Neutral<'a> {
    /// `None` for any other tool, which is called as the step has it.
    pub fn of(name: &'a str, input: &'a Value, folder: &Path) -> Option<Self> {
        let text = |field: &str| input[field].as_str();
        let path = |field| Some(folder.join(text(field)?).to_string_lossy().into_owned());
        Some(match name {
            "Bash" => Self::Command(text("command")?),
            "Read" => Self::Read(path("file_path")?),
            "Grep" => Self::Search { pattern: text("pattern")?, path: path("path")? },
            "Write" => Self::Write { path: path("file_path")?, content: text("content")? },
            "Edit" => {
                Self::Edit { path: path("file_path")?, old: text("old_string")?, new: text("new_string")? }
            }
            _ => name
                .strip_prefix("mcp__")?
                .split_once("__")
                .map(|(server, tool)| Self::Mcp { server, tool })?,
        })
    }
}

/// The turn's flags, with a client's own way to go on with its latest session.
fn flags<'a>(turn: &'a Turn, resume: &'a [&'a str]) -> impl Iterator<Item = &'a str> {
    turn.flags
        .iter()
        .flat_map(move |flag| if flag == CONTINUE { resume.to_vec() } else { vec![flag.as_str()] })
}

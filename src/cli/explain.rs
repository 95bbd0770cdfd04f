//! `cc-redact explain PATH` and `explain --command LINE`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{Exit, policy_here, print};
use crate::app::agents::Agent;
use crate::app::agents::claude::Claude;
use crate::app::dispatch::dispatch;
use crate::app::event::{Caller, Change, Event, FileChange, ToolCall};
use crate::app::guard::{advice, commands, wording};
use crate::app::message::printable;
use crate::app::outcome::{Objection, Outcome};
use crate::app::places::PATTERNS_FILE;
use crate::app::policy::{Level, Policy, Protection, Standing};

/// Say how a path or a shell command is treated, and which pattern or rule decides that
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cc-redact explain config/secrets.yaml\n  cc-redact explain --command 'git reset --hard'"
)]
pub struct Args {
    /// A file, which needn't exist
    #[arg(required_unless_present_any = ["command", "powershell"], conflicts_with = "command")]
    path: Option<String>,
    /// A shell command, which is judged and not run
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    command: Option<String>,
    /// Read that command as PowerShell
    #[arg(long, requires = "command", conflicts_with = "path")]
    powershell: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

struct Explanation {
    class: &'static str,
    /// With its line in `.redactcc`, unless it is built in.
    pattern: Option<(String, Option<usize>)>,
    why: String,
    read: &'static str,
}

pub fn run(args: Args) -> Result<Exit> {
    let policy = policy_here()?;
    if let Some(line) = args.command {
        let call = if args.powershell { ToolCall::powershell(&line) } else { ToolCall::Command { line } };
        return print(&explain_command(&policy, call, args.json)).map(|()| Exit::Success);
    }
    let given = args.path.unwrap_or_default();
    let path = policy.places.absolute(&given);
    let no_change = FileChange { path: given, change: Change::Replace(Vec::new()) };
    let edit = name(try_out(&policy, ToolCall::Change(vec![no_change])).level());
    let Explanation { class, pattern, why, read } = match policy.protection(&path) {
        Some(protection) => explain_protected(&policy, &path, protection),
        None => explain_open(&policy, &path),
    };
    let (pattern, line) = pattern.unzip();
    let text = if args.json {
        let (path, line) = (path.to_string_lossy(), line.flatten());
        json!({
            "path": path, "class": class, "pattern": pattern, "line": line,
            "read": read, "edit": edit, "why": why,
        })
        .to_string()
    } else {
        format!("{}: {class}\n  {why}\n  Read: {read}\n  Edit: {edit}", policy.places.display(&path))
    };
    print(&(text + "\n")).map(|()| Exit::Success)
}

/// What the hook makes of a call, with nothing recorded.
fn try_out(policy: &Policy, call: ToolCall) -> Outcome {
    let event = Event::Before(call);
    dispatch(policy, &Caller { is_trial: true, ..Claude.caller(&event) }, &event)
}

fn name(level: Level) -> &'static str {
    match level {
        Level::Off => "pass",
        Level::Ask => "ask",
        Level::Deny => "deny",
    }
}

fn explain_command(policy: &Policy, call: ToolCall, as_json: bool) -> String {
    commands::problems(policy).iter().for_each(|problem| eprintln!("cc-redact: {problem}"));
    let outcome = try_out(policy, call);
    let verdict = name(outcome.level());
    let why =
        |found| wording::reason(policy, Claude.words(), found).lines().next().unwrap_or_default().to_owned();
    let (mut rules, mut text) = (Vec::new(), String::new());
    for found @ Objection { grounds, family, .. } in &outcome.objections {
        let (id, level) = (grounds.rule, name(grounds.level));
        rules.push(json!({"id": id, "family": family.unwrap_or(id), "verdict": level, "why": why(found)}));
        let level = if grounds.level == Level::Off { "turned off in the settings" } else { level };
        text += &format!("  {id} ({level}): {}\n", why(found));
    }
    match as_json {
        true => format!("{}\n", json!({"verdict": verdict, "rules": rules})),
        false => format!("{verdict}\n{}", if text.is_empty() { "  No rule matches it.\n" } else { &text }),
    }
}

fn explain_protected(policy: &Policy, path: &Path, protection: Protection) -> Explanation {
    let subject = match protection.matched == path {
        true => "It".to_owned(),
        false => format!("It leads to {}, which", policy.places.display(&protection.matched)),
    };
    let source =
        protection.line.map_or("built in".to_owned(), |line| format!("{PATTERNS_FILE}, line {line}"));
    let freeing = advice::how_to_free(policy, &protection);
    Explanation {
        class: "protected",
        why: format!("{subject} matches `{}` ({source}). {freeing}", printable(&protection.pattern)),
        read: if protection.format.is_some() { "redirect" } else { "deny" },
        pattern: Some((protection.pattern, protection.line)),
    }
}

fn explain_open(policy: &Policy, path: &Path) -> Explanation {
    let is_watched = policy.is_watched(path);
    let (why, pattern) = match policy.standing(path) {
        Standing::Exempt { pattern, reason } => (
            format!("It matches `{}`, but is left alone as {reason}.", printable(&pattern)),
            Some((pattern, None)),
        ),
        Standing::TakenOut { pattern, line } => (
            format!("`{}` ({PATTERNS_FILE}, line {line}) takes it out.", printable(&pattern)),
            Some((pattern, Some(line))),
        ),
        _ if is_watched => {
            ("It can hold the odd secret, which is masked wherever it shows.".to_owned(), None)
        }
        _ => ("No pattern matches it.".to_owned(), None),
    };
    Explanation { class: if is_watched { "watched" } else { "ordinary" }, pattern, why, read: "pass" }
}

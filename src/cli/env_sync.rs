//! `cc-redact env-sync [check | on | off | mode note | mode deny]`.

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use serde_json::{Value, json};

use super::{Exit, policy_here, print};
use crate::app::agents::claude;
use crate::app::env_sync::wording::{Report, entry, shown};
use crate::app::env_sync::{
    by_variable, switch, {self},
};
use crate::app::policy::{Policy, SyncMode};
use crate::app::store::findings::Finding;

/// Show the variables that commits read and .env.example lacks, or change how they are reported
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cc-redact env-sync check\n  cc-redact env-sync mode deny")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Scan all tracked files, and exit 1 if a template lacks a variable
    Check,
    /// Check the agent's commits (the default)
    On,
    /// Check no commit, and stop no command
    Off,
    /// Choose what an open finding does
    Mode { mode: Mode },
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// Only tell the agent (the default)
    Note,
    /// Also stop the agent's git commit, git push and git merge
    Deny,
}

pub fn run(args: Args) -> Result<Exit> {
    let places = claude::locate(None)?;
    match args.action {
        Some(Action::Check) => return check(&policy_here()?, args.json),
        Some(Action::On) => switch::save(&places, "enabled", true)?,
        Some(Action::Off) => switch::save(&places, "enabled", false)?,
        Some(Action::Mode { mode: Mode::Note }) => switch::save(&places, "mode", "note")?,
        Some(Action::Mode { mode: Mode::Deny }) => switch::save(&places, "mode", "deny")?,
        None => {}
    }
    print(&status(&policy_here()?, args.json)).map(|()| Exit::Success)
}

fn status(policy: &Policy, as_json: bool) -> String {
    let enabled = policy.settings().sync_enabled();
    let mode = match policy.settings().sync_mode() {
        SyncMode::Note => "note",
        SyncMode::Deny => "deny",
    };
    let (mut text, mut findings) = (String::new(), Vec::new());
    for ledger in env_sync::open(policy) {
        let report = env_sync::report(policy, &ledger);
        text += &format!("{}:\n", report.summary());
        for finding in by_variable(&ledger.findings) {
            text += &format!("  {}\n", entry(finding));
            let file = if report.elsewhere.is_some() {
                ledger.root.join(&finding.file)
            } else {
                finding.file.clone()
            };
            findings.push(spelled(&Finding { file, ..finding.clone() }));
        }
    }
    if as_json {
        return format!("{}\n", json!({"enabled": enabled, "mode": mode, "findings": findings}));
    }
    let missing =
        if text.is_empty() { "Nothing is missing from the commits checked so far.\n" } else { &text };
    format!("env-sync is {}, mode {mode}.\n{missing}", if enabled { "on" } else { "off" })
}

fn check(policy: &Policy, as_json: bool) -> Result<Exit> {
    let env_sync::Check { findings, unreadable, has_template } = env_sync::check(policy)?;
    unreadable
        .iter()
        .for_each(|file| eprintln!("cc-redact: {} can't be read, so it isn't checked.", shown(file)));
    let text = if as_json {
        json!({"findings": findings.iter().map(spelled).collect::<Vec<_>>()}).to_string()
    } else if !has_template {
        "There is no .env.example, .env.sample or .env.dist, so nothing is checked.".to_owned()
    } else if findings.is_empty() {
        "Nothing is missing.".to_owned()
    } else {
        let entries: Vec<String> = findings.iter().map(entry).collect();
        format!("{}:\n  {}", Report { findings: &findings, elsewhere: None }.summary(), entries.join("\n  "))
    };
    print(&(text + "\n"))?;
    Ok(if findings.is_empty() { Exit::Success } else { Exit::Finding })
}

fn spelled(finding: &Finding) -> Value {
    json!({"name": finding.name, "file": finding.file.to_string_lossy(), "line": finding.line})
}

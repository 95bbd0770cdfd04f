//! `cc-redact env-sync [check | on | off | mode note | mode deny]`.

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use serde_json::{Value, json};

use super::{Exit, policy_here, print};
use crate::app::agents::claude;
use crate::app::env_sync::wording::{Report, entry, shown};
use crate::app::env_sync::{self, Missing, by_variable, switch};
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
    let env_sync::Check { missing, unreadable, has_template } = env_sync::check(policy)?;
    unreadable
        .iter()
        .for_each(|file| eprintln!("cc-redact: {} can't be read, so it isn't checked.", shown(file)));
    let text = if as_json {
        let spell = |finding: &Finding, has_default: bool| {
            let mut fields = spelled(finding);
            fields["has_default"] = has_default.into();
            fields
        };
        let findings =
            missing.findings.iter().map(|one| spell(one, missing.with_default.contains(&one.name)));
        let optional = missing.optional.iter().map(|one| spell(one, true));
        json!({"findings": findings.collect::<Value>(), "optional": optional.collect::<Value>()}).to_string()
    } else if !has_template {
        "There is no .env.example, .env.sample or .env.dist, so nothing is checked.".to_owned()
    } else {
        listing(&missing)
    };
    print(&(text + "\n"))?;
    Ok(if missing.findings.is_empty() { Exit::Success } else { Exit::Finding })
}

fn listing(Missing { findings, with_default, optional }: &Missing) -> String {
    let mut lines = vec![match (findings.is_empty(), optional.is_empty()) {
        (true, true) => "Nothing is missing.".to_owned(),
        (true, false) => "Nothing that is required is missing.".to_owned(),
        _ => format!("{}:", Report { findings, elsewhere: None }.summary()),
    }];
    let (defaulted, required) = findings.iter().partition(|finding| with_default.contains(&finding.name));
    let groups: [(_, Vec<&Finding>); 3] = [
        (None, required),
        (Some("Of these, with a default:"), defaulted),
        (Some("Optional, with a default, and not in the template:"), optional.iter().collect()),
    ];
    for (heading, group) in groups.into_iter().filter(|(_, group)| !group.is_empty()) {
        lines.extend(heading.map(String::from));
        lines.extend(group.into_iter().map(|finding| format!("  {}", entry(finding))));
    }
    lines.join("\n")
}

fn spelled(finding: &Finding) -> Value {
    json!({"name": finding.name, "file": finding.file.to_string_lossy(), "line": finding.line})
}

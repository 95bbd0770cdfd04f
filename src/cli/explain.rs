//! `cc-redact explain PATH` and `explain --command LINE`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{Exit, policy_here, print};
use crate::app::env_sync;
use crate::app::guard::commands::{
    Finding, {self},
};
use crate::app::guard::{
    Verdict, advice, {self},
};
use crate::app::message::printable;
use crate::app::places::PATTERNS_FILE;
use crate::app::policy::{Level, Policy, Protection, Standing};
use crate::app::shell::{
    Script, {self},
};

/// Say how a path or a shell command is treated, and which pattern or rule decides that
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cc-redact explain config/secrets.yaml\n  cc-redact explain --command 'git reset --hard'"
)]
pub struct Args {
    /// A file, which needn't exist
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    path: Option<String>,
    /// A shell command, which is judged and not run
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    command: Option<String>,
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
    edit: &'static str,
}

pub fn run(args: Args) -> Result<Exit> {
    let policy = policy_here()?;
    if let Some(line) = &args.command {
        return print(&explain_command(&policy, line, args.json)).map(|()| Exit::Success);
    }
    let path = policy.places.absolute(&args.path.unwrap_or_default());
    let Explanation { class, pattern, why, read, edit } = match policy.protection(&path) {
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

fn explain_command(policy: &Policy, line: &str, as_json: bool) -> String {
    commands::problems(policy).iter().for_each(|problem| eprintln!("cc-redact: {problem}"));
    let findings = match shell::parse(line, &policy.places.cwd, &policy.places.home) {
        Ok(script) => findings(policy, line, &script),
        Err(limit) => vec![limit.into()],
    };
    let name = |level| match level {
        Level::Off => "pass",
        Level::Ask => "ask",
        Level::Deny => "deny",
    };
    let verdict = name(findings.iter().map(|found| found.level).max().unwrap_or(Level::Off));
    let why = |found: &Finding| found.reason.lines().next().unwrap_or_default().to_owned();
    if as_json {
        let rule = |found: &Finding| json!({"id": found.id, "family": found.family, "verdict": name(found.level), "why": why(found)});
        return format!(
            "{}\n",
            json!({"verdict": verdict, "rules": Vec::from_iter(findings.iter().map(rule))})
        );
    }
    let rule = |found: &Finding| {
        let level = if found.level == Level::Off { "turned off in the settings" } else { name(found.level) };
        format!("  {} ({level}): {}\n", found.id, why(found))
    };
    let rules = if findings.is_empty() {
        "  No rule matches it.\n".into()
    } else {
        String::from_iter(findings.iter().map(rule))
    };
    format!("{verdict}\n{rules}")
}

/// The rules' findings, and those of the two checks that no setting changes.
fn findings(policy: &Policy, line: &str, script: &Script) -> Vec<Finding> {
    let scope = commands::scope(policy, line, script);
    let checks = [
        ("set", guard::set::judge(&scope, script)),
        ("env-sync", env_sync::judge_switch(line, &scope, script)),
    ];
    let fixed = checks.into_iter().filter_map(|(id, verdict)| match verdict {
        Verdict::Ask(reason) => Some(Finding { id, family: id, level: Level::Ask, reason }),
        Verdict::Deny(reason) => Some(Finding { id, family: id, level: Level::Deny, reason }),
        Verdict::Pass | Verdict::Redirect { .. } => None,
    });
    commands::findings(&scope, script).into_iter().chain(fixed).collect()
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
        edit: "deny",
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
    let edit = if policy.is_own_config(path) { "ask" } else { "pass" };
    Explanation { class: if is_watched { "watched" } else { "ordinary" }, pattern, why, read: "pass", edit }
}

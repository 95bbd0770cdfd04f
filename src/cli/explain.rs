//! `cc-redact explain PATH`.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{Exit, policy_here, print};
use crate::guard::advice;
use crate::message::printable;
use crate::policy::{PATTERNS_FILE, Policy, Protection, Standing};

/// Say how a path is treated, and which pattern decides that
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cc-redact explain config/secrets.yaml")]
pub struct Args {
    /// A file, which needn't exist
    path: String,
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
    let path = policy.places.absolute(&args.path);
    let Explanation { class, pattern, why, read, edit } = match policy.protection(&path) {
        Some(protection) => explain_protected(&policy, &path, protection),
        None => explain_open(&policy, &path),
    };
    let (pattern, line) = pattern.unzip();
    let text = match args.json {
        true => json!({"path": path.to_string_lossy(), "class": class, "pattern": pattern, "line": line.flatten(), "read": read, "edit": edit, "why": why}).to_string(),
        false => format!("{}: {class}\n  {why}\n  Read: {read}\n  Edit: {edit}", policy.places.display(&path)),
    };
    print(&(text + "\n")).map(|()| Exit::Success)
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

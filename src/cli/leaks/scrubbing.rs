//! `leaks --scrub`: the plan, the question, and what came of it.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Args, Names};
use crate::app::cli::{Exit, print};
use crate::app::leaks::Search;
use crate::app::leaks::scrub::{Hindrance, QUIET_TIME, Step};
use crate::app::message::{counted, listed};

const STILL_ROTATE: &str = "Scrubbing doesn't take back what was sent. Those keys still need rotating.\n";

/// Adds what it did to `json`.
pub fn run(names: &Names, search: &Search, args: &Args, json: &mut Value) -> Result<Exit> {
    // With `--json`, standard output is for the JSON alone.
    let say = |text: &str| if args.json { Ok(io::stderr().write_all(text.as_bytes())?) } else { print(text) };
    let places = &names.0.policy.places;
    let mut steps = search.plan(places);
    let (planned, mut failures, mut exit) = (unhindered(&steps).count(), Vec::new(), Exit::Success);
    if planned > 0 {
        let lines = String::from_iter(unhindered(&steps).map(|step| line(names, step)));
        say(&format!("\nTo be masked\n{lines}"))?;
        if args.yes || is_approved(planned)? {
            failures = search.scrub(places, &mut steps)?;
        } else {
            steps.retain(|step| step.hindrance.is_some());
            exit = Exit::Finding;
        }
    }
    steps.sort_by_key(|step| step.hindrance);
    for alike in steps.chunk_by(|left, right| left.hindrance == right.hindrance) {
        if let Some((_, why)) = alike[0].hindrance.map(worded) {
            say(&format!(
                "\nLeft alone: {why}\n{}",
                String::from_iter(alike.iter().map(|step| line(names, step)))
            ))?;
        }
    }
    say(&format!("\nScrubbed {}. {STILL_ROTATE}", counted(unhindered(&steps).count(), "file")))?;

    let described = |step: &Step| {
        let why = step.hindrance.map(|hindrance| worded(hindrance).0);
        json!({"path": names.path(&step.file.stored.path), "keys": keys(names, step), "why": why})
    };
    json["scrubbed"] = unhindered(&steps).map(described).collect();
    json["left"] = steps.iter().filter(|step| step.hindrance.is_some()).map(described).collect();
    let failures =
        failures.iter().map(|(file, error)| format!("\n  {}: {error:#}", names.path(&file.stored.path)));
    let failures = String::from_iter(failures);
    ensure!(failures.is_empty(), "these may still hold secrets, since scrubbing them failed:{failures}");
    Ok(exit)
}

fn unhindered<'a>(steps: &'a [Step]) -> impl Iterator<Item = &'a Step<'a>> {
    steps.iter().filter(|step| step.hindrance.is_none())
}

/// The end of the input is a no.
fn is_approved(files: usize) -> Result<bool> {
    eprint!("Change {}? No copy is kept. [y/N] ", counted(files, "file"));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn keys(names: &Names, step: &Step) -> Vec<String> {
    step.keys.iter().map(|key| names.key(key)).collect()
}

fn line(names: &Names, step: &Step) -> String {
    format!("  {}: {}\n", names.path(&step.file.stored.path), listed(&keys(names, step), ", "))
}

/// For JSON, and for people.
fn worded(hindrance: Hindrance) -> (&'static str, String) {
    let minutes = QUIET_TIME.as_secs() / 60;
    match hindrance {
        Hindrance::InUse => {
            ("in-use", format!("in use. Close the client, and try again after {minutes} minutes"))
        }
        Hindrance::Checkpoint => {
            ("checkpoint", "checkpoints, since a rewind would write masks over real secrets".into())
        }
        Hindrance::Attachment => ("attachment", "attached files, which a mask would break".into()),
        Hindrance::Unsafe => ("unsafe", "files that can't be rewritten safely".into()),
    }
}

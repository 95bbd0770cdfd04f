//! `cc-redact status [--json]`.

mod exposure;
mod screen;
mod setup;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use self::setup::Setups;
use super::{Exit, print};
use crate::app::agents::claude;
use crate::app::agents::setup::Warning;
use crate::app::guard::commands;
use crate::app::message::printable;
use crate::app::places::{PATTERNS_FILE, SETTINGS_FILE};
use crate::app::policy::walk::survey;
use crate::app::policy::{Kept, Policy};
use crate::app::secrets;
use crate::app::secrets::Scope;
use crate::app::store::backups;

/// Show what is installed and protected here, and what needs your attention
///
/// Prints no secret. Exits 1 when there is a warning.
#[derive(clap::Args)]
pub struct Args {
    /// Print JSON, with every list in full
    #[arg(long)]
    json: bool,
    /// Also list each file that holds secrets, with their keys
    #[arg(long)]
    all: bool,
}

#[derive(Serialize)]
struct Status {
    #[serde(flatten)]
    setup: Setups,
    project: String,
    protected: Vec<String>,
    watched: Vec<String>,
    /// The watched files that only their content gives away.
    found: Vec<String>,
    files: Vec<SecretFile>,
    known_secrets: usize,
    backups: Backups,
    turned_off: Vec<TurnedOff>,
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
struct Backups {
    folder: String,
    /// How many files have some, in all projects.
    files: usize,
    /// Whether the hook makes them too, and not only `set`.
    automatic: bool,
}

#[derive(Serialize)]
struct SecretFile {
    file: String,
    keys: Vec<String>,
}

/// What one file of our own configuration takes away from the guard.
#[derive(Serialize)]
struct TurnedOff {
    file: String,
    items: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let status = Status::of(&Policy::load(claude::locate(None)?))?;
    print(&if args.json { serde_json::to_string_pretty(&status)? + "\n" } else { status.screen() })?;
    for SecretFile { file, keys } in status.files.iter().filter(|_| args.all && !args.json) {
        // After `.env:`, the keys would be masked as a line that a search prints from that file.
        print(&format!("{file} holds {}\n", keys.join(", ")))?;
    }
    Ok(if status.warnings.is_empty() { Exit::Success } else { Exit::Finding })
}

impl Status {
    fn of(policy: &Policy) -> Result<Self> {
        let places = &policy.places;
        let (setup, mut warnings) = Setups::of(policy)?;
        let files = survey(policy, &places.project);
        let scope = Scope::walked(policy);
        warnings.extend(exposure::warnings(&scope, &files));
        let limits = scope.known().shortfalls.iter().map(|line| Warning::new("limit", line, Vec::new(), ""));
        warnings.extend(limits);
        let problems = [policy.problems(), commands::problems(policy)].concat();
        warnings.extend(problems.iter().map(|line| Warning::new("config", line, Vec::new(), "")));
        let with_keys = secrets::keys_by_file(policy);
        let found = Vec::from_iter(
            with_keys.iter().filter(|(.., is_found)| *is_found).map(|(file, ..)| file.clone()),
        );
        let listed = |(file, keys, _)| SecretFile { file: shown(policy, &[file]).concat(), keys };
        Ok(Self {
            setup,
            project: printable(&places.project.to_string_lossy()),
            protected: shown(policy, &files.protected),
            watched: shown(policy, &files.watched),
            found: shown(policy, &found),
            files: with_keys.into_iter().map(listed).collect(),
            known_secrets: scope.known().count(),
            backups: Backups {
                folder: places.display(&places.backups_dir()),
                files: backups::all(places).len(),
                automatic: policy.keeps(Kept::Backups),
            },
            turned_off: turned_off(policy),
            warnings,
        })
    }
}

/// Paths from the root of the project, those nearest to it first.
fn shown(policy: &Policy, files: &[PathBuf]) -> Vec<String> {
    let name = |file: &PathBuf| match policy.relative(file) {
        Some(inside) => (inside.components().count(), printable(&inside.to_string_lossy())),
        None => (usize::MAX, policy.places.display(file)),
    };
    let mut files = Vec::from_iter(files.iter().map(name));
    files.sort_by_key(|(depth, _)| *depth);
    files.into_iter().map(|(_, name)| name).collect()
}

fn turned_off(policy: &Policy) -> Vec<TurnedOff> {
    let (patterns, settings) = (policy.patterns(), policy.settings());
    let taken_out =
        patterns.lines.iter().filter(|pattern| pattern.takes_out).map(|pattern| pattern.text.clone());
    let builtins = patterns.drops_builtins.then(|| "!* (all built-in patterns)".to_owned());
    let mut files =
        vec![(PATTERNS_FILE.to_owned(), builtins.into_iter().chain(taken_out).collect::<Vec<_>>())];
    let user_config = policy.places.display(&policy.places.user_config());
    for (file, layer) in [(SETTINGS_FILE.to_owned(), &settings.project), (user_config, &settings.user)] {
        let lowered = commands::loosened(policy, layer).into_iter();
        let sync =
            (layer.sync_enabled == Some(false) && !settings.sync_enabled()).then(|| "env-sync".to_owned());
        let revealed = layer.reveal.iter().map(|key| format!("hiding of {key}"));
        files.push((file, lowered.chain(sync).chain(revealed).collect()));
    }
    let files = files.into_iter().filter(|(_, items)| !items.is_empty());
    files
        .map(|(file, items)| TurnedOff { file, items: items.iter().map(|item| printable(item)).collect() })
        .collect()
}

//! Whether the guard is installed and switched on.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::plugin::{self, State};
use super::settings::{Review, Switch, own_path};
use super::version;
use crate::app::agents::setup::{Client, Part, Setup, Warning};
use crate::app::message::printable;
use crate::app::places::Places;

const INSTALL: &str = "Run: cc-redact install";

pub(super) fn of(places: &Places) -> Result<Setup> {
    let review = Review::of(places);
    let (hooks, plugin) = (hooks(places, &review), the_mod(places, &review)?);
    let mut warnings = setup_warnings(places, &review);
    warnings.extend(lack(&hooks, &plugin, &review));
    let version = version::installed();
    let new_enough = version.as_deref().map(version::is_new_enough);
    if new_enough == Some(false) {
        let remedy = format!("Update to {} or later: claude update", version::NEEDED);
        warnings.push(Warning::new(
            "old-client",
            "This Claude Code leaves some routes open",
            Vec::new(),
            &remedy,
        ));
    }
    let client = Client { version, new_enough, needed: version::NEEDED };
    Ok(Setup { plugin: Some(plugin), client: Some(client), ..Setup::new(hooks, warnings) })
}

/// The worst of what `install` would mend.
fn lack(hooks: &Part, plugin: &Part, review: &Review) -> Option<Warning> {
    let events = || review.missing_events.iter().map(|&event| event.to_owned()).collect();
    let (problem, subjects) = match (hooks.state, plugin.state) {
        ("not installed", "not installed") => return None,
        ("not installed", _) => ("Without the hooks, protected files can be read and edited", Vec::new()),
        ("incomplete", _) => ("Hooks are missing", events()),
        (_, "not installed") => ("Without the mod, the output of a failing command isn't masked", Vec::new()),
        (_, "outdated") => ("The mod isn't the one that this release writes", Vec::new()),
        _ => return None,
    };
    Some(Warning::new("not-installed", problem, subjects, INSTALL))
}

pub(super) fn hooks(places: &Places, review: &Review) -> Part {
    let state = if review.registered_in.is_empty() {
        "not installed"
    } else if review.switches.iter().any(|switch| !switch.only_the_mod) {
        "turned off"
    } else if !review.missing_programs.is_empty() {
        "broken"
    } else if !review.missing_events.is_empty() {
        "incomplete"
    } else {
        "installed"
    };
    Part { state, paths: displayed(places, &review.registered_in) }
}

fn the_mod(places: &Places, review: &Review) -> Result<Part> {
    let program = review.program.clone().map_or_else(own_path, Ok)?;
    let config_dir = &places.client.config_dir;
    let state = match plugin::state(config_dir, Path::new(&program)) {
        State::Missing => return Ok(Part { state: "not installed", paths: Vec::new() }),
        _ if !review.switches.is_empty() => "turned off",
        _ if review.missing_programs.contains(&program) => "broken",
        State::Outdated => "outdated",
        State::Current => "installed",
    };
    Ok(Part { state, paths: vec![places.display(&plugin::folder(config_dir))] })
}

/// What keeps the guard from working even where it is installed.
pub fn setup_warnings(places: &Places, review: &Review) -> Vec<Warning> {
    let mut warnings: Vec<Warning> =
        review.switches.iter().map(|switch| switched_off(places, switch)).collect();
    warnings.extend(review.unreadable.iter().map(|(file, cause)| {
        let remedy = format!("Mend it, or Claude Code may ignore all of it: {cause}");
        Warning::new("unreadable-settings", "Can't read settings", vec![places.display(file)], &remedy)
    }));
    let programs = review.missing_programs.iter().map(|program| printable(program)).collect();
    let remedy = "Run install.sh, which puts it in ~/.local/bin and renews the hooks";
    warnings.extend(Warning::about(
        "missing-program",
        "The hooks can't find their program",
        programs,
        remedy,
    ));
    warnings.extend(Warning::about(
        "npm-hooks",
        "A hook still calls the npm package",
        displayed(places, &review.npm_in),
        "It can undo our views. Delete it, or run install [--project] to replace it",
    ));
    warnings
}

fn switched_off(places: &Places, switch: &Switch) -> Warning {
    let part = if switch.only_the_mod { "the mod" } else { "the guard" };
    let problem = format!("{} turns {part} off", switch.setting);
    match &switch.file {
        Some(file) => {
            Warning::new("turned-off", &problem, vec![places.display(file)], "Take it out of that file")
        }
        None => Warning::new(
            "turned-off",
            &problem,
            Vec::new(),
            "Unset that variable before you start Claude Code",
        ),
    }
}

fn displayed(places: &Places, files: &[PathBuf]) -> Vec<String> {
    files.iter().map(|file| places.display(file)).collect()
}

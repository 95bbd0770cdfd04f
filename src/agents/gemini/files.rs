//! Gemini CLI's settings and instruction files.

use std::path::PathBuf;

use serde_json::Value;

use super::{Gemini, NAME, extension};
use crate::app::agents::Agent;
use crate::app::agents::config::{in_project, in_repository, pick, setting};
use crate::app::agents::instructions::with_imports;
use crate::app::agents::json::strings;
use crate::app::agents::setup::Warning;
use crate::app::places::{GuardFile, Places};

/// Where `gemini extensions disable` keeps its word.
const ENABLEMENT: &str = "extensions/extension-enablement.json";

/// The person's comes first, and the last one wins.
fn settings(places: &Places) -> Vec<PathBuf> {
    vec![Gemini.home(places).join("settings.json"), places.launch.join(".gemini/settings.json")]
}

pub fn guard_files(places: &Places) -> Vec<GuardFile> {
    let guard_settings =
        |text: &str| Some(pick(text, &["hooks", "hooksConfig", "extensions", "admin"])?.to_string());
    let settings = [settings(places), in_project(places, ".gemini/settings.json")].concat().into_iter();
    let own = [extension::FOLDER, ENABLEMENT].map(|name| GuardFile::wholly(Gemini.home(places).join(name)));
    settings.map(|file| GuardFile::partly(file, guard_settings)).chain(own).collect()
}

pub fn switches(places: &Places) -> Vec<Warning> {
    let (files, enablement) = (settings(places), Gemini.home(places).join(ENABLEMENT));
    let mut off = Vec::new();
    let enabled =
        files.iter().rev().find_map(|file| Some((file, setting(file, "hooksConfig.enabled").as_bool()?)));
    off.extend(enabled.filter(|(_, is_on)| !is_on).map(|(file, _)| ("hooksConfig.enabled: false", file)));
    for file in &files {
        let lists_us = |name: &&str| strings(&setting(file, name)).iter().any(|item| item == "cc-redact");
        off.extend(
            ["hooksConfig.disabled", "extensions.disabled"]
                .into_iter()
                .filter(lists_us)
                .map(|name| (name, file)),
        );
    }
    if is_disabled_here(places, &setting(&enablement, "cc-redact.overrides")) {
        off.push(("`gemini extensions disable`", &enablement));
    }
    off.into_iter().map(|(name, file)| Warning::turned_off(places, NAME, name, file)).collect()
}

/// Each rule names a folder, with `!` before it to disable, and `*` after it to take in those below. The last match wins.
fn is_disabled_here(places: &Places, rules: &Value) -> bool {
    let matches = |rule: &&String| match rule.trim_start_matches('!') {
        tree if tree.ends_with('*') => places.launch.starts_with(tree.trim_end_matches('*')),
        folder => places.launch == std::path::Path::new(folder),
    };
    strings(rules).iter().rfind(matches).is_some_and(|rule| rule.starts_with('!'))
}

pub fn instructions(places: &Places) -> Vec<PathBuf> {
    let mut names = vec!["GEMINI.md".to_owned()];
    names.extend(settings(places).iter().flat_map(|file| strings(&setting(file, "context.fileName"))));
    let home = Gemini.home(places);
    let named =
        names.iter().flat_map(|name| in_repository(places, name).into_iter().chain([home.join(name)]));
    // The project's private memory lies in a folder whose name the client has chosen.
    let projects = setting(&home.join("projects.json"), "projects");
    let memory = projects[&*places.launch.to_string_lossy()]
        .as_str()
        .map(|id| home.join("tmp").join(id).join("memory"));
    let memories = memory.iter().flat_map(|folder| ["MEMORY.md", "GEMINI.md"].map(|name| folder.join(name)));
    with_imports(named.chain(memories))
}

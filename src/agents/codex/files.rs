//! Codex's settings and instruction files.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use super::{Codex, NAME};
use crate::app::agents::Agent;
use crate::app::agents::config::{in_project, in_repository};
use crate::app::agents::setup::Warning;
use crate::app::places::{GuardFile, Places};
use crate::app::store::files;

/// The second is the older name.
const FEATURES: [&str; 2] = ["hooks", "codex_hooks"];

pub fn hooks_file(places: &Places) -> PathBuf {
    Codex.home(places).join("hooks.json")
}

/// The person's comes first, and the last one wins.
fn configs(places: &Places) -> Vec<PathBuf> {
    [vec![Codex.home(places).join("config.toml")], in_project(places, ".codex/config.toml")].concat()
}

fn read(config: &Path) -> Option<DocumentMut> {
    files::read_text(config).ok()?.parse().ok()
}

pub fn guard_files(places: &Places) -> Vec<GuardFile> {
    let hooks = in_project(places, ".codex/hooks.json").into_iter().chain([hooks_file(places)]);
    let in_home =
        std::fs::read_dir(Codex.home(places)).into_iter().flatten().flatten().map(|entry| entry.path());
    let profiles = in_home.filter(|file| file.to_string_lossy().ends_with(".config.toml"));
    let configs =
        configs(places).into_iter().chain(profiles).map(|config| GuardFile::partly(config, guard_settings));
    hooks.map(GuardFile::wholly).chain(configs).collect()
}

/// All that stands under a key of the hooks, wherever that is: hooks, their trust, and the feature, in profiles too.
fn guard_settings(text: &str) -> Option<String> {
    fn collect(item: &Item, path: &str, is_of_hooks: bool, found: &mut Vec<String>) {
        match item.as_table_like() {
            Some(table) => table.iter().for_each(|(key, inner)| {
                collect(inner, &format!("{path}.{key}"), is_of_hooks || FEATURES.contains(&key), found);
            }),
            None => found.extend(is_of_hooks.then(|| format!("{path}={item}"))),
        }
    }
    let mut found = Vec::new();
    collect(text.parse::<DocumentMut>().ok()?.as_item(), "", false, &mut found);
    Some(found.join("\n"))
}

/// The setting that turns all hooks off, if the last word on it does.
pub fn switch(places: &Places) -> Option<Warning> {
    let (file, feature, is_on) = configs(places).into_iter().rev().find_map(|file| {
        let features = read(&file)?.remove("features")?;
        FEATURES.iter().find_map(|name| Some((file.clone(), name, features.get(name)?.as_bool()?)))
    })?;
    (!is_on).then(|| Warning::turned_off(places, NAME, &format!("features.{feature} = false"), &file))
}

/// What the person's config records of each hook, by its key.
pub fn hook_states(places: &Places) -> Option<Item> {
    read(&configs(places)[0])?.get("hooks")?.get("state").cloned()
}

/// Codex takes one file from each folder, and follows no imports.
pub fn instructions(places: &Places) -> Vec<PathBuf> {
    let fallbacks =
        configs(places).iter().rev().find_map(|file| read(file)?.remove("project_doc_fallback_filenames"));
    let fallbacks = fallbacks.iter().filter_map(Item::as_array).flatten().filter_map(|name| name.as_str());
    let names: Vec<&str> = ["AGENTS.override.md", "AGENTS.md"].into_iter().chain(fallbacks).collect();
    let has_text = |file: &PathBuf| file.metadata().is_ok_and(|metadata| metadata.len() > 0);
    let folders = in_repository(places, "").into_iter().chain([Codex.home(places)]);
    folders.filter_map(|folder| names.iter().map(|name| folder.join(name)).find(has_text)).collect()
}

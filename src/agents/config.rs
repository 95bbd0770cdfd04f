//! Single settings out of a client's JSON files, in which it allows comments.

use std::path::{Path, PathBuf};

use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::hook_file::document::member;
use crate::app::git;
use crate::app::places::Places;
use crate::app::store::files;

/// These settings, each named by its keys with dots between, or `None` if the text doesn't parse.
pub fn pick(text: &str, names: &[&str]) -> Option<Value> {
    let root = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value;
    let setting = |name: &&str| {
        let written = name.split('.').try_fold(root.as_ref()?, member)?.text(text);
        Some(serde_json::from_str(written).unwrap_or_else(|_| Value::from(written)))
    };
    Some(names.iter().map(|name| setting(name).unwrap_or_default()).collect())
}

/// Null where the file doesn't have it, or can't be read.
pub fn setting(file: &Path, name: &str) -> Value {
    let picked = files::read_text(file).ok().and_then(|text| pick(&text, &[name]));
    picked.map(|mut values| values[0].take()).unwrap_or_default()
}

/// Where a client looks for a project's file: from the project's root down to the folder in which it started.
pub fn in_project(places: &Places, name: &str) -> Vec<PathBuf> {
    down_from(&places.project, places, name)
}

/// The same from the repository's root, which lies higher where a subfolder has our configuration.
pub fn in_repository(places: &Places, name: &str) -> Vec<PathBuf> {
    let mut above = places.project.ancestors().take_while(|folder| !places.home.starts_with(folder));
    down_from(above.find(|folder| git::is_top(folder)).unwrap_or(&places.project), places, name)
}

fn down_from(root: &Path, places: &Places, name: &str) -> Vec<PathBuf> {
    let folders = places.launch.ancestors().take_while(|folder| folder.starts_with(root));
    let mut files: Vec<PathBuf> = folders.map(|folder| folder.join(name)).collect();
    files.reverse();
    files
}

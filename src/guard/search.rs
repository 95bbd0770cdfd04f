//! Stops a search that would print lines of a protected file that it names.

use std::path::{Path, PathBuf};

use crate::app::outcome::{Objection, grounds};
use crate::app::paths;
use crate::app::policy::{Pattern, Policy, walk};

pub fn judge(policy: &Policy, path: &Path, glob: Option<&str>) -> Option<Objection> {
    let named = policy.protection(path).filter(|_| path.exists()).map(|_| path.to_owned());
    Some(grounds::SEARCH.at(&named.or_else(|| named_by_glob(policy, path, glob?))?))
}

/// `.env*` names protected files, while `*.json` only happens to match some.
fn named_by_glob(policy: &Policy, folder: &Path, globs: &str) -> Option<PathBuf> {
    let names_protected = |glob: &&str| {
        let glob = glob.trim_start_matches("**/");
        ["", "x"].iter().any(|fill| policy.protection(&folder.join(glob.replace('*', fill))).is_some())
    };
    let is_separator = |letter| letter == ' ' || (letter == ',' && !globs.contains('{'));
    let globs = globs.split(is_separator).filter(|glob| !glob.is_empty() && !glob.starts_with('!'));
    let patterns: Vec<Pattern> =
        globs.filter(names_protected).filter_map(|glob| Pattern::parse(glob, 0)).collect();
    if patterns.is_empty() {
        return None;
    }
    walk::survey(policy, folder).protected.into_iter().find(|file| {
        let inside = paths::folded(file.strip_prefix(folder).unwrap_or(file));
        patterns.iter().any(|pattern| pattern.matches(&inside, || false))
    })
}

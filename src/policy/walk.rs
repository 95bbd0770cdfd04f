//! Finds the protected and watched files below a folder, git-ignored ones too.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Policy, Standing};

/// The walk stops after this many files and folders.
pub const MOST_ENTRIES: usize = 500_000;

/// Dependencies, build output and caches: large, and not where people keep their secrets.
const SKIPPED: [&str; 29] = [
    ".git",
    ".hg",
    ".svn",
    "node_modules",
    "bower_components",
    "vendor",
    "site-packages",
    ".venv",
    "venv",
    "__pycache__",
    ".tox",
    ".mypy_cache",
    "target",
    "dist",
    "build",
    "_build",
    "obj",
    ".next",
    ".nuxt",
    ".svelte-kit",
    ".turbo",
    ".gradle",
    ".terraform",
    ".cache",
    "Pods",
    ".rustup",
    ".npm",
    ".pnpm-store",
    ".m2",
];

/// The same in a home, where these names are no ordinary folders.
const SKIPPED_IN_HOME: [&str; 6] = ["Library", ".local", ".cargo", ".pyenv", ".nvm", "go"];

#[derive(Debug, Default)]
pub struct Survey {
    pub protected: Vec<PathBuf>,
    pub watched: Vec<PathBuf>,
    /// Files that a pattern matches and that are left alone as templates.
    pub templates: Vec<PathBuf>,
    /// False where the walk stopped at its limit.
    pub complete: bool,
}

pub fn survey(policy: &Policy, folder: &Path) -> Survey {
    survey_within(policy, folder, usize::MAX, MOST_ENTRIES)
}

/// Goes `depth` levels down, and looks at `most` entries at most.
pub fn survey_within(policy: &Policy, folder: &Path, depth: usize, most: usize) -> Survey {
    let mut survey = Survey::default();
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter();
    let mut entries = walk.filter_entry(|entry| !is_skipped(policy, entry)).flatten();
    for entry in entries.by_ref().take(most).filter(|entry| !entry.file_type().is_dir()) {
        survey.add(policy, entry);
    }
    survey.complete = entries.next().is_none();
    [&mut survey.protected, &mut survey.watched, &mut survey.templates]
        .into_iter()
        .for_each(|list| list.sort());
    survey
}

impl Survey {
    fn add(&mut self, policy: &Policy, entry: DirEntry) {
        let is_link = entry.path_is_symlink();
        let path = entry.into_path();
        match policy.standing(&path) {
            Standing::Protected(_) => self.protected.push(path),
            _ if is_link && policy.protection(&path).is_some() => self.protected.push(path),
            Standing::Exempt { reason: super::builtin::TEMPLATE, .. } => self.templates.push(path),
            _ if policy.is_watched_name(&path) => self.watched.push(path),
            _ => {}
        }
    }
}

fn is_skipped(policy: &Policy, entry: &DirEntry) -> bool {
    let is_among = |names: &[&str]| entry.file_name().to_str().is_some_and(|name| names.contains(&name));
    // `build/` may be where someone keeps a file that they listed by its path.
    let is_listed = || {
        let folder = format!("{}/", entry.file_name().to_string_lossy());
        policy.patterns().lines.iter().any(|pattern| !pattern.takes_out && pattern.text.contains(&folder))
    };
    entry.file_type().is_dir()
        && (is_among(&SKIPPED)
            || is_among(&SKIPPED_IN_HOME) && entry.path().parent() == Some(&policy.places.home))
        && !is_listed()
}

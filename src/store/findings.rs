//! env-sync's open findings: one JSON file for each repository that has any.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{files, name_for_path, path_text};
use crate::app::git;
use crate::app::places::Places;

const VERSION: u32 = 1;

/// A variable that a file reads and no template lists. Paths are from the repository's root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub name: String,
    #[serde(with = "path_text")]
    pub file: PathBuf,
    pub line: usize,
    /// The template that should list it.
    #[serde(with = "path_text")]
    pub template: PathBuf,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    #[serde(with = "path_text")]
    pub root: PathBuf,
    /// The projects from which commits were made here, each by the hash of its path.
    projects: Vec<String>,
    pub findings: Vec<Finding>,
    pub owes_reminder: bool,
}

impl Ledger {
    /// A damaged file counts as an empty one.
    pub fn of(places: &Places, root: &Path) -> Self {
        read(&location(places, root)).unwrap_or_else(|| Self {
            version: VERSION,
            root: root.to_owned(),
            ..Self::default()
        })
    }

    /// Those of the repositories that the client works in, or has committed to from this project.
    pub fn all_here(places: &Places) -> Vec<Self> {
        let project = name_for_path(&places.project);
        let is_json = |path: &PathBuf| path.extension().is_some_and(|end| end == "json");
        let stored = files::paths_in(&folder(places)).filter(is_json);
        let mut ledgers: Vec<Self> = stored.filter_map(|path| read(&path)).collect();
        ledgers.retain(|ledger| {
            ledger.projects.contains(&project) || ledger.holds(&places.project) || ledger.holds(&places.cwd)
        });
        ledgers.sort_by(|one, other| one.root.cmp(&other.root));
        ledgers
    }

    /// Changes the stored ledger, one process at a time. `change` runs even if nothing can be stored.
    pub fn update<T>(
        places: &Places,
        root: &Path,
        change: impl FnOnce(&mut Self) -> T,
    ) -> (T, io::Result<()>) {
        let lock = files::lock(&folder(places).join("lock"));
        let stored = Self::of(places, root);
        let mut ledger = stored.clone();
        let result = change(&mut ledger);
        (result, if ledger == stored { Ok(()) } else { lock.and_then(|_held| ledger.save(places)) })
    }

    pub fn link_to_project(&mut self, places: &Places) {
        let project = name_for_path(&places.project);
        if !self.projects.contains(&project) {
            self.projects.push(project);
        }
    }

    /// Whether a folder is in this repository, and not in another one inside it.
    pub fn holds(&self, folder: &Path) -> bool {
        folder.starts_with(&self.root) && git::top(folder).is_none_or(|top| self.root.starts_with(top))
    }

    fn save(&self, places: &Places) -> io::Result<()> {
        let path = location(places, &self.root);
        if !self.findings.is_empty() {
            return files::write_atomic(&path, &serde_json::to_vec(self)?, 0o600);
        }
        files::empty_if_missing(fs::remove_file(path))
    }
}

fn read(path: &Path) -> Option<Ledger> {
    files::read_json::<Ledger>(path).filter(|ledger| ledger.version == VERSION)
}

fn folder(places: &Places) -> PathBuf {
    places.state_dir().join("env-sync/findings")
}

fn location(places: &Places, root: &Path) -> PathBuf {
    folder(places).join(name_for_path(root) + ".json")
}

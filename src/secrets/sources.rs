//! Which files may hold secrets: those of the last walk, those near the call, and those of the home.

use std::path::{Path, PathBuf};

use cc_redact_redactors::Format;
use cc_redact_redactors::secretlike::Evidence;

use super::inventory::Inventory;
use super::versions::backups_of;
use crate::app::policy::{Policy, Standing, builtin, format_of, walk};
use crate::app::store::found::Found;
use crate::app::sys;

/// How many entries of one folder each call looks at.
const MOST_IN_FOLDER: usize = 2000;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub format: Option<Format>,
    pub evidence: Evidence,
    /// A backup of the file, which is read in its place.
    pub backup: Option<PathBuf>,
    /// Where the secrets lie, if only the content gives the file away.
    pub found: Option<Found>,
}

pub(super) struct Sources {
    pub files: Vec<Source>,
    pub shortfall: Option<String>,
}

impl Source {
    /// `None` for a file that is neither protected nor watched.
    pub fn of(policy: &Policy, path: PathBuf) -> Option<Self> {
        Self::by_name(policy, path.clone()).or_else(|| policy.found(&path).map(Self::by_content))
    }

    pub fn by_name(policy: &Policy, path: PathBuf) -> Option<Self> {
        let protection = match policy.standing(&path) {
            Standing::Protected(protection) => Some(protection),
            _ if path.is_symlink() => policy.protection(&path),
            _ => None,
        };
        let (format, evidence) = match protection {
            Some(protection) => (protection.format, Evidence::Randomness),
            None if policy.is_watched_by_any_name(&path) => (format_of(&path), Evidence::Shape),
            None => return None,
        };
        Some(Self { path, format, evidence, backup: None, found: None })
    }

    pub(super) fn by_content(found: Found) -> Self {
        let path = found.path.clone();
        Self { format: format_of(&path), path, evidence: Evidence::Shape, backup: None, found: Some(found) }
    }
}

impl Sources {
    /// The inventory's files, with those near the call and those that it names.
    pub fn gather(policy: &Policy, inventory: Inventory, named: &[PathBuf]) -> Self {
        let places = &policy.places;
        let shortfall = inventory.shortfall();
        let mut paths = directly_in(policy, &places.project);
        if places.cwd != places.project {
            paths.extend(directly_in(policy, &places.cwd));
        }
        paths.extend(named.iter().cloned().chain(in_home(policy)).chain(inventory.index.files));
        paths.extend(inventory.found.iter().map(|found| found.path.clone()));
        // The order stays: the first file to hold a value names its mask, and a limit cuts off the last.
        let mut seen = std::collections::BTreeSet::new();
        paths.retain(|path| seen.insert(path.as_os_str().to_owned()));
        let backups = backups_of(policy, &paths);
        let source = |path: PathBuf| match inventory.found.iter().find(|found| found.path == path) {
            Some(found) if policy.standing(&path) == Standing::Unmatched => {
                Some(Source::by_content(found.clone()))
            }
            _ => Source::of(policy, path),
        };
        Self { files: paths.into_iter().filter_map(source).chain(backups).collect(), shortfall }
    }
}

pub(super) fn directly_in(policy: &Policy, folder: &Path) -> Vec<PathBuf> {
    let survey = walk::survey_noting(policy, folder, 1, MOST_IN_FOLDER, None, None);
    [survey.protected, survey.watched].concat()
}

fn in_home(policy: &Policy) -> Vec<PathBuf> {
    let (home, client) = (&policy.places.home, &policy.places.client);
    let of_tools = sys::existing_in(home, builtin::home_files_by_name());
    let folders = sys::existing_in(home, builtin::LISTED_FOLDERS.into_iter());
    let of_client = [&client.credentials].into_iter().chain(&client.settings).chain(&client.watched).cloned();
    let others = of_client.chain(policy.watched_by_path()).filter(|file| file.exists());
    of_tools
        .into_iter()
        .chain(others)
        .chain(folders.iter().flat_map(|folder| directly_in(policy, folder)))
        .collect()
}

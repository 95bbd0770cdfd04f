//! The earlier versions of secret files, whose secrets stay known for as long as a backup has them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::sources::Source;
use crate::app::paths;
use crate::app::policy::{Policy, Standing};
use crate::app::store::backups::seen::{Seen, SeenFile};
use crate::app::store::backups::{self, Backups};
use crate::app::store::found::Found;

impl Source {
    /// How a version of a file is read. One that only its content gave away may have lost that since.
    pub(super) fn of_version(policy: &Policy, path: PathBuf) -> Option<Self> {
        if let Some(source) = Self::by_name(policy, path.clone()) {
            return Some(source);
        }
        if policy.standing(&path) != Standing::Unmatched {
            return None;
        }
        let is_private = policy.found_files().iter().any(|found| found.path == path && found.is_private)
            || Backups::of(&policy.places, &paths::resolve(&path)).is_ok_and(|backups| backups.is_private());
        Some(Self::by_content(Found { path, stamp: None, is_private, positions: Vec::new() }))
    }
}

/// The backups of these files, and of those that the project once had. One that equals its file is left out.
pub(super) fn backups_of(policy: &Policy, files: &[PathBuf]) -> Vec<Source> {
    let places = &policy.places;
    let mut backups = backups::sources(places);
    if backups.is_empty() {
        return Vec::new();
    }
    let (seen, are_unchanged) =
        policy.unchanged.take().map_or_else(|| (Seen::load(places).files, false), |files| (files, true));
    let store = places.backups_dir();
    let unchanged = seen.iter().filter(|file| are_unchanged || file.is_unchanged());
    let current: HashSet<PathBuf> = unchanged.filter_map(|file| file.current_copy(&store)).collect();
    // Through a symlink, the file may have been copied under another project's name.
    let linked = Vec::from_iter(
        seen.iter().filter(|file| file.real != file.path).map(|file: &SeenFile| file.copies(&store)),
    );
    let is_ours = |file: &PathBuf, copy: &Path| {
        file.starts_with(&places.project)
            || files.contains(file)
            || file == copy
            || linked.iter().any(|folder| copy.starts_with(folder))
    };
    backups.retain(|(file, copy)| {
        !copy.parent().is_some_and(|folder| current.contains(folder)) && is_ours(file, copy)
    });
    let as_source =
        |(file, backup)| Some(Source { backup: Some(backup), ..Source::of_version(policy, file)? });
    backups.into_iter().filter_map(as_source).collect()
}

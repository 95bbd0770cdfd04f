//! In an agent's sandbox our commands can't write a backup. Hooks run outside it, and do that for them.

use std::io;
use std::path::{Path, PathBuf};

use super::PATIENCE;
use crate::app::entries::holdings::{backups_for, holds_all_of};
use crate::app::paths;
use crate::app::policy::Policy;
use crate::app::store::backups::{self, Backups};
use crate::app::store::{drafts, files};

/// Before a command line that changes these files through `set` and its kin.
pub(crate) fn expect_changes(policy: &Policy, files: &[PathBuf]) {
    for_each(policy, files, |backups, file, bytes| {
        let file = backups.file().unwrap_or(file).to_owned();
        backups.expect_change(&file, bytes, holds_all_of(policy, &file, bytes.unwrap_or_default()))
    });
}

/// After that line, so that `undo` can take it back.
pub(crate) fn end_changes(policy: &Policy, files: &[PathBuf]) {
    for_each(policy, files, |backups, file, bytes| {
        drafts::remove_abandoned(&paths::resolve(file).with_file_name(""));
        backups.end_expected_change(bytes)
    });
}

/// What fails here, the command itself reports when it finds no backup.
fn for_each(
    policy: &Policy,
    files: &[PathBuf],
    step: impl Fn(&mut Backups, &Path, Option<&[u8]>) -> io::Result<()>,
) {
    let places = &policy.places;
    let Some(Ok(_lock)) = (!files.is_empty()).then(|| backups::lock_within(places, PATIENCE)) else { return };
    for file in files {
        let Ok(mut backups) = backups_for(policy, file, &paths::resolve(file)) else { continue };
        let is_ours =
            backups.file().is_some() || policy.protection(file).is_some() || policy.is_watched(file);
        if is_ours && let Ok(bytes) = files::read_if_there(file) {
            step(&mut backups, file, bytes.as_deref()).ok();
        }
    }
    backups::tidy(places).ok();
}

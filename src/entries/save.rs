//! Saves a change: one call at a time, a backup first, then the file in one step.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use cc_redact_redactors::Secret;

use super::{SecretFile, refuse};
use crate::app::policy::Policy;
use crate::app::secrets::{self, Known};
use crate::app::store::backups::{self, Backups, Earlier};
use crate::app::store::files;
use crate::app::{git, sys};

const NEW_FILE_MODE: u32 = 0o600;

/// A file as it is now. No other call of ours changes a file until this is dropped.
pub struct Held<'a> {
    policy: &'a Policy,
    file: &'a SecretFile,
    /// `None` where the file is missing.
    pub bytes: Option<Vec<u8>>,
    _lock: fs::File,
}

impl<'a> Held<'a> {
    pub fn take(policy: &'a Policy, file: &'a SecretFile) -> Result<Self> {
        let lock = backups::lock(&policy.places).with_context(|| no_backup(policy, file))?;
        Ok(Self { policy, file, bytes: file.read()?, _lock: lock })
    }

    /// Replaces the file, or removes it for `None`.
    pub fn save(self, after: Option<&[u8]>) -> Result<()> {
        let Self { policy, file, .. } = self;
        if fs::metadata(&file.real).is_ok_and(|metadata| sys::has_hard_link(&metadata)) {
            return refuse(format!(
                "ask the person to change {}, or to make its other name a symlink: it has a hard link, which a safe write would cut.",
                file.name
            ));
        }
        let mut backups = Backups::of(&policy.places, &file.real).with_context(|| no_backup(policy, file))?;
        let secrets_in = |bytes: &[u8]| -> HashSet<Secret> {
            let known = Known::in_text(policy, &file.path, &files::decode(bytes));
            known.secrets.into_iter().map(|secret| secret.value).collect()
        };
        let held = secrets_in(self.bytes.as_deref().unwrap_or_default());
        let holds_all_of = |older: &[u8]| secrets_in(older).is_subset(&held);
        backups
            .add(&file.path, self.bytes.as_deref(), after, holds_all_of)
            .with_context(|| no_backup(policy, file))?;
        match after {
            Some(bytes) => fs::create_dir_all(file.real.with_file_name(""))
                .and_then(|()| files::write_atomic(&file.real, bytes, NEW_FILE_MODE)),
            None => fs::remove_file(&file.real),
        }
        // The error's own text would name the draft, not the file.
        .map_err(|error| anyhow!("{} can't be written ({}), and is unchanged", file.name, error.kind()))?;
        remove_stale_drafts(&file.real.with_file_name(""));
        secrets::remember(policy, std::slice::from_ref(&file.path));
        Ok(())
    }
}

/// A write that was killed leaves its draft beside the file, where git may not ignore it.
fn remove_stale_drafts(folder: &Path) {
    const LONGEST_WRITE: Duration = Duration::from_secs(60);
    let is_draft = |name: &str| name.starts_with(".cc-redact-") && name.ends_with(".env");
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_str().is_some_and(is_draft) && age().is_some_and(|age| age > LONGEST_WRITE) {
            // It is protected as long as it stays, and the next change tries again.
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// What `undo` would restore, given the file's bytes. `None` is a missing file.
pub fn before_last_change(policy: &Policy, file: &SecretFile, now: Option<&[u8]>) -> Result<Option<Vec<u8>>> {
    let (name, backups) = (&file.name, Backups::of(&policy.places, &file.real));
    let backups = backups.with_context(|| format!("the backups of {name} can't be read"))?;
    match backups.earlier(now).with_context(|| format!("the backup of {name} can't be read"))? {
        Earlier::Content(content) => Ok(content),
        Earlier::None => {
            refuse(format!("there is nothing to undo: `set` and `unset` have kept no backup of {name}."))
        }
        Earlier::ChangedSince if now.is_none() => refuse(format!(
            "ask the person: something else has deleted {name}, and no backup has its last state. The state before the last \
             change is in the folder with the highest number in {}.",
            policy.places.display(backups.folder())
        )),
        Earlier::ChangedSince => refuse(format!(
            "use `set`, or ask the person: something else has changed {name} since the last `set`, and undo would lose that. \
             The backups are in {}.",
            policy.places.display(backups.folder())
        )),
    }
}

/// A warning where git could commit the file.
pub fn git_warning(file: &SecretFile) -> Option<String> {
    if git::is_ignored(&file.real) != Some(false) {
        return None;
    }
    Some(match git::is_tracked(&file.real) {
        true => format!("git tracks {}, so a secret in it would be committed", file.name),
        false => format!("git doesn't ignore {}. Add it to .gitignore before it is committed", file.name),
    })
}

fn no_backup(policy: &Policy, file: &SecretFile) -> String {
    format!(
        "{} is unchanged, since no backup can be kept in {}",
        file.name,
        policy.places.display(&policy.places.backups_dir())
    )
}

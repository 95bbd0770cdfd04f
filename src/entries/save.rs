//! Saves a change: one call at a time, a backup first, then the file in one step.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use anyhow::{Context, Result, anyhow};

use super::holdings::{Holdings, backups_for, holds_all_of};
use super::{SecretFile, file, keep, refuse};
use crate::app::policy::Policy;
use crate::app::store::backups::{self, Backups, Earlier};
use crate::app::store::{drafts, files};
use crate::app::{git, paths, secrets, sys};

const NEW_FILE_MODE: u32 = 0o600;
/// How often a change is worked out afresh while another program keeps writing the file.
const MOST_TRIES: usize = 50;

/// A file as it is now. No other call of ours changes a file until this is dropped.
pub struct Held<'a> {
    policy: &'a Policy,
    path: PathBuf,
    real: PathBuf,
    name: String,
    /// `None` where the file is missing.
    pub bytes: Option<Vec<u8>>,
    _lock: fs::File,
}

/// Another program wrote the file after it was read.
#[derive(Debug)]
struct Overtaken(String);

impl fmt::Display for Overtaken {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "another program is writing {}, so this change isn't made. Try again", self.0)
    }
}

impl std::error::Error for Overtaken {}

impl<'a> Held<'a> {
    pub fn take(policy: &'a Policy, file: &'a SecretFile) -> Result<Self> {
        Self::at(policy, &file.path)
    }

    fn at(policy: &'a Policy, path: &Path) -> Result<Self> {
        let name = policy.places.display(path);
        let _lock = backups::lock(&policy.places).map_err(|error| no_backup(policy, &name, &error))?;
        let bytes = file::read(path, &name)?;
        Ok(Self { policy, path: path.to_owned(), real: paths::resolve(path), name, bytes, _lock })
    }

    /// Runs `change` on the file, and again if another program wrote it before the change was saved.
    pub(crate) fn retrying<T>(
        policy: &'a Policy,
        path: &Path,
        change: impl Fn(Self) -> Result<T>,
    ) -> Result<T> {
        let attempt = || change(Self::at(policy, path)?);
        let is_final = |result: &Result<T>| !result.as_ref().is_err_and(|error| error.is::<Overtaken>());
        (1..MOST_TRIES).map(|_| attempt()).find(is_final).unwrap_or_else(attempt)
    }

    /// Replaces the file, or removes it for `None`.
    pub fn save(self, after: Option<&[u8]>) -> Result<()> {
        let (Self { policy, real, name, .. }, folder) = (&self, self.real.with_file_name(""));
        if fs::metadata(real).is_ok_and(|metadata| sys::has_hard_link(&metadata)) {
            return refuse(format!(
                "ask the person to change {name}, or to make its other name a symlink: it has a hard link, which a safe write would cut."
            ));
        }
        let is_unchanged = || files::read_if_there(real).is_ok_and(|now| now == self.bytes);
        anyhow::ensure!(is_unchanged(), Overtaken(name.clone()));
        self.back_up(after).map_err(|error| no_backup(policy, name, &error))?;
        let is_saved = match after {
            Some(bytes) => fs::create_dir_all(&folder)
                .and_then(|()| drafts::replace_unchanged(real, self.bytes.as_deref(), bytes, NEW_FILE_MODE)),
            None if is_unchanged() => fs::remove_file(real).map(|()| true),
            None => Ok(false),
        }
        // The error's own text would name the draft, not the file.
        .map_err(|error| anyhow!("{name} can't be written ({}), and is unchanged", error.kind()))?;
        anyhow::ensure!(is_saved, Overtaken(name.clone()));
        drafts::remove_abandoned(&folder);
        secrets::remember(policy, std::slice::from_ref(&self.path));
        Ok(())
    }

    fn back_up(&self, after: Option<&[u8]>) -> io::Result<()> {
        let (Self { policy, path, .. }, before) = (self, self.bytes.as_deref());
        let mut backups = backups_for(policy, path, &self.real)?;
        // Through a symlink's target, the name that made it a secret file must stay.
        let name = backups
            .file()
            .filter(|_| policy.protection(path).is_none() && !policy.is_watched(path))
            .unwrap_or(path)
            .to_owned();
        let added =
            backups.add(&name, before, after, holds_all_of(policy, &name, before.unwrap_or_default()));
        added.or_else(|error| if self.has_backup_from_hook(&name, after) { Ok(()) } else { Err(error) })
    }

    /// In a sandbox, the hook's copy must do. After an earlier change in the same command line it is no longer
    /// the same as the file, and then no secret may go that it lacks.
    fn has_backup_from_hook(&self, name: &Path, after: Option<&[u8]>) -> bool {
        let Ok(backups) = Backups::of(&self.policy.places, &self.real) else { return false };
        let holdings = |bytes: Option<&[u8]>| Holdings::of(self.policy, name, bytes.unwrap_or_default());
        let unsaved = || {
            let copies = backups.versions().filter_map(|version| backups.content(version).ok());
            let going = holdings(self.bytes.as_deref()).without(&holdings(after));
            copies.fold(going, |going, copy| going.without(&holdings(Some(&copy))))
        };
        keep::is_backed_up(self.policy, &self.real) || backups.expects_change() && unsaved().is_empty()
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
            "use `restore`: something else has deleted {name} since the last `set`. The backups are in {}.",
            policy.places.display(backups.folder())
        )),
        Earlier::ChangedSince => refuse(format!(
            "use `set` or `restore`: something else has changed {name} since the last `set`, and undo would lose that. \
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

fn no_backup(policy: &Policy, name: &str, error: &io::Error) -> anyhow::Error {
    let folder = policy.places.display(&policy.places.backups_dir());
    let advice = match error.kind() {
        io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied => {
            ". In a sandbox, run this as a command of its own with FILE written out, so that the hook makes the backup"
        }
        _ => "",
    };
    anyhow!("{name} is unchanged, since no backup can be kept in {folder}: {error}{advice}")
}

//! Earlier versions of secret files: those from before a `set`, and those that the hook copies.
//!
//! ```text
//! backups/HASH/log.json   the file's path and its versions; HASH is of that path
//! backups/HASH/7/.env     version 7
//! backups/sources         which copies the hook reads for secrets, worked out from the logs
//! backups/seen/HASH       how the hook last saw a project's secret files
//! ```

mod log;
pub mod seen;
mod upkeep;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use log::Log;
pub(crate) use log::Record;
pub use upkeep::sources;
pub(crate) use upkeep::{LARGEST_STORE, ONLY_COPY_DAYS, all, room, tidy};

use super::{files, name_for, name_for_path};
use crate::app::paths;
use crate::app::places::Places;

const LOCK: &str = "set.lock";

/// The versions of one file. Whatever changes them needs the [`lock`].
pub struct Backups {
    folder: PathBuf,
    log: Log,
}

/// What a file held before its last change.
pub enum Earlier {
    /// `None` where that change created it.
    Content(Option<Vec<u8>>),
    ChangedSince,
    None,
}

/// Waits until no other call is changing a file. The lock ends with the process, however that ends.
pub fn lock(places: &Places) -> io::Result<File> {
    // In a sandbox the folder is read-only, and a file that is open for reading can be locked too.
    let file = open_lock(places).or_else(|error| File::open(places.state_dir().join(LOCK)).or(Err(error)))?;
    file.lock().map(|()| file)
}

/// The same for the hook, which must answer even if a `set` has been stopped halfway.
pub(crate) fn lock_within(places: &Places, patience: Duration) -> io::Result<File> {
    let (file, started) = (open_lock(places)?, Instant::now());
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < patience => {
                std::thread::sleep(Duration::from_millis(2));
            }
            locked => return Ok(locked.map(|()| file)?),
        }
    }
}

fn open_lock(places: &Places) -> io::Result<File> {
    files::create_private_dir(&places.state_dir())?;
    File::options().create(true).append(true).open(places.state_dir().join(LOCK))
}

impl Backups {
    /// `real` has no symlink in it.
    pub fn of(places: &Places, real: &Path) -> io::Result<Self> {
        Self::in_folder(places.backups_dir().join(name_for_path(real)))
    }

    fn in_folder(folder: PathBuf) -> io::Result<Self> {
        Ok(Self { log: Log::load(&folder)?, folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name under which the file was copied, which decides what counts as a secret in it.
    pub(crate) fn file(&self) -> Option<&Path> {
        Some(&*self.log.file).filter(|file| !file.as_os_str().is_empty())
    }

    /// Whether git ignored the file. If only its content gave it away, that decides what counts as a secret.
    pub(crate) fn is_private(&self) -> bool {
        self.log.is_private
    }

    /// It is stored with the next version.
    pub(crate) fn mark_private(&mut self) {
        self.log.is_private = true;
    }

    /// Newest first.
    pub(crate) fn versions(&self) -> impl Iterator<Item = &Record> {
        self.log.changes.iter().rev().filter(|record| record.before.is_some())
    }

    pub(crate) fn path_of(&self, version: &Record) -> PathBuf {
        self.folder.join(&version.copy)
    }

    pub(crate) fn content(&self, version: &Record) -> io::Result<Vec<u8>> {
        let bytes = files::read(&self.path_of(version))?;
        match version.before == Some(name_for(&bytes)) {
            true => Ok(bytes),
            false => Err(io::Error::new(ErrorKind::InvalidData, "it has been altered")),
        }
    }

    /// Whether a copy has exactly these bytes.
    pub(crate) fn holds(&self, bytes: &[u8]) -> bool {
        let hash = Some(name_for(bytes));
        self.versions().any(|version| version.before == hash && self.is_copy_of(version, bytes))
    }

    /// The newest version, if it has exactly these bytes.
    pub(crate) fn current(&self, bytes: &[u8]) -> Option<&Record> {
        self.versions().next().filter(|version| !version.is_covered && self.is_copy_of(version, bytes))
    }

    fn is_copy_of(&self, version: &Record, bytes: &[u8]) -> bool {
        self.content(version).is_ok_and(|stored| stored == bytes)
    }

    pub fn earlier(&self, now: Option<&[u8]>) -> io::Result<Earlier> {
        let now = now.map(name_for);
        let is_change = |record: &&Record| !record.is_automatic && !record.never_happened(&now);
        let Some(change) = self.log.changes.iter().rfind(is_change) else { return Ok(Earlier::None) };
        if change.after != now {
            return Ok(Earlier::ChangedSince);
        }
        Ok(Earlier::Content(change.before.as_ref().map(|_| self.content(change)).transpose()?))
    }

    /// Records a change that is about to be made, under the [`lock`]. `holds_all_of` says whether
    /// `before` has every secret of an older copy.
    pub fn add(
        &mut self,
        file: &Path,
        before: Option<&[u8]>,
        after: Option<&[u8]>,
        holds_all_of: impl Fn(&[u8]) -> bool,
    ) -> io::Result<()> {
        let hash = before.map(name_for);
        // Writes that failed must not push real backups out, so their copy is used again.
        let is_spare = |record: &Record| record.is_automatic || record.never_happened(&hash);
        self.record(file, before, is_spare, holds_all_of)?.set_after(after.map(name_for));
        (self.log.file, self.log.expected) = (file.to_owned(), None);
        self.save()?;
        upkeep::tidy_in(&self.folder.with_file_name(""))
    }

    /// Keeps the file as it is now, unless the newest version is the same. [`tidy`] must follow.
    pub(crate) fn keep(
        &mut self,
        file: &Path,
        bytes: &[u8],
        holds_all_of: impl Fn(&[u8]) -> bool,
    ) -> io::Result<()> {
        self.record(file, Some(bytes), |_| true, holds_all_of)?;
        self.save()
    }

    /// Keeps the file for a `set` that is about to run, and may be unable to. [`tidy`] must follow.
    pub(crate) fn expect_change(
        &mut self,
        file: &Path,
        before: Option<&[u8]>,
        holds_all_of: impl Fn(&[u8]) -> bool,
    ) -> io::Result<()> {
        let record = self.record(file, before, |record| record.is_automatic, holds_all_of)?;
        self.log.expected = record.number();
        self.save()
    }

    pub(crate) fn expects_change(&self) -> bool {
        self.log.expected.is_some()
    }

    /// Records the expected change for `undo`, if it was made and `set` didn't record it.
    pub(crate) fn end_expected_change(&mut self, after: Option<&[u8]>) -> io::Result<()> {
        let Some(number) = self.log.expected.take() else { return Ok(()) };
        let after = after.map(name_for);
        let is_changed = |record: &&mut Record| record.number() == Some(number) && record.before != after;
        if let Some(record) = self.log.changes.iter_mut().find(is_changed) {
            record.set_after(after);
        }
        self.save()
    }

    /// For a file that has moved, and whose newest version has a copy under its new name. [`tidy`] must follow.
    pub(crate) fn cover_newest(&mut self) -> io::Result<()> {
        if let Some(newest) = self.log.changes.iter_mut().rfind(|record| record.before.is_some()) {
            newest.is_covered = true;
        }
        self.save()
    }

    /// Deletes every version. [`tidy`] must follow.
    pub(crate) fn forget(self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder)
    }

    /// Makes the last record one of this content. The last one serves if it is the same and `is_spare`.
    fn record(
        &mut self,
        file: &Path,
        content: Option<&[u8]>,
        is_spare: impl Fn(&Record) -> bool,
        holds_all_of: impl Fn(&[u8]) -> bool,
    ) -> io::Result<&mut Record> {
        let is_same =
            |last: &Record| content.map_or(last.before.is_none(), |bytes| self.is_copy_of(last, bytes));
        if !self.log.changes.last().is_some_and(|last| is_spare(last) && is_same(last)) {
            let number = self.log.changes.iter().filter_map(Record::number).max().map_or(1, |last| last + 1);
            let copy = format!("{number}/{}", paths::file_name(file));
            files::create_private_dir(&self.folder.join(number.to_string()))?;
            content.map(|bytes| files::write_atomic(&self.folder.join(&copy), bytes, 0o600)).transpose()?;
            for older in self.log.changes.iter_mut().filter(|older| older.is_source()) {
                older.is_covered =
                    files::read(&self.folder.join(&older.copy)).is_ok_and(|bytes| holds_all_of(&bytes));
            }
            self.log.changes.push(Record::automatic(copy, content));
        }
        // A symlink and its target share their versions, and the first name stays for as long as it exists.
        if !self.log.file.exists() {
            self.log.file = file.to_owned();
        }
        let last = self.log.changes.last_mut().ok_or(ErrorKind::NotFound)?;
        last.is_covered = false;
        Ok(last)
    }

    fn save(&mut self) -> io::Result<()> {
        self.log.save(&self.folder)
    }
}

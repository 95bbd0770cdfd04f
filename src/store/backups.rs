//! The copies that `set`, `unset` and `undo` keep of a file before they change it.
//!
//! ```text
//! backups/HASH/log.json   the file's path and its changes; HASH is of that path
//! backups/HASH/7/.env     the file before change 7
//! backups/sources         which copies the hook reads for secrets, worked out from the logs
//! ```

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{files, name_for};
use crate::app::places::Places;
use crate::app::sys;

const KEPT: usize = 20;
const VERSION: u32 = 1;
const LOG: &str = "log.json";
const SOURCES: &str = "sources";
/// After this mark come the path of a file and that of a copy, in turns, with a NUL between all.
const SOURCES_VERSION: &[u8] = b"sources 1";

pub struct Backups {
    folder: PathBuf,
    log: Log,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Log {
    version: u32,
    /// The name by which it was last changed, which may be a symlink's.
    file: String,
    /// Oldest first.
    changes: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// The copy, from the log's folder. It isn't there if the file wasn't.
    copy: String,
    /// Hashes of the whole file, or `None` for a missing one.
    before: Option<String>,
    after: Option<String>,
    /// A later copy holds all of its secrets, so the hook needn't read this one.
    is_covered: bool,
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
    files::create_private_dir(&places.state_dir())?;
    let file = File::options().create(true).append(true).open(places.state_dir().join("set.lock"))?;
    file.lock()?;
    Ok(file)
}

/// Each file with a copy of it that may hold secrets of its own. It costs one read.
pub fn sources(places: &Places) -> Vec<(PathBuf, PathBuf)> {
    let bytes = files::read(&places.backups_dir().join(SOURCES)).unwrap_or_default();
    let mut fields = bytes.split(|&byte| byte == 0);
    let is_ours = fields.next() == Some(SOURCES_VERSION);
    let mut paths = fields.map(sys::path_from_bytes);
    std::iter::from_fn(|| paths.next().zip(paths.next()).filter(|_| is_ours)).collect()
}

impl Backups {
    /// `real` has no symlink in it.
    pub fn of(places: &Places, real: &Path) -> io::Result<Self> {
        let folder = places.backups_dir().join(name_for(real.as_os_str().as_encoded_bytes()));
        Ok(Self { log: Log::load(&folder)?, folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn earlier(&self, now: Option<&[u8]>) -> io::Result<Earlier> {
        let now = now.map(name_for);
        let Some(change) = self.log.changes.iter().rfind(|change| !change.never_happened(&now)) else {
            return Ok(Earlier::None);
        };
        if change.after != now {
            return Ok(Earlier::ChangedSince);
        }
        let content =
            change.before.as_ref().map(|_| files::read(&self.folder.join(&change.copy))).transpose()?;
        if content.as_deref().map(name_for) != change.before {
            return Err(io::Error::new(ErrorKind::InvalidData, "it has been altered"));
        }
        Ok(Earlier::Content(content))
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
        let number = self.numbers().last().map_or(1, |last| last + 1);
        let copy = format!("{number}/{}", crate::app::paths::file_name(file));
        files::create_private_dir(&self.folder.join(number.to_string()))?;
        before.map(|bytes| files::write_atomic(&self.folder.join(&copy), bytes, 0o600)).transpose()?;

        let (before, changes) = (before.map(name_for), &mut self.log.changes);
        // Writes that failed must not push real backups out.
        while changes.pop_if(|change| change.never_happened(&before)).is_some() {}
        for older in changes.iter_mut().filter(|change| change.is_source()) {
            older.is_covered =
                files::read(&self.folder.join(&older.copy)).is_ok_and(|bytes| holds_all_of(&bytes));
        }
        changes.push(Record { copy, before, after: after.map(name_for), is_covered: false });
        changes.drain(..changes.len().saturating_sub(KEPT));
        (self.log.version, self.log.file) = (VERSION, file.to_string_lossy().into_owned());
        files::write_atomic(&self.folder.join(LOG), &serde_json::to_vec_pretty(&self.log)?, 0o600)?;
        self.remove_unlisted();
        list_sources(&self.folder.with_file_name(""))
    }

    fn numbers(&self) -> Vec<u64> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> =
            entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Copies that a damaged log has forgotten stay until newer ones need their room.
    fn remove_unlisted(&self) {
        let numbers = self.numbers();
        let is_listed = |number: &&u64| {
            self.log.changes.iter().any(|change| change.copy.starts_with(&format!("{number}/")))
        };
        for number in
            numbers.iter().filter(|number| !is_listed(number)).take(numbers.len().saturating_sub(KEPT))
        {
            // The next change tries again.
            fs::remove_dir_all(self.folder.join(number.to_string())).ok();
        }
    }
}

impl Log {
    /// A missing or damaged log is an empty one.
    fn load(folder: &Path) -> io::Result<Self> {
        let bytes = files::read(&folder.join(LOG)).unwrap_or_default();
        let log: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if log["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(io::Error::new(ErrorKind::Unsupported, "a newer release of cc-redact made them"));
        }
        Ok(serde_json::from_value(log).unwrap_or_default())
    }
}

impl Record {
    /// The write failed or was killed after the copy was made.
    fn never_happened(&self, now: &Option<String>) -> bool {
        self.before == *now && self.after != *now
    }

    fn is_source(&self) -> bool {
        self.before.is_some() && !self.is_covered
    }
}

fn list_sources(backups: &Path) -> io::Result<()> {
    let mut list = SOURCES_VERSION.to_vec();
    for folder in fs::read_dir(backups)?.flatten().map(|entry| entry.path()) {
        let log = Log::load(&folder).unwrap_or_default();
        for change in log.changes.iter().rev().filter(|change| change.is_source()) {
            list.extend(
                [&[], log.file.as_bytes(), folder.join(&change.copy).as_os_str().as_encoded_bytes()].join(&0),
            );
        }
    }
    files::write_atomic(&backups.join(SOURCES), &list, 0o600)
}

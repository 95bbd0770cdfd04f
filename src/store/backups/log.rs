//! The list of one file's versions, as it is stored. Fields that release 0.1.0 didn't write are optional.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::app::store::{drafts, files, name_for, now, path_text};

const VERSION: u32 = 1;
const LOG: &str = "log.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Log {
    version: u32,
    /// The name by which it was last changed, which may be a symlink's. Empty if the log was damaged.
    #[serde(with = "path_text")]
    pub file: PathBuf,
    /// Oldest first.
    pub changes: Vec<Record>,
    /// The version that the hook made for a `set` that is about to run.
    pub expected: Option<u64>,
    pub is_private: bool,
    /// The log on the disk is behind this one.
    #[serde(skip)]
    pub is_unsaved: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    /// The copy, from the log's folder. It isn't there if the file wasn't.
    pub(super) copy: String,
    /// Hashes of the whole file, or `None` for a missing one.
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
    /// A later copy holds all of its secrets, so the hook needn't read this one.
    pub is_covered: bool,
    /// No change of ours followed it, so `undo` passes over it.
    #[serde(default)]
    pub is_automatic: bool,
    /// In seconds since 1970. A copy with none never expires by age.
    pub made: Option<u64>,
    /// When we first saw a later version of the file, or none at all.
    pub(super) vanished: Option<u64>,
}

impl Log {
    /// Copies that a missing or damaged log doesn't list are listed again.
    pub fn load(folder: &Path) -> io::Result<Self> {
        let log: serde_json::Value = files::read_json(&folder.join(LOG)).unwrap_or_default();
        if log["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(io::Error::new(ErrorKind::Unsupported, "a newer release of cc-redact made them"));
        }
        let mut log: Self = serde_json::from_value(log).unwrap_or_default();
        log.changes.retain(|record| record.number().is_some());
        for number in names_in(folder).filter_map(|name| name.parse::<u64>().ok()) {
            if !log.changes.iter().any(|record| record.number() == Some(number)) {
                log.changes.push(Record::recovered(folder, number));
                log.is_unsaved = true;
            }
        }
        log.changes.sort_by_key(Record::number);
        Ok(log)
    }

    pub fn save(&mut self, folder: &Path) -> io::Result<()> {
        (self.version, self.is_unsaved) = (VERSION, false);
        files::write_atomic(&folder.join(LOG), &serde_json::to_vec_pretty(self)?, 0o600)
    }
}

pub(super) fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    files::paths_in(folder).filter_map(|path| path.file_name()?.to_str().map(String::from))
}

impl Record {
    pub(super) fn automatic(copy: String, content: Option<&[u8]>) -> Self {
        let (before, made) = (content.map(name_for), Some(now()));
        Self {
            copy,
            after: before.clone(),
            before,
            is_covered: false,
            is_automatic: true,
            made,
            vanished: None,
        }
    }

    /// A draft is no copy: its write was killed.
    fn recovered(folder: &Path, number: u64) -> Self {
        let name = names_in(&folder.join(number.to_string())).find(|name| !drafts::is_draft(name));
        let copy = format!("{number}/{}", name.unwrap_or_default());
        let content = files::read(&folder.join(&copy)).ok();
        Self::automatic(copy, content.as_deref())
    }

    pub fn number(&self) -> Option<u64> {
        self.copy.split_once('/')?.0.parse().ok()
    }

    /// Makes it the record of a change of ours.
    pub(super) fn set_after(&mut self, after: Option<String>) {
        (self.after, self.is_automatic, self.made) = (after, false, Some(now()));
    }

    /// The write failed or was killed after the copy was made.
    pub(super) fn never_happened(&self, now: &Option<String>) -> bool {
        self.before == *now && self.after != *now
    }

    /// It may hold the only copy of a secret.
    pub(super) fn is_source(&self) -> bool {
        self.before.is_some() && !self.is_covered
    }
}

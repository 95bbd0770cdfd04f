//! Where HEAD stood before a command that commits: one JSON file for each call, until the call has ended.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{files, name_for, path_text};
use crate::app::places::Places;

const VERSION: u32 = 1;
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
/// The extension of a record whose command runs on after its call.
const BACKGROUND: &str = "background";

#[derive(Clone, Serialize, Deserialize)]
pub struct Head {
    pub commit: String,
    /// The commits of the latest reflog entries.
    pub reflog: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Start {
    /// Where git will run.
    #[serde(with = "path_text")]
    pub folder: PathBuf,
    /// The repository around it so far, or an empty path.
    #[serde(with = "path_text")]
    pub root: PathBuf,
    /// `None` before the first commit. The error is git's failure, in our words.
    pub head: Result<Option<Head>, String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    starts: Vec<Start>,
}

/// The records of one session.
pub struct Heads {
    folder: PathBuf,
}

impl Heads {
    pub fn new(places: &Places, session: Option<&str>) -> Self {
        let name = name_for(session.unwrap_or_default().as_bytes());
        Self { folder: places.state_dir().join("env-sync/heads").join(name) }
    }

    pub fn save(&self, call: &str, starts: Vec<Start>) -> io::Result<()> {
        self.write(&self.location(call), starts)
    }

    pub fn save_for_later(&self, call: &str, starts: Vec<Start>) -> io::Result<()> {
        self.write(&self.location(call).with_extension(BACKGROUND), starts)
    }

    /// Of several hooks that ask at once, one gets the record.
    pub fn take(&self, call: &str) -> Vec<Start> {
        take(&self.location(call))
    }

    /// What was saved for later, with a name under which to save it again.
    pub fn take_background(&self) -> Vec<(String, Vec<Start>)> {
        let paths = files::paths_in(&self.folder);
        let waiting = paths.filter(|path| path.extension().is_some_and(|ending| ending == BACKGROUND));
        waiting.map(|path| (path.to_string_lossy().into_owned(), take(&path))).collect()
    }

    /// A call that was refused leaves its record behind.
    pub fn sweep(&self) {
        files::sweep(&self.folder.with_file_name(""), LIFETIME, |_| false);
    }

    fn location(&self, call: &str) -> PathBuf {
        self.folder.join(name_for(call.as_bytes()))
    }

    fn write(&self, path: &Path, starts: Vec<Start>) -> io::Result<()> {
        files::create_private_dir(&self.folder)?;
        files::write_atomic(path, &serde_json::to_vec(&Record { version: VERSION, starts })?, 0o600)
    }
}

fn take(path: &Path) -> Vec<Start> {
    let bytes = files::read(path).ok().filter(|_| fs::remove_file(path).is_ok());
    let record = bytes.and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok());
    record.filter(|record| record.version == VERSION).map(|record| record.starts).unwrap_or_default()
}

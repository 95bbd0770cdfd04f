//! The log of what the guard did: one JSON entry a line, in two files that take turns.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::files;
use crate::app::places::Places;
use crate::app::sys;

/// Past this size the newer file takes the place of the older one.
const LARGEST: u64 = 2 << 20;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    /// As `2026-11-02T09:30:00Z`, which sorts as text.
    pub time: String,
    pub agent: String,
    pub project: String,
    pub session: Option<String>,
    pub call: Option<String>,
    pub action: Action,
    pub rule: String,
    pub key: Option<String>,
    pub path: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Masked,
    /// The agent got a protected file's view in its place.
    Viewed,
    Asked,
    Refused,
}

/// One write to the file's end is never mixed with another's, so no call waits for a lock.
pub fn append(places: &Places, entries: &[Entry]) -> io::Result<()> {
    let mut lines = Vec::new();
    for entry in entries {
        // The break comes first, so that half a line from a full disk spoils no later one.
        lines.push(b'\n');
        serde_json::to_writer(&mut lines, entry)?;
    }
    let [older, newer] = locations(places);
    let mut file = files::create_with_folder(&newer, sys::append_private)?;
    file.write_all(&lines)?;
    // Another call may have moved this file already, and then the path leads to a small one.
    if file.metadata()?.len() > LARGEST && file.try_lock().is_ok() && fs::metadata(&newer)?.len() > LARGEST {
        fs::rename(newer, older)?;
    }
    Ok(())
}

/// Oldest first. A line that doesn't parse is skipped.
pub fn read(places: &Places) -> io::Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    for file in locations(places) {
        let bytes = files::read_if_there(&file)?.unwrap_or_default();
        entries
            .extend(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()));
    }
    // With an install for the user and one for the project, each call comes twice.
    let mut seen = HashSet::new();
    entries
        .retain(|entry| entry.call.is_none() || seen.insert(Entry { time: String::new(), ..entry.clone() }));
    Ok(entries)
}

fn locations(places: &Places) -> [PathBuf; 2] {
    ["log.old.jsonl", "log.jsonl"].map(|name| places.state_dir().join(name))
}

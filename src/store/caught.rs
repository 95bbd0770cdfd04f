//! The secrets that texts gave away, kept for a day so that the agent can use them unseen. One file a project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use super::now;
use super::{files, name_for_path};
use crate::app::places::Places;

const VERSION: u32 = 1;
const LIFETIME_SECONDS: u64 = 24 * 60 * 60;
/// The oldest make room. Each call pays for every one that is kept.
const MOST_KEPT: usize = 300;
const LONGEST_VALUE: usize = 8 << 10;
/// Beyond this many labels, a new one goes by `OTHER_LABEL`.
const MOST_LABELS: usize = 2000;
const OTHER_LABEL: &str = "secret";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Caught {
    version: u32,
    /// Oldest first.
    pub secrets: Vec<CaughtSecret>,
    /// How many names each label has given. It outlives the values, so that an old mask never stands for a new one.
    counts: BTreeMap<String, u32>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CaughtSecret {
    /// What its mask says: the label, with a number from the second value on.
    pub name: String,
    pub label: String,
    pub value: String,
    /// A provider's shape gave it away, which is no guess.
    pub is_shaped: bool,
    /// In seconds since 1970.
    pub caught_at: u64,
}

impl Caught {
    /// Without what has expired. A missing or damaged file is an empty one.
    pub fn load(places: &Places) -> Self {
        Self::read(&location(places)).trimmed()
    }

    /// Changes what is stored, one process at a time. `change` runs even if nothing can be stored.
    pub fn update<T>(places: &Places, change: impl FnOnce(&mut Self) -> T) -> T {
        Self::update_at(&location(places), change)
    }

    /// Deletes the values that have expired in any project, or all values.
    pub fn sweep(places: &Places, keeps_any: bool) {
        for file in files::paths_in(&folder(places)).filter(|file| file.extension().is_none()) {
            Self::update_at(&file, |caught| caught.secrets.retain(|_| keeps_any));
        }
    }

    /// A name that no value has had in this project, and that `is_taken` doesn't claim.
    pub fn new_name(&mut self, label: &str, is_taken: impl Fn(&str) -> bool) -> String {
        // A label that ends in a number would make the same names as the one without.
        let base = label.trim_end_matches(|last: char| last.is_ascii_digit());
        let base = base.strip_suffix('-').filter(|base| !base.is_empty()).unwrap_or(label);
        let has_room = self.counts.len() < MOST_LABELS || self.counts.contains_key(base);
        let base = if has_room { base } else { OTHER_LABEL };
        let count = self.counts.entry(base.to_owned()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { base.to_owned() } else { format!("{base}-{count}") };
            if !is_taken(&name) {
                return name;
            }
        }
    }

    fn read(file: &Path) -> Self {
        let stored = files::read_json::<Self>(file).filter(|caught| caught.version == VERSION);
        stored.unwrap_or(Self { version: VERSION, ..Self::default() })
    }

    fn trimmed(mut self) -> Self {
        let now = now();
        self.secrets.retain(|secret| {
            now.abs_diff(secret.caught_at) < LIFETIME_SECONDS && secret.value.len() <= LONGEST_VALUE
        });
        self.secrets.drain(..self.secrets.len().saturating_sub(MOST_KEPT));
        self
    }

    fn update_at<T>(file: &Path, change: impl FnOnce(&mut Self) -> T) -> T {
        let _lock = files::lock(&file.with_extension("lock"));
        let stored = Self::read(file);
        let mut caught = stored.clone().trimmed();
        let result = change(&mut caught);
        let caught = caught.trimmed();
        if caught != stored {
            // Where this fails the text is masked all the same, and `use` says that it doesn't know the name.
            files::save_cache(file, &serde_json::to_vec(&caught).unwrap_or_default());
        }
        result
    }
}

pub fn folder(places: &Places) -> PathBuf {
    places.state_dir().join("caught")
}

fn location(places: &Places) -> PathBuf {
    folder(places).join(name_for_path(&places.project))
}

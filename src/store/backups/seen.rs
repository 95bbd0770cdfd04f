//! How the hook last saw a project's secret files, so that an unchanged one costs one `stat`. It holds no value.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::app::places::Places;
use crate::app::store::{files, name_for_path, path_text};
use crate::app::sys::{self, Stamp};

const FOLDER: &str = "seen";

#[derive(Default, Serialize, Deserialize)]
pub struct Seen {
    /// The stamps of the folders and lists in which a new secret file would show up.
    pub listings: Vec<State>,
    pub files: Vec<SeenFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SeenFile {
    #[serde(with = "path_text")]
    pub path: PathBuf,
    /// With every symlink followed.
    #[serde(with = "path_text")]
    pub real: PathBuf,
    pub state: State,
    /// The version that has the same content.
    pub version: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum State {
    Missing,
    Stamped(Stamp),
    /// It must be looked at again, whatever its stamp.
    Unsure,
}

impl State {
    pub fn of(path: &Path) -> Self {
        fs::metadata(path).map_or(Self::Missing, |metadata| Self::Stamped(sys::stamp(&metadata)))
    }

    /// The state to store. A second change within one tick of the clock could leave the stamp as it is.
    pub fn settled(self) -> Self {
        if matches!(self, Self::Stamped(stamp) if sys::is_just_now(stamp)) { Self::Unsure } else { self }
    }
}

impl Seen {
    /// A missing or damaged list is an empty one.
    pub fn load(places: &Places) -> Self {
        files::read_json(&location(places)).unwrap_or_default()
    }

    pub fn save(&self, places: &Places) {
        files::save_cache(&location(places), &serde_json::to_vec(self).unwrap_or_default());
    }
}

impl SeenFile {
    pub fn is_unchanged(&self) -> bool {
        self.state == State::of(&self.path)
    }

    /// The folder of its versions in the store.
    pub fn copies(&self, store: &Path) -> PathBuf {
        store.join(name_for_path(&self.real))
    }

    /// The folder of the version that has the same content.
    pub fn current_copy(&self, store: &Path) -> Option<PathBuf> {
        Some(self.copies(store).join(self.version?.to_string()))
    }
}

fn location(places: &Places) -> PathBuf {
    places.backups_dir().join(FOLDER).join(name_for_path(&places.project))
}

//! What the last walk found in each folder, so that the next one lists only the folders that have changed.

use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{files, name_for_path};
use crate::app::places::Places;
use crate::app::sys;

#[derive(Default, Serialize, Deserialize)]
pub struct Listing {
    /// All its entries, also those that aren't named here.
    pub count: usize,
    pub notable: Vec<(Kind, PathBuf)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Folder,
    File,
    Link,
    Other,
}

pub struct Listings {
    location: PathBuf,
    /// Only this disk is known to stamp a folder whenever an entry comes or goes.
    disk: Option<u64>,
    /// By a hash of the folder's path and stamp.
    earlier: HashMap<u64, Listing>,
    current: HashMap<u64, Listing>,
    has_changed: bool,
}

impl Listings {
    /// A missing or damaged file has none.
    pub fn load(places: &Places) -> Self {
        let location = places.state_dir().join("listed").join(name_for_path(&places.project));
        let earlier = files::read(&location).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let disk = sys::disk_that_stamps_folders(&places.project);
        Self {
            location,
            disk,
            earlier: earlier.unwrap_or_default(),
            current: HashMap::new(),
            has_changed: false,
        }
    }

    /// Hands `read` the folder's listing. `list` makes one where none is kept, and says whether it is whole.
    pub fn read(
        &mut self,
        folder: &Path,
        list: impl FnOnce() -> (Listing, bool),
        read: impl FnOnce(&Listing),
    ) {
        let metadata = fs::metadata(folder).ok().filter(|metadata| Some(sys::disk_of(metadata)) == self.disk);
        let stamp = metadata.as_ref().map(sys::stamp).filter(|stamp| !sys::is_just_now(*stamp));
        // Another release may take other names for notable.
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((
            folder.as_os_str(),
            stamp,
            env!("CARGO_PKG_VERSION"),
        ));
        let kept = self.earlier.remove(&key);
        let is_new = kept.is_none();
        let (listing, is_whole) = kept.map_or_else(list, |listing| (listing, true));
        read(&listing);
        if is_whole && stamp.is_some() && listing.notable.iter().all(|(_, name)| name.to_str().is_some()) {
            self.has_changed |= is_new;
            self.current.insert(key, listing);
        }
    }

    pub fn save(self) {
        if self.has_changed {
            files::save_list(&self.location, &serde_json::to_vec(&self.current).unwrap_or_default());
        }
    }
}

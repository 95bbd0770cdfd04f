//! The files in which a search by content found secrets. It holds paths and positions, and a walk rebuilds it.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{files, name_for_path, path_text};
use crate::app::places::Places;
use crate::app::sys::Stamp;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Found {
    #[serde(with = "path_text")]
    pub path: PathBuf,
    /// The positions hold for as long as the file has this stamp. With none, it must be searched each time.
    pub stamp: Option<Stamp>,
    /// Git ignores it, or it is one of the home's.
    pub is_private: bool,
    pub positions: Vec<Position>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub name: String,
    pub span: Range<usize>,
    pub sign: Sign,
}

/// What gives a secret away.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Sign {
    /// Its label, or a provider's shape.
    Label,
    /// It looks random, and the file's name says secret.
    FileName,
    Randomness,
}

/// Every call reads the list of found files. Only a walk reads the longer one of all that it searched.
#[derive(Clone, Copy)]
pub enum List {
    Found,
    Searched,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Files {
    /// Another release may find other secrets.
    version: String,
    pub with_signs: Vec<Found>,
    /// For each file with no sign of a secret, a hash of its path and stamp, in order.
    pub plain: Vec<u64>,
}

impl Files {
    fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok().filter(|files: &Self| files.version == env!("CARGO_PKG_VERSION"))
    }
}

impl List {
    /// A missing or damaged list is an empty one.
    pub fn load(self, places: &Places) -> Files {
        files::read(&self.location(places)).ok().and_then(|bytes| Files::parse(&bytes)).unwrap_or_default()
    }

    pub fn is_damaged(self, places: &Places) -> bool {
        files::read(&self.location(places)).is_ok_and(|bytes| Files::parse(&bytes).is_none())
    }

    pub fn save(self, places: &Places, with_signs: Vec<Found>, plain: Vec<u64>) {
        let location = self.location(places);
        let stored = Files { version: env!("CARGO_PKG_VERSION").to_owned(), with_signs, plain };
        if !stored.with_signs.is_empty() || !stored.plain.is_empty() || location.exists() {
            files::save_list(&location, &serde_json::to_vec(&stored).unwrap_or_default());
        }
    }

    pub fn location(self, places: &Places) -> PathBuf {
        let folder = match self {
            Self::Found => "found",
            Self::Searched => "searched",
        };
        places.state_dir().join(folder).join(name_for_path(&places.project))
    }
}

//! The texts that went with a project's latest first prompts. One is used only after a new check.

use std::path::PathBuf;
use std::{fs, io};

use super::{files, name_for_path};
use crate::app::places::Places;

/// Several usual openings. Each start checks all of it.
const MOST_BYTES: usize = 96 << 10;
const FOLDER: &str = "openings";

pub struct Openings {
    location: PathBuf,
    /// The oldest come first, and go first.
    pub texts: Vec<String>,
}

impl Openings {
    /// A missing or damaged file has none.
    pub fn load(places: &Places) -> Self {
        let location = places.state_dir().join(FOLDER).join(name_for_path(&places.project));
        Self { texts: files::read_json(&location).unwrap_or_default(), location }
    }

    /// Those of every project.
    pub fn forget_all(places: &Places) -> io::Result<()> {
        files::empty_if_missing(fs::remove_dir_all(places.state_dir().join(FOLDER)))
    }

    pub fn add(&mut self, text: &str) {
        if text.len() > MOST_BYTES / 2 {
            return;
        }
        self.texts.retain(|earlier| earlier != text);
        self.texts.push(text.to_owned());
        while self.texts.iter().map(String::len).sum::<usize>() > MOST_BYTES {
            self.texts.remove(0);
        }
    }

    pub fn save(&self) {
        files::save_list(&self.location, &serde_json::to_vec(&self.texts).unwrap_or_default());
    }
}

//! What `uninstall` must know to give a file's bytes back, and can't see in the file itself.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::merge::Blanks;
use crate::app::store::files;

const FILE_NAME: &str = "installs-v1.json";

/// Most installs need none, and a lost one costs only an empty `{}` or `[]`.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Receipt {
    /// The file's text, if it was there and held nothing but white space.
    pub blank_file: Option<String>,
    pub blanks: Blanks,
}

impl Receipt {
    pub fn load(state_dir: &Path, settings: &Path) -> Self {
        let receipt = load_all(state_dir).remove(&*settings.to_string_lossy()).unwrap_or_default();
        let is_blank =
            receipt.blanks.values().chain(&receipt.blank_file).all(|text| text.trim_ascii().is_empty());
        if is_blank { receipt } else { Self::default() }
    }

    pub fn save(&self, state_dir: &Path, settings: &Path) -> io::Result<()> {
        let mut all = load_all(state_dir);
        if all.insert(settings.to_string_lossy().into_owned(), self.clone()).unwrap_or_default() == *self {
            return Ok(());
        }
        all.retain(|_, receipt| *receipt != Self::default());
        let path = state_dir.join(FILE_NAME);
        if all.is_empty() {
            return fs::remove_file(path);
        }
        files::create_private_dir(state_dir)?;
        files::write_atomic(&path, &serde_json::to_vec_pretty(&all)?, 0o600)
    }
}

fn load_all(state_dir: &Path) -> BTreeMap<String, Receipt> {
    files::read_json(&state_dir.join(FILE_NAME)).unwrap_or_default()
}

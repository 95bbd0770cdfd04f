//! The settings files that a client started here reads.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::app::agents::launch::settings::json;
use crate::app::paths::{file_name, resolve};
use crate::app::places::Places;
use crate::app::store::files::paths_in;
use crate::app::sys;

pub const MANAGED_FOLDER: &str = match sys::IS_MACOS {
    true => "/Library/Application Support/ClaudeCode",
    false => "/etc/claude-code",
};

pub struct Layer {
    pub file: PathBuf,
    /// Whether an administrator sets it.
    pub is_managed: bool,
    /// Null where it can't be read.
    pub settings: Value,
}

/// The weakest first.
pub fn read(places: &Places) -> Vec<Layer> {
    let own = [
        places.client.config_dir.join("settings.json"),
        places.launch.join(".claude/settings.json"),
        places.launch.join(".claude/settings.local.json"),
        places.project.join(".claude/settings.local.json"),
    ];
    let managed = managed_files(&places.client.config_dir).into_iter().map(|file| (file, true));
    let mut layers: Vec<Layer> = Vec::new();
    for (file, is_managed) in own.map(|file| (file, false)).into_iter().chain(managed) {
        if file.exists() && layers.iter().all(|layer| resolve(&layer.file) != resolve(&file)) {
            layers.push(Layer { settings: json(&file).unwrap_or_default(), file, is_managed });
        }
    }
    layers
}

/// The weakest first. The last is the client's copy of what an organisation sets from afar.
pub fn managed_files(config_dir: &Path) -> Vec<PathBuf> {
    let folder = Path::new(MANAGED_FOLDER);
    let is_read = |part: &PathBuf| file_name(part).ends_with(".json") && !file_name(part).starts_with('.');
    let mut files = Vec::from_iter(paths_in(&folder.join("managed-settings.d")).filter(is_read));
    files.sort();
    files.insert(0, folder.join("managed-settings.json"));
    files.push(config_dir.join("remote-settings.json"));
    files
}

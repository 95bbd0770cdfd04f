//! Our plugin, as the client has installed it from a marketplace.

use std::path::PathBuf;

use serde_json::Value;

use super::settings::layers::Layer;
use crate::app::agents::launch::settings::{fields, json};
use crate::app::agents::program::on_path;
use crate::app::places::{GuardFile, Places, folder_in};

/// The client's name for the mod that `install` writes.
pub const MOD_ID: &str = "cc-redact@skills-dir";
const INSTALLED: &str = "installed_plugins.json";
const MARKETPLACES: &str = "known_marketplaces.json";

pub struct Plugin {
    /// `cc-redact@MARKETPLACE`.
    pub id: String,
    /// The file with the last word on whether it is enabled.
    pub named_in: PathBuf,
    pub is_enabled: bool,
    /// Whether an administrator enables it, which outweighs the person's settings.
    pub is_managed: bool,
    /// The client loads a managed one with no record of an install.
    pub folder: Option<PathBuf>,
    /// Where its marketplace comes from, as managed settings list it.
    pub source: Value,
}

impl Plugin {
    pub fn find(places: &Places, layers: &[Layer]) -> Option<Self> {
        let record = |name: &str| json(&folder(places).join(name)).unwrap_or_default();
        let named = layers.iter().rev().flat_map(|layer| {
            let ours = fields(&layer.settings["enabledPlugins"])
                .filter(|(id, _)| id.starts_with("cc-redact@") && *id != MOD_ID);
            ours.map(move |(id, value)| (layer, id, value))
        });
        let mut plugins: Vec<Self> = Vec::new();
        for (layer, id, value) in named {
            let folder = record(INSTALLED)["plugins"][id][0]["installPath"].as_str().map(PathBuf::from);
            if (folder.is_some() || layer.is_managed) && plugins.iter().all(|plugin| plugin.id != *id) {
                plugins.push(Self {
                    id: id.clone(),
                    named_in: layer.file.clone(),
                    is_enabled: *value != false,
                    is_managed: layer.is_managed,
                    folder,
                    source: record(MARKETPLACES)[id.trim_start_matches("cc-redact@")]["source"].clone(),
                });
            }
        }
        plugins.into_iter().min_by_key(|plugin| !plugin.is_enabled)
    }

    /// The client runs the plugin of a local marketplace from that folder, and says nothing when it is gone.
    pub fn lost_marketplace(&self) -> Option<PathBuf> {
        self.source["path"]
            .as_str()
            .map(PathBuf::from)
            .filter(|path| self.source["source"] == "directory" && !path.exists())
    }

    /// Whether its launcher, plugin/shipped/bin/cc-redact, finds a program.
    pub fn has_program(&self, places: &Places) -> bool {
        let usual = [".local", ".cargo"].map(|folder| places.home.join(folder).join("bin/cc-redact"));
        let bundled = self.folder.iter().map(|folder| folder.join("bundled"));
        on_path("cc-redact").chain(usual).chain(bundled).any(|path| path.exists())
    }
}

/// The plugin's own files, and the client's records of it.
pub fn guard_files(places: &Places) -> impl Iterator<Item = GuardFile> {
    let kept = ["cache/cc-redact", "marketplaces/cc-redact", INSTALLED, MARKETPLACES];
    let kept = kept.map(|name| folder(places).join(name));
    kept.into_iter().chain(folder_in("CLAUDE_PLUGIN_ROOT")).map(GuardFile::wholly)
}

fn folder(places: &Places) -> PathBuf {
    places.client.config_dir.join("plugins")
}

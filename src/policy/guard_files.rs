//! Whether a path is part of the guard itself.

use std::path::{Path, PathBuf};

use super::Policy;
use crate::app::paths;
use crate::app::places::{PATTERNS_FILE, Places, SETTINGS_FILE};

impl Policy {
    /// Whether a change to this file could loosen the guard.
    pub fn is_guard_config(&self, path: &Path) -> bool {
        self.is_own_config(path) || self.is_client_settings(path)
    }

    /// Our settings, our state, our program and our code inside the client.
    pub fn is_own_config(&self, path: &Path) -> bool {
        let is_ours = |name: &PathBuf| {
            [PATTERNS_FILE, SETTINGS_FILE]
                .iter()
                .any(|ours| paths::file_name(name).eq_ignore_ascii_case(ours))
        };
        let names = self.names_of(path);
        names.iter().any(is_ours)
            || self.own_files().any(|own| names.iter().any(|name| name.starts_with(&own)))
    }

    pub fn is_client_settings(&self, path: &Path) -> bool {
        let real = paths::resolve(path);
        self.places.client.settings.iter().any(|file| file == path || paths::resolve(file) == real)
    }

    /// Whether removing this folder would take some of the guard's configuration with it.
    pub fn holds_guard_config(&self, folder: &Path) -> bool {
        let folder = paths::resolve(folder);
        let settings = self.places.client.settings.iter().map(|file| paths::resolve(file));
        self.own_files().chain(settings).any(|file| file.starts_with(&folder) && file.exists())
    }

    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let Places { client, project, .. } = &self.places;
        let in_project = [PATTERNS_FILE, SETTINGS_FILE].map(|name| project.join(name));
        let elsewhere = [self.places.user_config(), self.places.state_dir(), client.plugin.clone()];
        in_project
            .into_iter()
            .chain(elsewhere)
            .chain(std::env::current_exe())
            .map(|file| paths::resolve(&file))
    }
}

//! Whether a path is part of the guard itself.

use std::path::{Path, PathBuf};

use super::Policy;
use crate::app::paths;
use crate::app::places::{GuardFile, PATTERNS_FILE, Places, SETTINGS_FILE};

impl Policy {
    /// Guards the files of every agent too. They are listed only when a question needs them.
    pub(crate) fn guarding(self, agents_files: fn(&Places) -> Vec<GuardFile>) -> Self {
        Self { agents_files: Some(agents_files), ..self }
    }

    /// Whether a change to this file could loosen the guard.
    pub fn is_guard_config(&self, path: &Path) -> bool {
        self.is_own_config(path) || !self.settings_at(path).is_empty()
    }

    /// Our settings, our state, our program and our code inside the client.
    pub fn is_own_config(&self, path: &Path) -> bool {
        let is_ours = |name: &PathBuf| {
            [PATTERNS_FILE, SETTINGS_FILE]
                .iter()
                .any(|ours| paths::file_name(name).eq_ignore_ascii_case(ours))
        };
        let names = self.names_of(path);
        names.iter().any(is_ours) || self.own_files().any(|own| lies_in(&names, &own))
    }

    pub fn is_client_settings(&self, path: &Path) -> bool {
        let real = paths::resolve(path);
        self.places.client.settings.iter().any(|file| file == path || paths::resolve(file) == real)
    }

    /// The agents' files that this path is, or lies in.
    pub(crate) fn settings_at(&self, path: &Path) -> Vec<GuardFile> {
        let names = self.names_of(path);
        self.agents_settings().filter(|file| lies_in(&names, &file.path)).collect()
    }

    /// Whether removing this folder would take some of the guard's configuration with it.
    pub fn holds_guard_config(&self, folder: &Path) -> bool {
        let folder = paths::resolve(folder);
        let mut files = self.own_files().chain(self.agents_settings().map(|file| file.path));
        files.any(|file| {
            file.exists() && paths::link_chain(&file).iter().any(|name| name.starts_with(&folder))
        })
    }

    fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let Places { client, project, .. } = &self.places;
        let in_project = [PATTERNS_FILE, SETTINGS_FILE].map(|name| project.join(name));
        let elsewhere = [self.places.user_config(), self.places.state_dir(), client.plugin.clone()];
        in_project.into_iter().chain(elsewhere).chain(std::env::current_exe())
    }

    fn agents_settings(&self) -> impl Iterator<Item = GuardFile> {
        let client = &self.places.client;
        let of_client =
            client.settings.iter().map(|file| GuardFile::partly(file.clone(), client.guard_settings));
        of_client.chain(self.agents_files.into_iter().flat_map(|list| list(&self.places)))
    }
}

/// Whether a file with these names is `guarded`, or lies in it. Unless that is a link, its real path ends in its own
/// name, which spares nearly every call from working that path out.
fn lies_in(names: &[PathBuf], guarded: &Path) -> bool {
    let has_its_name = |name: &PathBuf| {
        name.iter().any(|part| part.eq_ignore_ascii_case(guarded.file_name().unwrap_or_default()))
    };
    (names.iter().any(has_its_name) || guarded.is_symlink()) && {
        let real = paths::resolve(guarded);
        names.iter().any(|name| name.starts_with(&real) || name.starts_with(guarded))
    }
}

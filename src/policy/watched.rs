//! Whether a path is watched.

use std::path::{Path, PathBuf};

use super::{Policy, builtin};
use crate::app::paths;

impl Policy {
    /// Whether a file mixes settings with the odd secret. One that is protected too is protected.
    pub fn is_watched(&self, path: &Path) -> bool {
        self.is_watched_by_any_name(path) || self.is_open_manifest(path) || self.found(path).is_some()
    }

    pub(crate) fn is_watched_by_any_name(&self, path: &Path) -> bool {
        self.is_watched_name(path) || self.names_of(path).iter().any(|name| self.is_watched_name(name))
    }

    /// Like `is_watched`, by this very name: with no symlink followed, and no look at the content.
    pub fn is_watched_name(&self, path: &Path) -> bool {
        let client = &self.places.client;
        let settings = self.settings();
        let is_listed = |inside: &Path| {
            let mut patterns = settings.project.watch.iter().chain(&settings.user.watch);
            patterns.any(|pattern| pattern.matches(&paths::folded(inside), || false))
        };
        let is_configured = !(settings.user.watch.is_empty() && settings.project.watch.is_empty());
        builtin::is_watched(&paths::folded(path))
            || client.settings.iter().chain(&client.watched).any(|file| file.as_os_str() == path.as_os_str())
            || is_configured
                && (self.relative(path).is_some_and(is_listed)
                    || self.watched_by_path().any(|file| file == path))
    }

    /// The files that the user's `watch` setting names from `~` or from `/`.
    pub fn watched_by_path(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.settings().user.watch.iter().filter(|pattern| pattern.text.starts_with(['~', '/']));
        named.map(|pattern| self.places.absolute(&pattern.text))
    }
}

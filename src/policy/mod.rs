//! What is this path? The answer comes from the built-in patterns, `.redactcc` and the settings.

pub mod builtin;
mod content;
mod edit_settings;
mod guard_files;
mod home;
mod manifests;
mod patterns;
mod settings;
mod standing;
pub mod templates;
pub mod walk;
mod watched;
mod worktrees;

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use cc_redact_redactors::Format;
pub use edit_settings::edit_settings;
pub use manifests::only_describes_secrets;
pub use patterns::{Pattern, Patterns};
pub use settings::{Kept, Layer, Level, Settings, SyncMode};
pub use standing::{Protection, Standing};

use crate::app::paths;
use crate::app::places::{GuardFile, PATTERNS_FILE, Places};
use crate::app::store::backups::seen::SeenFile;
use crate::app::store::files;
use crate::app::store::found::Found;

/// Nothing is read until a question needs it.
pub struct Policy {
    pub places: Places,
    agents_files: Option<fn(&Places) -> Vec<GuardFile>>,
    patterns: OnceCell<(Patterns, Option<String>)>,
    settings: OnceCell<(Settings, Vec<Kept>)>,
    checkouts: OnceCell<Vec<PathBuf>>,
    moves: OnceCell<Vec<(PathBuf, &'static str)>>,
    found: OnceCell<Vec<Found>>,
    /// The secret files, if this event has just found all of them unchanged. It spares masking a second look.
    pub(crate) unchanged: Cell<Option<Vec<SeenFile>>>,
}

impl Policy {
    pub fn load(places: Places) -> Self {
        let (patterns, settings, checkouts, moves, found, unchanged) = Default::default();
        Self { places, agents_files: None, patterns, settings, checkouts, moves, found, unchanged }
    }

    pub fn settings(&self) -> &Settings {
        &self.loaded_settings().0
    }

    pub(crate) fn keeps(&self, kept: Kept) -> bool {
        !self.loaded_settings().1.contains(&kept)
    }

    fn loaded_settings(&self) -> &(Settings, Vec<Kept>) {
        self.settings.get_or_init(|| Settings::load(&self.places))
    }

    pub fn patterns(&self) -> &Patterns {
        &self.loaded_patterns().0
    }

    /// What is wrong in the configuration, a line for each fault.
    pub fn problems(&self) -> Vec<String> {
        let (patterns, unreadable) = self.loaded_patterns();
        let invalid = patterns.invalid.iter().map(|line| {
            format!(
                "{PATTERNS_FILE}: line {line} isn't a valid pattern, so it is skipped. The other lines apply."
            )
        });
        invalid.chain(unreadable.clone()).chain(self.settings().problems.iter().cloned()).collect()
    }

    /// The path from the root of the project, or of the checkout of it in which the path lies.
    pub fn relative<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let checkouts = self.checkouts.get_or_init(|| worktrees::checkouts(&self.places.project));
        checkouts
            .iter()
            .filter_map(|root| path.strip_prefix(root).ok())
            .min_by_key(|inside| inside.as_os_str().len())
    }

    /// The repository's main checkout, where the project is a linked worktree of it.
    pub fn main_checkout(&self) -> Option<PathBuf> {
        worktrees::main_checkout(&self.places.project)
    }

    /// Whether only the built-in names can match a file in this folder.
    fn goes_by_name_in(&self, folder: &Path) -> bool {
        let Settings { user, project, .. } = self.settings();
        let is_configured =
            !(self.patterns().lines.is_empty() && user.watch.is_empty() && project.watch.is_empty());
        !is_configured && !["/.", "/backups/"].iter().any(|mark| folder.to_string_lossy().contains(mark))
    }

    /// The path as given, in its real folder, and each link's target.
    fn names_of(&self, path: &Path) -> Vec<PathBuf> {
        let mut names = paths::link_chain(path);
        // A way into the project by another name must not slip past its `!` lines.
        let is_other_way_in = !path.starts_with(&self.places.project)
            && !path.starts_with(&self.places.home)
            && names[0].starts_with(&self.places.project);
        if names[0] != path && !is_other_way_in {
            names.insert(0, path.to_owned());
        }
        names
    }

    /// A linked worktree without a `.redactcc` of its own goes by the main checkout's.
    pub(crate) fn patterns_file(&self) -> PathBuf {
        let own = self.places.project.join(PATTERNS_FILE);
        let of_main = || Some(self.main_checkout()?.join(PATTERNS_FILE)).filter(|file| file.exists());
        if own.exists() { own } else { of_main().unwrap_or(own) }
    }

    fn loaded_patterns(&self) -> &(Patterns, Option<String>) {
        self.patterns.get_or_init(|| match files::empty_if_missing(files::read_text(&self.patterns_file())) {
            Ok(text) => (Patterns::parse(&text), None),
            Err(error) => {
                let problem =
                    format!("{PATTERNS_FILE} can't be read ({error}), so only the built-in patterns apply.");
                (Patterns::default(), Some(problem))
            }
        })
    }
}

/// The format of a file by its name and place, or `None` for an opaque one.
pub fn format_of(path: &Path) -> Option<Format> {
    let folded = paths::folded(path);
    builtin::format_by_place(&folded)
        .unwrap_or_else(|| Format::of(folded.rsplit('/').next().unwrap_or_default()))
}

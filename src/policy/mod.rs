//! What is this path? The answer comes from the built-in patterns, `.redactcc` and the settings.

pub mod builtin;
pub mod paths;
mod patterns;
mod places;
mod settings;
pub mod templates;
pub mod walk;
mod worktrees;

use std::cell::OnceCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cc_redact_redactors::Format;

pub use patterns::{Pattern, Patterns};
pub use places::{ClientFiles, PATTERNS_FILE, Places, SETTINGS_FILE, folder_in};
pub use settings::{Layer, Level, Settings, SyncMode};

use crate::store::files;

/// Nothing is read until a question needs it.
pub struct Policy {
    pub places: Places,
    patterns: OnceCell<(Patterns, Option<String>)>,
    settings: OnceCell<Settings>,
    checkouts: OnceCell<Vec<PathBuf>>,
}

/// Why a file is protected.
#[derive(Clone, Debug, PartialEq)]
pub struct Protection {
    /// The name that matched: the path that was asked about, or one that it links to.
    pub matched: PathBuf,
    pub pattern: String,
    /// Its line in `.redactcc`, or `None` for a built-in pattern.
    pub line: Option<usize>,
    /// `None` for an opaque file.
    pub format: Option<Format>,
}

/// What the patterns say of one name.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Protected(Protection),
    /// A pattern matches, but this reason lets the file off.
    Exempt {
        pattern: String,
        reason: &'static str,
    },
    /// A `!` line of `.redactcc` matches.
    TakenOut {
        pattern: String,
        line: usize,
    },
    Unmatched,
}

impl Standing {
    fn protection(self) -> Option<Protection> {
        match self {
            Self::Protected(protection) => Some(protection),
            _ => None,
        }
    }
}

impl Policy {
    pub fn load(places: Places) -> Self {
        Self { places, patterns: OnceCell::new(), settings: OnceCell::new(), checkouts: OnceCell::new() }
    }

    pub fn settings(&self) -> &Settings {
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

    /// Whether an absolute path is protected, under its own name or one that it links to.
    pub fn protection(&self, path: &Path) -> Option<Protection> {
        let names = self.names_of(path);
        let mut protection = names.iter().find_map(|name| self.standing(name).protection())?;
        if protection.format.is_none() && protection.line.is_some() {
            protection.format = names.iter().find_map(|name| format_of(name));
        }
        Some(protection)
    }

    /// What the patterns say of this very name, with no symlink followed.
    pub fn standing(&self, path: &Path) -> Standing {
        let folded = paths::folded(path);
        let name = folded.rsplit('/').next().unwrap_or_default();
        let protected = |pattern: &str, line| {
            Standing::Protected(Protection {
                matched: path.to_owned(),
                pattern: pattern.to_owned(),
                line,
                format: format_of(path),
            })
        };
        if folded.contains("/backups/") && self.is_backup(path) {
            return protected("a backup that `set` made", None);
        }
        let patterns = self.patterns();
        let is_configured = patterns.drops_builtins || !patterns.lines.is_empty();
        let relative = is_configured.then(|| self.relative(path)).flatten().map(paths::folded);
        let mut exempt = None;
        for pattern in patterns.lines.iter().rev() {
            if !relative.as_ref().is_some_and(|relative| pattern.matches(relative, || path.is_dir())) {
                continue;
            }
            if pattern.takes_out {
                return Standing::TakenOut { pattern: pattern.text.clone(), line: pattern.line };
            }
            let may_be_exempt = pattern.repeats_builtin && (pattern.has_wildcard() || path.is_dir());
            match may_be_exempt.then(|| builtin::exemption(path, name)).flatten() {
                Some(reason) => exempt = Some(Standing::Exempt { pattern: pattern.text.clone(), reason }),
                None => return protected(&pattern.text, Some(pattern.line)),
            }
        }
        let builtin =
            self.builtin_pattern(path, &folded).filter(|_| !(patterns.drops_builtins && relative.is_some()));
        match builtin.map(|pattern| (pattern, builtin::exemption(path, name))) {
            Some((pattern, None)) => protected(pattern, None),
            Some((pattern, Some(reason))) => Standing::Exempt { pattern: pattern.to_owned(), reason },
            None => exempt.unwrap_or(Standing::Unmatched),
        }
    }

    /// Whether a file mixes settings with the odd secret. One that is protected too is protected.
    pub fn is_watched(&self, path: &Path) -> bool {
        self.is_watched_name(path) || self.names_of(path).iter().any(|name| self.is_watched_name(name))
    }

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

    /// Like `is_watched`, by this very name, with no symlink followed.
    pub fn is_watched_name(&self, path: &Path) -> bool {
        let client = &self.places.client;
        let settings = self.settings();
        let is_listed = |patterns: &[Pattern], inside: Option<&Path>| {
            inside.is_some_and(|inside| {
                patterns.iter().any(|pattern| pattern.matches(&paths::folded(inside), || false))
            })
        };
        let is_configured = !(settings.user.watch.is_empty() && settings.project.watch.is_empty());
        builtin::is_watched(&paths::folded(path))
            || client.settings.iter().chain(&client.watched).any(|file| file.as_os_str() == path.as_os_str())
            || is_configured
                && (is_listed(&settings.project.watch, self.relative(path))
                    || is_listed(&settings.user.watch, self.relative(path))
                    || self.watched_by_path().any(|file| file == path))
    }

    /// The files that the user's `watch` setting names from `~` or from `/`.
    pub fn watched_by_path(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.settings().user.watch.iter().filter(|pattern| pattern.text.starts_with(['~', '/']));
        named.map(|pattern| self.places.absolute(&pattern.text))
    }

    /// Whether only the built-in names can match a file in this folder.
    fn goes_by_name_in(&self, folder: &Path) -> bool {
        let Settings { user, project, .. } = self.settings();
        let is_configured =
            !(self.patterns().lines.is_empty() && user.watch.is_empty() && project.watch.is_empty());
        !is_configured && !["/.", "/backups/"].iter().any(|mark| folder.to_string_lossy().contains(mark))
    }

    fn builtin_pattern(&self, path: &Path, folded: &str) -> Option<&'static str> {
        let Places { client, home, .. } = &self.places;
        let is = |file: &Path| file == path || paths::resolve(file) == path;
        if folded.ends_with("/.npmrc") && is(&home.join(".npmrc")) {
            Some("~/.npmrc")
        } else if folded.ends_with(".json")
            && path.file_name() == client.credentials.file_name()
            && is(&client.credentials)
        {
            Some("the client's login")
        } else {
            builtin::pattern_for(folded)
        }
    }

    fn is_backup(&self, path: &Path) -> bool {
        let backups = self.places.backups_dir();
        path.starts_with(&backups) || path.starts_with(paths::resolve(&backups))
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
    fn loaded_patterns(&self) -> &(Patterns, Option<String>) {
        self.patterns.get_or_init(|| {
            let project = &self.places.project;
            let text = files::read_text(&project.join(PATTERNS_FILE)).or_else(|error| {
                let main = (error.kind() == ErrorKind::NotFound).then(|| self.main_checkout());
                files::read_text(&main.flatten().ok_or(error)?.join(PATTERNS_FILE))
            });
            match text {
                Ok(text) => (Patterns::parse(&text), None),
                Err(error) if error.kind() == ErrorKind::NotFound => (Patterns::default(), None),
                Err(error) => {
                    let problem = format!(
                        "{PATTERNS_FILE} can't be read ({error}), so only the built-in patterns apply."
                    );
                    (Patterns::default(), Some(problem))
                }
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

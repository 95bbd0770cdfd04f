//! Whether a path is protected, and by which pattern.

use std::path::{Path, PathBuf};

use cc_redact_redactors::Format;

use super::{Policy, builtin, format_of};
use crate::app::paths;
use crate::app::places::Places;
use crate::app::store::caught;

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
    /// Whether an absolute path is protected, under its own name or one that it links to.
    pub fn protection(&self, path: &Path) -> Option<Protection> {
        let names = self.names_of(path);
        let mut protection = names.iter().find_map(|name| self.standing(name).protection())?;
        if protection.format.is_none() && protection.line.is_some() {
            protection.format = names.iter().find_map(|name| format_of(name));
        }
        Some(protection).filter(|protection| !self.is_open_manifest(&protection.matched))
    }

    /// What the patterns say of this very name, with no symlink followed.
    pub fn standing(&self, path: &Path) -> Standing {
        let folded = paths::folded(path);
        let name = folded.rsplit('/').next().unwrap_or_default();
        let moved = || {
            self.usual_places(path).find(|usual| self.builtin_pattern(usual, &paths::folded(usual)).is_some())
        };
        let protected = |pattern: &str, line| {
            Standing::Protected(Protection {
                matched: path.to_owned(),
                pattern: pattern.to_owned(),
                line,
                format: format_of(path).or_else(|| format_of(&moved()?)),
            })
        };
        if folded.contains("/backups/") && lies_in(path, &self.places.backups_dir()) {
            return protected("a backup that `set` made", None);
        }
        if folded.contains("/caught/") && lies_in(path, &caught::folder(&self.places)) {
            return protected("the store of caught secrets", None);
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
        let as_moved = || moved().and_then(|usual| self.builtin_pattern(&usual, &paths::folded(&usual)));
        let builtin = self.builtin_pattern(path, &folded).or_else(as_moved);
        let builtin = builtin.filter(|_| !(patterns.drops_builtins && relative.is_some()));
        match builtin.map(|pattern| (pattern, builtin::exemption(path, name))) {
            Some((pattern, None)) => protected(pattern, None),
            Some((pattern, Some(reason))) => Standing::Exempt { pattern: pattern.to_owned(), reason },
            None => exempt.unwrap_or(Standing::Unmatched),
        }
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
}

fn lies_in(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder) || path.starts_with(paths::resolve(folder))
}

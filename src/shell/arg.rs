//! A word after expansion, and the paths that it names.

use std::path::{Component, Path, PathBuf};

use super::limits::MAX_MATCHES;
use super::{CallId, Limit};

/// Stands in a text or a path for a part that is only known when the command runs.
pub const UNKNOWN: char = '\u{FFFC}';

/// One argument as the program would get it, except that a glob is still unexpanded.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arg {
    /// Without its quotes. Holds [`UNKNOWN`] for each part that can't be told in advance.
    pub text: String,
    /// The glob, if the word has an unquoted wildcard.
    pub pattern: Option<String>,
    /// The calls whose output is in it, by a substitution, a variable, `read` or `xargs`.
    pub sources: Vec<CallId>,
}

impl Arg {
    pub fn literal(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn unknown(sources: Vec<CallId>) -> Self {
        Self { text: UNKNOWN.into(), pattern: None, sources }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text, if all of it is known.
    pub fn known(&self) -> Option<&str> {
        (!self.text.contains(UNKNOWN)).then_some(&self.text)
    }

    /// A part of this argument, such as the value in `--name=value`.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), pattern: None, sources: self.sources.clone() }
    }

    pub(super) fn join(args: &[Arg]) -> Self {
        let texts: Vec<&str> = args.iter().map(|arg| arg.text.as_str()).collect();
        let sources = args.iter().flat_map(|arg| arg.sources.iter().copied()).collect();
        Self { text: texts.join(" "), pattern: None, sources }
    }

    /// The absolute paths that it names from `cwd`. A glob is matched against the disk.
    pub fn paths(&self, cwd: &Path) -> Result<Vec<PathBuf>, Limit> {
        let plain = locate(cwd, &self.text);
        let Some(pattern) = self.pattern.as_deref().filter(|_| is_known(&plain)) else {
            return Ok(vec![plain]);
        };
        let base = PathBuf::from(glob::Pattern::escape(&cwd.to_string_lossy()));
        let mut found = vec![PathBuf::new()];
        for part in &locate(&base, pattern) {
            found = descend(&found, &part.to_string_lossy())?;
        }
        found.retain(
            |path| if pattern.ends_with('/') { path.is_dir() } else { path.symlink_metadata().is_ok() },
        );
        Ok(if found.is_empty() { vec![plain] } else { found })
    }
}

/// Matches one component of a glob. As in bash, `**` is `*`, and no wildcard matches a leading dot.
fn descend(folders: &[PathBuf], part: &str) -> Result<Vec<PathBuf>, Limit> {
    let wildcard = part.contains(['*', '?', '[']).then(|| glob::Pattern::new(&part.replace("**", "*")));
    let Some(Ok(wildcard)) = wildcard else {
        return Ok(folders.iter().map(|folder| folder.join(part)).collect());
    };
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let mut found = Vec::new();
    for (seen, entry) in entries.enumerate() {
        if seen == MAX_MATCHES {
            return Err(Limit::Glob);
        }
        if wildcard.matches_with(&entry.file_name().to_string_lossy(), options) {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}

/// Whether no part of the path is [`UNKNOWN`].
pub fn is_known(path: &Path) -> bool {
    !path.to_string_lossy().contains(UNKNOWN)
}

/// The absolute path that `text` names from `cwd`, without touching the disk.
pub fn locate(cwd: &Path, text: &str) -> PathBuf {
    // What starts with an unknown part may well be absolute.
    let mut path = if text.starts_with(UNKNOWN) { PathBuf::from("/") } else { cwd.to_owned() };
    for component in Path::new(text).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some_and(|name| !is_known(Path::new(name))) => {
                path = Path::new("/").join(UNKNOWN.to_string());
            }
            Component::ParentDir => drop(path.pop()),
            other => path.push(other),
        }
    }
    path
}

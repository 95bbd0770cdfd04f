//! Lists of path patterns by gitignore's rules, with letter case ignored.

use std::path::Path;
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};

/// A longer pattern may be too much for the regex engine, so it is compiled at once, while that can be reported.
const LONGEST_LAZY: usize = 200;

#[derive(Debug)]
pub struct Pattern {
    /// As it was written.
    pub text: String,
    pub line: usize,
    pub takes_out: bool,
    /// It says again what is built in, so the built-in exemptions hold against it.
    pub(super) repeats_builtin: bool,
    only_folders: bool,
    /// It has a slash, so it counts from the project's root.
    is_anchored: bool,
    glob: Glob,
    /// What every match holds. Compiling costs more than the rest of a call, so these are looked for first.
    literals: Vec<String>,
    compiled: OnceLock<Option<GlobSet>>,
}

impl Pattern {
    /// `None` where the text isn't a valid pattern.
    pub fn parse(text: &str, line: usize) -> Option<Self> {
        let body = text.strip_prefix('!').unwrap_or(text).to_lowercase();
        let glob = in_globset_syntax(&body);
        let rooted = glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&glob);
        let path = rooted.trim_end_matches('/');
        let bare = Some(path.trim_start_matches('/')).filter(|bare| !bare.is_empty())?;
        let pattern = Self {
            text: text.to_owned(),
            line,
            takes_out: text.starts_with('!'),
            repeats_builtin: super::builtin::is_repeated_by(&body),
            only_folders: path.len() < rooted.len(),
            is_anchored: path.contains('/'),
            glob: GlobBuilder::new(bare).literal_separator(true).empty_alternates(true).build().ok()?,
            literals: literals(bare),
            compiled: OnceLock::new(),
        };
        (text.len() <= LONGEST_LAZY || pattern.compiled().is_some()).then_some(pattern)
    }

    /// The text of a pattern that matches this very path, from the project's root.
    pub(crate) fn escape(path: &Path) -> String {
        let escaped = |letter: char| match letter {
            // A line can't hold it.
            _ if letter.is_control() => vec!['?'],
            '*' | '?' | '[' | ']' | '{' | '}' | '#' => vec!['\\', letter],
            _ => vec![letter],
        };
        path.to_string_lossy().chars().flat_map(escaped).collect()
    }

    /// Whether it matches a folded path from the project's root, or a folder above that path.
    pub fn matches(&self, path: &str, is_folder: impl Fn() -> bool) -> bool {
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        (self.matches_exactly(path) && (!self.only_folders || is_folder()))
            || (!self.repeats_builtin && folders.any(|folder| self.matches_exactly(folder)))
    }

    pub(super) fn has_wildcard(&self) -> bool {
        self.text.contains(['*', '?', '[', '{'])
    }

    pub(super) fn names_folder(&self, name: &str) -> bool {
        let folders = self.text.rsplit_once('/').map_or("", |(folders, _)| folders);
        folders.split(['/', '{', ',', '}']).any(|folder| folder.ends_with(name))
    }

    fn compiled(&self) -> Option<&GlobSet> {
        self.compiled.get_or_init(|| GlobSet::new([&self.glob]).ok()).as_ref()
    }

    fn matches_exactly(&self, path: &str) -> bool {
        let subject = if self.is_anchored { path } else { path.rsplit('/').next().unwrap_or(path) };
        self.literals.iter().all(|literal| subject.contains(literal))
            && self.compiled().is_some_and(|compiled| compiled.is_match(subject))
    }
}

/// Two things that people write mean something else to globset.
fn in_globset_syntax(pattern: &str) -> String {
    let mut glob = String::with_capacity(pattern.len());
    let mut letters = pattern.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => match letters.next_if(|next| "#! *?[]{},\\".contains(*next)) {
                Some(escaped) => glob.extend([letter, escaped]),
                // Nobody escapes a letter: this is a path as Windows writes it.
                None => glob.push('/'),
            },
            // As in a shell, braces with nothing to choose from are part of a name, such as `{{project}}`.
            '{' | '}' if !pattern.contains(',') => glob.extend(['\\', letter]),
            _ => glob.push(letter),
        }
    }
    glob
}

/// The plain runs before the first bracket or brace, and after the last.
fn literals(glob: &str) -> Vec<String> {
    let ends = [glob.split(['[', '{']).next(), glob.rsplit([']', '}']).next()];
    let runs = ends.into_iter().flatten().flat_map(|end| end.split(['*', '?', '/', '\\']));
    runs.filter(|run| !run.is_empty()).map(String::from).collect()
}

/// The lines of a `.redactcc`.
#[derive(Debug, Default)]
pub struct Patterns {
    pub lines: Vec<Pattern>,
    /// It has the line `!*`.
    pub drops_builtins: bool,
    /// The numbers of the lines that aren't valid patterns.
    pub invalid: Vec<usize>,
}

impl Patterns {
    pub fn parse(text: &str) -> Self {
        let mut patterns = Self::default();
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            let line = without_comment(line);
            if line == "!*" {
                patterns.drops_builtins = true;
            } else if !line.is_empty() {
                match Pattern::parse(line, number) {
                    Some(pattern) => patterns.lines.push(pattern),
                    None => patterns.invalid.push(number),
                }
            }
        }
        patterns
    }
}

/// Git takes `name  # why` and an indented name literally. Here that would leave a file open.
fn without_comment(line: &str) -> &str {
    let line = line.trim_start();
    let comment =
        line.match_indices('#').map(|(at, _)| at).find(|&at| at == 0 || line[..at].ends_with([' ', '\t']));
    let line = &line[..comment.unwrap_or(line.len())];
    let trimmed = line.trim_end();
    if trimmed.ends_with('\\') && line[trimmed.len()..].starts_with(' ') {
        &line[..=trimmed.len()]
    } else {
        trimmed
    }
}

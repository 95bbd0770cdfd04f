//! Lists of path patterns by gitignore's rules, with letter case ignored.

use glob::MatchOptions;

const BY_SEGMENT: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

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
    glob: glob::Pattern,
}

impl Pattern {
    /// `None` where the text isn't a valid pattern.
    pub fn parse(text: &str, line: usize) -> Option<Self> {
        let body = text.strip_prefix('!').unwrap_or(text).to_lowercase();
        let glob = to_glob(&body);
        let rooted = glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&glob);
        let path = rooted.trim_end_matches('/');
        Some(Self {
            text: text.to_owned(),
            line,
            takes_out: text.starts_with('!'),
            repeats_builtin: super::builtin::is_repeated_by(&body),
            only_folders: path.len() < rooted.len(),
            is_anchored: path.contains('/'),
            glob: glob::Pattern::new(path.trim_start_matches('/')).ok().filter(|_| !path.is_empty())?,
        })
    }

    /// Whether it matches a folded path from the project's root, or a folder above that path.
    pub fn matches(&self, path: &str, is_folder: impl Fn() -> bool) -> bool {
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        (self.matches_exactly(path) && (!self.only_folders || is_folder()))
            || (!self.repeats_builtin && folders.any(|folder| self.matches_exactly(folder)))
    }

    pub(super) fn has_wildcard(&self) -> bool {
        self.text.contains(['*', '?', '['])
    }

    fn matches_exactly(&self, path: &str) -> bool {
        let subject = if self.is_anchored { path } else { path.rsplit('/').next().unwrap_or(path) };
        self.glob.matches_with(subject, BY_SEGMENT)
    }
}

/// Spells gitignore's escapes, `[^…]` and loose `**` as the glob crate does.
fn to_glob(pattern: &str) -> String {
    let mut glob = String::with_capacity(pattern.len());
    let mut letters = pattern.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => match letters.next_if(|next| "#! *?[]\\".contains(*next)) {
                Some(escaped) => glob.push_str(&glob::Pattern::escape(&escaped.to_string())),
                // Nobody escapes a letter: this is a path as Windows writes it.
                None => glob.push('/'),
            },
            '[' if letters.next_if_eq(&'^').is_some() => glob.push_str("[!"),
            '*' if letters.peek() == Some(&'*') => {
                while letters.next_if_eq(&'*').is_some() {}
                let is_segment = (glob.is_empty() || glob.ends_with('/'))
                    && letters.peek().is_none_or(|next| *next == '/');
                glob.push_str(if is_segment { "**" } else { "*" });
            }
            _ => glob.push(letter),
        }
    }
    glob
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

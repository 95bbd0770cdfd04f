//! An agent's command line, as far as it bears on where requests go.

use std::ffi::OsString;
use std::ops::Range;

pub struct Arguments(pub Vec<OsString>);

impl Arguments {
    /// What follows `--` is no option.
    fn options(&self) -> &[OsString] {
        self.0.split(|word| word == "--").next().unwrap_or_default()
    }

    /// Whether one of these options is given. A name with no dash is a subcommand, which comes first.
    pub fn has(&self, names: &[&str]) -> bool {
        let is_subcommand = |name: &&str| self.0.first().is_some_and(|first| first == name);
        let options: Vec<_> = names.iter().copied().filter(|name| name.starts_with('-')).collect();
        names.iter().any(is_subcommand) || !self.find(&options).is_empty()
    }

    pub fn values(&self, names: &[&str]) -> Vec<String> {
        self.find(names).into_iter().map(|(_, value)| value).collect()
    }

    /// Removes an option, and returns its last value.
    pub fn take(&mut self, name: &str) -> Option<String> {
        let mut found = self.find(&[name]);
        found.iter().rev().for_each(|(words, _)| drop(self.0.drain(words.clone())));
        found.pop().map(|(_, value)| value)
    }

    pub fn prepend<const N: usize>(&mut self, words: [OsString; N]) {
        self.0.splice(..0, words);
    }

    /// Adds words after the user's options, so that ours win.
    pub fn append<const N: usize>(&mut self, words: [OsString; N]) {
        let end = self.options().len();
        self.0.splice(end..end, words);
    }

    /// The words and the value of each `--name VALUE`, `--name=VALUE`, `-n VALUE` and `-nVALUE`.
    fn find(&self, names: &[&str]) -> Vec<(Range<usize>, String)> {
        let words: Vec<_> = self.options().iter().map(|word| word.to_string_lossy()).collect();
        let option_at = |at: usize, name: &str| match (words[at].strip_prefix(name)?, words.get(at + 1)) {
            ("", Some(value)) => Some((at..at + 2, value.to_string())),
            ("", None) => Some((at..at + 1, String::new())),
            (rest, _) => {
                let value = rest.strip_prefix('=').or((name.len() == 2).then_some(rest))?;
                Some((at..at + 1, value.to_owned()))
            }
        };
        let mut found: Vec<_> =
            (0..words.len()).filter_map(|at| names.iter().find_map(|name| option_at(at, name))).collect();
        // A value that looks like the option is none.
        found.dedup_by(|next, kept| next.0.start < kept.0.end);
        found
    }
}

//! What every scanner reports to: it collects the entries, and hides stray text and keys that are secrets.

use std::ops::Range;

use crate::comment::Comments;
use crate::entry::Cover;
use crate::secretlike::{is_secret_word, looks_random};
use crate::view::PLACEHOLDER_WORD;
use crate::{Entry, Format, KeyPath, Kind, Limit, MAX_ENTRIES, lines};

pub struct Found<'a> {
    pub format: Format,
    pub text: &'a str,
    entries: Vec<Entry>,
    comments: Comments,
}

impl<'a> Found<'a> {
    pub fn new(format: Format, text: &'a str) -> Self {
        Self { format, text, entries: Vec::new(), comments: Comments::default() }
    }

    pub fn push(&mut self, entry: Entry) {
        if !self.is_full() {
            self.entries.push(entry);
        }
    }

    fn is_full(&self) -> bool {
        self.entries.len() > MAX_ENTRIES
    }

    /// Hides text that is neither an assignment nor a comment.
    pub fn stray(&mut self, span: Range<usize>) {
        let span = lines::trim(self.text, span);
        if !span.is_empty() {
            self.push(Entry::written(self.text, KeyPath::default(), span, Cover::Bare));
        }
    }

    /// The path of the key `name`, written at `span`. A key that is a secret is hidden, in the path too.
    pub fn key(&mut self, parent: &KeyPath, name: &str, span: Range<usize>) -> KeyPath {
        if !is_secret_key(name) {
            return parent.child(name);
        }
        let cover =
            if self.text[..span.start].ends_with(['"', '\'']) { Cover::Bare } else { self.format.cover() };
        self.push(Entry::new(KeyPath::default(), span, Kind::Text, name, cover));
        parent.child(PLACEHOLDER_WORD)
    }

    /// Hides the secrets of a comment. `span` starts at its marker, and `parent` is the table around it.
    pub fn comment(&mut self, parent: &KeyPath, span: Range<usize>) {
        if !self.is_full() {
            self.comments.read(self.format, self.text, parent, span, &mut self.entries);
        }
    }

    /// Whether the line at `start` is the short, padded end of base64 that was wrapped over lines.
    pub fn ends_wrapped_base64(&self, start: usize, line: &str) -> bool {
        const SHORTEST_WRAP: usize = 40;
        let Some(digits) = line.strip_suffix('=').filter(|digits| lines::is_base64(digits)) else {
            return false;
        };
        let follows_base64 = |entry: &Entry| {
            let before = entry.value.expose();
            start.saturating_sub(entry.span.end) <= 2
                && before.len() >= SHORTEST_WRAP
                && lines::is_base64(before)
        };
        let mixes_case = digits.contains(char::is_lowercase) && digits.contains(char::is_uppercase);
        let is_word = !digits.contains(['_', '-']) && !digits.trim_end_matches('=').contains('=');
        is_word && (digits.ends_with('=') || mixes_case && self.entries.last().is_some_and(follows_base64))
    }

    pub fn finish(mut self) -> Result<Vec<Entry>, Limit> {
        if self.is_full() {
            return Err(Limit::Entries);
        }
        if !self.entries.is_sorted_by_key(|entry| entry.hidden().start) {
            self.entries.sort_by_key(|entry| entry.hidden().start);
        }
        Ok(self.entries)
    }
}

/// A token, or a URL with a password, in the place of a key.
pub fn is_secret_key(name: &str) -> bool {
    const SHORTEST: usize = 12;
    if name.len() < SHORTEST || is_spelled_in_words(name) {
        return false;
    }
    let is_separator = |c: char| c.is_whitespace() || "\"':/=@.,*()[]{}".contains(c);
    let is_url_with_secret = |word: &str| word.contains("://") && is_secret_word(word);
    name.split([' ', '"', '\'']).any(is_url_with_secret)
        || name
            .split(is_separator)
            .any(|part| part.len() >= SHORTEST && !is_spelled_in_words(part) && looks_random(part))
        || !name.starts_with('/') && !name.contains('.') && lines::is_base64(name) && looks_random(name)
}

/// `S3_BUCKET_V2` or `db.pool-size`: short parts in one case. Most keys are settled here, cheaply.
fn is_spelled_in_words(name: &str) -> bool {
    let is_word = |part: &str| {
        let letters = part.trim_matches(|c: char| c.is_ascii_digit());
        let one_case = letters.bytes().all(|b| b.is_ascii_uppercase())
            || letters.bytes().all(|b| b.is_ascii_lowercase());
        one_case && letters.len() <= 15 && part.len() - letters.len() <= 4
    };
    name.split(['_', '-', '.']).all(is_word)
}

//! Source text taken apart by its brackets and commas: calls, their arguments and objects' members.

use std::collections::HashMap;

use crate::app::env_sync::source::is_word_byte;
use crate::app::env_sync::source::syntax::Code;

/// Deeper brackets are ordinary letters, so that no text is searched more often than this.
const DEEPEST: usize = 32;

pub struct Source<'a> {
    /// With blanks for comments.
    text: String,
    is_quoted: &'a [bool],
    /// For each opening bracket, where it closes.
    closers: HashMap<usize, usize>,
}

/// A stretch of a source, without white space at its ends.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    source: &'a Source<'a>,
    pub at: usize,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(original: &str, code: &'a Code) -> Self {
        // A comment's line break has been blanked with it.
        let bytes = original.bytes().zip(&code.bytes).map(|(old, &new)| if old == b'\n' { old } else { new });
        let text = String::from_utf8(bytes.collect()).unwrap_or_default();
        let (mut open, mut closers) = (Vec::new(), HashMap::new());
        for (at, byte) in text.bytes().enumerate().filter(|&(at, _)| !code.is_quoted[at]) {
            match byte {
                b'(' | b'[' | b'{' => open.push(at),
                b')' | b']' | b'}' => {
                    closers.extend(open.pop().filter(|_| open.len() < DEEPEST).zip(Some(at)))
                }
                _ => {}
            }
        }
        Self { text, is_quoted: &code.is_quoted, closers }
    }

    pub fn whole(&self) -> Piece<'_> {
        self.piece(0, self.text.len())
    }

    fn piece(&self, start: usize, end: usize) -> Piece<'_> {
        let rest = self.text[start..end].trim_start();
        Piece { source: self, at: end - rest.len(), text: rest.trim_end() }
    }
}

impl<'a> Piece<'a> {
    pub fn end(self) -> usize {
        self.at + self.text.len()
    }

    /// All of the source that stands before it.
    pub fn before(self) -> &'a str {
        &self.source.text[..self.at]
    }

    pub fn skip(self, length: usize) -> Self {
        self.source.piece(self.at + length, self.end())
    }

    pub fn strip(self, start: &str) -> Option<Self> {
        self.text.starts_with(start).then(|| self.skip(start.len()))
    }

    /// The word that it starts with, which may be empty.
    pub fn word(self) -> &'a str {
        &self.text[..self.text.bytes().take_while(|&byte| is_word_byte(byte)).count()]
    }

    /// What it holds, if it is one string.
    pub fn literal(self) -> Option<&'a str> {
        let quote = ['"', '\'', '`'].into_iter().find(|&quote| self.text.starts_with(quote))?;
        self.text[1..].strip_suffix(quote).filter(|inner| !inner.contains(quote))
    }

    /// For each place where this word stands outside strings: the piece from the word on, and after it.
    pub fn after_each(self, word: &'a str) -> impl Iterator<Item = (Self, Self)> {
        let is_word_at =
            move |at: usize| self.source.text.as_bytes().get(at).is_some_and(|&b| is_word_byte(b));
        let is_whole = move |&at: &usize| {
            !self.source.is_quoted[at] && !is_word_at(at.wrapping_sub(1)) && !is_word_at(at + word.len())
        };
        let starts = self.text.match_indices(word).map(move |(offset, _)| self.at + offset).filter(is_whole);
        starts.map(move |at| (self.skip(at - self.at), self.skip(at - self.at + word.len())))
    }

    pub fn has(self, word: &'a str) -> bool {
        self.after_each(word).next().is_some()
    }

    /// What is inside the brackets of each call of this name.
    pub fn calls(self, name: &'a str) -> impl Iterator<Item = Self> {
        self.after_each(name).filter_map(|(_, after)| after.inside("("))
    }

    /// What is given to `name=`, up to the end of the piece.
    pub fn assigned(self, name: &'a str) -> Option<Self> {
        self.after_each(name)
            .find_map(|(_, after)| after.strip("=").filter(|rest| !rest.text.starts_with('=')))
    }

    /// What is inside this bracket, if the piece starts with it.
    pub fn inside(self, bracket: &str) -> Option<Self> {
        let closer = self.source.closers.get(&self.at).filter(|_| self.text.starts_with(bracket))?;
        Some(self.source.piece(self.at + 1, *closer))
    }

    /// Its parts between these marks, where they stand outside strings and brackets.
    pub fn split(self, marks: &'a str) -> impl Iterator<Item = Self> {
        let (source, mut at) = (self.source, self.at);
        let parts = std::iter::from_fn(move || {
            let start = Some(at).filter(|&start| start < self.end())?;
            while at < self.end()
                && (source.is_quoted[at] || !marks.as_bytes().contains(&source.text.as_bytes()[at]))
            {
                at = source.closers.get(&at).unwrap_or(&at) + 1;
            }
            at += 1;
            Some(source.piece(start, self.end().min(at - 1)))
        });
        parts.filter(|part| !part.text.is_empty())
    }

    /// Of `a, name=b` or `{a, name: b}`, each item with its name, which is empty where it has none.
    pub fn items(self, sign: &'a str) -> impl Iterator<Item = (&'a str, Self)> {
        self.split(",").map(move |item| {
            let named = item.split(sign).next().and_then(|key| {
                let name = key.literal().or(Some(key.word()).filter(|word| *word == key.text))?;
                Some((name, item.skip(key.end() - item.at).strip(sign)?))
            });
            named.unwrap_or(("", item))
        })
    }

    pub fn item(self, name: &str, sign: &'a str) -> Option<Self> {
        self.items(sign).find_map(|(own, value)| (own == name).then_some(value))
    }

    /// The string that it starts with, if nothing is joined to it.
    pub fn first_literal(self) -> Option<&'a str> {
        self.split(",)\n").next()?.literal()
    }
}

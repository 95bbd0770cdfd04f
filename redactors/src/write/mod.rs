//! Sets or removes one key of a text, and leaves every other byte as it was.
//!
//! A format proposes splices, best first. The first one is taken whose result, parsed again, has
//! the new value and all the other entries unchanged.

mod env;
mod flow;
mod hcl;
mod ini;
mod json;
mod key;
mod properties;
pub mod references;
mod refusal;
mod splice;
mod toml;
mod tree;
mod typed;
mod yaml;

pub use key::Key;
pub use refusal::Refusal;
pub use typed::Typing;

use crate::{Entry, Format, KeyPath, Kind, Secret, lines, scan};
use splice::{Proposal, Splice};

/// The bytes of a key's whole path. Every entry below a key repeats it, so time would grow as a square.
pub const LONGEST_KEY: usize = 4096;
/// How often one key may be repeated and still be changed.
const MOST_REPEATS: usize = 100;

/// A text that parses, with its entries.
pub struct Document<'a> {
    format: Format,
    /// It tells the dialect: a shell profile from a `.env`, npm's INI from Python's.
    file_name: &'a str,
    text: &'a str,
    pub entries: Vec<Entry>,
}

pub struct Written {
    pub text: String,
    /// Which loaders will read the value differently, where no spelling serves them all.
    pub caveat: Option<&'static str>,
}

impl<'a> Document<'a> {
    /// `text` is decoded and has no BOM.
    pub fn parse(format: Format, file_name: &'a str, text: &'a str) -> Result<Self, Refusal> {
        let scan = scan(format, text).map_err(Refusal::Limit)?;
        match scan.outline {
            Some(line) => Err(Refusal::Syntax(line)),
            None if scan.entries.iter().any(|entry| entry.key.name_bytes() > LONGEST_KEY) => {
                Err(Refusal::LongKey)
            }
            None => Ok(Self { format, file_name, text, entries: scan.entries }),
        }
    }

    /// The live entries of a key, with their places in `entries`.
    pub fn find(&self, key: &Key) -> Vec<(usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(_, entry)| !entry.commented && key.is(&entry.key)).collect()
    }

    /// The line (from 1) on which an entry's value starts.
    pub fn line_of(&self, entry: &Entry) -> usize {
        lines::number(self.text, entry.span.start)
    }

    /// An entry's value, or `None` where a loader builds it from other variables.
    pub fn value_of(&self, entry: &Entry) -> Option<Secret> {
        match self.format {
            Format::Env => env::value_of(self.text, entry),
            _ => Some(entry.value.clone()),
        }
    }

    /// Gives every entry of the key this value, or adds one.
    pub fn set(&self, key: &Key, value: &str, typing: Typing) -> Result<Written, Refusal> {
        self.write(key, value, typing, false)
    }

    /// The same, but `${NAME}` in the value is written so that a loader expands it.
    pub fn set_expanding(&self, key: &Key, value: &str, typing: Typing) -> Result<Written, Refusal> {
        let has_reference = value.contains("${") || references::names(value).next().is_some();
        match self.format {
            Format::Env if has_reference => self.write(key, &references::braced(value), typing, true),
            Format::Hcl if has_reference => Err(Refusal::Unwritable("a reference")),
            _ => self.write(key, value, typing, has_reference),
        }
    }

    fn write(&self, key: &Key, value: &str, typing: Typing, expands: bool) -> Result<Written, Refusal> {
        if value.contains('\0') {
            return Err(Refusal::Unwritable("a NUL character"));
        }
        within_repeats(self.find(key).len())?;
        let proposals = match self.format {
            Format::Env => env::set(self, key, value, expands)?,
            Format::Ini => ini::set(self, key, value, expands)?,
            Format::Properties => properties::set(self, key, value)?,
            Format::Json | Format::Yaml | Format::Toml | Format::Hcl => tree::set(self, key, value, typing)?,
        };
        let written = |proposal: Proposal| {
            let text = splice::apply(self.text, proposal.splices)?;
            let after = self.reparsed(&text)?;
            let reads_back = |(_, entry): &(usize, &Entry)| match proposal.kind {
                Kind::Text => entry.kind == Kind::Text && entry.readings().any(|reading| reading == value),
                _ => !entry.span.is_empty(),
            };
            let found = after.find(key);
            let is_other = |entry: &Entry| !key.is(&entry.key) && !is_blank_above(entry, key);
            let is_right = !found.is_empty()
                && found.iter().all(reads_back)
                && self.contents(is_other).eq(after.contents(is_other));
            is_right.then_some(Written { text, caveat: proposal.caveat })
        };
        proposals.into_iter().find_map(written).ok_or(Refusal::NotExact)
    }

    /// Removes every entry of the key, or only the one on this line.
    pub fn unset(&self, key: &Key, line: Option<usize>) -> Result<String, Refusal> {
        within_repeats(self.find(key).len())?;
        let is_chosen = |at: usize| line.is_none_or(|line| line == lines::number(self.text, at));
        let splices: Vec<Splice> = match self.format {
            Format::Env | Format::Ini | Format::Properties => {
                let found = self.find(key).into_iter().filter(|(_, entry)| is_chosen(entry.span.start));
                found.map(|(_, entry)| splice::without_lines(self.text, entry.span.clone())).collect()
            }
            Format::Json | Format::Yaml | Format::Toml | Format::Hcl => tree::unset(self, key, is_chosen)?,
        };
        if splices.is_empty() {
            return Err(Refusal::Missing);
        }
        let mut removed: Vec<_> = splices.iter().map(|splice| splice.range.clone()).collect();
        removed.sort_by_key(|range| range.start);
        let stays = |entry: &Entry| {
            let next = removed.partition_point(|range| range.end < entry.span.end);
            !key.is_at_or_above(&entry.key)
                || removed.get(next).is_none_or(|range| range.start > entry.span.start)
        };
        let text = splice::apply(self.text, splices).ok_or(Refusal::NotExact)?;
        // A list's later items move up, so their paths aren't compared.
        let unplaced = |(entry_key, value): (&KeyPath, &str)| (entry_key.name().to_owned(), value.to_owned());
        let is_right = self.reparsed(&text).is_some_and(|after| {
            self.contents(stays).map(unplaced).eq(after.contents(|_| true).map(unplaced))
        });
        if is_right { Ok(text) } else { Err(Refusal::NotExact) }
    }

    /// The changed text, if our scanner and the format's own parser both accept it.
    fn reparsed<'b>(&'b self, text: &'b str) -> Option<Document<'b>> {
        let after = Document::parse(self.format, self.file_name, text).ok()?;
        let is_valid = match self.format {
            Format::Yaml => yaml::is_valid(text) || !yaml::is_valid(self.text),
            Format::Json | Format::Toml | Format::Hcl => tree::nodes(&after).is_ok(),
            _ => true,
        };
        is_valid.then_some(after)
    }

    fn contents(&self, counts: impl Fn(&Entry) -> bool) -> impl Iterator<Item = (&KeyPath, &str)> {
        let live = self.entries.iter().filter(move |entry| !entry.commented && counts(entry));
        live.map(|entry| (&entry.key, entry.value.expose()))
    }
}

fn within_repeats(count: usize) -> Result<(), Refusal> {
    if count > MOST_REPEATS { Err(Refusal::Repeated) } else { Ok(()) }
}

/// A null that becomes a group when a key is set below it.
fn is_blank_above(entry: &Entry, key: &Key) -> bool {
    entry.kind == Kind::Null && key.rest_after(&entry.key).is_some()
}

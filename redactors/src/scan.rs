//! From a format and a text to the list of entries, by the format's scanner or else the outline.

use std::borrow::Cow;
use std::fmt;

use crate::found::Found;
use crate::{Entry, Format, braces, env, ini, lines, outline, properties, toml, yaml};

/// The deepest nesting that is scanned.
pub const MAX_DEPTH: usize = 128;
/// An entry takes about 150 bytes, however short its value is.
pub const MAX_ENTRIES: usize = 1_000_000;

#[derive(Clone, Default)]
pub struct Scan {
    /// Everything that a view hides, and the empty values, in file order.
    pub entries: Vec<Entry>,
    /// The line (from 1) of the first syntax error, if the file didn't parse and the entries are an outline's.
    pub outline: Option<usize>,
}

/// The limit that a text is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Depth,
    Entries,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth => write!(f, "it is nested deeper than the limit of {MAX_DEPTH} levels"),
            Self::Entries => write!(f, "it has more than the limit of {MAX_ENTRIES} values"),
        }
    }
}

impl std::error::Error for Limit {}

/// Why a format's scanner gave up.
pub(crate) enum Stop {
    TooDeep,
    /// The byte offset of a syntax error.
    Syntax(usize),
}

/// Finds the values of `text`, which is decoded and has no BOM.
pub fn scan(format: Format, text: &str) -> Result<Scan, Limit> {
    let text = &*without_lone_cr(text);
    let mut found = Found::new(format, text);
    let outline = match parse(&mut found) {
        Ok(()) => None,
        Err(Stop::TooDeep) => return Err(Limit::Depth),
        Err(Stop::Syntax(offset)) => {
            found = Found::new(format, text);
            outline::scan(&mut found);
            Some(lines::number(text, offset.min(text.trim_end().len())))
        }
    };
    Ok(Scan { entries: found.finish()?, outline })
}

fn parse(found: &mut Found) -> Result<(), Stop> {
    match found.format {
        Format::Env => env::scan(found),
        Format::Ini => ini::scan(found),
        Format::Properties => properties::scan(found),
        Format::Json | Format::Hcl => braces::scan(found)?,
        Format::Toml => toml::scan(found)?,
        Format::Yaml => yaml::scan(found)?,
    }
    Ok(())
}

pub(crate) fn within_limit(depth: usize) -> Result<(), Stop> {
    if depth > MAX_DEPTH { Err(Stop::TooDeep) } else { Ok(()) }
}

/// Turns each lone CR into an LF. Offsets stay, and the scanners need to know only two line ends.
fn without_lone_cr(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    if memchr::memchr_iter(b'\r', bytes).all(|at| bytes.get(at + 1) == Some(&b'\n')) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n"))
}

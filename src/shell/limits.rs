//! The bounds on reading a command line.

use std::{fmt, time::Duration};

pub const MAX_LENGTH: usize = 1 << 20;
pub const MAX_NESTING: usize = 128;
/// Statements read, with loops unrolled.
pub const MAX_STEPS: usize = 20_000;
/// Bytes made by all expansions together.
pub const MAX_EXPANSION: usize = 16 << 20;
/// Names compared with one part of a glob.
pub const MAX_MATCHES: usize = 100_000;
/// For looking at the disk and asking git about the calls of one command line.
pub const MAX_CHECK_TIME: Duration = Duration::from_secs(5);

/// The limit that a command line is past. Its text names the limit and says what to do instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Length,
    Nesting,
    Chain,
    Steps,
    Expansion,
    Glob,
    Time,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "cc-redact can't check this command: ")?;
        match self {
            Self::Length => write!(out, "it is longer than the limit of {} MB", MAX_LENGTH >> 20),
            Self::Nesting => {
                write!(out, "its nesting is past the limit ({MAX_NESTING} brackets, 100 commands)")
            }
            Self::Chain => write!(out, "it chains more than the limit of 1000 operators"),
            Self::Steps => {
                write!(out, "it has more than the limit of {MAX_STEPS} steps, with loops unrolled")
            }
            Self::Expansion => write!(out, "it expands to more than the limit of {} MB", MAX_EXPANSION >> 20),
            Self::Glob => write!(out, "a wildcard covers more than the limit of {MAX_MATCHES} names"),
            Self::Time => write!(out, "its checks take longer than the limit of {MAX_CHECK_TIME:?}"),
        }?;
        write!(out, ". Split it into smaller commands, and use the Write tool for long text.")
    }
}

impl std::error::Error for Limit {}

/// Refuses what the parser shouldn't be given.
///
/// Brackets are counted line by line, since a long heredoc may leave many open. The parser bounds the rest.
pub fn check(text: &str) -> Result<(), Limit> {
    if text.len() > MAX_LENGTH {
        return Err(Limit::Length);
    }
    let mut depth = 0_usize;
    for byte in text.bytes() {
        match byte {
            b'(' | b'[' | b'{' if depth == MAX_NESTING => return Err(Limit::Nesting),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'\n' => depth = 0,
            _ => {}
        }
    }
    Ok(())
}

/// The limit behind an error of the parser, which tells them apart only by their text.
pub fn behind(error: &shuck_parser::Error) -> Option<Limit> {
    let text = error.to_string();
    [
        ("nesting too deep", Limit::Nesting),
        ("chained operators", Limit::Chain),
        ("fuel exhausted", Limit::Steps),
    ]
    .into_iter()
    .find_map(|(sign, limit)| text.contains(sign).then_some(limit))
}

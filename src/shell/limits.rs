//! The bounds on reading a command line.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use shuck_ast::File;
use shuck_parser::parser::Parser;
use shuck_parser::{ShellDialect, ShellProfile};

pub const MAX_LENGTH: usize = 1 << 20;
pub const MAX_NESTING: usize = 128;
/// Statements read, with loops unrolled.
pub const MAX_STEPS: usize = 20_000;
/// Bytes made by all expansions together.
pub const MAX_EXPANSION: usize = 16 << 20;
/// Names compared with one part of a glob.
pub const MAX_MATCHES: usize = 100_000;
pub const MAX_READING_TIME: Duration = Duration::from_secs(3);
/// For looking at the disk and asking git about the calls of one command line.
pub const MAX_CHECK_TIME: Duration = Duration::from_secs(5);

/// From this length on, the parser runs against the clock on a thread of its own.
const LONG_TEXT: usize = 8 << 10;
const PARSER_STACK: usize = 8 << 20;

/// The limit that a command line is past.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Length,
    Nesting,
    Chain,
    Steps,
    Expansion,
    Glob,
    Reading,
    Time,
}

impl Limit {
    pub(crate) fn cause(self) -> String {
        match self {
            Self::Length => format!("it is longer than the limit of {} MB", MAX_LENGTH >> 20),
            Self::Nesting => format!("its nesting is past the limit ({MAX_NESTING} brackets, 100 commands)"),
            Self::Chain => "it chains more than the limit of 1000 operators".into(),
            Self::Steps => format!("it has more than the limit of {MAX_STEPS} steps, with loops unrolled"),
            Self::Expansion => format!("it expands to more than the limit of {} MB", MAX_EXPANSION >> 20),
            Self::Glob => format!("a wildcard covers more than the limit of {MAX_MATCHES} names"),
            Self::Reading => format!("reading it takes longer than the limit of {MAX_READING_TIME:?}"),
            Self::Time => format!("its checks take longer than the limit of {MAX_CHECK_TIME:?}"),
        }
    }
}

/// Refuses what the parser shouldn't be given. It bounds all other nesting itself.
fn check(text: &str) -> Result<(), Limit> {
    if text.len() > MAX_LENGTH {
        return Err(Limit::Length);
    }
    if bracket_depth(text).max(keyword_depth(text)) > MAX_NESTING { Err(Limit::Nesting) } else { Ok(()) }
}

/// Round and square brackets are counted line by line, since a long heredoc may leave many open.
fn bracket_depth(text: &str) -> usize {
    let (mut braces, mut others, mut deepest) = (0_usize, 0_usize, 0);
    for byte in text.bytes() {
        match byte {
            b'{' => braces += 1,
            b'(' | b'[' => others += 1,
            b'}' => braces = braces.saturating_sub(1),
            b')' | b']' => others = others.saturating_sub(1),
            b'\n' => others = 0,
            _ => continue,
        }
        deepest = deepest.max(braces + others);
    }
    deepest
}

/// The parser recurses without a check on `time time ...` and `time a | time b | ...`.
fn keyword_depth(text: &str) -> usize {
    let is_nested = |start: &usize| {
        let before = text[..*start].trim_end_matches([' ', '\t', '\n', '\\']);
        ["|", "|&", "!", "time", "-p", "--"].iter().any(|opener| before.ends_with(opener))
            && text[start + "time".len()..].starts_with([' ', '\t', '\n', '\\'])
    };
    memchr::memmem::find_iter(text.as_bytes(), "time").filter(is_nested).count()
}

/// Parses a text within the limits. None if it isn't valid shell.
pub fn parse(text: &str, deadline: Instant) -> Result<Option<File>, Limit> {
    check(text)?;
    in_time(text, deadline, parse_now)
}

/// Runs a parser against the clock.
pub fn in_time<T: Send + 'static>(
    text: &str,
    deadline: Instant,
    parse_now: fn(&str) -> Result<T, Limit>,
) -> Result<T, Limit> {
    let time_left = deadline.checked_duration_since(Instant::now()).ok_or(Limit::Reading)?;
    if text.len() < LONG_TEXT {
        return parse_now(text);
    }
    // A parser takes quadratic time on some odd texts and can't be interrupted, only left behind.
    let (sender, receiver) = mpsc::channel();
    let owned = text.to_owned();
    match thread::Builder::new()
        .stack_size(PARSER_STACK)
        .spawn(move || sender.send(parse_now(&owned)).is_ok())
    {
        Ok(_) => receiver.recv_timeout(time_left).unwrap_or(Err(Limit::Reading)),
        Err(_) => parse_now(text),
    }
}

fn parse_now(text: &str) -> Result<Option<File>, Limit> {
    let profile = ShellProfile::native(ShellDialect::Bash);
    let parsed = Parser::with_limits_and_profile(text, MAX_NESTING, 20 * MAX_STEPS, profile).parse();
    if parsed.is_ok() { Ok(Some(parsed.file)) } else { behind(&parsed.strict_error()).map_or(Ok(None), Err) }
}

/// The limit behind an error of the parser, which tells them apart only by their text.
fn behind(error: &shuck_parser::Error) -> Option<Limit> {
    let text = error.to_string();
    [
        ("nesting too deep", Limit::Nesting),
        ("chained operators", Limit::Chain),
        ("fuel exhausted", Limit::Steps),
    ]
    .into_iter()
    .find_map(|(sign, limit)| text.contains(sign).then_some(limit))
}

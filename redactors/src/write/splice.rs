//! Replacements in a text, and the line arithmetic that places them.

use std::ops::Range;

use crate::{Kind, lines};

pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// One way to make a change.
pub struct Proposal {
    pub splices: Vec<Splice>,
    pub kind: Kind,
    pub caveat: Option<&'static str>,
}

pub fn replace(range: Range<usize>, text: impl Into<String>) -> Splice {
    Splice { range, text: text.into() }
}

pub fn insert(at: usize, text: impl Into<String>) -> Splice {
    replace(at..at, text)
}

/// `None` where two splices overlap.
pub fn apply(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|splice| splice.range.start);
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        result.extend([text.get(done..splice.range.start)?, &splice.text]);
        done = splice.range.end;
    }
    Some(result + &text[done..])
}

/// The line end that the text uses first.
pub fn newline(text: &str) -> &str {
    let end = lines::end(text, 0);
    if end == text.len() { "\n" } else { &text[end..lines::next(text, end)] }
}

/// The blanks that start the line that holds `at`.
pub fn indent(text: &str, at: usize) -> &str {
    let start = lines::start(text, at);
    &text[start..lines::skip(text, start, |letter| letter == ' ' || letter == '\t')]
}

/// Adds whole lines at a line's start, or at the end of the text.
pub fn add_lines(text: &str, at: usize, added: &[String]) -> Splice {
    let newline = newline(text);
    let opening = if lines::start(text, at) == at { "" } else { newline };
    insert(at, [opening, &added.join(newline), newline].concat())
}

/// Adds a header and its first line at the end, after a blank line.
pub fn add_section(text: &str, header: &str, line: String) -> Splice {
    let is_parted = text.is_empty() || text.ends_with(&newline(text).repeat(2));
    let added = [String::new(), format!("[{header}]"), line];
    add_lines(text, text.len(), &added[usize::from(is_parted)..])
}

pub fn without_lines(text: &str, range: Range<usize>) -> Splice {
    replace(lines::start(text, range.start)..lines::next(text, range.end), "")
}

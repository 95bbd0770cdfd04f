//! Values that a text only quotes: those that a test runner compares, and the examples in a program's docs.

use std::cell::LazyCell;
use std::ops::Range;

use memchr::memmem;

use super::Labelled;
use super::text::{contains, indent, line_after, line_before};
use crate::secretlike::words::is_any;

/// How far a report of differences, or a docstring, reaches from its start.
const REPORT: usize = 1500;
const DOCSTRING: usize = 12 << 10;
const REPORT_HEADINGS: [&str; 8] = [
    "- Expected",
    "+ expected",
    "+ actual",
    "--- expected",
    "AssertionError",
    "(-want",
    "Failed asserting",
    "   assert ",
];
const COMPARISONS: [&str; 6] =
    ["AssertionError", "AssertionFailedError", ", want ", "Expected ", "expected:", "expect("];
const DOC_MARGINS: [&str; 4] = ["/// ", "//! ", ">>> ", "* @example"];

pub(super) fn remove(text: &[u8], found: &mut Vec<Labelled>) {
    let docstrings = LazyCell::new(|| docstrings(text));
    let reports = LazyCell::new(|| {
        let mut starts: Vec<_> =
            REPORT_HEADINGS.iter().flat_map(|heading| memmem::find_iter(text, heading)).collect();
        starts.sort_unstable();
        starts.into_iter().map(|start| start..start + REPORT).collect()
    });
    let lies_in = |ranges: &Vec<Range<usize>>, at: usize| {
        ranges[..ranges.partition_point(|range| range.start <= at)].last().is_some_and(|range| at < range.end)
    };
    found.retain(|Labelled { span, .. }| {
        let line = line_before(text, span.start);
        let is_difference = matches!(
            line.trim_ascii_start(),
            [b'-' | b'+' | b'?', ..] | [b'E', b' ', b' ', b' ', b' ', b' ', b' ', b' ', b' ', ..]
        );
        !(is_compared(line)
            || contains(line_after(text, span.end), ", want ")
            || DOC_MARGINS.iter().any(|margin| line[indent(line)..].starts_with(margin.as_bytes()))
            || (is_difference && lies_in(&reports, span.start))
            || lies_in(&docstrings, span.start))
    });
}

/// Whether this start of a line says that a test expected or got what follows.
fn is_compared(line: &[u8]) -> bool {
    let own = line.strip_prefix(b"E ").unwrap_or(line);
    let own = &own[indent(own)..];
    let (first, rest) = own.split_at(own.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let starts_report = is_any(first, "expected received actual got want left right")
        && matches!(rest, [b':', ..] | [b' ', b' ' | b':' | b'{' | b'"', ..]);
    starts_report || is_any(first, "assert") || COMPARISONS.iter().any(|sign| contains(line, sign))
}

/// Python's: a string in triple quotes that opens the line after a `def` or a `class`.
fn docstrings(text: &[u8]) -> Vec<Range<usize>> {
    let quotes: Vec<_> = memmem::find_iter(text, r#"""""#).collect();
    let opens = |at: usize| {
        let own = line_before(text, at);
        let above = line_before(text, (at - own.len()).saturating_sub(1)).trim_ascii_end();
        let is_heading = above.ends_with(b":") && (contains(above, ")") || contains(above, "class "));
        matches!(own[indent(own)..], [] | [b'r' | b'u']) && is_heading
    };
    let ends = quotes.iter().skip(1).copied().chain([text.len()]);
    quotes
        .iter()
        .zip(ends)
        .filter(|(at, _)| opens(**at))
        .map(|(&at, end)| at..end.min(at + DOCSTRING))
        .collect()
}

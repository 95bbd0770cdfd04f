//! How masks and placeholders are spelled, and where a text has them.

use std::ops::Range;

use cc_redact_redactors::secretlike::looks_random;

use crate::app::secrets::harvest::is_name_byte;

pub const OPENING: &str = "{{REDACTED";
pub const CLOSING: &str = "}}";
const LONGEST_NAME: usize = 130;

/// `{{REDACTED:NAME}}`, or `{{REDACTED}}` with an empty name.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark<'a> {
    pub span: Range<usize>,
    pub name: &'a str,
}

pub fn find(text: &str) -> impl Iterator<Item = Mark<'_>> {
    text.match_indices(OPENING).filter_map(|(start, _)| {
        let span = start..end_of_mark(text.as_bytes(), start)?;
        let name = text[start + OPENING.len()..span.end - CLOSING.len()].trim_start_matches(':');
        Some(Mark { span, name })
    })
}

fn end_of_mark(text: &[u8], start: usize) -> Option<usize> {
    let rest = text[start..].strip_prefix(OPENING.as_bytes())?;
    let name = rest
        .strip_prefix(b":")
        .map_or(0, |name| 1 + name.iter().take(LONGEST_NAME).take_while(|&&byte| is_name_byte(byte)).count());
    rest[name..].starts_with(CLOSING.as_bytes()).then_some(start + OPENING.len() + name + CLOSING.len())
}

/// Whether a span lies in a mask, as it does when a password repeats its key. A random word is no key.
pub(super) fn covers(text: &[u8], span: &Range<usize>) -> bool {
    let near = span.start.saturating_sub(LONGEST_NAME + OPENING.len());
    let start =
        memchr::memrchr(b'{', &text[near..=span.start]).and_then(|brace| (near + brace).checked_sub(1));
    start.and_then(|start| end_of_mark(text, start)).is_some_and(|end| span.end <= end)
        && !looks_random(&String::from_utf8_lossy(&text[span.clone()]))
}

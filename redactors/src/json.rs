//! JSON, with the comments of JSONC and the looser keys, strings and numbers of JSON5.

use std::ops::Range;

use crate::entry::Cover;
use crate::quoted::{self, Unknown};
use crate::{Entry, KeyPath, Kind, lines};

/// The number, boolean or null at `at`.
pub fn literal(text: &str, at: usize, key: KeyPath) -> Option<Entry> {
    let end = lines::skip(text, at, |c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    let word = &text[at..end];
    let hex = word.trim_start_matches(['+', '-']).strip_prefix("0x");
    let kind = match word {
        "null" => Kind::Null,
        "true" | "false" => Kind::Boolean,
        _ if word.parse::<f64>().is_ok() => Kind::Number,
        _ if hex.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit())) => Kind::Number,
        _ => return None,
    };
    Some(Entry::new(key, at..end, kind, if kind == Kind::Null { "" } else { word }, Cover::Quoted))
}

pub fn string(text: &str, open: usize) -> Option<(String, Range<usize>)> {
    let end = quoted::end(text, open, true)?;
    let inner = &text[open + 1..end - 1];
    let breaks_bare = |at: usize| !lines::is_continued(inner[..at].trim_end_matches('\r'));
    if memchr::memchr_iter(b'\n', inner.as_bytes()).any(breaks_bare) {
        return None;
    }
    Some((quoted::unescape(inner, Unknown::DropBackslash), open..end))
}

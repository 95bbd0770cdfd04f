//! HCL as `.tfvars` files use it: literals, heredocs and blocks. Any other expression leads to the outline.

use std::ops::Range;

use crate::quoted::{self, Unknown};
use crate::{Entry, KeyPath, lines};

/// A string on one line. A template inside it, `${…}` or `%{…}`, may hold strings of its own.
pub fn string(text: &str, open: usize) -> Option<(String, Range<usize>)> {
    let bytes = text.as_bytes();
    // The closer of each string and template that is open inside this string.
    let mut nested = Vec::new();
    let mut at = open + 1;
    loop {
        let in_template = nested.last() == Some(&b'}');
        match bytes.get(at..)? {
            [] | [b'\n', ..] | [b'\\', b'\n' | b'\r', ..] => return None,
            [b'"', ..] if nested.is_empty() => break,
            [closer, ..] if nested.last() == Some(closer) => _ = nested.pop(),
            [b'"', ..] => nested.push(b'"'),
            [b'{', ..] if in_template => nested.push(b'}'),
            _ if in_template => {}
            [b'\\', ..] => at += 1,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => at += 2,
            [b'$' | b'%', b'{', ..] => {
                nested.push(b'}');
                at += 1;
            }
            _ => {}
        }
        at += 1;
    }
    let value = quoted::unescape(&text[open + 1..at], Unknown::DropBackslash);
    Some((value.replace("$${", "${").replace("%%{", "%{"), open..at + 1))
}

pub fn heredoc(text: &str, open: usize, key: KeyPath) -> Option<Entry> {
    let header = text[open + 2..lines::end(text, open)].trim_end();
    let marker = header.trim_start_matches('-');
    if marker.is_empty() || !marker.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        return None;
    }
    let last = lines::after(text, open).find(|line| text[line.clone()].trim() == marker)?;
    let body = lines::next(text, open)..last.start;
    let filled = text[body.clone()].lines().filter(|line| !line.trim().is_empty());
    let indents = filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
    let indent = if header.starts_with('-') { indents.min().unwrap_or(0) } else { 0 };
    let value: String =
        text[body.clone()].lines().flat_map(|line| [line.get(indent..).unwrap_or_default(), "\n"]).collect();
    Some(Entry::bare(key, open..lines::trim(text, last).end, value).with_body(lines::trim(text, body)))
}

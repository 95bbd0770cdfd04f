//! The entry for a YAML scalar in each of its forms.

use std::ops::Range;

use granit_parser::BlockScalarSyntax;

use crate::entry::Cover;
use crate::{Entry, KeyPath, Kind, lines};

/// Tags that make sense with no value. Any other is taken for a password that starts with `!`.
const BLANK_TAGS: &[&str] = &["!", "!!null", "!!str", "!!map", "!!seq", "!reset", "!override"];

/// A value for which nothing is written, except perhaps a tag.
pub fn blank(text: &str, key: KeyPath, at: usize, tag: Option<Range<usize>>) -> Entry {
    match tag {
        Some(span) if !BLANK_TAGS.contains(&&text[span.clone()]) => {
            Entry::written(text, key, span, Cover::Quoted)
        }
        _ => Entry::new(key, at..at, Kind::Null, "", Cover::Nothing),
    }
}

pub fn plain(key: KeyPath, value: &str, span: Range<usize>, tag: Option<&str>, in_flow: bool) -> Entry {
    if in_flow && value.starts_with('?') {
        // libyaml reads `[?a]` as a mapping and YAML 1.2 as a string. With the `?` kept, both see their shape.
        return Entry::new(key, span.clone(), Kind::Text, value, Cover::Word)
            .with_body(span.start + 1..span.end);
    }
    let kind = if tag == Some("!!str") { Kind::Text } else { plain_kind(value) };
    Entry::new(key, span, kind, if kind == Kind::Null { "" } else { value }, Cover::Quoted)
}

/// A `|` or `>` block. The parser's span holds only its lines, and a view keeps the header.
pub fn block(
    text: &str,
    key: KeyPath,
    value: &str,
    lines: Range<usize>,
    syntax: Option<BlockScalarSyntax>,
) -> Entry {
    let header = lines.start - syntax.map_or(0, |syntax| syntax.header_bytes_before_span as usize);
    let body = if value.trim_matches(lines::is_space).is_empty() {
        let end = lines::skip(text, header, |c| "|>+-".contains(c) || c.is_ascii_digit());
        end..end
    } else {
        lines::trim(text, lines)
    };
    let mut entry = Entry::bare(key, header..body.end, value).with_body(body);
    entry.also_reads(value.trim());
    entry
}

/// The type by YAML 1.2's core schema.
fn plain_kind(value: &str) -> Kind {
    let unsigned = value.strip_prefix(['+', '-']).unwrap_or(value);
    let has_digits = |prefix, radix| {
        value.strip_prefix(prefix).is_some_and(|digits| u128::from_str_radix(digits, radix).is_ok())
    };
    match value {
        "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Kind::Boolean,
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN") => Kind::Number,
        _ if has_digits("0x", 16) || has_digits("0o", 8) => Kind::Number,
        _ if !unsigned.starts_with(char::is_alphabetic) && value.parse::<f64>().is_ok() => Kind::Number,
        _ => Kind::Text,
    }
}

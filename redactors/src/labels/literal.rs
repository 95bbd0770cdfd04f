//! Where a value starts and ends, with or without quotes, at any depth of escaping.

use std::ops::Range;

use super::text::{after, byte_at, ends_line, is_quote, run, run_back};
use crate::secretlike::words::is_name_byte;

/// More than a large token or a private key on one line.
pub(super) const LONGEST: usize = 8192;

#[derive(Clone)]
pub(super) struct Literal {
    pub span: Range<usize>,
    pub is_quoted: bool,
    /// Where the text goes on, after the closing quote.
    pub end: usize,
}

impl Literal {
    /// A value that other signs than quotes enclose, such as an element's tags or a table's borders.
    pub fn enclosed(span: Range<usize>) -> Self {
        Self { end: span.end, span, is_quoted: true }
    }

    pub fn at(text: &[u8], at: usize) -> Self {
        Self::quoted(text, at).unwrap_or_else(|| Self::bare(text, at, b""))
    }

    pub fn quoted(text: &[u8], at: usize) -> Option<Self> {
        let opened = after_quote(text, at)?;
        let (quote, depth) = (text[opened - 1], opened - at - 1);
        if !is_quote(quote) {
            let length =
                after(text, opened, LONGEST).iter().position(|&byte| byte == text[at] || byte == b'\n')?;
            return Some(Self {
                end: after_quote(text, opened + length)?,
                ..Self::enclosed(opened..opened + length)
            });
        }
        let start = if text[opened..].starts_with(&[quote; 2]) { opened + 2 } else { opened };
        for end in
            memchr::memchr2_iter(quote, b'\n', after(text, start, LONGEST)).map(|length| start + length)
        {
            let escapes = end - run_back(text, end, end - start, |byte| byte == b'\\');
            if text[end] == b'\n' {
                break;
            }
            // Each layer of escaping doubles the backslashes, and adds one before a quote.
            if escapes < depth || escapes % (2 * depth + 2) == depth {
                return Some(Self { span: start..end - escapes.min(depth), is_quoted: true, end: end + 1 });
            }
        }
        // The output was cut.
        Some(Self::bare(text, start, b""))
    }

    /// A value without quotes. It ends at a blank, at one of `stops`, or where the next pair starts.
    pub fn bare(text: &[u8], start: usize, stops: &[u8]) -> Self {
        let (mut end, mut depth) = (start, 0_usize);
        while end < start + LONGEST {
            let (byte, next) = (byte_at(text, end), byte_at(text, end + 1));
            let ends = match byte {
                ..=b' ' | b'"' => true,
                b'\'' | b'`' => {
                    !next.is_ascii_alphanumeric() || matches!(byte_at(text, end.wrapping_sub(1)), b'(' | b'[')
                }
                b'\\' => b"nrt\"'\\".contains(&next) || next <= b' ' || text[end..].starts_with(b"\\u002"),
                // A word diff's old and new words.
                b'[' | b'{' if end > start && matches!([byte, next], [b'[', b'-'] | [b'{', b'+']) => true,
                b'-' | b'+' => matches!([byte, next], [b'-', b']'] | [b'+', b'}']),
                b'%' => stops.contains(&b'&') && text[end..].starts_with(b"%26"),
                b'<' => next == b'/' || text[end..].starts_with(b"<br"),
                b',' | b';' | b'&' | b'|' => starts_pair(text, end + 1) || after_quote(text, end).is_some(),
                b')' | b']' | b'}' => {
                    depth == 0 && !next.is_ascii_alphanumeric() && !b"!@#$%^&*_+=".contains(&next)
                }
                // Quotation marks, an ellipsis, a table's border.
                0xe2 => true,
                _ => false,
            };
            if ends || stops.contains(&byte) {
                break;
            }
            depth = (depth + usize::from(b"([{".contains(&byte)))
                .saturating_sub(usize::from(b")]}".contains(&byte)));
            end += 1;
        }
        let end = run_back(text, end, end - start, |byte| b",;".contains(&byte));
        let is_full_stop = matches!(text[start..end], [.., last, b'.'] if last != b'.');
        let end = end - usize::from(is_full_stop);
        Self { span: start..end, is_quoted: false, end }
    }
}

/// Where a quotation mark ends, if one starts here: `"`, `\"`, `&quot;` or a typographic one.
pub(super) fn after_quote(text: &[u8], at: usize) -> Option<usize> {
    let mark = run(text, at, 15, |byte| byte == b'\\');
    match text[mark..] {
        [byte, ..] if is_quote(byte) => Some(mark + 1),
        [0xe2, 0x80, 0x98 | 0x99 | 0x9c | 0x9d, ..] if mark == at => Some(at + 3),
        _ => text[at..].starts_with(b"&quot;").then_some(at + 6),
    }
}

/// Where the password starts in `user:password`. The user may be a mail address.
pub(super) fn after_user(text: &[u8], start: usize) -> Option<usize> {
    let mailbox = run(text, start, 64, |byte| is_name_byte(byte) || byte == b'+');
    let end = match byte_at(text, mailbox) {
        b'@' => run(text, mailbox + 1, 64, is_name_byte),
        // A longer word may be a token.
        _ => run(text, start, 20, is_name_byte),
    };
    (end > start + 2 && byte_at(text, end) == b':' && byte_at(text, end + 1) != b'/').then_some(end + 1)
}

/// Whether `name=` or `name:` starts here. A connection string's names have spaces: `User Id=`.
fn starts_pair(text: &[u8], at: usize) -> bool {
    let at = if text[at..].starts_with(b"amp;") { at + 4 } else { at };
    let end = run(text, at, 40, |byte| is_name_byte(byte) || byte == b' ');
    end >= at + 2 && matches!(byte_at(text, end), b'=' | b':') && !looks_drawn(&text[at..end])
}

/// A generated password can hold `&` and `=` with a few characters between them.
fn looks_drawn(name: &[u8]) -> bool {
    name.windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic())
}

/// Skips a word diff's mark, a string's prefix, a bracket around one word, and YAML's anchor or tag.
pub(super) fn after_mark(text: &[u8], start: usize) -> usize {
    match text[start..] {
        [b'[', b'-', ..] | [b'{', b'+', ..] => start + 2,
        [b'b' | b'r' | b'u' | b'N' | b'E' | b'L' | b'@', b'"' | b'\'', ..] => start + 1,
        [b'[', ..]
            if byte_at(
                text,
                run(text, start + 1, 512, |byte| is_name_byte(byte) || b"+/=:".contains(&byte)),
            ) == b']' =>
        {
            start + 1
        }
        [b'&', ..] | [b'!', b'!', ..] => match run(text, start + 2.min(text.len() - start), 40, is_name_byte)
        {
            end if byte_at(text, end) == b' ' && !ends_line(text, end) => end + 1,
            _ => start,
        },
        _ => start,
    }
}

/// The default in `${NAME:-default}` or `${name:default}`, and else the whole literal.
pub(super) fn secret_part(text: &[u8], literal: &Literal) -> Literal {
    let Literal { span, .. } = literal;
    if literal.is_quoted && matches!(text[span.clone()], [b'[', b'-', ..] | [b'{', b'+', ..]) {
        return Literal::bare(text, span.start + 2, b"");
    }
    if let Some(inner) =
        Literal::quoted(text, span.start).filter(|inner| literal.is_quoted && inner.end == span.end)
    {
        return inner;
    }
    let is_inside = byte_at(text, literal.end) == b'}' && !literal.is_quoted;
    let start = match text[span.clone()] {
        [b'$', b'{', .., b'}'] => match run(text, span.start + 2, 96, is_name_byte) {
            colon if text[colon] == b':' && !b"?+".contains(&text[colon + 1]) => colon + 1,
            _ => return literal.clone(),
        },
        [b'-' | b'=', ..] if is_inside => span.start,
        _ => return literal.clone(),
    };
    let end = span.end - usize::from(text[span.start] == b'$');
    Literal::enclosed((start + usize::from(b"-=".contains(&text[start]))).min(end)..end)
}

//! Quoted strings: where they end and what their escapes mean.

use std::str::Chars;

/// The offset after the quote that closes the one at `open`. With `escapes`, a backslash protects what follows.
pub fn end(text: &str, open: usize, escapes: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = bytes[open];
    let mut at = open + 1;
    loop {
        at += memchr::memchr2(quote, if escapes { b'\\' } else { quote }, bytes.get(at..)?)?;
        if bytes[at] == quote {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// `end` as shells, YAML and TOML have it: only double quotes know escapes.
pub fn shell_end(text: &str, open: usize) -> Option<usize> {
    end(text, open, text.as_bytes()[open] == b'"')
}

/// What a value reads as when its dialect isn't certain: quotes off, also one that was never closed.
pub fn loosely_read(written: &str) -> String {
    let Some(quote) = written.chars().next().filter(|c| matches!(c, '"' | '\'' | '`')) else {
        return written.to_owned();
    };
    let triple = written.get(..3).filter(|start| start.chars().all(|c| c == quote));
    let mark = triple.unwrap_or(&written[..1]);
    let inner = &written[mark.len()..];
    let inner = inner.strip_suffix(mark).unwrap_or(inner);
    if quote == '"' { unescape(inner, Unknown::KeepBackslash) } else { inner.to_owned() }
}

/// What becomes of a backslash before a character that has no escape.
#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    KeepBackslash,
    DropBackslash,
}

/// Resolves the escapes that JSON5, HCL, properties and env files share.
pub fn unescape(inner: &str, unknown: Unknown) -> String {
    let mut out = String::with_capacity(inner.len());
    let mut rest = inner;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.push_str(plain);
        let mut chars = escape.chars();
        match chars.next() {
            None => out.push('\\'),
            Some('\n') => {}
            Some('\r') => _ = chars.next(),
            Some('n') => out.push('\n'),
            Some('r') => out.push('\r'),
            Some('t') => out.push('\t'),
            Some(c @ ('\\' | '"' | '\'' | '$' | '`')) => out.push(c),
            Some(c) if unknown == Unknown::KeepBackslash => out.extend(['\\', c]),
            Some('b') => out.push('\u{8}'),
            Some('f') => out.push('\u{c}'),
            Some('x') => out.push(hex(&mut chars, 2).and_then(char::from_u32).unwrap_or('x')),
            Some('u') => out.push(utf16(&mut chars).unwrap_or(char::REPLACEMENT_CHARACTER)),
            Some('U') => out.push(hex(&mut chars, 8).and_then(char::from_u32).unwrap_or('U')),
            Some(c) => out.push(c),
        }
        rest = chars.as_str();
    }
    out.push_str(rest);
    out
}

fn hex(chars: &mut Chars, digits: usize) -> Option<u32> {
    let (number, rest) = chars.as_str().split_at_checked(digits)?;
    let value = u32::from_str_radix(number, 16).ok()?;
    *chars = rest.chars();
    Some(value)
}

fn utf16(chars: &mut Chars) -> Option<char> {
    let first = hex(chars, 4)?;
    char::from_u32(first).or_else(|| {
        let mut ahead = chars.as_str().strip_prefix("\\u")?.chars();
        let pair = char::decode_utf16([first as u16, hex(&mut ahead, 4)? as u16]).next()?.ok()?;
        *chars = ahead;
        Some(pair)
    })
}

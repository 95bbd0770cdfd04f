//! Tells a piece of a program or a template from a password that has punctuation.

use super::chosen::SYMBOLS;
use super::judge::is_scrambled;
use super::text::{after_blanks, byte_at, ends_line, is_base64};
use crate::secretlike::looks_random;

/// `rest` is the text after the value.
pub(super) fn is_code(value: &str, is_quoted: bool, rest: &[u8]) -> bool {
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return !is_quoted && is_used_as_name(value, rest) && !looks_random(value);
    }
    let is_json = value.starts_with(['{', '[']) && value.contains('"');
    let is_drawn = || {
        value.len() >= 16
            && (is_quoted || (ends_line(rest, 0) && value.contains(SYMBOLS)))
            && is_scrambled(value)
            && !value.contains("\\x")
            && !value.contains("(?:")
    };
    is_json || ((is_template(value) || (!is_quoted && is_expression(value, rest))) && !is_drawn())
}

fn is_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:-!?&*$@>".contains(&byte))
        && !name.split(['.', ':']).any(looks_random)
}

/// Whether it has a place for a variable, or is a pattern.
fn is_template(value: &str) -> bool {
    const PATTERNS: [&str; 10] = ["[a-z", "[A-Z", "[0-9", "(?", "\\d", "\\w", "\\s", "\\x", ".*", "{{"];
    let bytes = value.as_bytes();
    let has_field = value
        .split('{')
        .skip(1)
        .any(|inside| inside.split_once('}').is_some_and(|(name, _)| is_name(name.trim())));
    let has_digit = bytes.iter().any(u8::is_ascii_digit);
    let is_variable = match bytes {
        // `$Summer24` is a password.
        [_, first, second, ..] if first.is_ascii_uppercase() && second.is_ascii_lowercase() && has_digit => {
            false
        }
        [b'$' | b'@' | b'#' | b'!', ..] if has_number(value) && !value.contains(['_', '-', '.']) => false,
        [b'$' | b'@' | b':' | b'%' | b'#' | b'*' | b'&' | b'!', first, ..] => {
            (first.is_ascii_alphabetic() || *first == b'_') && is_name(&value[1..])
        }
        _ => value.starts_with("$("),
    };
    // What stands between two strings: `"password=" + name + "&"`.
    let is_between =
        matches!(bytes, [b'+' | b'.' | b',' | b')' | b' ', .., b'+' | b'.' | b',' | b'(' | b'=' | b' '])
            && !bytes.iter().copied().all(is_base64);
    let is_format = value.contains("%s") && !has_digit;
    has_field
        || is_variable
        || is_between
        || is_format
        || value.starts_with("$(")
        || PATTERNS.iter().any(|sign| value.contains(sign))
}

/// A call, an index, a type's parameters or a member.
fn is_expression(value: &str, rest: &[u8]) -> bool {
    let head = value.split(['(', '[', '<', '{']).next().unwrap_or(value);
    let is_call = head.len() < value.len()
        && (value.ends_with([')', ']', '>', '}', '(', '[', '{', '?']) || !ends_line(rest, 0));
    let starts_name =
        |member: &str| member.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let is_member = ["::", "->", "."]
        .iter()
        .any(|sign| head.rsplit_once(sign).is_some_and(|(_, member)| starts_name(member)));
    let is_identifier = starts_name(value)
        && !value.replace("->", "").replace("!.", ".").contains(['-', '@', '$', '*', '!', '&']);
    is_name(head)
        && (is_call || (is_identifier && ((is_member && !has_number(value)) || is_used_as_name(value, rest))))
}

/// Whether it is an argument or an operand.
fn is_used_as_name(value: &str, rest: &[u8]) -> bool {
    let is_listed = b",;)".contains(&byte_at(rest, 0)) && (ends_line(rest, 1) || b" ,;)".contains(&rest[1]));
    let is_operand = matches!(
        rest[after_blanks(rest, 0)..],
        [b'=' | b'+' | b'?' | b'{' | b'*', b' ' | b'=' | b'\r' | b'\n', ..]
    );
    is_operand || (is_listed && !has_number(value))
}

/// Whether it has two digits in a row, as passwords do more often than names.
fn has_number(value: &str) -> bool {
    value.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit))
}

//! Which type a new value gets in JSON, YAML, TOML and HCL, and the quoted string that they read.

use super::{Key, Refusal};
use crate::secretlike::key_says_secret;
use crate::{Format, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// The type of the value that it replaces. For a new key, `8080` is a number and `true` a boolean.
    KeepOrGuess,
    /// The type of the value that it replaces. For a new key, text.
    KeepOrText,
    Text,
}

/// The value as a bare number, boolean or date, or `None` where it is text. `old` is as it was written.
pub fn literal(
    format: Format,
    key: &Key,
    value: &str,
    typing: Typing,
    old: Option<(Kind, &str)>,
) -> Result<Option<(Kind, String)>, Refusal> {
    let bare = |kind| Ok(Some((kind, value.to_owned())));
    match old.filter(|(kind, _)| *kind != Kind::Null) {
        _ if typing == Typing::Text => Ok(None),
        None if typing == Typing::KeepOrText || key_says_secret(key.last_name()) => Ok(None),
        None if matches!(value, "true" | "false") => bare(Kind::Boolean),
        None if prints_the_same(value) => bare(Kind::Number),
        Some((Kind::Text, old)) if format == Format::Yaml && is_typed_in_old_yaml(old, value) => {
            bare(Kind::Boolean)
        }
        None | Some((Kind::Text, _)) => Ok(None),
        Some((Kind::Boolean, _)) if matches!(&*value.to_lowercase(), "true" | "false") => {
            Ok(Some((Kind::Boolean, value.to_lowercase())))
        }
        Some((Kind::Number, old)) if format == Format::Toml && is_decimal(value) => toml_number(old, value),
        Some((Kind::Number, _)) if is_decimal(value) => bare(Kind::Number),
        Some((Kind::DateTime, _)) if value.parse::<toml_edit::Datetime>().is_ok() => bare(Kind::DateTime),
        Some((kind, _)) => Err(Refusal::WrongType(kind)),
    }
}

/// A number that every loader prints as it was given, which `007`, `1.10` and a 20-digit id aren't.
fn prints_the_same(value: &str) -> bool {
    const MOST_EXACT_DIGITS: usize = 15;
    let is_same = |number: f64| number.to_string() == value && value != "-0";
    value.len() <= MOST_EXACT_DIGITS && is_decimal(value) && value.parse().is_ok_and(is_same)
}

/// With no exponent and no leading zero, which YAML 1.1 reads in its own way.
fn is_decimal(value: &str) -> bool {
    let unsigned = value.strip_prefix('-').unwrap_or(value);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

/// TOML tells integers from floats.
fn toml_number(old: &str, value: &str) -> Result<Option<(Kind, String)>, Refusal> {
    let was_float = old.parse::<toml_edit::Value>().is_ok_and(|old| old.is_float());
    if !was_float && value.parse::<i64>().is_err() {
        return Err(Refusal::NotWhole);
    }
    let fraction = if was_float && !value.contains('.') { ".0" } else { "" };
    Ok(Some((Kind::Number, format!("{value}{fraction}"))))
}

/// To the loaders of YAML 1.1, a bare `no` is a boolean and `2024-01-31` a date. Their like stays bare.
fn is_typed_in_old_yaml(old: &str, value: &str) -> bool {
    let is_switch = |word: &str| ["yes", "no", "on", "off", "true", "false"].contains(&&*word.to_lowercase());
    let is_date = |word: &str| {
        word.len() == 10 && word.parse::<toml_edit::Datetime>().is_ok_and(|time| time.date.is_some())
    };
    is_switch(old) && is_switch(value) || is_date(old) && is_date(value)
}

/// In double quotes, with only the escapes that JSON, YAML and TOML share.
pub fn quoted(value: &str) -> String {
    let mut spelled = String::from('"');
    for letter in value.chars() {
        match letter {
            '"' | '\\' => spelled.extend(['\\', letter]),
            '\n' | '\r' | '\t' => spelled.extend(letter.escape_default()),
            _ if is_unprintable(letter) => spelled.push_str(&format!("\\u{:04x}", u32::from(letter))),
            _ => spelled.push(letter),
        }
    }
    spelled + "\""
}

pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

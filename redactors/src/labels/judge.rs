//! Whether the value after a label is a secret. The less its place proves, the more the value must.

use super::Sureness;
use super::chosen::{SYMBOLS, is_intricate, is_lone_choice, is_word_with_number, proof_for_chosen};
use super::code::is_code;
use super::label::Says;
use super::literal::Literal;
use super::text::is_base64;
use crate::secretlike::words::{has_word, is_any, words};
use crate::secretlike::{
    is_address, is_derived, is_development_default, is_dummy, is_path, is_public, is_reference, is_stock,
    looks_random, may_be_random,
};

/// How much the place of a value proves.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Proof {
    /// It only stands near the label, as in prose or among a call's arguments.
    Beside,
    /// It is the label's value, be it in a program or a translation.
    Assigned,
    /// It is a setting: a variable of the environment, or part of a login.
    Setting,
    /// A secret always stands there.
    Place,
}

pub(super) const SHORTEST: usize = 6;
/// Words that a secret's name or description has, and a password rarely.
pub(super) const ABOUT_SECRETS: &str = "password passwords passwd pass pwd pw passphrase secret secrets token tokens \
    key keys credential credentials creds auth login hash field form input icon required optional string invalid";

pub(super) fn sureness(text: &[u8], literal: &Literal, says: Says, proof: Proof) -> Option<Sureness> {
    let value = str::from_utf8(&text[literal.span.clone()]).ok().filter(|value| value.len() >= SHORTEST)?;
    let is_random = is_generated(value, says, proof);
    if !(is_random || may_be_chosen(value, says, proof))
        || is_code(value, literal.is_quoted, &text[literal.end..])
    {
        return None;
    }
    let sureness = if is_random {
        Sureness::Random
    } else {
        let needed = proof_for_chosen(value)?;
        let counts = match says {
            Says::Password => proof >= needed && (needed < Proof::Setting || is_lone_choice(text, literal)),
            _ => needed <= Proof::Assigned,
        };
        (counts && !is_development_default(value)).then_some(Sureness::Chosen)?
    };
    (!is_ordinary(value)).then_some(if proof == Proof::Place { Sureness::Place } else { sureness })
}

/// Whether a label can vouch for such a value though it isn't random. This settles most values, at little cost.
fn may_be_chosen(value: &str, says: Says, proof: Proof) -> bool {
    match says {
        Says::Password => true,
        _ if proof < Proof::Assigned => false,
        Says::Shared => is_intricate(value) || is_word_with_number(value),
        Says::Secret => is_intricate(value) && (!value.contains(['-', '_']) || value.contains(SYMBOLS)),
        _ => false,
    }
}

fn is_ordinary(value: &str) -> bool {
    const EXTENSIONS: &str = "png jpg svg js ts py html yml yaml pdf csv gz zip";
    let is_time = matches!(value.as_bytes(), [b'1' | b'2', _, _, _, b'-', _, _, b'-', ..]);
    let is_file = || value.rsplit_once('.').is_some_and(|(_, end)| is_any(end.as_bytes(), EXTENSIONS));
    let is_mail_or_host = || is_address(value) && !value.contains(|letter: char| letter.is_ascii_uppercase());
    let signs =
        ["://", ":\\/", "-----", "***", "...", "…", "REDACTED", "arn:", "BCDEFGHIJKLM", "bcdefghijklm"];
    is_time
        || (is_reference(value) && !value.starts_with("$("))
        || is_stock(value)
        || is_dummy(value)
        || is_public("", value)
        || is_derived(value)
        || is_path(value)
        || is_file()
        || is_mail_or_host()
        || signs.iter().any(|sign| value.contains(sign))
}

fn is_generated(value: &str, says: Says, proof: Proof) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_mixed = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    if !value.bytes().all(|byte| is_base64(byte) || b"-_.:~%".contains(&byte)) {
        // Laravel's tokens are `12|…`.
        let after_id = value.split_once('|').filter(|(id, _)| id.parse::<u32>().is_ok());
        return match after_id {
            Some((_, token)) if !token.contains('|') && is_generated(token, says, proof) => true,
            _ => says != Says::Vague && is_scrambled(value),
        };
    }
    // A draw can look like a word by chance, but then it rarely keeps to one kind of character for long.
    let is_one_piece = || is_hex || !value.contains(['-', '_', '.', ':', '/']);
    let is_drawn = |value: &str| {
        looks_random(value)
            || (may_be_random(value)
                && (changes(value) * 5 >= value.len() * 2 || (is_one_piece() && has(u8::is_ascii_digit))))
    };
    let counts = match says {
        // A digest, an id, a path or a cache's key is no secret here.
        Says::Vague => {
            let body = value.strip_prefix("base64:").unwrap_or(value);
            let is_long = body.len() >= 20 || (body.len() >= 16 && body.ends_with('='));
            let is_mixed = is_mixed && body[body.len().saturating_sub(24)..].contains(char::is_uppercase);
            is_mixed && is_long && !body.contains(['.', ':', '%']) && is_drawn(&body[..body.len().min(24)])
        }
        _ if proof == Proof::Beside => {
            value.len() >= 16 && is_drawn(value) && (has(u8::is_ascii_digit) || is_mixed)
        }
        _ => is_drawn(value) || (proof == Proof::Place && may_be_random(value)),
    };
    counts && !is_made_of_words(value)
}

/// How often one kind of character follows another: small letters, capitals, digits and symbols.
fn changes(value: &str) -> usize {
    let kind = |byte: u8| [byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_digit()];
    value.as_bytes().windows(2).filter(|pair| kind(pair[0]) != kind(pair[1])).count()
}

/// Whether a value with symbols was drawn at random. Code has symbols too, but between words.
pub(super) fn is_scrambled(value: &str) -> bool {
    let tail = &value[value.ceil_char_boundary(value.len().saturating_sub(48))..];
    let plain: String = tail.chars().filter(char::is_ascii_alphanumeric).collect();
    let kinds = [char::is_ascii_lowercase, char::is_ascii_uppercase, char::is_ascii_digit];
    let kinds = kinds.iter().filter(|kind| plain.chars().any(|letter| kind(&letter))).count();
    let longest_word = words(tail.as_bytes()).map(|word| word.len()).max().unwrap_or(0);
    let is_drawn = match plain.len() {
        ..7 => false,
        7..16 => {
            longest_word <= 4
                && changes(tail) * 2 > tail.len()
                && (kinds == 3 || changes(tail) * 3 > tail.len() * 2)
        }
        _ => {
            changes(tail) * 5 >= tail.len() * 2
                && (looks_random(&plain) || (may_be_random(&plain) && longest_word <= 6))
        }
    };
    is_drawn
        && kinds >= 2
        && value.is_ascii()
        && value.matches(' ').count() <= value.len() / 16
        && (value.len() >= 48 || !value.contains(' '))
}

/// Whether most of it is words, as in `HTTP_X_CSRFTOKEN` or `shop-tls-5g8h2k`, however unusual they are.
fn is_made_of_words(value: &str) -> bool {
    let is_plain = |piece: &str| {
        let digits = piece.bytes().filter(u8::is_ascii_digit).count();
        let is_one_case = !piece.contains(char::is_lowercase) || !piece.contains(char::is_uppercase);
        piece.len() <= 12 && digits <= 1 && is_one_case
    };
    let is_name =
        value.contains(['_', '.', ':', '/']) && value.split(['_', '.', ':', '/', '-']).all(is_plain);
    let has_suffix = value.rsplit_once('-').is_some_and(|(name, suffix)| {
        suffix.len() <= 10
            && name.contains('-')
            && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    });
    let has_long_words = || {
        let lengths = words(value.as_bytes()).map(|word| word.len());
        lengths.filter(|length| (4..=14).contains(length)).sum::<usize>() * 4 >= value.len() * 3
    };
    is_name
        || has_suffix
        || (value.len() <= 80 && has_word(value.as_bytes(), ABOUT_SECRETS) && has_long_words())
}

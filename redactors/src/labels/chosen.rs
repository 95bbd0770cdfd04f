//! Tells a password that a person chose from a name, a message or a development default.

use super::judge::{ABOUT_SECRETS, Proof};
use super::literal::Literal;
use super::text::{after, before, byte_at, byte_before};
use crate::secretlike::words::has_word;

const LONGEST: usize = 200;
/// Those that people add when a password must have a symbol.
pub(super) const SYMBOLS: [char; 11] = ['!', '@', '#', '$', '%', '^', '&', '*', '+', '?', '~'];
/// Names that have digits.
const TECHNICAL: &str = "base64 base32 utf8 utf-8 utf16 int8 int32 int64 sha1 sha256 sha512 md5 aes128 aes256 oauth1 \
    oauth2 pkcs x509 argon2 pbkdf2 hs256 rs256 ed25519 i18n varchar crc16 crc32 win32";
const GRAMMAR: &str =
    "the a an is are be to of for in on not no must should your you this that or and with de la";

/// What its place must prove for this value to count. `None` if no place can.
pub(super) fn proof_for_chosen(value: &str) -> Option<Proof> {
    let bytes = value.as_bytes();
    if value.len() > LONGEST
        || value.starts_with(['-', '.', '<', '/', '[', '=', '{', '(', ':', '%', '\\'])
        || value.ends_with('@')
    {
        return None;
    }
    let count = |test: fn(&u8) -> bool| bytes.iter().filter(|byte| test(byte)).count();
    let (digits, capitals, small) =
        (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    let (has_symbol, is_mixed) = (value.contains(SYMBOLS), capitals > 0 && small > 0);
    let is_about_secret = has_word(bytes, ABOUT_SECRETS);
    let lower = value.to_ascii_lowercase();
    // Brackets, bars and the like are rare in a password, and common in code.
    let rare =
        value.matches(['|', '\\', '`', '<', '>', '(', ')', '[', ']', '{', '}', ',', ';', '=', '"']).count();
    if value.len() > 2 * count(u8::is_ascii)
        || rare > if digits > 0 && is_mixed { 2 } else { usize::from(digits > 1) }
        || (!has_symbol && TECHNICAL.split(' ').any(|term| lower.contains(term)))
        || (is_about_secret
            && digits <= usize::from(!has_symbol && !value.starts_with(char::is_uppercase))
            && !(has_symbol && is_mixed))
    {
        return None;
    }
    let is_phrase = |joint: char| {
        value.split(joint).count() >= if joint == ' ' || value.len() < 18 { 4 } else { 3 }
            && small + value.matches(joint).count() == value.len()
    };
    if value.contains(' ') {
        let is_short = value.matches(' ').count() <= 2 && digits > 1 && has_symbol;
        return ((is_phrase(' ') && !has_word(bytes, GRAMMAR)) || is_short).then_some(Proof::Assigned);
    }
    let is_joined = rare > 0 || value.contains(['-', '_', '.', ':', '/']);
    let ends_sentence = value.trim_end_matches(['!', '?', '*', ':']).chars().all(char::is_alphabetic);
    let is_long = value.len() >= 8;
    Some(match (capitals + small > 0 && digits > 0, has_symbol) {
        (true, _)
            if is_long
                && rare == 0
                && !value.contains(['/', ':'])
                && (has_symbol || (is_mixed && (digits > 1 || !is_joined))) =>
        {
            Proof::Beside
        }
        (true, false) if value.contains(['/', ':']) && !is_mixed => Proof::Place,
        (true, _)
            if has_symbol
                || !is_joined
                || is_mixed
                || (digits > 1
                    && !is_about_secret
                    && !value.starts_with(|first: char| first.is_ascii_digit())) =>
        {
            Proof::Assigned
        }
        (false, true) if small > 0 && !ends_sentence && !value.contains(['.', '/', ':']) => Proof::Assigned,
        _ if is_phrase('-')
            || (small == value.len() && small >= 18)
            || (digits == value.len() && is_long) =>
        {
            Proof::Assigned
        }
        _ if !value.is_ascii() || value.contains(['/', ':', '.']) || (small == 0 && digits < value.len()) => {
            return None;
        }
        _ if digits == 0 && !is_long => Proof::Place,
        _ => Proof::Setting,
    })
}

/// What it proves to stand after `user:`. So do a group, an id, a port and a path, but those are plainer.
pub(super) fn proof_after_user(value: &[u8]) -> Proof {
    let value = String::from_utf8_lossy(value);
    let is_mixed = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let is_unusual = value.contains(SYMBOLS) || (is_mixed && !value.contains('/'));
    if is_unusual { Proof::Assigned } else { Proof::Beside }
}

/// More than a name with a number has, so that it counts under `secret` or `token` too: `Tr0ub4dor&3`.
pub(super) fn is_intricate(value: &str) -> bool {
    if !(8..=64).contains(&value.len()) || !value.bytes().any(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let changes = value
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count();
    let is_mixed = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let has_number = value.matches(|letter: char| letter.is_ascii_digit()).count() > 1;
    let is_plain = !value.contains(['.', '/', ':', ' ', '(', '[']);
    changes > 0
        && is_plain
        && (value.contains(SYMBOLS)
            || (is_mixed && has_number && value.len() >= 12)
            || (changes >= 5 && !value.contains('-')))
}

/// `thornbush1987`, as opposed to a secret's name in a store, which has joints.
pub(super) fn is_word_with_number(value: &str) -> bool {
    value.len() >= 10
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && value.bytes().filter(u8::is_ascii_digit).count() > 1
}

/// A plain word that stands nearby too is a development default, such as the project's name, or a variable.
pub(super) fn is_lone_choice(text: &[u8], literal: &Literal) -> bool {
    const NEAR: usize = 400;
    const STATES: &str = "true false null none undefined disabled enabled hidden filtered unknown default missing \
        nullable sensitive provided generated encrypted changed expired incorrect boolean unchanged external prompt";
    let (span, value) = (&literal.span, String::from_utf8_lossy(&text[literal.span.clone()]));
    let stem = value.split(['-', '_']).next().filter(|stem| stem.len() >= 3).unwrap_or(&value);
    // The same password may be given twice.
    let is_near = |near: &[u8]| {
        memchr::memmem::find_iter(near, stem).any(|at| !has_word(before(near, at, 14), "password pass"))
    };
    let is_in_prose =
        !literal.is_quoted && byte_before(text, span.start) == b' ' && byte_at(text, span.end) == b' ' && {
            let next = &text[Literal::bare(text, span.end + 1, b"").span];
            !next.is_empty() && next.iter().all(u8::is_ascii_lowercase)
        };
    !has_word(value.as_bytes(), STATES)
        && !is_in_prose
        && !is_near(before(text, span.start, NEAR))
        && !is_near(after(text, span.end, NEAR))
}

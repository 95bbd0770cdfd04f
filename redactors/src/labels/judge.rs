//! Whether the value after a label is a secret. The less its place proves, the more the value must.

use super::Sureness;
use super::label::Says;
use super::literal::Literal;
use super::text::{after, after_blanks, before, byte_at, contains, ends_line, is_base64};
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
const LONGEST_CHOSEN: usize = 200;
/// Words that a secret's name or description has, and a password rarely.
const ABOUT_SECRETS: &str = "password passwords passwd pass pwd pw passphrase secret secrets token tokens key keys \
    credential credentials creds auth login hash field form input icon required optional string invalid";

pub(super) fn sureness(text: &[u8], literal: &Literal, says: Says, proof: Proof) -> Option<Sureness> {
    let value = str::from_utf8(&text[literal.span.clone()]).ok().filter(|value| value.len() >= SHORTEST)?;
    if is_code(value, literal.is_quoted, &text[literal.end..]) {
        return None;
    }
    let sureness = if is_generated(value, says, proof) {
        Sureness::Random
    } else {
        let needed = proof_for_chosen(value)?;
        let counts = match says {
            Says::Password => proof >= needed && (needed < Proof::Setting || is_lone_choice(text, literal)),
            Says::Secret => proof > needed && needed < Proof::Setting && is_intricate(value),
            _ => false,
        };
        (counts && !is_development_default(value)).then_some(Sureness::Chosen)?
    };
    (!is_ordinary(value)).then_some(if proof == Proof::Place { Sureness::Place } else { sureness })
}

fn is_ordinary(value: &str) -> bool {
    let is_time =
        || value.len() >= 10 && matches!(value.as_bytes()[..8], [b'1' | b'2', _, _, _, b'-', _, _, b'-']);
    let is_file = || {
        value.rsplit_once('.').is_some_and(|(_, end)| {
            is_any(end.as_bytes(), "png jpg svg js ts py html yml yaml pdf csv gz zip")
        })
    };
    let is_mail_or_host = || is_address(value) && !value.contains(|letter: char| letter.is_ascii_uppercase());
    is_reference(value)
        || is_stock(value)
        || is_dummy(value)
        || is_public("", value)
        || is_derived(value)
        || is_path(value)
        || is_time()
        || is_file()
        || is_mail_or_host()
        || ["://", ":\\/", "-----", "***", "...", "…", "REDACTED", "arn:"]
            .iter()
            .any(|sign| value.contains(sign))
}

/// A template, a pattern or a piece of a program, as opposed to a password that has punctuation.
pub(super) fn is_code(value: &str, is_quoted: bool, rest: &[u8]) -> bool {
    let bytes = value.as_bytes();
    let is_name = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:-!?&*$@>".contains(&byte))
            && !name.split(['.', ':']).any(looks_random)
    };
    let holds = |open: &str, close: char| {
        value.split(open).skip(1).any(|inside| {
            inside.split_once(close).is_some_and(|(name, _)| name.len() != 1 && is_name(name.trim()))
        })
    };
    let is_variable = || {
        matches!(bytes, [b'$' | b'@' | b':' | b'%' | b'#' | b'*' | b'&', next, ..] if next.is_ascii_alphabetic() || *next == b'_')
            && is_name(&value[1..])
            && !(bytes[1].is_ascii_uppercase()
                && bytes[2].is_ascii_lowercase()
                && bytes.iter().any(u8::is_ascii_digit))
    };
    let is_pattern = ["[a-z", "[A-Z", "[0-9", "(?", "\\d", "\\w", "\\s", "\\x", ".*", "%s"]
        .iter()
        .any(|sign| value.contains(sign));
    // What stands between two strings: `"password=" + name + "&"`.
    let is_between = b"+.,) ".contains(&bytes[0])
        && b"+.,(= ".contains(&bytes[bytes.len() - 1])
        && !bytes.iter().copied().all(is_base64);
    let is_long_draw = || value.len() >= 24 && looks_random(value) && !value.contains(['[', '\\']);
    if holds("{", '}')
        || value.contains("{{")
        || is_between
        || is_variable()
        || (is_pattern && !is_long_draw())
    {
        return true;
    }
    if is_quoted {
        return false;
    }
    let head = value.split(['(', '[', '<', '{']).next().unwrap_or(value);
    let is_closed = value.ends_with([')', ']', '>', '}', '(', '[', '{', '?']) || !ends_line(rest, 0);
    let is_call = head.len() < value.len() && is_closed;
    let is_member = ["::", "->", "."].iter().any(|sign| {
        head.split_once(sign).is_some_and(|(_, member)| {
            member.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        })
    });
    let is_listed = b",;)".contains(&byte_at(rest, 0)) && (ends_line(rest, 1) || rest[1] == b' ');
    let is_operand =
        matches!(rest[after_blanks(rest, 0)..], [b'=' | b'+' | b'?' | b'{' | b'*', b' ' | b'=' | b'\n', ..]);
    let is_lower = !bytes[0].is_ascii_uppercase() || !bytes.iter().any(u8::is_ascii_lowercase);
    let is_identifier = !value.contains(['-', '!', '@', '$', '*']) && !bytes[0].is_ascii_digit();
    let has_number = bytes.windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit));
    is_name(head)
        && (is_call
            || (is_identifier
                && ((is_member && (is_lower || !has_number)) || ((is_listed || is_operand) && !has_number))))
}

fn is_generated(value: &str, says: Says, proof: Proof) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    if !value.is_ascii() || is_made_of_words(value) {
        return false;
    }
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_mixed = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    match says {
        // A digest, an id, a path or a cache's key is no secret here.
        Says::Vague => {
            let body = value.strip_prefix("base64:").unwrap_or(value);
            let is_token = body.bytes().all(|byte| is_base64(byte) || b"-_".contains(&byte));
            is_mixed
                && is_token
                && (body.len() >= 24 || body.ends_with('='))
                && looks_random(&body[..body.len().min(16)])
        }
        _ if proof == Proof::Beside => {
            value.len() >= 16 && looks_random(value) && (has(u8::is_ascii_digit) || is_mixed)
        }
        _ => {
            looks_random(value)
                || (may_be_random(value)
                    && has(u8::is_ascii_digit)
                    && (is_hex || !value.contains(['-', '_', '.', ':', '/'])))
        }
    }
}

/// Whether most of it is words, as in `HTTP_X_CSRFTOKEN` or `x509-svid-k8s`, however unusual they are.
fn is_made_of_words(value: &str) -> bool {
    let is_plain = |piece: &str| {
        let digits = piece.bytes().filter(u8::is_ascii_digit).count();
        let is_one_case = !piece.contains(char::is_lowercase) || !piece.contains(char::is_uppercase);
        piece.len() <= 12
            && digits <= 1
            && is_one_case
            && piece.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let is_name =
        value.contains(['_', '.', ':', '/']) && value.split(['_', '.', ':', '/', '-']).all(is_plain);
    let has_long_words = || {
        let lengths = words(value.as_bytes()).map(|word| word.len());
        lengths.filter(|length| (4..=14).contains(length)).sum::<usize>() * 4 >= value.len() * 3
    };
    is_name || (value.len() <= 80 && has_word(value.as_bytes(), ABOUT_SECRETS) && has_long_words())
}

/// What its place must prove for this value to count as a chosen password. `None` if it is a name or prose.
fn proof_for_chosen(value: &str) -> Option<Proof> {
    const TECHNICAL: &str = "base64 base32 utf8 utf-8 utf16 int8 int32 int64 sha1 sha256 sha512 md5 aes128 aes256 \
        oauth1 oauth2 pkcs x509 argon2 pbkdf2 hs256 rs256 ed25519 i18n varchar";
    let bytes = value.as_bytes();
    let count = |test: fn(&u8) -> bool| bytes.iter().filter(|byte| test(byte)).count();
    let (digits, letters) = (count(u8::is_ascii_digit), count(u8::is_ascii_alphabetic));
    let has_symbol =
        value.contains(|letter: char| letter.is_ascii_punctuation() && !"-_.:/,'()".contains(letter));
    let is_about_secret = has_word(bytes, ABOUT_SECRETS);
    let lower = value.to_ascii_lowercase();
    if value.len() > LONGEST_CHOSEN
        || value.len() > 2 * count(u8::is_ascii)
        || value.starts_with(['-', '.', '<', '/', '[', '=', '{'])
        || (!has_symbol && TECHNICAL.split(' ').any(|term| lower.contains(term)))
        || (is_about_secret && digits <= usize::from(!has_symbol))
    {
        return None;
    }
    let is_mixed = count(u8::is_ascii_uppercase) > 0 && count(u8::is_ascii_lowercase) > 0;
    if value.contains(' ') {
        const GRAMMAR: &str =
            "the a an is are be to of for in on not no must should your you this that or and with de la";
        let is_phrase = value.split(' ').count() >= 4
            && bytes.iter().all(|byte| byte.is_ascii_lowercase() || *byte == b' ');
        return (is_phrase && !has_word(bytes, GRAMMAR)).then_some(Proof::Assigned);
    }
    let is_joined = value.contains(['-', '_', '.', ':', '/']);
    let is_phrase = value.split('-').filter(|word| word.len() >= 3).count() >= 4;
    let ends_sentence = value.trim_end_matches(['!', '?', '*', ':']).chars().all(char::is_alphabetic);
    Some(match (letters > 0 && digits > 0, has_symbol) {
        (true, true) if value.len() >= 8 => Proof::Beside,
        (true, _) if is_mixed && !is_joined && value.len() >= 8 && (digits > 1 || !is_about_secret) => {
            Proof::Beside
        }
        (true, _) if has_symbol || !is_joined || is_mixed => Proof::Assigned,
        (false, true) if letters > 0 && !ends_sentence => Proof::Assigned,
        _ if is_phrase => Proof::Assigned,
        _ if !value.is_ascii() || value.contains(['/', ':']) || (digits == 0 && value.len() < 8) => {
            return None;
        }
        _ if count(u8::is_ascii_lowercase) == 0 && digits < value.len() => return None,
        _ => Proof::Setting,
    })
}

/// More than a name with a number has, so that it counts under `secret` or `token` too: `Tr0ub4dor&3`.
fn is_intricate(value: &str) -> bool {
    let has_symbol = value.contains(['!', '@', '#', '$', '%', '^', '&', '*']);
    let changes = value
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count();
    let is_mixed = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    value.len() >= 8
        && changes > 0
        && (has_symbol
            || (is_mixed && value.len() >= 12)
            || (changes >= 4 && !value.contains(['-', '.', '/'])))
}

/// A plain word that stands nearby too is a development default, such as the project's name, or a variable.
fn is_lone_choice(text: &[u8], literal: &Literal) -> bool {
    const NEAR: usize = 400;
    const STATES: &str = "true false null none undefined disabled enabled hidden filtered unknown default missing \
        nullable sensitive provided generated encrypted changed expired incorrect boolean unchanged external prompt";
    let value = String::from_utf8_lossy(&text[literal.span.clone()]);
    let stem = value.split(['-', '_']).next().filter(|stem| stem.len() >= 3).unwrap_or(&value);
    let is_near = |near: &[u8]| contains(near, stem);
    let goes_on_as_prose = !literal.is_quoted && byte_at(text, literal.end) == b' ' && {
        let next = Literal::bare(text, literal.end + 1, b"");
        !next.span.is_empty()
            && text[next.span].iter().all(u8::is_ascii_lowercase)
            && text[literal.span.start - 1] == b' '
    };
    !has_word(value.as_bytes(), STATES)
        && !goes_on_as_prose
        && !is_near(before(text, literal.span.start, NEAR))
        && !is_near(after(text, literal.span.end, NEAR))
}

//! Takes the secrets out of one entry or one opaque text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cc_redact_redactors::secretlike::{
    Evidence, Part, Strength, is_secret_word, key_says_secret, opaque_parts, secret_parts,
};
use cc_redact_redactors::{Entry, KeyPath, Kind, Secret};

use super::known::{KnownSecret, Label};

const LONGEST_NAME: usize = 64;

/// Each reading of an entry with each of its secret parts. `previous` is the entry before it in the file.
pub fn parts_of<'a>(
    entry: &'a Entry,
    previous: Option<&'a Entry>,
    evidence: Evidence,
) -> impl Iterator<Item = (&'a str, Part)> {
    let key = telling_key(entry, previous);
    // Some loaders take a trailing comment for part of the value. Masking the value covers them too.
    let is_comment = |rest: &str| rest.trim_start().starts_with("# ");
    let has_comment =
        move |reading: &&str| reading.strip_prefix(entry.value.expose()).is_some_and(is_comment);
    let is_text = !matches!(entry.kind, Kind::Boolean | Kind::Null);
    let readings = entry.readings().filter(move |reading| is_text && !has_comment(reading));
    readings.flat_map(move |reading| {
        secret_parts(key, reading, evidence).into_iter().map(move |part| (reading, part))
    })
}

/// The name that says what the value is, which isn't always its own key.
pub(super) fn telling_key<'a>(entry: &'a Entry, previous: Option<&'a Entry>) -> &'a str {
    let own = entry.key.name();
    if let Some(alias) = entry.secret_alias().filter(|_| !key_says_secret(own)) {
        return alias.name();
    }
    if entry.key.depth() < 2 {
        return own;
    }
    if key_says_secret(own) {
        // In `{key: LOG_LEVEL, value: …}` it is a map's key.
        let is_name = |value: &str| value.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        return if own.eq_ignore_ascii_case("key") && is_name(entry.value.expose()) { "" } else { own };
    }
    let ends_in = |name: &str, end: &str| name.to_ascii_lowercase().ends_with(end);
    // `["--api-key", "…"]`, and `{name: API_KEY, value: …}`.
    let announced = previous.filter(|previous| {
        let is_option = previous.key.name() == own && previous.value.expose().starts_with("--");
        let is_pair =
            ends_in(own, "value") && ["name", "key"].iter().any(|end| ends_in(previous.key.name(), end));
        (is_option || is_pair)
            && !previous.value.expose().contains('=')
            && key_says_secret(previous.value.expose())
    });
    // `passwords: {alice: …}`, but not `credentials: {host: …}` or `auth: {client_id: …}`.
    let of_group = || {
        let is_group = |parent: &&str| key_says_secret(&format!("{parent}_{own}"));
        parent_name(&entry.key).filter(is_group).filter(|_| is_secret_word(entry.value.expose()))
    };
    announced.map(|previous| previous.value.expose().trim_start_matches('-')).or_else(of_group).unwrap_or(own)
}

fn parent_name(key: &KeyPath) -> Option<&str> {
    key.names().nth(1)
}

/// What a mask calls an entry: its key, after its parent where the key is one plain word.
pub fn mask_name(key: &KeyPath, file_name: &str) -> String {
    let own = key.name();
    match own.bytes().all(|byte| byte.is_ascii_lowercase()).then(|| parent_name(key)).flatten() {
        Some(parent) if is_plain_name(parent) => safe_name(&format!("{parent}.{own}")),
        _ => safe_name(if own.is_empty() { file_name } else { own }),
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.') || !byte.is_ascii()
}

fn is_plain_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME && name.bytes().all(is_name_byte)
}

/// The end of a key that can stand in a mask: `_authToken` of `//host/:_authToken`.
pub(super) fn safe_name(key: &str) -> String {
    let name = last_word(key);
    if name.is_empty() || name.len() > LONGEST_NAME { "secret".to_owned() } else { name.to_owned() }
}

pub(super) fn last_word(key: &str) -> &str {
    let length = key.bytes().rev().take_while(|&byte| is_name_byte(byte)).count();
    key[key.len() - length..].trim_start_matches('-')
}

/// One secret part of a value, and what a loader makes of it.
pub(super) fn secrets_in(name: &str, key: &str, value: &str, part: &Part) -> Vec<KnownSecret> {
    let text = &value[part.span.clone()];
    let label = match &part.label {
        Some(user) if value[part.span.end..].starts_with('@') => Label::User(value[user.clone()].to_owned()),
        Some(inner) => Label::Key(last_word(&value[inner.clone()]).to_owned()),
        None => Label::Key(last_word(key).to_owned()),
    };
    let secret = KnownSecret {
        name: name.to_owned(),
        value: Secret::new(text),
        strength: part.strength,
        prefix: part.prefix,
        label,
        is_key_line: text.len() < value.len() && value.starts_with("-----BEGIN"),
        stops_work: true,
    };
    let mut secrets = decoded(&secret, key, text.len() < value.len());
    secrets.insert(0, secret);
    secrets
}

/// A value that its label gave away, as it is written in a text of any format.
pub(super) fn labelled_secrets(label: &str, value: &str, stops_work: bool) -> Vec<KnownSecret> {
    let whole = secret_parts("password", value, Evidence::Shape)
        .into_iter()
        .find(|part| part.span.len() == value.len());
    let part =
        whole.unwrap_or(Part { span: 0..value.len(), strength: Strength::Distinct, prefix: 0, label: None });
    // Words such as `shop_development` have other uses, and a label is all the proof that we have.
    let is_plain = value.len() < 8
        || (part.strength != Strength::Random
            && !value.contains(|letter: char| !letter.is_alphabetic() && !"-_.".contains(letter)));
    let strength = if is_plain { Strength::Weak } else { part.strength };
    let mut secrets = secrets_in(&safe_name(label), label, value, &Part { strength, label: None, ..part });
    // The format isn't known, so the value may be escaped or in base64.
    secrets.extend(decoded(&secrets[0], "auth", true));
    secrets.into_iter().map(|secret| KnownSecret { stops_work, ..secret }).collect()
}

/// A password without the escapes of its URL, JSON or `.pgpass`, and the login inside Docker's and npm's `auth`.
fn decoded(secret: &KnownSecret, key: &str, is_inner: bool) -> Vec<KnownSecret> {
    let text = secret.value.expose();
    let plain = if is_inner && text.contains('%') {
        percent_encoding::percent_decode_str(text).decode_utf8().ok().map(String::from)
    } else if is_inner && text.contains('\\') {
        Some(text.split(r"\\").map(|piece| piece.replace('\\', "")).collect::<Vec<_>>().join(r"\"))
    } else if is_inner && text.contains("&amp;") {
        Some(text.replace("&amp;", "&"))
    } else if text.ends_with('=')
        || ["auth", "_password", "Authorization"].iter().any(|end| key.ends_with(end))
    {
        let login = STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let login = login.filter(|login| login.trim_end().bytes().all(|byte| byte.is_ascii_graphic()));
        login.map(|login| login.split_once(':').map_or(login.clone(), |(_, password)| password.to_owned()))
    } else {
        None
    };
    let Some(plain) = plain else { return Vec::new() };
    let parts = secret_parts("password", &plain, Evidence::Shape).into_iter();
    let as_secret = |part: Part| KnownSecret {
        value: Secret::new(&plain[part.span]),
        strength: part.strength,
        prefix: part.prefix,
        ..secret.clone()
    };
    parts.map(as_secret).collect()
}

/// The secrets of a text with no keys. They go by the file's name.
pub(super) fn opaque_secrets(file_name: &str, text: &str) -> Vec<KnownSecret> {
    let (name, is_key) = (safe_name(file_name), text.contains("PRIVATE KEY"));
    let secrets_of = |mut part: Part| {
        // `password hunter2` has no `=` to be found by, so the label becomes part of the secret.
        if part.strength == Strength::Weak
            && !text[part.span.end..].starts_with('@')
            && let Some(label) = part.label.take()
        {
            let line = text[..label.start].rfind('\n').map_or(0, |newline| newline + 1);
            let start = if text[..label.start].ends_with(':') { line } else { label.start };
            part = Part { span: start..part.span.end, strength: Strength::Distinct, ..part };
        }
        secrets_in(&name, "", text, &part)
    };
    opaque_parts(text)
        .into_iter()
        .flat_map(secrets_of)
        .map(|secret| KnownSecret { is_key_line: is_key, ..secret })
        .collect()
}

//! The ways in which programs print a secret.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// What each kind of URL encoder leaves as it is, besides letters and digits.
const URL_SAFE: [&str; 7] = ["", "-_.", "-_.~", "-_.~/", "-_.*", "-_.~!*'()", "-_.~!*'()$&+,"];

/// One spelling, and how many of its bytes spell the first `prefix` bytes of the secret.
pub(super) type Emit<'a> = dyn FnMut(&[u8], usize) + 'a;

/// Calls `emit` with each spelling other than the secret as it is.
pub(super) fn encodings(secret: &str, prefix: usize, scratch: &mut Vec<u8>, emit: &mut Emit) {
    hex(secret, scratch);
    emit(scratch, prefix * 2);
    // Letters and digits need no escapes, and never make a `+` or a `/` in base64.
    let is_plain = secret.bytes().all(|byte| byte.is_ascii_alphanumeric());
    for shift in 0..3 {
        base64(secret.as_bytes(), shift, scratch);
        let prefix = (prefix * 4).div_ceil(3);
        emit(scratch, prefix);
        if !is_plain && scratch.iter().any(|byte| b"+/".contains(byte)) {
            scratch.iter_mut().for_each(|byte| *byte = url_safe(*byte));
            emit(scratch, prefix);
        }
    }
    if !is_plain {
        let mut escaped = escapes(secret);
        escaped.sort();
        escaped.dedup();
        escaped
            .iter()
            .filter(|escaped| *escaped != secret)
            .for_each(|escaped| emit(escaped.as_bytes(), prefix));
    }
}

fn hex(secret: &str, out: &mut Vec<u8>) {
    let digit = |value: u8| value + if value < 10 { b'0' } else { b'a' - 10 };
    out.resize(secret.len() * 2, 0);
    for (pair, byte) in out.as_chunks_mut().0.iter_mut().zip(secret.bytes()) {
        *pair = [digit(byte >> 4), digit(byte & 15)];
    }
}

/// The digits that the bytes decide alone, when `lead` of them end a group of three.
/// The digit on either side of those depends on the neighbours too.
fn base64(bytes: &[u8], lead: usize, out: &mut Vec<u8>) {
    let (first, rest) = bytes.split_at(lead.min(bytes.len()));
    let (mut group, mut digits) = ([0; 3], [0; 4]);
    group[3 - first.len()..].copy_from_slice(first);
    out.resize(first.len() + rest.len() * 4 / 3 + 4, 0);
    STANDARD_NO_PAD.encode_slice(group, &mut digits).expect("three bytes make four digits");
    STANDARD_NO_PAD.encode_slice(rest, &mut out[first.len()..]).expect("there is room for each group");
    out[..first.len()].copy_from_slice(&digits[4 - first.len()..]);
    out.truncate(first.len() + rest.len() * 4 / 3);
}

fn url_safe(digit: u8) -> u8 {
    match digit {
        b'+' => b'-',
        b'/' => b'_',
        other => other,
    }
}

/// As URLs, JSON, HTML and shell traces write it.
fn escapes(secret: &str) -> Vec<String> {
    let mut all: Vec<String> = URL_SAFE.iter().map(|safe| percent_encoded(secret, safe)).collect();
    if secret.contains(' ') {
        all.extend(all.clone().iter().map(|encoded| encoded.replace("%20", "+")));
    }
    if secret.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        return all;
    }
    let json = json_escaped(secret);
    let html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    all.extend([
        json_escaped(&json),
        unicode_escaped(&json, |letter| !letter.is_ascii()),
        unicode_escaped(&json.replace('/', "\\/"), |letter| !letter.is_ascii()),
        unicode_escaped(&json, |letter| "<>&".contains(letter)),
        json,
        html.replace('\'', "&#x27;"),
        html.replace('\'', "&#39;"),
        html,
        secret.replace('\'', r#"'"'"'"#),
        backslashed(secret, " !\"$&'()*,;<>?[\\]^`{|}"),
        secret.replace('\'', r"'\''"),
        secret.replace('\\', r"\\").replace('\'', r"\'"),
        backslashed(secret, "\\\"$`"),
        secret.replace('$', "$$"),
    ]);
    all
}

fn percent_encoded(secret: &str, safe: &str) -> String {
    let mut encoded = String::with_capacity(secret.len() * 2);
    for byte in secret.bytes() {
        match byte.is_ascii_alphanumeric() || safe.as_bytes().contains(&byte) {
            true => encoded.push(char::from(byte)),
            false => encoded.push_str(percent_encoding::percent_encode_byte(byte)),
        }
    }
    encoded
}

fn json_escaped(secret: &str) -> String {
    let quoted = serde_json::Value::from(secret).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn unicode_escaped(text: &str, needs_it: fn(char) -> bool) -> String {
    let escape =
        |letter: char| letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    text.chars().map(|letter| if needs_it(letter) { escape(letter) } else { String::from(letter) }).collect()
}

fn backslashed(text: &str, special: &str) -> String {
    text.chars()
        .flat_map(|letter| special.contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}

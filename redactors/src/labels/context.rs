//! What the text around a label adds to it, or takes away.

use super::judge::Proof;
use super::label::{Label, Says};
use super::literal::Literal;
use super::text::{after, before, byte_at, ends_line, indent, line_before, run_back};
use crate::secretlike::words::{ends_in_any, has_word, is_any, is_name_byte};

/// What an assignment proves. A variable of the environment and a part of a login prove more than others.
pub(super) fn proof_of_setting(text: &[u8], label: &Label) -> Proof {
    const NEAR: usize = 160;
    if label.says != Says::Password {
        return Proof::Assigned;
    }
    let name = &text[label.span.clone()];
    let is_variable =
        !name.iter().any(u8::is_ascii_lowercase) && matches!(byte_at(text, label.span.end), b'=' | b':');
    let is_near = |words| {
        has_word(before(text, label.span.start, NEAR), words)
            || has_word(after(text, label.span.start, NEAR), words)
    };
    let is_login =
        || is_near("user username uid") && is_near("host hostname server port url database datasource");
    if is_variable || has_word(name, "passphrase") || is_login() { Proof::Setting } else { Proof::Assigned }
}

/// Whether a label and one word make up a line of settings, as in `requirepass …` or `ENV DB_PASSWORD …`.
pub(super) fn is_directive(text: &[u8], label: &Label, start: usize) -> bool {
    let words_before =
        line_before(text, label.span.start).split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let line = line_before(text, label.span.start);
    let is_short = words_before.count() <= 2 || has_word(line, "login set username");
    is_short && {
        let end = Literal::bare(text, start, b"=:").end;
        ends_line(text, end + usize::from(byte_at(text, end) == b';'))
    }
}

/// What its place in an expression proves of a string. `gap` lies between it and the last string or the joint.
pub(super) fn proof_in_code(gap: &[u8], rest: &[u8], depth: usize, strings_before: usize) -> Option<Proof> {
    // A prefix such as Python's `b"` belongs to the string.
    let prefix = gap.len() - run_back(gap, gap.len(), 3, |byte| byte.is_ascii_alphabetic() || byte == b'@');
    let gap = gap[..gap.len() - if prefix == 1 { 1 } else { 0 }].trim_ascii();
    let is_key = matches!(rest.trim_ascii_start(), [b'=', b'>', ..]) || rest.starts_with(b":");
    let last_word = |end: usize| {
        let gap = gap[..end].trim_ascii_end();
        &gap[run_back(gap, gap.len(), 40, is_name_byte)..]
    };
    match gap {
        _ if is_key => None,
        [] | [b'<', b'<'] => (strings_before == 0).then_some(
            if prefix == 1 || depth > 0 || !gap.is_empty() || matches!(rest, [b')' | b'}', ..]) {
                Proof::Assigned
            } else {
                Proof::Beside
            },
        ),
        [.., b'|', b'|'] | [.., b'?', b'?' | b':'] | [b'-' | b'=', b'>'] => Some(Proof::Assigned),
        // A type, or a named argument.
        [.., b'=' | b':'] => {
            let name = last_word(gap.len() - 1);
            let is_type =
                ends_in_any(name, "str string").is_some() || gap.ends_with(b"] =") || gap.ends_with(b"? =");
            (is_type || is_any(name, "default value fallback")).then_some(Proof::Assigned)
        }
        [.., b','] => Some(Proof::Assigned).filter(|_| depth > 0),
        [.., b'(' | b'[' | b')' | b'{' | b'?'] => Some(Proof::Beside),
        _ => is_any(last_word(gap.len()), "or default else").then_some(Proof::Assigned),
    }
}

/// Whether the label is an entry under a heading such as `SPEC CHECKSUMS:` or `encryptedData:`.
pub(super) fn is_in_harmless_list(text: &[u8], label: &Label) -> bool {
    const LIST: usize = 2048;
    let own = line_before(text, label.span.start);
    let depth = indent(own);
    if depth == 0 || own.len() > depth + 1 {
        return false;
    }
    let lines = before(text, label.span.start - own.len(), LIST).rsplit(|&byte| byte == b'\n');
    let heading = lines.take(40).find(|line| !line.is_empty() && indent(line) < depth);
    heading.is_some_and(|heading| {
        heading.len() < 80 && has_word(heading, "checksums hashes digests encrypted integrity")
    })
}

/// Whether a bare `key` is a setting's, whose hex is a secret. In a log or a listing it is an id or a digest.
pub(super) fn is_key_of_a_service(text: &[u8], label: &Label, value: &[u8]) -> bool {
    const NEAR: usize = 120;
    const OTHER_KEYS: &str =
        "cache cached etag hash digest checksum bucket size blob contents iv issue index commit";
    is_any(&text[label.span.clone()], "key")
        && value.len() >= 32
        && value.iter().all(u8::is_ascii_hexdigit)
        && !matches!(text[label.span.end..], [b'=', ..] | [b' ', b'0'..=b'9' | b'A'..=b'F' | b'a'..=b'f', ..])
        && !has_word(before(text, label.span.start, NEAR), OTHER_KEYS)
        && !has_word(after(text, label.span.end, NEAR), OTHER_KEYS)
}

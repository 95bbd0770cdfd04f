//! What the text around a label adds to it, or takes away.

use super::judge::Proof;
use super::label::{Label, Says};
use super::literal::Literal;
use super::text::{after, before, byte_at, ends_line, indent, line_before};
use crate::secretlike::words::{ends_in_any, has_word};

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
    let end = Literal::bare(text, start, b"=:").end;
    ends_line(text, end + usize::from(byte_at(text, end) == b';')) && {
        let line = line_before(text, label.span.start);
        let words_before = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        words_before.count() <= 2 || has_word(line, "login set username")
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

/// What a vague label says of this value. The `key` of a service is a secret, and that of a cache or a log is an id.
pub(super) fn says_here(text: &[u8], label: &Label, value: &[u8]) -> Says {
    const NEAR: usize = 120;
    const OTHER_KEYS: &str =
        "cache cached etag hash digest checksum bucket size blob contents iv issue index commit";
    let (name, behind) = (&text[label.span.clone()], before(text, label.span.start, NEAR));
    if ends_in_any(name, "key").is_none() {
        return Says::Vague;
    }
    let is_bare = name.len() == "key".len();
    if is_bare
        && has_word(before(text, label.span.start, NEAR / 2), "jwt encryption wifi wireless psk")
        && !has_word(behind, "name")
    {
        return Says::Shared;
    }
    let drawn = value.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let is_in_log =
        matches!(text[label.span.end..], [b'=', ..] | [b' ', b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..]);
    let is_setting = drawn >= 24
        && !(is_bare && (is_in_log || drawn < value.len()))
        && !has_word(behind, OTHER_KEYS)
        && !has_word(after(text, label.span.end, NEAR), OTHER_KEYS);
    if is_setting { Says::Secret } else { Says::Vague }
}

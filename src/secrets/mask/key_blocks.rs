//! Finds the bodies of private key blocks, whether or not we know the key.

use std::ops::Range;

use cc_redact_redactors::secretlike::looks_random;
use memchr::memmem;

use super::Hit;

const NAME: &str = "private-key";
/// More than the largest key. A stream keeps this much in view.
pub(super) const LONGEST_BLOCK: usize = 16 << 10;
/// What may stand between two lines of a body: headers, quotes, the margins of grep.
const WIDEST_GAP: usize = 256;
const SHORTEST_LINE: usize = 24;

pub(super) fn find(text: &[u8], hits: &mut Vec<Hit>) {
    for label in memmem::find_iter(text, b"PRIVATE KEY") {
        let before = &text[label.saturating_sub(32)..label];
        let after = &text[label + "PRIVATE KEY".len()..];
        let Some(rest) = after.strip_prefix(b" BLOCK").unwrap_or(after).strip_prefix(b"-----") else {
            continue;
        };
        let marker = memchr::memrchr(b'-', before).map(|dash| &before[dash..]);
        if marker.is_some_and(|marker| marker.starts_with(b"-BEGIN ")) {
            let is_added = text[..label].ends_with(&[b"+----", marker.unwrap_or_default()].concat());
            let lines = body(text, text.len() - rest.len(), is_added);
            hits.extend(lines.into_iter().map(|span| Hit { span, name: NAME, is_known: false }));
        }
    }
}

/// The long runs of base64 after a header, and the short one that ends them.
fn body(text: &[u8], start: usize, is_added: bool) -> Vec<Range<usize>> {
    let (mut lines, mut last_line) = (Vec::<Range<usize>>::new(), None);
    let limit = text.len().min(start + LONGEST_BLOCK);
    let mut at = start;
    while at < limit
        && at - lines.last().map_or(start, |line| line.end) <= WIDEST_GAP
        && !text[at..].starts_with(b"-----")
    {
        let sign = usize::from(is_added && text[at] == b'+' && text[at - 1] == b'\n');
        let run = at + sign..at + text[at..limit].iter().take_while(|&&byte| is_base64(byte)).count();
        let is_margin = matches!(text.get(run.end), Some(b':' | b'\t' | b'.' | b'-'))
            && !text[run.end..].starts_with(b"-----");
        if !is_margin && is_line_of_key(&text[run.clone()], !lines.is_empty()) {
            lines.push(run.clone());
            last_line = None;
        } else if !is_margin && !run.is_empty() && run.len().is_multiple_of(4) {
            last_line = last_line.or(Some(run.clone()));
        }
        // The letter of a written `\n` isn't part of the next line.
        at = if run.end > at {
            run.end
        } else {
            at + if text[at] == b'\\' && text.get(at + 1) != Some(&b'/') { 2 } else { 1 }
        };
    }
    // A diff puts one more dash before the marker.
    let is_closed = [&b"-----END"[..], b"------END"].iter().any(|end| text[at.min(limit)..].starts_with(end));
    lines.extend(last_line.filter(|_| is_closed && !lines.is_empty()));
    lines
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}

fn is_line_of_key(run: &[u8], follows_one: bool) -> bool {
    run.len() >= SHORTEST_LINE
        && ((follows_one && run.len() >= 60) || looks_random(&String::from_utf8_lossy(run)))
}

/// Whether a position lies in a certificate or a public key, which share bytes with their private key.
pub(super) fn is_public(text: &[u8], at: usize) -> bool {
    let before = &text[at.saturating_sub(LONGEST_BLOCK / 2)..at];
    let after = &text[at..text.len().min(at + LONGEST_BLOCK / 2)];
    let is_public_label = |label: &[u8]| {
        label.ends_with(b"CERTIFICATE") || label.ends_with(b"PUBLIC KEY") || label.ends_with(b"REQUEST")
    };
    let opened = memmem::rfind(before, b"-----").is_some_and(|dashes| is_public_label(&before[..dashes]));
    let closed = || {
        let rest =
            memmem::find(after, b"-----").and_then(|dashes| after[dashes..].strip_prefix(b"-----END "));
        rest.is_some_and(|rest| is_public_label(&rest[..memchr::memchr(b'-', rest).unwrap_or(0)]))
    };
    let word = before.len() - before.iter().rev().take_while(|&&byte| is_base64(byte)).count();
    let is_ssh_key = ["ssh-rsa ", "ssh-ed25519 ", "nistp256 ", "nistp384 ", "nistp521 "]
        .iter()
        .any(|kind| before[..word].ends_with(kind.as_bytes()));
    is_ssh_key || (opened && closed())
}

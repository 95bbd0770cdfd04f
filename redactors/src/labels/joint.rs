//! What stands between a label and its value.

use std::ops::Range;

use super::literal::after_quote;
use super::text::{
    after_blanks, byte_at, byte_before, contains, ends_line, is_quote, line_after, line_before, run,
    run_back, starts_with, starts_with_sign,
};
use crate::secretlike::words::{has_word, is_any};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Joint {
    /// `=`, `:`, `=>` and their like, or a table's border.
    Sign,
    /// `<password>`.
    Element,
    /// Code follows, whose strings may hold the value: `setPassword(`, `define('K',`, `KEY ||`.
    Code,
    /// Only blanks: `requirepass …`, `--token …`.
    Blank,
    /// `password is …`, `key for the admin user: …`.
    Sentence,
}

/// Where two start alike, the longer comes first.
const SIGNS: [(Option<Joint>, &[&str]); 3] = [
    (None, &["::", "://", "=~"]),
    (Some(Joint::Code), &["===", "==", "!==", "!=", "||", "??", "?:", "("]),
    (
        Some(Joint::Sign),
        &["=>", "=", ":=", "?=", "->", "<-", ":", "|", "│", "┃", "：", "→", "%3D", r"\u003d"],
    ),
];

/// The joint after a label, and where the value starts.
pub(super) fn after_label(text: &[u8], label: &Range<usize>) -> Option<(Joint, usize)> {
    let closed = after_closers(text, label.end);
    let opener =
        byte_before(text, run_back(text, label.start, 12, |byte| byte == b':' || byte.is_ascii_lowercase()));
    let mut at = after_blanks(text, closed);
    if text[at..].starts_with(b"...") {
        at = after_blanks(text, run(text, at, 120, |byte| byte == b'.'));
    }
    let is_string = is_quote(byte_at(text, label.end)) || byte_at(text, label.end) == b'\\';
    match byte_at(text, at) {
        b'>' if opener == b'<' => return Some((Joint::Element, at + 1)),
        b',' if is_string || b":{".contains(&byte_before(text, label.start)) => {
            return Some((Joint::Code, at + 1));
        }
        // An image's tag, and a pattern's alternatives.
        b':' if byte_before(text, label.start) == b'/'
            && at == label.end
            && byte_at(text, at + 1) != b' ' =>
        {
            return None;
        }
        b'|' if at == closed => return None,
        // A template's filter, not a table's next cell.
        b'|' if contains(line_before(text, label.start), "{{") => return None,
        b'(' if at > closed && after_quote(text, at + 1).is_none() => {}
        _ => {
            for (joint, signs) in SIGNS {
                if let Some(sign) = signs.iter().find(|sign| starts_with_sign(&text[at..], sign)) {
                    return Some((joint?, after_sign(text, at + sign.len())));
                }
            }
        }
    }
    if opener == b'<' && at > closed {
        let tag = line_after(text, at);
        let end = tag.iter().position(|&byte| byte == b'>').filter(|&end| !tag[..end].ends_with(b"/"));
        return end.map(|end| (Joint::Element, at + end + 1));
    }
    (at > closed && !ends_line(text, at)).then_some((Joint::Blank, at))
}

/// Skips what closes a label: `"]`, `')`, `**`, an array's `[32]`, and the `!` or `?` of a type.
pub(super) fn after_closers(text: &[u8], mut at: usize) -> usize {
    for _ in 0..4 {
        at = match text[at..] {
            [b']' | b')' | b'*', ..] | [b'?' | b'!', b':', ..] => at + 1,
            [b'[', ..] => match run(text, at + 1, 4, |byte| byte.is_ascii_digit()) {
                end if byte_at(text, end) == b']' => end + 1,
                _ => break,
            },
            _ => after_quote(text, at).unwrap_or(at),
        };
    }
    at
}

/// Skips blanks, the `**` that closes a bold label in Markdown, and the line break that a formatter puts before
/// a long string.
fn after_sign(text: &[u8], at: usize) -> usize {
    let below = run(text, at, 80, |byte| byte.is_ascii_whitespace());
    if text[..at].ends_with(b" =") && is_quote(byte_at(text, below)) {
        return below;
    }
    after_blanks(text, if text[at..].starts_with(b"** ") { at + 2 } else { at })
}

/// Where the value starts in a sentence that goes on from `start`, after its label.
pub(super) fn in_sentence(text: &[u8], label: &Range<usize>, start: usize) -> Option<usize> {
    const MOST_WORDS: usize = 16;
    const FILLERS: &str = "is was now set to been has will be changed reset as string str value generated created \
        provided used given supplied found issued obtained loaded";
    const ANNOUNCES: &str =
        "your generated generating new created temporary initial following copy save here";
    const NAMES_ANOTHER: &str = "id ids request trace hash digest sha commit fingerprint name file path at in from \
        failed error invalid expired expires version session uuid arn url prefix";
    let (mut at, mut is_filler, mut passed) = (start, true, [&text[..0]; MOST_WORDS]);
    let is_announced = || {
        has_word(line_before(text, label.start), ANNOUNCES)
            || has_word(line_after(text, start), ANNOUNCES)
            || starts_with(&text[start..], "for ")
            || text[start] == b'('
    };
    for count in 0..MOST_WORDS {
        let end = run(text, at, 80, |byte| byte > b' ');
        let (word, next) = (&text[at..end], after_blanks(text, end));
        let bare = word.strip_suffix(b":").unwrap_or(word);
        if word.is_empty() || word.contains(&b'=') && word != b"=" {
            return None;
        }
        passed[count] = bare;
        is_filler = is_filler && (is_any(bare, FILLERS) || !bare.iter().any(u8::is_ascii_alphabetic));
        let goes_on =
            || is_any(&text[next..run(text, next, 12, |byte| byte > b' ' && byte != b':')], FILLERS);
        let leads = is_any(word, "is = -")
            || (word == b"to" && text[..at].ends_with(b"set "))
            || (is_filler && is_any(word, "to be was now as") && (at > start || word != b"to"));
        if bare.len() < word.len() || (leads && !goes_on() && !text[next..].starts_with(b"for ")) {
            let is_value = is_filler
                || (word == b"=" && count == 1 && text[label.clone()] == *b"PASSWORD")
                || is_announced();
            return (is_value && !passed[..=count].iter().any(|word| is_any(word, NAMES_ANOTHER)))
                .then_some(next);
        }
        at = next;
    }
    None
}

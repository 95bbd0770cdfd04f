//! Finds what is a secret only for where it stands: a weak password, or a literal after a known key.

use std::ops::Range;

use cc_redact_redactors::Secret;
use cc_redact_redactors::secretlike::{Evidence, Strength, is_secret_word, looks_random, secret_parts};

use super::{Hit, marks};
use crate::app::secrets::Known;
use crate::app::secrets::harvest::is_name_byte;
use crate::app::secrets::known::Label;

const LONGEST_LABEL: usize = 128;
const LONGEST_LITERAL: usize = 4096;
/// Room for the padding that lines up a table of keys.
const WIDEST_GAP: usize = 48;

#[derive(Clone)]
struct WeakSecret {
    label: String,
    is_login: bool,
    value: Secret,
    name: String,
}

pub(super) struct Assignments {
    /// Both are sorted by label.
    keys: Vec<String>,
    weak: Vec<WeakSecret>,
    /// The bytes that a separator must follow to be worth a look.
    leads: [bool; 256],
}

impl Assignments {
    pub fn new(known: &Known) -> Self {
        // A bare `key` is a map's far more often than a lock's.
        let mut keys: Vec<String> =
            known.keys.iter().filter(|key| !key.is_empty() && *key != "key").cloned().collect();
        keys.sort_unstable();
        let weak = known.secrets.iter().filter(|secret| secret.strength == Strength::Weak).map(|secret| {
            let (Label::Key(label) | Label::User(label)) = &secret.label;
            let is_login = matches!(secret.label, Label::User(_));
            WeakSecret {
                label: label.clone(),
                is_login,
                value: secret.value.clone(),
                name: secret.name.clone(),
            }
        });
        let mut weak: Vec<_> = weak.collect();
        // Settings classes print `DB_PASSWORD` as `db_password`.
        let lower = weak
            .iter()
            .filter(|weak| weak.label.contains('_'))
            .map(|weak| WeakSecret { label: weak.label.to_lowercase(), ..weak.clone() });
        weak.extend(lower.collect::<Vec<_>>());
        weak.sort_by(|left, right| left.label.cmp(&right.label));
        let mut leads = [false; 256];
        // A URL's user can be empty, and then the `/` before it leads.
        let last_bytes = keys
            .iter()
            .chain(weak.iter().map(|weak| &weak.label))
            .map(|label| label.bytes().last().unwrap_or(b'/'));
        last_bytes.chain(*b" \t\"']").for_each(|byte| leads[usize::from(byte)] = true);
        Self { keys, weak, leads }
    }

    pub fn find<'a>(&'a self, text: &[u8], hits: &mut Vec<Hit<'a>>) {
        if self.keys.is_empty() && self.weak.is_empty() {
            return;
        }
        let mut searched_to = 0;
        for separator in memchr::memchr2_iter(b'=', b':', text)
            .filter(|&at| at > 0 && self.leads[usize::from(text[at - 1])])
        {
            let label = label_before(text, separator);
            // `process.env.API_KEY` ends in a key, and so do `-Ddb.password` and `\nAPI_KEY`.
            let after_dots = label.clone().filter(|&at| text[at] == b'.').map(|dot| dot + 1).take(4);
            let after_escape =
                Some(label.start + 1).filter(|&at| at < label.end && text[..label.start].ends_with(b"\\"));
            for start in [label.start].into_iter().chain(after_escape).chain(after_dots) {
                let name = &text[start..label.end];
                self.find_weak(text, name, separator, hits);
                if separator >= searched_to
                    && let Ok(index) = self.keys.binary_search_by(|key| key.as_bytes().cmp(name))
                {
                    let is_removed = text[..start].ends_with(b"\n-") || text[..start] == *b"-";
                    searched_to = find_literal(text, separator, &self.keys[index], is_removed, hits);
                }
            }
        }
    }

    fn find_weak<'a>(&'a self, text: &[u8], label: &[u8], separator: usize, hits: &mut Vec<Hit<'a>>) {
        let first = self.weak.partition_point(|weak| weak.label.as_bytes() < label);
        for weak in self.weak[first..].iter().take_while(|weak| weak.label.as_bytes() == label) {
            let start = match after_separator(text, separator) {
                _ if weak.is_login => separator + 1,
                // A password can start like a diff's mark.
                start if text[start..].starts_with(weak.value.expose().as_bytes()) => start,
                start => after_quote(text, after_diff_mark(text, start)).0,
            };
            let ends_there = match (weak.is_login, text[start..].strip_prefix(weak.value.expose().as_bytes()))
            {
                (true, Some(rest)) => rest.starts_with(b"@"),
                (false, Some([b'.' | b':' | b'-' | b'/', next, ..])) => {
                    !next.is_ascii_alphanumeric() && *next != b'/'
                }
                (false, Some([next, ..])) => !next.is_ascii_alphanumeric() && !b"_([".contains(next),
                (false, Some([])) => true,
                (_, None) => false,
            };
            if ends_there {
                hits.push(Hit {
                    span: start..start + weak.value.expose().len(),
                    name: &weak.name,
                    is_known: false,
                });
            }
        }
    }
}

/// The name in `NAME=`, `"NAME":` and `['NAME'] =`.
fn label_before(text: &[u8], separator: usize) -> Range<usize> {
    let back = |from: usize, most: usize, test: &dyn Fn(u8) -> bool| {
        from - text[..from].iter().rev().take(most).take_while(|&&byte| test(byte)).count()
    };
    let end = back(back(separator, WIDEST_GAP, &|byte| byte == b' ' || byte == b'\t'), 3, &|byte| {
        b"\"']\\".contains(&byte)
    });
    // In `map[KEY] =` the name is a variable's.
    let end = if text[end..].starts_with(b"]") { end + 1 } else { end };
    let start = back(end, LONGEST_LABEL, &is_name_byte);
    // The dashes of an option or a diff.
    start + text[start..end].iter().take_while(|&&byte| byte == b'-').count()..end
}

fn after_separator(text: &[u8], separator: usize) -> usize {
    let after = separator + 1 + usize::from(matches!(text[separator..], [b'=', b'>', ..] | [b':', b'=', ..]));
    after + text[after..].iter().take(WIDEST_GAP).take_while(|&&byte| byte == b' ' || byte == b'\t').count()
}

/// `git diff --word-diff` writes `[-old-]{+new+}`, around a value's quotes or inside them.
fn after_diff_mark(text: &[u8], start: usize) -> usize {
    start + if matches!(text[start..], [b'[', b'-', ..] | [b'{', b'+', ..]) { 2 } else { 0 }
}

/// Where the value starts, and the quote that it stands in.
fn after_quote(text: &[u8], start: usize) -> (usize, Option<u8>) {
    match text[start..] {
        [quote @ (b'"' | b'\''), ..] => (start + 1, Some(quote)),
        [b'\\', b'"', ..] => (start + 2, Some(b'\\')),
        _ => (start, None),
    }
}

/// Masks the random parts of the literal after a key, and returns where the literal ends.
fn find_literal<'a>(
    text: &[u8],
    separator: usize,
    key: &'a str,
    is_removed: bool,
    hits: &mut Vec<Hit<'a>>,
) -> usize {
    let (start, quote) = after_quote(text, after_diff_mark(text, after_separator(text, separator)));
    let start = after_diff_mark(text, start);
    let is_removed = is_removed || matches!(text[..start], [.., b'[', b'-'] | [.., b'[', b'-', b'"' | b'\'']);
    let goes_on = |byte: &&u8| match quote {
        Some(quote) => **byte != quote && **byte >= b' ',
        None => **byte > b' ' && !b"\"'`\\".contains(byte),
    };
    let end = start + text[start..].iter().take(LONGEST_LITERAL).take_while(goes_on).count();
    let end = text[start..end]
        .windows(2)
        .position(|pair| pair == b"-]" || pair == b"+}")
        .map_or(end, |at| start + at);
    let Ok(literal) = std::str::from_utf8(&text[start..end]) else { return end };
    let literal =
        if quote.is_some() { literal } else { literal.trim_end_matches([',', ';', ')', '}', ']', '.']) };
    if literal.contains(marks::OPENING)
        || literal.contains("${")
        || (quote.is_none() && is_expression(literal))
    {
        // It may hold further assignments. A long one is searched only once, which keeps the time linear.
        return if literal.len() < LONGEST_LABEL { start } else { end };
    }
    // A line that a diff removes held the real value once, so there a chosen password counts too.
    let parts = secret_parts(if is_removed { key } else { "" }, literal, Evidence::Randomness).into_iter();
    for part in parts {
        let value = &literal[part.span.clone()];
        if looks_random(value) || (is_removed && part.strength != Strength::Weak && is_secret_word(value)) {
            hits.push(Hit {
                span: start + part.span.start..start + part.span.end,
                name: key,
                is_known: false,
            });
        }
    }
    end
}

/// A variable, a call, an index or a member, as opposed to a password that has punctuation.
fn is_expression(literal: &str) -> bool {
    let name = literal
        .split(['(', '[', '.', '<'])
        .next()
        .unwrap_or_default()
        .trim_start_matches(['$', '&', '@', '*']);
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:!?".contains(&byte));
    let is_followed = !literal.ends_with(name) && name.len() < 24 && !looks_random(name);
    is_name
        && (literal.starts_with('$') && literal.ends_with(name)
            || is_followed && (literal.contains(['(', '[']) || !literal.split('.').any(looks_random)))
}

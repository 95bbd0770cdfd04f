//! Finds what is a secret only for where it stands: any labelled value, a weak password, or a literal after a known key.

use std::ops::Range;

use cc_redact_redactors::Secret;
use cc_redact_redactors::labels::{Sureness, find_labelled_knowing, literal_after};
use cc_redact_redactors::secretlike::{
    Evidence, Strength, is_public, key_says_secret, looks_random, secret_parts,
};

use super::leads::Leads;
use super::names::Names;
use super::{Basis, Finding};
use crate::app::secrets::Known;
use crate::app::secrets::harvest::is_name_byte;
use crate::app::secrets::known::Label;

const LONGEST_LABEL: usize = 128;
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
    leads: Leads,
    names: Names,
    reads_labels: bool,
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
        // A URL's user can be empty, and then the `/` before it leads.
        let last_bytes = keys
            .iter()
            .chain(weak.iter().map(|weak| &weak.label))
            .map(|label| label.bytes().last().unwrap_or(b'/'));
        let leads = Leads::new(last_bytes.chain(*b" \t\"']"));
        Self { keys, weak, leads, names: Names::default(), reads_labels: true }
    }

    /// A weak password is found only by its label, so with one known, labels must still be read.
    pub fn stop_guessing(&mut self) {
        self.reads_labels = !self.weak.is_empty();
    }

    pub fn find<'a>(&'a self, text: &[u8], findings: &mut Vec<Finding<'a>>) {
        if !self.reads_labels {
            return;
        }
        self.find_after_known_labels(text, findings);
        // Where a password is `password`, programs are full of it.
        let weak = |value: &[u8]| {
            let is_it = |weak: &&WeakSecret| weak.value.expose().as_bytes() == value;
            self.weak.iter().find(is_it).filter(|weak| !key_says_secret(weak.value.expose()))
        };
        for find in find_labelled_knowing(text, &|value| weak(value.as_bytes()).is_some()) {
            let (name, basis) = match weak(&text[find.span.clone()]) {
                Some(weak) => (weak.name.as_str(), Basis::Weak),
                None => (self.names.keep(find.name), Basis::Label(find.sureness)),
            };
            findings.push(Finding { span: find.span, name, basis });
        }
    }

    fn find_after_known_labels<'a>(&'a self, text: &[u8], findings: &mut Vec<Finding<'a>>) {
        if self.keys.is_empty() && self.weak.is_empty() {
            return;
        }
        let mut searched_to = 0;
        for separator in self.leads.separators(text) {
            let label = label_before(text, separator);
            // `process.env.API_KEY` ends in a key, and so do `-Ddb.password` and `\nAPI_KEY`.
            let after_dots = label.clone().filter(|&at| text[at] == b'.').map(|dot| dot + 1).take(4);
            let after_escape =
                Some(label.start + 1).filter(|&at| at < label.end && text[..label.start].ends_with(b"\\"));
            for start in [label.start].into_iter().chain(after_escape).chain(after_dots) {
                let name = &text[start..label.end];
                self.find_weak(text, name, separator, findings);
                if separator >= searched_to
                    && let Ok(index) = self.keys.binary_search_by(|key| key.as_bytes().cmp(name))
                {
                    searched_to = find_literal(text, start..label.end, &self.keys[index], findings);
                }
            }
        }
    }

    fn find_weak<'a>(&'a self, text: &[u8], label: &[u8], separator: usize, findings: &mut Vec<Finding<'a>>) {
        let first = self.weak.partition_point(|weak| weak.label.as_bytes() < label);
        for weak in self.weak[first..].iter().take_while(|weak| weak.label.as_bytes() == label) {
            let start = match after_separator(text, separator) {
                _ if weak.is_login => separator + 1,
                // A password can start like a diff's mark.
                start if text[start..].starts_with(weak.value.expose().as_bytes()) => start,
                start => after_quote(text, after_diff_mark(text, start)),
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
                findings.push(Finding {
                    span: start..start + weak.value.expose().len(),
                    name: &weak.name,
                    basis: Basis::Weak,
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

fn after_quote(text: &[u8], start: usize) -> usize {
    match text[start..] {
        [b'"' | b'\'', ..] => start + 1,
        [b'\\', b'"', ..] => start + 2,
        _ => start,
    }
}

/// Masks the random parts of the literal after a key, which needn't say secret. Returns how far it has searched.
fn find_literal<'a>(
    text: &[u8],
    label: Range<usize>,
    key: &'a str,
    findings: &mut Vec<Finding<'a>>,
) -> usize {
    let (span, end) = literal_after(text, &label);
    let Some(span) = span else {
        // It may hold further assignments. A long one is searched only once, which keeps the time linear.
        return if end - label.end < LONGEST_LABEL { label.end } else { end };
    };
    let literal = String::from_utf8_lossy(&text[span.clone()]);
    let is_secret = |part: &str| looks_random(part) && !is_public(key, part);
    let parts = secret_parts("", &literal, Evidence::Randomness).into_iter().map(|part| part.span);
    findings.extend(parts.filter(|part| is_secret(&literal[part.clone()])).map(|part| Finding {
        span: span.start + part.start..span.start + part.end,
        name: key,
        basis: Basis::Label(Sureness::Random),
    }));
    end
}

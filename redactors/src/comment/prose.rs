//! Secrets in prose: words that look like one, and whatever a label such as `password:` announces.

use std::ops::Range;

use super::Line;
use crate::secretlike::{is_secret_word, key_says_secret};
use crate::{KeyPath, lines, quoted};

/// Labels beyond those that make a key secret.
const LABELS: &[&str] =
    &["pw", "pass", "pin", "login", "creds", "credentials", "passcode", "mnemonic", "phrase"];

/// Words by which people introduce an earlier value.
const EARLIER: &[&str] = &["was", "old", "previous", "previously", "formerly", "replaces"];

/// Words that show that a sentence goes on, and that no password stands here.
const COMMON: &str = "a about above after all also always an and any are as ask at available be because been before below \
    blank both but by can change check contact copy create default different do does don't e.g each either empty enter find \
    first for found from generate get go good has have here how i if in invalid is it it's its just keep kept known leave like \
    long mandatory may missing must necessary never new no none not now obtain of old on one only optional or our \
    paste per please private public put random read read-only replace rotate run safe same secret see sensitive sent set \
    shared short should shown since so still take than that the their then there these this to too true false under unique \
    unless until up use valid via visit was we what when where which while will with without wrong you your \
    dev development live local prod production sandbox staging test";

const WRAPPERS: &[char] =
    &['"', '\'', '`', '(', ')', '[', ']', '{', '}', '<', '>', ',', '.', ';', ':', '“', '”', '‘', '’'];

/// How firmly the words so far announce a secret.
#[derive(Clone, Copy, PartialEq)]
enum Cue {
    None,
    /// `password …`: only a word with a digit or quotes counts.
    Label,
    /// `password is …`: a word counts unless it reads as a verb.
    Verb,
    /// `password: …`
    Colon,
}

/// Reads the line from `start` to its end. Returns the label, if it ends with one and a colon.
pub fn read(line: &mut Line, start: usize) -> Option<KeyPath> {
    let text = line.text;
    let (mut cue, mut label) = (Cue::None, "");
    let mut at = start;
    while let Some(word) = next_word(text, at) {
        let written = &text[word.clone()];
        let core = written.trim_matches(WRAPPERS);
        at = word.end;
        if !label.is_empty() && matches!(written, "=" | ":" | "->" | "=>" | "is:" | "was:") {
            cue = Cue::Colon;
        } else if !label.is_empty() && matches!(written, "is" | "was") {
            cue = if cue == Cue::Label { Cue::Verb } else { Cue::Label };
        } else if let Some(end) = assignment(line, word.clone()) {
            (cue, at) = (Cue::None, end);
        } else if let Some(value) = announced(text, word.clone(), cue) {
            at = at.max(value.end);
            announce(line, label, value);
            (cue, label) = (Cue::None, "");
        } else if hide_if_secret(line, word) {
            cue = Cue::None;
        } else {
            let is_label = is_label(core);
            label = if is_label { core } else { label };
            cue = match written.ends_with([':', '：']) {
                true if !label.is_empty() => Cue::Colon,
                _ if is_label || is_one_of(core, EARLIER) => Cue::Label,
                _ => Cue::None,
            };
        }
    }
    (cue == Cue::Colon).then(|| line.parent.child(label))
}

pub fn is_sentence(text: &str) -> bool {
    text.contains(' ') && text.split(' ').take(8).any(is_common)
}

fn announce(line: &mut Line, label: &str, value: Range<usize>) {
    let key = if label.is_empty() { KeyPath::default() } else { line.parent.child(label) };
    line.words(key, value.clone());
    let written = &line.text[value];
    if let Some(entry) = line.entries.last_mut() {
        // In `login: admin / abc123`, only one word is the secret.
        let words = written.split(' ').take(4).map(|word| word.trim_matches(WRAPPERS));
        words
            .filter(|word| word.contains(|c: char| c.is_ascii_digit()))
            .for_each(|word| entry.also_reads(word));
    }
}

fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let start = lines::skip(text, from, lines::is_space);
    (start < text.len()).then(|| start..lines::skip(text, start, |c| !lines::is_space(c)))
}

fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| word.eq_ignore_ascii_case(known))
}

fn is_label(word: &str) -> bool {
    (2..64).contains(&word.len()) && (is_one_of(word, LABELS) || key_says_secret(word))
}

fn is_common(word: &str) -> bool {
    let core = word.trim_matches(WRAPPERS);
    COMMON.split(' ').any(|common| core.eq_ignore_ascii_case(common))
}

/// Hides the value of a `KEY=value` in mid-sentence, and returns where it ends.
fn assignment(line: &mut Line, word: Range<usize>) -> Option<usize> {
    let text = line.text;
    let name_start =
        lines::skip(&text[..word.end], word.start, |c| WRAPPERS.contains(&c) || c == '-' || c == '#');
    let name_end = lines::skip(text, name_start, |c| c.is_alphanumeric() || "_.-".contains(c));
    let sign = lines::skip(text, name_end, |c| c == '"' || c == '\'');
    let (name, start) = (&text[name_start..name_end], sign + 1);
    let is_labelled = text[sign..].starts_with(':') && !text[start..].starts_with("//") && is_label(name);
    if name.is_empty()
        || !(text[sign..].starts_with('=') || is_labelled)
        || start >= word.end
        || text[start..].starts_with('=')
    {
        return None;
    }
    let end = match text.as_bytes()[start] {
        b'"' | b'\'' => quoted::shell_end(text, start)
            .map_or(text.len(), |end| lines::skip(text, end, |c| !lines::is_space(c))),
        _ => word.end,
    };
    let key = line.key(name_start..name_end);
    let length = text[start..end].trim_end_matches(['`', ')', ',']).len();
    line.value(&key, start..start + length);
    Some(end)
}

/// The secret that starts with `word`, if the cue announces one.
fn announced(text: &str, word: Range<usize>, cue: Cue) -> Option<Range<usize>> {
    let written = &text[word.clone()];
    if cue == Cue::None || written.contains("://") {
        return None;
    }
    if written.starts_with(['"', '\'', '`'])
        && let Some(end) = quoted::end(text, word.start, false)
    {
        let is_command = written.starts_with('`') && end > word.end;
        let inner = word.start + 1..end - 1;
        return (!is_command && !inner.is_empty() && !text[end..].starts_with(char::is_alphanumeric))
            .then_some(inner);
    }
    let core = written.trim_matches(WRAPPERS);
    let has_digit = core.contains(|c: char| c.is_ascii_digit());
    let reads_as_verb = !has_digit && ["ed", "ing", "ly", "able"].iter().any(|ending| core.ends_with(ending));
    let counts = match cue {
        Cue::Label => {
            has_digit && core.len() >= 4 && core.is_ascii() && !written.starts_with('(') && !is_term(core)
        }
        Cue::Verb => !reads_as_verb && !is_term(core) && core.len() >= 4,
        _ => core.contains(char::is_alphanumeric) && !written.starts_with('('),
    };
    // `password: secret` names one, though the word is common.
    let stands_alone =
        cue == Cue::Colon && word.end == text.len() && !is_one_of(core, &["optional", "none", "below"]);
    if !counts || is_common(written) && !stands_alone {
        return None;
    }
    // A passphrase has several words, and ends where the sentence goes on.
    let mut end = word.end;
    while cue != Cue::Label
        && !text[..end].ends_with([',', '.', ';'])
        && let Some(next) = next_word(text, end)
        && !is_common(&text[next.clone()])
        && !text[next.clone()].starts_with(['(', '#'])
    {
        end = next.end;
    }
    Some(word.start..word.start + text[word.start..end].trim_end_matches([',', '.', ';']).len())
}

/// Technical words and dates, which have digits and often follow a label: `key base64`, `token 2024-01-31`.
fn is_term(word: &str) -> bool {
    let letters = word.trim_matches(|c: char| !c.is_ascii_alphabetic());
    let stems =
        ["base", "sha", "md", "aes", "rsa", "hs", "rs", "es", "ed", "oauth", "utf", "x", "v", "bit", "byte"];
    let is_date = word.len() <= 10 && word.matches(['-', '/', '.']).count() == 2 && letters.is_empty();
    is_date || is_one_of(letters, &stems) || word.ends_with("-encoded")
}

/// Hides `word`, or the parts of it, that look like a secret.
fn hide_if_secret(line: &mut Line, word: Range<usize>) -> bool {
    const SHORTEST: usize = 8;
    let text = line.text;
    let written = &text[word.clone()];
    if written.len() < SHORTEST
        || written.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) && written.len() < 16
    {
        return false;
    }
    let is_secret = |part: &str| {
        let is_long_number = part.len() > SHORTEST && part.bytes().all(|byte| byte.is_ascii_digit());
        part.len() >= SHORTEST && (is_long_number || is_secret_word(part))
    };
    let core = written.trim_matches(WRAPPERS);
    if core.eq_ignore_ascii_case("1password") {
        return false;
    }
    // Chinese and Japanese put no space around a word.
    let is_joint = |c: char| {
        WRAPPERS.contains(&c) || matches!(c, '/' | '=' | '|' | '@' | '#' | '?' | '&' | '*') || !c.is_ascii()
    };
    let has_secret_part =
        || !core.contains("://") && core.contains(is_joint) && core.split(is_joint).any(is_secret);
    if !is_secret(core) && !has_secret_part() {
        return false;
    }
    let is_wide = |c: char| c >= '\u{2e80}';
    let kept = written.len() - written.trim_start_matches(|c| WRAPPERS.contains(&c) || is_wide(c)).len();
    let hidden = written[kept..].trim_end_matches(|c| WRAPPERS.contains(&c) || is_wide(c));
    let span = if hidden.is_empty() { word } else { word.start + kept..word.start + kept + hidden.len() };
    line.words(KeyPath::default(), span);
    true
}

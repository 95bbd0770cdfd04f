//! Tells a commented-out setting or list item from prose, and finds its value.

use std::ops::Range;

use super::{Line, Open, prose};
use crate::secretlike::key_says_secret;
use crate::{Format, KeyPath, env, lines, quoted};

/// Words that start a remark and not a setting when a colon follows.
const REMARKS: &[&str] = &[
    "note",
    "notes",
    "nb",
    "todo",
    "fixme",
    "xxx",
    "hack",
    "warning",
    "caution",
    "important",
    "tip",
    "hint",
    "see",
    "docs",
    "doc",
    "documentation",
    "usage",
    "ref",
    "reference",
    "source",
    "optional",
    "required",
    "deprecated",
    "format",
    "options",
    "yaml-language-server",
    "vim",
    "shellcheck",
    "spdx-license-identifier",
];

/// Reads a comment line from `start`. `under` is the commented-out key whose list or block the line lies in.
/// Returns the value that the line leaves open.
pub fn read(line: &mut Line, start: usize, under: Option<&KeyPath>) -> Option<(KeyPath, Open)> {
    let text = line.text;
    // A comment can be commented out too.
    let start = lines::skip(text, start, |c| c == '#' || c == ' ');
    let is_item = text[start..].starts_with("- ");
    let mut at = if is_item { lines::skip_blanks(text, start + 1) } else { start };
    let mut is_first = true;
    while let Some((name, value)) =
        head(line, lines::skip(text, at, |c| matches!(c, '{' | ',' | ' ')), is_first)
    {
        let key = line.key(name);
        let value = lines::skip_blanks(text, value);
        at = value_end(line, value, &key);
        let written = &text[value..at];
        let open = left_open(written, line.indent);
        if !matches!(open, Some(Open::Block(_))) && !matches!(written, "[" | "{" | "(") {
            line.value(&key, value..at);
        }
        if let Some(open) = open {
            prose::read(line, at);
            return Some((key, open));
        }
        is_first = false;
    }
    let rest = &text[at..];
    if rest.contains("-----BEGIN ") && !rest.contains("-----END ") && rest.ends_with("-----") {
        line.words(KeyPath::default(), at..text.len());
        return Some((KeyPath::default(), Open::Until("-----END ".into())));
    }
    let is_child = under.is_some() && (line.format.is_typed() || !prose::is_sentence(rest));
    if is_first
        && (is_child || is_bare_value(line.format, rest, is_item))
        && rest.contains(char::is_alphanumeric)
    {
        let key = under.cloned().unwrap_or_default();
        let end = value_end(line, at, &key);
        line.value(&key, at..end);
        at = end;
    }
    let label = prose::read(line, at)?;
    Some((label, Open::Children(line.indent)))
}

/// Whether `UPPER_CASE=value` starts here, which ends whatever an earlier line left open.
pub fn starts_variable(line: &Line, start: usize) -> bool {
    env::head(line.text, start, false).is_some_and(|head| {
        let name = &line.text[head.name];
        name.contains('_') && !name.contains(char::is_lowercase) && head.value < line.text.len()
    })
}

/// Whether the line is a setting inside a list of tables, whose keys can stay.
pub fn is_in_list(line: &Line, start: usize, closer: &str) -> bool {
    closer == "]" && head(line, lines::skip(line.text, start, |c| c == '{' || c == ' '), true).is_some()
}

/// An item of a live list that was commented out: `"abc",` or `- abc`.
fn is_bare_value(format: Format, content: &str, is_item: bool) -> bool {
    if content.starts_with(['"', '\'']) {
        let after = quoted::shell_end(content, 0).map(|end| content[end..].trim_start());
        return after.is_some_and(|after| after.is_empty() || after.starts_with([',', ']', '#', '/']));
    }
    let item = content.split(" #").next().unwrap_or_default().trim_end();
    let is_number = item.strip_suffix(',').is_some_and(|number| number.parse::<f64>().is_ok());
    format.is_typed() && is_number || format == Format::Yaml && is_item && !item.contains(' ')
}

/// The name of a setting that starts at `start`, and the offset after its `=` or `:`.
fn head(line: &Line, start: usize, is_first: bool) -> Option<(Range<usize>, usize)> {
    let text = line.text;
    let (name, value) = match env::head(text, start, false) {
        Some(head) => (head.name, head.value),
        None => foreign_head(line, start)?,
    };
    let (key, rest) = (&text[name.clone()], text[value..].trim_start());
    let is_quoted = text[name.end..].starts_with(['"', '\'']);
    let is_setting = match text.as_bytes()[value - 1] {
        _ if is_quoted => true,
        b'=' => !text[value..].starts_with('=') && key.contains(char::is_alphanumeric),
        b':' => is_first && is_colon_setting(line.format, key, rest) || rest.starts_with(['"', '\'']),
        _ => {
            line.format == Format::Properties
                || text[start..name.start].contains(" -")
                || key_says_secret(key) && !rest.contains(' ')
        }
    };
    is_setting.then_some((name, value))
}

/// Keys that an env file can't have: any quoted one, npm's `//host/:_authToken`, and `a.b value` of properties.
fn foreign_head(line: &Line, start: usize) -> Option<(Range<usize>, usize)> {
    let text = line.text;
    if text[start..].starts_with(['"', '\'']) {
        let end = quoted::shell_end(text, start)?;
        let sign = lines::skip_blanks(text, end);
        return text[sign..].starts_with([':', '=']).then_some((start + 1..end - 1, sign + 1));
    }
    let end = lines::skip(text, start, |c| c.is_alphanumeric() || "_-./@".contains(c));
    let (name, rest) = (&text[start..end], &text[end..]);
    if line.format == Format::Ini && name.starts_with(['/', '@']) {
        let sign = lines::skip(text, end, |c| c.is_alphanumeric() || "_-./:".contains(c));
        return text[sign..].starts_with('=').then_some((start..sign, sign + 1));
    }
    let is_lone_word = |value: &str| !value.trim().is_empty() && !value.trim().contains(' ');
    let is_dotted = name.contains('.') && !name.ends_with('.');
    let is_property =
        line.format == Format::Properties && is_dotted && rest.starts_with([' ', '\t']) && is_lone_word(rest);
    let is_tight =
        rest.strip_prefix(':').is_some_and(|value| is_lone_word(value) && !value.starts_with("//"));
    (is_property || is_tight && key_says_secret(name)).then_some((start..end, end + 1))
}

/// `host: db` is a setting, and `Note: ask the team` is not.
fn is_colon_setting(format: Format, key: &str, rest: &str) -> bool {
    if REMARKS.iter().any(|remark| key.eq_ignore_ascii_case(remark)) {
        return false;
    }
    let value = rest.split(" #").next().unwrap_or_default().trim_end();
    let is_one_word = key.chars().all(char::is_alphabetic);
    let is_capitalized =
        is_one_word && key.starts_with(char::is_uppercase) && !key.chars().skip(1).any(char::is_uppercase);
    if value.is_empty() {
        return !is_capitalized && format.is_typed() || key_says_secret(key);
    }
    if is_capitalized || format != Format::Yaml && is_one_word && !key_says_secret(key) {
        let is_link = value.starts_with("http") && is_capitalized;
        return !value.contains(' ') && !is_link || value.starts_with(['[', '{']);
    }
    true
}

/// A quoted value ends at its quote. Any other takes the line, up to a comment of its own.
fn value_end(line: &Line, start: usize, key: &KeyPath) -> usize {
    let text = line.text;
    let mut from = start;
    if text[start..].starts_with(['"', '\'']) {
        let Some(closed) = quoted::shell_end(text, start) else { return text.len() };
        let after = text[closed..].trim_start();
        let next_pair = || {
            after.starts_with(',')
                && head(line, lines::skip_blanks(text, text.len() - after.len() + 1), false).is_some()
        };
        if after.trim_start_matches([',', ';', '}', ']', ' ']).is_empty() || next_pair() {
            return closed;
        }
        from = closed;
    }
    let has_trailing_comments =
        line.format != Format::Properties && (line.format != Format::Ini || !key_says_secret(key.name()));
    let marker = if line.format == Format::Json { " // " } else { " # " };
    let comment = text[from..]
        .find(marker)
        .filter(|&at| has_trailing_comments && !text[from..from + at].contains(['"', '\'']));
    start + text[start..comment.map_or(text.len(), |at| from + at)].trim_end().len()
}

/// How a value that starts as `written` goes on in the next lines.
fn left_open(written: &str, indent: usize) -> Option<Open> {
    let until = |closer: &str| Some(Open::Until(closer.into()));
    if let Some(mark) = ["\"\"\"", "'''"].into_iter().find(|mark| written.starts_with(mark)) {
        return until(mark).filter(|_| !written[3..].contains(mark));
    }
    match written.as_bytes() {
        [] => Some(Open::Children(indent)),
        [b'"' | b'\'' | b'`', ..] if quoted::shell_end(written, 0).is_none() => until(&written[..1]),
        [b'|' | b'>', rest @ ..]
            if rest.len() <= 2 && rest.iter().all(|byte| b"+-123456789".contains(byte)) =>
        {
            Some(Open::Block(indent))
        }
        [b'<', b'<', _, ..] => until(written.trim_start_matches(['<', '-'])),
        [b'[', ..] if !written.contains(']') => until("]"),
        _ if written.contains("-----BEGIN ") && !written.contains("-----END ") => until("-----END "),
        _ => lines::is_continued(written).then_some(Open::Backslash),
    }
}

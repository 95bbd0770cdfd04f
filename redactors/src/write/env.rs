//! Writes env files so that dotenv, python-dotenv, dotenvy, Compose and a shell's `source` agree.
//!
//! Where no spelling serves all five, it is one that a shell and dotenvy read rightly, since a
//! shell would run what it misreads.

use std::ops::Range;

use super::splice::{self, Proposal, Splice};
use super::{Document, Key, Refusal, references};
use crate::{Entry, Kind, Secret, lines};

const NOT_PYTHON: &str =
    "python-dotenv reads `\\\\` in this value as one backslash, and no spelling serves every loader";
const ONLY_PYTHON_EXPANDS: &str =
    "`${…}` is saved as text, and only python-dotenv will expand it. For a reference, add `--expand`";
const NO_LONGER_EXPANDS: &str = "the old value referred to another variable. `$` is saved as text, so the reference no longer \
    expands (python-dotenv alone still expands `${…}`). To keep it, set it again with `--expand`";
const NOT_NODE: &str =
    "Node's dotenv keeps the backslashes that this value needs, and no spelling serves every loader";
const NOT_DOTENV: &str = "Node's dotenv and python-dotenv keep the backslashes that this value needs, and no spelling serves every loader";
const ONLY_SHELL: &str = "only a shell and dotenvy read this value back, and no spelling serves every loader";

pub fn set(document: &Document, key: &Key, value: &str, expands: bool) -> Result<Vec<Proposal>, Refusal> {
    if value.contains('\r') {
        return Err(Refusal::Unwritable("a carriage return"));
    }
    let (text, found) = (document.text, document.find(key));
    let is_name = key.typed.chars().all(|letter| letter.is_alphanumeric() || "_.-".contains(letter));
    if found.is_empty() && (!is_name || key.typed.starts_with(['.', '-'])) {
        return Err(Refusal::BadKey);
    }
    let head = format!("{}{}=", if exports(document) { "export " } else { "" }, key.typed);
    let splices = |spelled: &str| -> Vec<Splice> {
        if found.is_empty() {
            return vec![splice::add_lines(text, text.len(), &[format!("{head}{spelled}")])];
        }
        found.iter().map(|(_, entry)| replaced(text, entry, spelled)).collect()
    };
    // To a loader, our quote would close one that another line has left open.
    let others = document.entries.iter().filter(|entry| !entry.commented && !key.is(&entry.key));
    let mut open: Vec<char> = others.filter_map(|entry| open_quote(&text[entry.span.clone()])).collect();
    open.sort_unstable();
    open.dedup();
    let mut exact = if expands { vec![expanding(value)?] } else { spellings(value) };
    exact.retain(|(spelled, _)| {
        !spelled.contains(&open[..]) && (expands || loaded(spelled).is_some_and(|read| read == value))
    });
    let had_reference = found.iter().any(|(_, entry)| is_expanded(&text[without_comment(text, entry)]));
    let ends_reference = !expands && has_reference(value) && had_reference;
    let proposal = |(spelled, caveat): (String, Option<&'static str>)| Proposal {
        splices: splices(&spelled),
        kind: Kind::Text,
        caveat: ends_reference
            .then_some(NO_LONGER_EXPANDS)
            .or(caveat.filter(|_| !is_shell(document.file_name))),
    };
    Ok(exact.into_iter().map(proposal).collect())
}

pub fn value_of(text: &str, entry: &Entry) -> Option<Secret> {
    let written = &text[without_comment(text, entry)];
    if written.starts_with('\'') {
        return Some(loaded(written).map_or_else(|| entry.value.clone(), Secret::new));
    }
    let substitutes = ["${", "$("].iter().any(|start| written.replace("\\$", "").contains(start));
    let value = if written.len() < entry.span.len() && !written.starts_with('"') {
        written
    } else {
        entry.value.expose()
    };
    (!substitutes).then(|| Secret::new(value))
}

fn has_reference(text: &str) -> bool {
    text.split('$')
        .skip(1)
        .any(|rest| rest.starts_with(|first: char| first.is_ascii_uppercase() || first == '{'))
}

fn is_expanded(written: &str) -> bool {
    !written.starts_with('\'') && has_reference(&written.replace("\\$", ""))
}

fn open_quote(written: &str) -> Option<char> {
    written.chars().next().filter(|&quote| matches!(quote, '"' | '\'') && !written[1..].contains(quote))
}

/// What dotenvy reads.
fn loaded(spelled: &str) -> Option<String> {
    Some(dotenvy::from_read_iter(format!("KEY={spelled}\n").as_bytes()).next()?.ok()?.1)
}

/// From the plainest to the one that the fewest loaders know.
fn spellings(value: &str) -> Vec<(String, Option<&'static str>)> {
    let is_plain = |letter: char| {
        letter.is_alphanumeric()
            || "_-./:@%+,=^?*![]".contains(letter)
            || !letter.is_ascii() && !is_blank(letter)
    };
    let mut spellings = Vec::new();
    if value.chars().all(is_plain) && !value.starts_with('=') {
        spellings.push((value.to_owned(), None));
    }
    let expands = value.contains("${") && value.contains('}');
    if !value.contains('\'') && !value.ends_with('\\') {
        let caveat = expands.then_some(ONLY_PYTHON_EXPANDS).or(value.contains("\\\\").then_some(NOT_PYTHON));
        spellings.push((format!("'{value}'"), caveat));
    }
    if !value.contains('`') {
        let escaped = value.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$");
        let caveat =
            if value.contains('$') { Some(NOT_DOTENV) } else { (escaped != value).then_some(NOT_NODE) };
        spellings.push((format!("\"{escaped}\""), caveat));
    }
    spellings.push((
        format!("'{}'", value.replace('\'', "\0").replace('\\', r"'\\'").replace('\0', r"'\''")),
        Some(ONLY_SHELL),
    ));
    spellings
}

fn expanding(value: &str) -> Result<(String, Option<&'static str>), Refusal> {
    if value.contains('`') {
        return Err(Refusal::Unwritable("a backtick beside a reference"));
    }
    if value.matches("${").count() > references::names(value).count() {
        return Err(Refusal::Unwritable("a reference other than `${NAME}` or `${NAME:-text}`"));
    }
    let spelled = references::quoted(value);
    let caveat =
        if spelled.contains("\\$") { Some(NOT_DOTENV) } else { spelled.contains('\\').then_some(NOT_NODE) };
    Ok((spelled, caveat))
}

fn is_blank(letter: char) -> bool {
    lines::is_space(letter) || letter.is_control()
}

fn replaced(text: &str, entry: &Entry, spelled: &str) -> Splice {
    let mut range = without_comment(text, entry);
    let rest = range.end..lines::end(text, range.end);
    // Some loaders keep blanks after a value, so they go with it.
    if text[rest.clone()].trim().is_empty() {
        range.end = rest.end;
    }
    let gap = if text[..range.start].ends_with(':') { " " } else { "" };
    splice::replace(range, format!("{gap}{spelled}"))
}

/// A view also hides a `;` or a doubtful comment after a value, which loaders don't take for part of it.
fn without_comment(text: &str, entry: &Entry) -> Range<usize> {
    let written = &text[entry.span.clone()];
    let length = if written.starts_with(['"', '\'']) {
        written
            .strip_suffix(';')
            .filter(|quoted| quoted.len() > 1 && quoted.ends_with(&written[..1]))
            .map(str::len)
    } else {
        written
            .find(" #")
            .filter(|_| !written.contains(['\n', '"', '\'', '`', '“', '‘']))
            .map(|at| written[..at].trim_end().len())
    };
    entry.span.start..entry.span.start + length.unwrap_or(written.len())
}

/// Whether a new line needs `export`: in a shell's own file, and where the last assignment has it.
fn exports(document: &Document) -> bool {
    let last = document.entries.iter().rev().find(|entry| !entry.commented && !entry.key.is_empty());
    let line = |entry: &Entry| &document.text[lines::start(document.text, entry.span.start)..];
    is_shell(document.file_name) || last.is_some_and(|entry| line(entry).trim_start().starts_with("export "))
}

fn is_shell(file_name: &str) -> bool {
    [".envrc", ".bash", ".zsh", ".zprofile", ".zlogin", ".profile", "config.fish"]
        .iter()
        .any(|start| file_name.starts_with(start))
}

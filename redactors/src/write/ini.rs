//! Writes INI files, whose dialects disagree on whether quotes are part of a value.

use std::ops::Range;

use super::key::Part;
use super::splice::{self, Proposal, Splice};
use super::{Document, Key, Refusal, typed};
use crate::{Entry, KeyPath, Kind, lines};

const MAY_BE_CUT: &str = "loaders that allow a comment after a value will cut this one at its `;` or `#`";
const QUOTED: &str =
    "the value is in quotes like the old one. PHP drops them, and Python's configparser keeps them";

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// Python's and AWS's: all after the sign is the value, and indented lines continue it.
    Plain,
    /// npm's, MySQL's and git's: double quotes with backslash escapes.
    Escaping,
    /// PHP's, which a quoted value in the file gives away.
    Quoting,
}

pub fn set(document: &Document, key: &Key, value: &str, expands: bool) -> Result<Vec<Proposal>, Refusal> {
    let (text, found) = (document.text, document.find(key));
    if found.iter().any(|(_, entry)| entry.key != found[0].1.key) {
        return Err(Refusal::Ambiguous);
    }
    let dialect = dialect(document, found.first().map(|(_, entry)| *entry));
    let spelled = spell(dialect, value, expands)?;
    let splices = match found.is_empty() {
        true => vec![added(document, key, &spelled)?],
        false => found.iter().map(|(_, entry)| replaced(text, entry, &spelled)).collect(),
    };
    let caveat = match dialect {
        Dialect::Plain if value.contains(';') || value.contains(" #") => Some(MAY_BE_CUT),
        Dialect::Quoting if spelled != value => Some(QUOTED),
        _ => None,
    };
    Ok(vec![Proposal { splices, kind: Kind::Text, caveat }])
}

fn dialect(document: &Document, old: Option<&Entry>) -> Dialect {
    let name = document.file_name;
    let is_quoted = |entry: &Entry| {
        let written = &document.text[entry.span.clone()];
        written.len() > 1 && written.starts_with(['"', '\'']) && written.ends_with(&written[..1])
    };
    if ["npmrc", ".cnf", ".gitconfig"].iter().any(|part| name.contains(part)) {
        Dialect::Escaping
    } else if name.ends_with(".ini") && old.is_some_and(is_quoted) {
        Dialect::Quoting
    } else {
        Dialect::Plain
    }
}

/// Lines after the first are parted by LF, and not yet indented.
fn spell(dialect: Dialect, value: &str, expands: bool) -> Result<String, Refusal> {
    if value.contains(|letter: char| letter.is_control() && letter != '\n' && letter != '\t') {
        return Err(Refusal::Unwritable("a control character"));
    }
    let is_trimmed = |line: &str| line.trim_matches(lines::is_space) == line;
    let is_special = |letter: char| typed::is_unprintable(letter) || "\"'\\#;".contains(letter);
    match dialect {
        Dialect::Escaping if is_trimmed(value) && !value.contains(is_special) && !value.starts_with('=') => {
            Ok(value.to_owned())
        }
        Dialect::Escaping => Ok(typed::quoted(value)),
        Dialect::Quoting if is_plain_to_php(value) => Ok(value.to_owned()),
        Dialect::Quoting if !value.contains(['"', '\\']) && (expands || !value.contains('$')) => {
            Ok(format!("\"{value}\""))
        }
        Dialect::Quoting if expands => Err(Refusal::Unwritable("a quote or a backslash beside a reference")),
        Dialect::Quoting if !value.contains('\'') => Ok(format!("'{value}'")),
        Dialect::Quoting => Err(Refusal::Unwritable("both kinds of quote")),
        Dialect::Plain if !is_trimmed(value) || !value.lines().all(is_trimmed) => {
            Err(Refusal::Unwritable("white space at the start or end of a line"))
        }
        Dialect::Plain if value.contains("\n#") || value.contains("\n;") => {
            Err(Refusal::Unwritable("a line that starts like a comment"))
        }
        Dialect::Plain => Ok(value.to_owned()),
    }
}

/// PHP reads a bare `off` as empty, and a bare `E_ALL` as a constant.
fn is_plain_to_php(value: &str) -> bool {
    const WORDS: [&str; 8] = ["yes", "no", "on", "off", "true", "false", "null", "none"];
    value.chars().all(|letter| letter.is_alphanumeric() || "_-./:@".contains(letter))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(value))
        && (value.contains(char::is_lowercase) || !value.contains(char::is_uppercase))
}

fn continued(text: &str, spelled: &str, indent: &str) -> String {
    match spelled.starts_with(['"', '\'']) && spelled.ends_with(&spelled[..1]) {
        true => spelled.to_owned(),
        false => spelled.replace('\n', &format!("{}{indent}    ", splice::newline(text))),
    }
}

fn replaced(text: &str, entry: &Entry, spelled: &str) -> Splice {
    let mut range = without_comment(text, entry);
    let line_end = lines::end(text, range.end);
    if text[range.end..line_end].trim().is_empty() {
        range.end = line_end;
    }
    let is_spaced =
        entry.span.is_empty() && [" =", ":"].iter().any(|sign| text[..range.start].ends_with(sign));
    let gap = if is_spaced && !spelled.is_empty() { " " } else { "" };
    splice::replace(
        range,
        format!("{gap}{}", continued(text, spelled, splice::indent(text, entry.span.start))),
    )
}

/// After a secret, a view hides the comment too.
fn without_comment(text: &str, entry: &Entry) -> Range<usize> {
    let written = &text[entry.span.clone()];
    let is_bare = !written.contains('\n') && !written.starts_with(['"', '\'']);
    let comment = [" ; ", " # "].iter().filter_map(|marker| written.find(marker)).min().filter(|_| is_bare);
    entry.span.start..entry.span.start + comment.map_or(written.len(), |at| written[..at].trim_end().len())
}

/// A new key, after the last one of its section.
fn added(document: &Document, key: &Key, spelled: &str) -> Result<Splice, Refusal> {
    let text = document.text;
    let headers = headers(text);
    let live = || document.entries.iter().filter(|entry| !entry.commented && !entry.key.is_empty());
    // To Python and git these are one key, and Python rejects a file that has it twice.
    if live().any(|entry| entry.key.to_string().eq_ignore_ascii_case(&key.typed)) {
        return Err(Refusal::OtherCase);
    }
    let line = |name: &str, neighbour: Option<&Entry>| {
        let model = neighbour.or_else(|| live().next_back());
        let is_tight = model.map_or(document.file_name.contains("npmrc"), |entry| {
            text[..entry.span.start].strip_suffix('=').is_some_and(|before| !before.ends_with(' '))
        });
        let indent = neighbour.map_or("", |entry| splice::indent(text, entry.span.start));
        let line = format!(
            "{indent}{name}{}{}",
            if is_tight { "=" } else { " = " },
            continued(text, spelled, indent)
        );
        if name.is_empty() || name.contains('=') {
            Err(Refusal::BadKey)
        } else {
            Ok(line.trim_end_matches(' ').to_owned())
        }
    };
    let rests = headers.iter().enumerate().filter_map(|(index, (name, _))| {
        Some((index, key.rest_after(&KeyPath::default().child(name)).filter(|rest| !rest.is_empty())?))
    });
    let (name, next_header) = match (rests.rev().min_by_key(|(_, rest)| rest.len()), key.parts.split_last()) {
        (Some((index, rest)), _) => (joined(rest), index + 1),
        _ if key.typed.starts_with(['/', '@']) => (key.typed.clone(), 0),
        (None, Some((last, section))) if !section.is_empty() => {
            return Ok(splice::add_section(text, &joined(section), line(&last.name, None)?));
        }
        _ => (joined(&key.parts), 0),
    };
    let start = next_header.checked_sub(1).map(|own| lines::next(text, headers[own].1));
    let end = headers.get(next_header).map_or(text.len(), |(_, at)| *at);
    let last = live().rfind(|entry| (start.unwrap_or(0)..=end).contains(&entry.span.start));
    let at = match last {
        _ if next_header == headers.len() => text.len(),
        Some(entry) => lines::next(text, entry.span.end),
        None if document.file_name.contains("npmrc") => start.unwrap_or(0),
        None => start.ok_or(Refusal::NeedsSection)?,
    };
    Ok(splice::add_lines(text, at, &[line(&name, last)?]))
}

/// The name of each section, and where its line starts.
fn headers(text: &str) -> Vec<(&str, usize)> {
    let name = |line: Range<usize>| Some(text[line].trim_start().strip_prefix('[')?.split_once(']')?.0);
    lines::from(text, 0).filter_map(|line| Some((name(line.clone())?, line.start))).collect()
}

fn joined(parts: &[Part]) -> String {
    parts.iter().map(|part| &*part.name).collect::<Vec<_>>().join(".")
}

//! How far an env value reaches, and what the loaders make of it. Where they disagree, the longest reach is hidden.

use std::ops::Range;

use super::{Head, head};
use crate::entry::Cover;
use crate::secretlike::key_says_secret;
use crate::{Entry, KeyPath, lines, quoted};

pub struct Value {
    pub entry: Entry,
    /// The end of the value's last line.
    pub line_end: usize,
    /// The start of a comment on that line.
    pub comment: Option<usize>,
    /// A further assignment on that line.
    pub next: Option<Head>,
}

/// What ends a value before the end of its line.
enum Ending {
    Line,
    Comment(usize),
    Assignment(usize, Head),
}

pub fn read(text: &str, key: KeyPath, head: &Head, line_end: usize) -> Value {
    let start = lines::skip_blanks(&text[..line_end], head.value);
    let opens_quote = text[start..line_end].starts_with(['"', '\'', '`']);
    let closed = if opens_quote { closing_quote(text, start, line_end) } else { None };
    let (tail, line_end) = match closed {
        Some(closed) if closed > line_end => {
            (closed, lines::trim(text, closed..lines::end(text, closed)).end)
        }
        Some(closed) => (closed, line_end),
        None => (start, line_end),
    };
    let ending = if opens_quote && closed.is_none() {
        Ending::Line
    } else {
        ending(&text[..line_end], tail, &key, head)
    };
    let (end, line_end, comment, next) = match ending {
        Ending::Comment(at) => (at, line_end, Some(at), None),
        Ending::Assignment(at, next) => (at, line_end, None, Some(next)),
        Ending::Line => {
            let end =
                lines::pem_end(text, tail..line_end).unwrap_or_else(|| continued_end(text, tail..line_end));
            (end, end, None, None)
        }
    };
    let span = if end == start { head.value..head.value } else { lines::trim(text, start..end) };
    let mut entry = match closed {
        Some(closed) => quoted_entry(text, key, span, closed),
        None => plain_entry(text, key, span, head.declared),
    };
    if comment.is_some() && closed.is_none() && end > start {
        // `docker --env-file` knows no trailing comments.
        entry.also_reads(&text[start..line_end]);
    }
    Value { entry, line_end, comment, next }
}

/// The offset after the closing quote, unless that quote plainly belongs to a later key or comment.
fn closing_quote(text: &str, open: usize, line_end: usize) -> Option<usize> {
    if let Some(mark) = ["\"\"\"", "'''"].into_iter().find(|mark| text[open..].starts_with(mark))
        && let Some(length) = text[open + 3..].find(mark)
    {
        return Some(open + 3 + length + 3);
    }
    let closed = quoted::shell_end(text, open)?;
    if closed <= line_end {
        return Some(closed);
    }
    let last_line = lines::trim(text, text[..closed].rfind('\n')? + 1..lines::end(text, closed));
    let after = text[closed..last_line.end].trim_start();
    let assigns = head(&text[..last_line.end], last_line.start, false).is_some();
    let is_in_comment = text[last_line].starts_with('#');
    let ends_cleanly =
        matches!(after, "" | ";") || after.starts_with('#') && text[closed..].starts_with([' ', '\t']);
    (ends_cleanly || !assigns && !is_in_comment).then_some(closed)
}

/// Looks for a comment or a further assignment outside quotes. `line` ends where the line does.
fn ending(line: &str, from: usize, key: &KeyPath, current: &Head) -> Ending {
    let bytes = line.as_bytes();
    if !current.declared && memchr::memchr2(b'#', b';', &bytes[from..]).is_none() {
        return Ending::Line;
    }
    let follows_quote = matches!(bytes[from - 1], b'"' | b'\'');
    let mut quotes_pair_up = true;
    let mut at = from;
    while let Some(&byte) = bytes.get(at) {
        let after_blank = matches!(bytes[at - 1], b' ' | b'\t');
        match byte {
            b'\\' => at += 1,
            b'"' | b'\'' if quotes_pair_up => match quoted::shell_end(line, at) {
                Some(closed) => at = closed - 1,
                None if follows_quote => return Ending::Line,
                None => quotes_pair_up = false,
            },
            b'#' if after_blank => {
                let rest = &line[at + 1..];
                let is_one_word = !rest.is_empty() && !rest.contains([' ', '\t']);
                let in_smart_quotes = line[from..].starts_with(['“', '‘']) && rest.contains(['”', '’']);
                let may_be_value = is_one_word && !follows_quote && key_says_secret(key.name());
                // As in `'it\'s # 1'`, where the first quote only seemed to be closed.
                let still_quoted =
                    follows_quote && !line[from..at].trim().is_empty() && rest.contains(['"', '\'']);
                return if may_be_value || in_smart_quotes || still_quoted {
                    Ending::Line
                } else {
                    Ending::Comment(at)
                };
            }
            _ if at > from && after_blank && byte.is_ascii_alphabetic() => {
                if let Some(next) = next_assignment(line, at, current) {
                    let value_end = from + line[from..at].trim_end_matches([' ', '\t', ';', '&']).len();
                    return Ending::Assignment(value_end, next);
                }
            }
            _ => {}
        }
        at += 1;
    }
    Ending::Line
}

/// The second assignment of `export A=1 B=2` or `A=1; export B=2`.
fn next_assignment(line: &str, at: usize, current: &Head) -> Option<Head> {
    let exported = line[at..].starts_with("export ");
    let next = (exported || current.declared).then(|| head(line, at, true))??;
    let is_variable = next.name.len() > 1 && !line[next.name.clone()].contains(char::is_lowercase);
    let has_value = line[next.value..].starts_with(|c: char| c != '=' && !c.is_whitespace());
    (next.value == next.name.end + 1 && has_value && (exported || is_variable)).then_some(next)
}

/// Follows backslashes at line ends. One before a comment or a `KEY=` line only ends a Windows path.
fn continued_end(text: &str, first: Range<usize>) -> usize {
    let mut last = first;
    while lines::is_continued(&text[last.clone()]) {
        let Some(line) = lines::after(text, last.end).next().map(|line| lines::trim(text, line)) else {
            break;
        };
        let is_variable = |head: Head| head.declared || !text[head.name].contains(char::is_lowercase);
        let assigns = head(&text[..line.end], line.start, false).is_some_and(is_variable);
        if line.is_empty() || assigns || text[line.clone()].starts_with("# ") {
            break;
        }
        last = line;
    }
    last.end
}

fn quoted_entry(text: &str, key: KeyPath, span: Range<usize>, closed: usize) -> Entry {
    let (written, first) = (&text[span.clone()], &text[span.start..closed]);
    let mut entry = Entry::bare(key, span.clone(), quoted::loosely_read(first).replace("\r\n", "\n"));
    if first.contains('\\') {
        entry.also_reads(&first[1..first.len() - 1]);
    }
    if closed < span.end {
        entry.cover = Cover::Bare;
        let tail = &text[closed..span.end];
        if tail != ";" {
            entry.also_reads(&shell_reading(written));
            entry.also_reads(written);
            entry.also_reads(&quoted::loosely_read(tail.trim_start()));
            entry.also_reads(written[1..].strip_suffix(&first[..1]).unwrap_or_default());
        }
    }
    entry
}

fn plain_entry(text: &str, key: KeyPath, span: Range<usize>, declared: bool) -> Entry {
    let written = &text[span.clone()];
    if written.bytes().all(|byte| {
        byte.is_ascii() && !matches!(byte, b'#' | b';' | b',' | b'\\' | b'"' | b'\'' | b'`' | b' ')
    }) {
        return Entry::bare(key, span, written);
    }
    let value = if written.contains("\\\n") || written.contains("\\\r") {
        lines::join_continued(written)
    } else {
        written.replace("\r\n", "\n")
    };
    let mut entry = Entry::bare(key, span, value);
    entry.also_reads(written.split('#').next().unwrap_or_default().trim_end());
    entry.also_reads(written.trim_end_matches([';', ',']).trim_matches(['"', '\'', '`', '“', '”', '‘', '’']));
    entry.also_reads(&shell_reading(written));
    if declared {
        entry.also_reads(written.split([' ', ';']).next().unwrap_or_default());
    }
    entry
}

/// Quotes and backslashes taken out as a shell does, which joins `'a'"b"\ c` into one word.
fn shell_reading(written: &str) -> String {
    let mut out = String::with_capacity(written.len());
    let mut open = None;
    let mut chars = written.chars();
    while let Some(c) = chars.next() {
        match (c, open) {
            ('"' | '\'', None) => open = Some(c),
            _ if open == Some(c) => open = None,
            ('\\', None | Some('"')) => out.extend(chars.next().filter(|&escaped| escaped != '\n')),
            _ => out.push(c),
        }
    }
    out
}

//! Env files and shell profiles: which lines are assignments, and what their keys are.

mod value;

use std::ops::Range;

use crate::found::{Found, is_secret_key};
use crate::{KeyPath, lines};

/// Shell words that may stand before `KEY=value`, with their options.
const DECLARATIONS: &[&str] =
    &["export", "declare", "typeset", "readonly", "local", "set", "SET", "setenv", "env"];

/// The start of an assignment.
pub struct Head {
    pub name: Range<usize>,
    /// The offset after the `=` or `:`.
    pub value: usize,
    /// It follows `export` or the like, so the line is shell and may assign more than once.
    declared: bool,
}

pub fn scan(found: &mut Found) {
    let text = found.text;
    let mut at = 0;
    while at < text.len() {
        let line = lines::trim(text, at..lines::end(text, at));
        at = lines::next(text, statement(found, line));
    }
}

/// Reads what starts on `line`, and returns where it ends.
fn statement(found: &mut Found, line: Range<usize>) -> usize {
    let text = found.text;
    let content = &text[line.clone()];
    if content.is_empty() {
        return line.end;
    }
    if content.starts_with('#') {
        found.comment(&KeyPath::default(), line.clone());
        return line.end;
    }
    let is_name = |head: &Head| head.value < line.end || !is_secret_key(&text[head.name.clone()]);
    let first = head(&text[..line.end], line.start, false).filter(is_name);
    if let Some(head) = first.filter(|_| !found.ends_wrapped_base64(line.start, content)) {
        return assignments(found, head, line.end);
    }
    // As in `[ -n "$CI" ] && export TOKEN=…`.
    let export = content.find(" export ").map(|offset| line.start + offset + 1);
    if let Some((start, head)) =
        export.and_then(|start| Some((start, head(&text[..line.end], start, false)?)))
    {
        found.stray(line.start..start);
        return assignments(found, head, line.end);
    }
    let end = lines::pem_end(text, line.clone()).unwrap_or(line.end);
    found.stray(line.start..end);
    end
}

fn assignments(found: &mut Found, mut head: Head, mut line_end: usize) -> usize {
    let root = KeyPath::default();
    loop {
        let key = found.key(&root, &found.text[head.name.clone()], head.name.clone());
        let value = value::read(found.text, key, &head, line_end);
        line_end = value.line_end;
        found.push(value.entry);
        if let Some(comment) = value.comment {
            found.comment(&root, comment..line_end);
        }
        match value.next {
            Some(next) => head = next,
            None => return line_end,
        }
    }
}

/// The assignment that starts at `start`. `line` ends where its line does.
pub fn head(line: &str, start: usize, declared: bool) -> Option<Head> {
    // Nearly every line is `KEY=…`, and each call reads them all.
    let plain = start
        + line[start..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    if plain > start && line[plain..].starts_with('=') {
        return Some(Head { name: start..plain, value: plain + 1, declared });
    }
    let (name_start, command) = skip_declaration(line, start);
    let declared = declared || !command.is_empty();
    let (name, name_end) = name(line, name_start)?;
    let sign = lines::skip_blanks(line, name_end);
    let value = match line.as_bytes()[sign..] {
        [b'=', ..] => sign + 1,
        [b'+' | b'?' | b':', b'=', ..] => sign + 2,
        [b':'] | [b':', b' ' | b'\t', ..] => sign + 1,
        // fish and csh put only a space before the value.
        [_, ..] if matches!(command, "set" | "setenv") && sign > name_end => sign,
        _ => return None,
    };
    Some(Head { name, value, declared })
}

/// The offset after `export`, `set -gx` or the like, and that command.
fn skip_declaration(line: &str, start: usize) -> (usize, &str) {
    if line[start..].starts_with("$env:") {
        return (start + "$env:".len(), "");
    }
    let word_end = lines::skip(line, start, |c| c.is_ascii_alphabetic());
    let mut at = lines::skip_blanks(line, word_end);
    let command = &line[start..word_end];
    if at == word_end || !DECLARATIONS.contains(&command) || line[at..].starts_with(['=', ':']) {
        return (start, "");
    }
    while line[at..].starts_with('-') {
        at = lines::skip_blanks(line, lines::skip(line, at, |c| c == '-' || c.is_ascii_alphabetic()));
    }
    (at, command)
}

/// A key's span, and the offset after it and any quotes around it.
fn name(line: &str, start: usize) -> Option<(Range<usize>, usize)> {
    let is_key_char = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-' | '[' | ']');
    let quote = line[start..].chars().next().filter(|c| matches!(c, '"' | '\''));
    let first = start + usize::from(quote.is_some());
    let mut end = lines::skip(line, first, is_key_char);
    // .NET nests its keys as `Logging:Level`.
    let nested = lines::skip(line, end, |c| c == ':' || c.is_ascii_alphabetic());
    let is_capitalized =
        |part: &str| part.starts_with(char::is_uppercase) && part.contains(char::is_lowercase);
    let has_value = line[nested..].strip_prefix('=').is_some_and(|value| !matches!(value, "" | "="));
    if has_value && line[first..nested].split(':').all(is_capitalized) {
        end = nested;
    }
    let closed = quote.is_none_or(|quote| line[end..].starts_with(quote));
    (end > first && closed).then_some((first..end, end + usize::from(quote.is_some())))
}

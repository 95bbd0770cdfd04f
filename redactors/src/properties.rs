//! Java properties: a key ends at `=`, `:` or a space, and the rest of the line is its value.

use std::ops::Range;

use crate::found::{Found, is_secret_key};
use crate::quoted::{self, Unknown};
use crate::{Entry, KeyPath, lines};

pub fn scan(found: &mut Found) {
    let text = found.text;
    let mut at = 0;
    while at < text.len() {
        let line = lines::skip_blanks(text, at)..lines::end(text, at);
        let mut end = line.end;
        if text[line.clone()].starts_with(['#', '!']) {
            found.comment(&KeyPath::default(), line);
        } else if !line.is_empty() {
            end = logical_end(text, line.clone());
            setting(found, line, end);
        }
        at = lines::next(text, end);
    }
}

/// The end of the last line that backslashes or a PEM block join to `first`.
fn logical_end(text: &str, first: Range<usize>) -> usize {
    if !lines::is_continued(&text[first.clone()]) {
        return lines::pem_end(text, first.clone()).unwrap_or(first.end);
    }
    let mut last = first;
    while lines::is_continued(&text[last.clone()])
        && let Some(line) = lines::after(text, last.end).next()
    {
        last = line;
    }
    last.end
}

fn setting(found: &mut Found, first: Range<usize>, end: usize) {
    let text = found.text;
    let line = &text[..first.end];
    let name = first.start..key_end(line, first.start);
    let sign = lines::skip_blanks(line, name.end);
    let has_sign = line[sign..].starts_with(['=', ':']);
    let start = lines::skip_blanks(line, sign + usize::from(has_sign));
    let written_name = &text[name.clone()];
    let is_key = written_name.chars().all(|c| c.is_alphanumeric() || "_-.[]/\\ :=@%$*".contains(c))
        && written_name.starts_with(|c| c != '-')
        && !line[sign..].starts_with("://");
    // A word alone is a key to Java, but more likely the rest of a value that lost its backslash.
    let is_alone = start == end && (!has_sign || is_secret_key(written_name));
    if !is_key || is_alone || found.ends_wrapped_base64(first.start, text[first.clone()].trim_end()) {
        return found.stray(first.start..end);
    }
    let key = found.key(&KeyPath::default(), &quoted::unescape(written_name, Unknown::DropBackslash), name);
    let written = &text[start..end];
    let is_continued = lines::is_continued(&line[start..]);
    let joined = if is_continued { lines::join_continued(written) } else { written.to_owned() };
    let mut entry = Entry::bare(key, start..end, quoted::unescape(&joined, Unknown::DropBackslash));
    entry.also_reads(joined.trim_end().trim_matches(['"', '\'']));
    entry.also_reads(joined.split(" #").next().unwrap_or_default().trim_end());
    found.push(entry);
}

fn key_end(line: &str, start: usize) -> usize {
    let mut escaped = false;
    let ends_key = |c: char| {
        let ends = !escaped && (c == '=' || c == ':' || c.is_whitespace());
        escaped = !escaped && c == '\\';
        ends
    };
    line[start..].find(ends_key).map_or(line.len(), |offset| start + offset)
}

//! INI files in their many dialects: Python's, git's, npm's, MySQL's and AWS's.

use std::ops::Range;

use crate::found::{Found, is_secret_key};
use crate::secretlike::key_says_secret;
use crate::{Entry, KeyPath, lines, quoted};

pub fn scan(found: &mut Found) {
    let text = found.text;
    let mut section = KeyPath::default();
    let mut at = 0;
    while at < text.len() {
        let line = lines::trim(text, at..lines::end(text, at));
        let mut end = line.end;
        if text[line.clone()].starts_with(['#', ';']) {
            found.comment(&section, line);
        } else if let Some(name) = section_name(text, line.clone()) {
            section = found.key(&KeyPath::default(), &text[name.clone()], name.clone());
            found.comment(&section, lines::trim(text, name.end + 1..line.end));
        } else if let Some((name, value)) =
            head(text, line.clone()).filter(|_| !found.ends_wrapped_base64(at, &text[line.clone()]))
        {
            let key = found.key(&section, &text[name.clone()], name);
            end = value_end(text, value..line.end, line.start - at);
            read_value(found, &section, key, value..end);
        } else {
            end = lines::pem_end(text, line.clone()).unwrap_or(end);
            found.stray(line.start..end);
        }
        at = lines::next(text, end);
    }
}

/// The name in `[name]`, if at most a comment follows.
fn section_name(text: &str, line: Range<usize>) -> Option<Range<usize>> {
    let (name, rest) = text[line.clone()].strip_prefix('[')?.split_once(']')?;
    let is_header =
        (rest.is_empty() || rest.trim_start().starts_with(['#', ';'])) && !name.starts_with(['"', '\'']);
    is_header.then_some(line.start + 1..line.start + 1 + name.len())
}

/// The key of `key = value` or `key: value`, and the offset after the sign.
fn head(text: &str, line: Range<usize>) -> Option<(Range<usize>, usize)> {
    let content = &text[line.clone()];
    // npm's keys hold a colon: `//registry.example/:_authToken` and `@scope:registry`.
    let is_npm = content.starts_with("//") || content.starts_with('@');
    let sign = if is_npm { content.find('=') } else { content.find(['=', ':']) }?;
    let (name, rest) = (content[..sign].trim_end(), &content[sign + 1..]);
    let is_key_char = |c: char| {
        c.is_alphanumeric() || "_-.[]*".contains(c) || if is_npm { "/:@${}~".contains(c) } else { c == ' ' }
    };
    let is_url = content[sign..].starts_with("://");
    let has_password =
        is_npm && name.starts_with("//") && name.split('/').nth(2).is_some_and(|host| host.contains('@'));
    // In `password hunter=2`, the sign is part of the value.
    let is_phrase =
        name.split_once(' ').is_some_and(|(first, _)| key_says_secret(first) && name.len() == sign);
    let is_padding = rest.is_empty() && is_secret_key(name);
    let is_key = !name.is_empty()
        && name.chars().all(is_key_char)
        && !(is_url || has_password || is_phrase || is_padding);
    is_key.then_some((line.start..line.start + name.len(), line.start + sign + 1))
}

/// A value goes on in a PEM block, in quotes, after a backslash, and in lines indented deeper than its key.
fn value_end(text: &str, first: Range<usize>, key_indent: usize) -> usize {
    if let Some(end) = lines::pem_end(text, first.clone()).or_else(|| quoted_end(text, first.clone())) {
        return end;
    }
    let mut last = first.clone();
    for whole in lines::after(text, first.end) {
        let line = lines::trim(text, whole.clone());
        let content = &text[line.clone()];
        let is_continued = lines::is_continued(&text[last.clone()]);
        if content.is_empty() && !is_continued {
            continue;
        }
        let is_header = section_name(text, line.clone()).is_some();
        let is_indented = line.start - whole.start > key_indent;
        let is_comment = content.starts_with("# ") || content.starts_with("; ");
        if content.is_empty()
            || is_header
            || is_comment
            || is_setting(content)
            || !(is_continued || is_indented)
        {
            break;
        }
        last = line;
    }
    last.end
}

/// Whether a line that could continue a value is plainly a setting, as in AWS's nested ones.
fn is_setting(content: &str) -> bool {
    let Some((name, value)) = content.split_once('=') else { return false };
    let is_name =
        name.trim_end().chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-.".contains(c));
    is_name
        && !name.is_empty()
        && !value.is_empty()
        && !value.starts_with('=')
        && (name.ends_with(' ') || name.contains('_') || key_says_secret(name))
}

/// The end of a quoted value that spans lines, as PHP allows.
fn quoted_end(text: &str, first: Range<usize>) -> Option<usize> {
    let open = lines::trim(text, first.clone()).start;
    let closed = text[open..first.end].starts_with(['"', '\'']).then(|| quoted::shell_end(text, open))??;
    (closed > first.end && text[closed..lines::end(text, closed)].trim().is_empty()).then_some(closed)
}

fn read_value(found: &mut Found, section: &KeyPath, key: KeyPath, after_sign: Range<usize>) {
    let text = found.text;
    let whole = lines::trim(text, after_sign.clone());
    let comment = comment_start(text, whole.clone());
    // Python and AWS read a trailing comment as part of the value, so after a secret it is hidden too.
    let stays = |&at: &usize| {
        at == whole.start || text[..at].trim_end().ends_with(['"', '\'']) || !key_says_secret(key.name())
    };
    let kept_comment = comment.filter(stays);
    let mut span = lines::trim(text, whole.start..kept_comment.unwrap_or(whole.end));
    if span.is_empty() {
        span = after_sign.start..after_sign.start;
    }
    let written = &text[span.clone()];
    let is_quoted = written.starts_with(['"', '\'']) && quoted::shell_end(written, 0) == Some(written.len());
    let value = if is_quoted {
        quoted::loosely_read(written)
    } else {
        written.lines().map(str::trim).collect::<Vec<_>>().join("\n")
    };
    let mut entry = Entry::bare(key, span, value);
    if !entry.value.expose().is_empty() {
        entry.also_reads(&text[whole.clone()]);
        entry
            .also_reads(text[whole.start..comment.unwrap_or(whole.end)].trim_end().trim_matches(['"', '\'']));
        entry.also_reads(
            written.split(['#', ';']).next().filter(|_| !is_quoted).unwrap_or_default().trim_end(),
        );
        if written.contains('\n') {
            entry.also_reads(&lines::join_continued(written));
        }
    }
    found.push(entry);
    if let Some(start) = kept_comment {
        found.comment(section, start..whole.end);
    }
}

/// Where ` # ` or ` ; ` follows a value of one line, outside its quotes.
fn comment_start(text: &str, value: Range<usize>) -> Option<usize> {
    let written = &text[value.clone()];
    if written.contains('\n') {
        return None;
    }
    let from = if written.starts_with(['"', '\'']) { quoted::shell_end(written, 0)? } else { 0 };
    let mut markers =
        written[from..].match_indices(['#', ';']).map(|(offset, _)| value.start + from + offset);
    markers.find(|&at| text[..at].ends_with([' ', '\t']) && text[at + 1..value.end].starts_with(' '))
}

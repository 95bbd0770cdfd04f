//! What can be recognised in broken text without a parser: keys, short values, blocks and templates.

use std::ops::Range;

use crate::secretlike::key_says_secret;
use crate::{Format, KeyPath, json, lines, quoted};

pub const CONFLICT_MARKERS: &[&str] = &["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

pub fn is_template(text: &str) -> bool {
    ["{{", "{%", "{#", "<%"].iter().any(|opening| text.starts_with(opening))
}

pub fn width(indentation: &str) -> usize {
    indentation.chars().map(|c| if c == '\t' { 8 } else { 1 }).sum()
}

/// The end of the lines after `at` that are indented deeper than `indent`, with any markers and templates among them.
pub fn indented_end(text: &str, at: usize, indent: usize) -> Option<usize> {
    let mut end = None;
    for whole in lines::after(text, at) {
        let line = lines::trim(text, whole.clone());
        let content = &text[line.clone()];
        if !content.is_empty() && width(&text[whole.start..line.start]) > indent {
            end = Some(line.end);
        } else if !content.is_empty()
            && !is_template(content)
            && !CONFLICT_MARKERS.iter().any(|marker| content.starts_with(marker))
        {
            break;
        }
    }
    end
}

/// The end of a closed string, a literal or a word in brackets, if only punctuation or a comment follows it.
pub fn short_end(line: &str, start: usize, in_brackets: bool) -> Option<usize> {
    let is_quoted = line[start..].starts_with(['"', '\'']);
    let end = if is_quoted {
        quoted::shell_end(line, start)?
    } else if in_brackets && line[start..].starts_with(char::is_alphabetic) {
        lines::skip(line, start, |c| c.is_alphanumeric() || "_-.".contains(c))
    } else {
        json::literal(line, start, KeyPath::default())?.span.end
    };
    let after = line[end..].trim_start();
    let starts_comment =
        after.len() < line.len() - end && (after.starts_with("# ") || after.starts_with("// "));
    (after.is_empty() || after.starts_with([',', '}', ']']) || starts_comment).then_some(end)
}

/// The name of a key that starts at `start`, and the offset after its sign.
pub fn head(format: Format, line: &str, start: usize) -> Option<(Range<usize>, usize)> {
    let quote = line[start..].chars().next().filter(|c| matches!(c, '"' | '\''));
    let first = start + usize::from(quote.is_some());
    let others = if quote.is_some() { "_-./$@: " } else { "_-./$" };
    let name = first..if line[first..].starts_with("<<:") {
        first + 2
    } else {
        lines::skip(line, first, |c| c.is_alphanumeric() || others.contains(c))
    };
    if name.is_empty() || quote.is_some_and(|quote| !line[name.end..].starts_with(quote)) {
        return None;
    }
    let sign = lines::skip_blanks(line, name.end + usize::from(quote.is_some()));
    let is_sure = match line.as_bytes()[sign..] {
        [b':'] | [b':', b' ' | b'\t' | b'"' | b'\'', ..] => true,
        [b':', b'/', b'/', ..] | [b'=', b'=', ..] => false,
        [b':', ..] => quote.is_some() || key_says_secret(&line[name.clone()]),
        [b'='] => sign > name.end,
        [b'=', ..] => true,
        [b'{'] => return (format == Format::Hcl && quote.is_none()).then_some((name, sign)),
        _ => false,
    };
    is_sure.then_some((name, sign + 1))
}

//! The fallback for text that doesn't parse: it keeps brackets, comments and what is surely a key, and hides the rest.

mod shapes;

use std::ops::Range;

use self::shapes::{CONFLICT_MARKERS, head, indented_end, is_template, short_end, width};
use crate::found::Found;
use crate::{Entry, Format, KeyPath, Kind, hcl, lines, quoted};

struct Outline<'f, 'a> {
    found: &'f mut Found<'a>,
    /// The TOML table around this line.
    table: KeyPath,
    /// The last key, which also names the list items after it.
    key: KeyPath,
    open_brackets: usize,
    /// A search for the end of a heredoc or comment has failed. Repeating it could take quadratic time.
    ran_out: bool,
}

pub fn scan(found: &mut Found) {
    let text = found.text;
    let (table, key) = Default::default();
    let mut outline = Outline { found, table, key, open_brackets: 0, ran_out: false };
    let mut at = 0;
    while at < text.len() {
        at = lines::next(text, outline.line(at..lines::end(text, at)));
    }
}

impl Outline<'_, '_> {
    /// Reads what starts on this line, and returns where it ends.
    fn line(&mut self, whole: Range<usize>) -> usize {
        let text = self.found.text;
        let line = lines::trim(text, whole.clone());
        let content = &text[line.clone()];
        if let Some(marker) = CONFLICT_MARKERS.iter().find(|marker| content.starts_with(**marker)) {
            self.found.stray(line.start + marker.len()..line.end);
            return line.end;
        }
        if content == "---" || content == "..." {
            return line.end;
        }
        let mut at = self.table_header(line.clone(), line.start == whole.start).unwrap_or(line.start);
        let mut key_start = line.start;
        while at < line.end {
            let rest = &text[at..line.end];
            if let Some(end) = self.comment(at..line.end).or_else(|| self.punctuation(at, rest)) {
                at = end;
            } else if let Some((name, end)) = head(self.found.format, &text[..line.end], at) {
                self.key = self.found.key(&self.table, &text[name.clone()], name);
                key_start = at;
                at = self.after_sign(
                    lines::skip_blanks(&text[..line.end], end),
                    whole.start..line.end,
                    key_start,
                );
            } else {
                at = self.value(at, whole.start..line.end, key_start);
            }
            at = lines::skip_blanks(text, at);
        }
        if at > line.end {
            self.found.stray(at..lines::end(text, at));
        }
        at
    }

    /// What follows a sign is a value, even if it looks like a key or a comment.
    fn after_sign(&mut self, at: usize, line: Range<usize>, key_start: usize) -> usize {
        let rest = &self.found.text[at..line.end];
        let is_container = rest.starts_with(['{', '[']) && !is_template(rest);
        if rest.is_empty() || is_container || rest.starts_with("# ") || rest.starts_with("// ") {
            return at;
        }
        let end = self.value(at, line, key_start);
        self.key = KeyPath::default();
        end
    }

    /// The offset after `[table]` or `[[table]]`. Inside a list, only a bare name at the margin counts as one.
    fn table_header(&mut self, line: Range<usize>, at_margin: bool) -> Option<usize> {
        let text = &self.found.text[..line.end];
        let start = lines::skip(text, line.start, |c| c == '[');
        let end = lines::skip(text, start, |c| c.is_alphanumeric() || "_-.\"".contains(c));
        let closed = lines::skip(text, end, |c| c == ']');
        let is_name =
            text[start..end].starts_with(char::is_alphabetic) && (at_margin || self.open_brackets == 0);
        let is_alone = closed == line.end || text[closed..].trim_start().starts_with('#');
        if self.found.format != Format::Toml || start == line.start || !is_name || !is_alone {
            return None;
        }
        self.table = self.found.key(&KeyPath::default(), &text[start..end], start..end);
        (self.key, self.open_brackets) = (KeyPath::default(), 0);
        Some(lines::skip_blanks(text, closed))
    }

    fn comment(&mut self, rest: Range<usize>) -> Option<usize> {
        let text = self.found.text;
        let has_slashes = matches!(self.found.format, Format::Json | Format::Hcl);
        let is_apart = rest.start == 0 || text[..rest.start].ends_with(lines::is_space);
        let end = match text.as_bytes()[rest.clone()] {
            [b'#', ..] if is_apart => rest.end,
            [b'/', b'/', ..] if has_slashes && is_apart => rest.end,
            [b'/', b'*', ..] if has_slashes => {
                self.search(|| Some(rest.start + text[rest.start + 2..].find("*/")? + 4))?
            }
            _ => return None,
        };
        self.found.comment(&self.table, rest.start..end);
        Some(end)
    }

    fn punctuation(&mut self, at: usize, rest: &str) -> Option<usize> {
        match rest.as_bytes() {
            _ if is_template(rest) => return None,
            [b'[' | b'{', ..] => self.open_brackets += 1,
            [b']' | b'}', ..] => self.open_brackets = self.open_brackets.saturating_sub(1),
            [b',', ..] | [b'-'] | [b'-', b' ', ..] => {}
            _ => return None,
        }
        Some(at + 1)
    }

    /// Hides the value at `start`, which takes the rest of the line unless it plainly ends sooner.
    fn value(&mut self, start: usize, line: Range<usize>, key_start: usize) -> usize {
        let text = self.found.text;
        let end = short_end(&text[..line.end], start, self.open_brackets > 0)
            .or_else(|| self.long_end(start..line.end, width(&text[line.start..key_start])))
            .unwrap_or(line.end);
        let written = &text[start..end];
        let mut entry = Entry::new(
            self.key.clone(),
            start..end,
            Kind::Text,
            quoted::loosely_read(written),
            self.found.format.cover(),
        );
        if let Some((_, body)) = written.split_once('\n') {
            entry.also_reads(body.trim());
        }
        let before_comment = written.split(" #").next().unwrap_or_default();
        entry.also_reads(
            before_comment.trim_end_matches([',', ';', ' ', '}', ']']).trim_matches(['"', '\'', '“', '”']),
        );
        self.found.push(entry);
        end
    }

    /// The end of a value that spans lines. Lines inside it can look like keys and comments.
    fn long_end(&mut self, first: Range<usize>, key_indent: usize) -> Option<usize> {
        let text = self.found.text;
        let written = &text[first.clone()];
        if let Some(mark) = ["\"\"\"", "'''"].into_iter().find(|mark| written.starts_with(mark)) {
            let closed = first.start + 3 + text[first.start + 3..].find(mark)? + 3;
            return Some(closed.max(first.end));
        }
        if written.starts_with("<<") && self.found.format == Format::Hcl {
            return self
                .search(|| hcl::heredoc(text, first.start, KeyPath::default()))
                .map(|heredoc| heredoc.span.end);
        }
        let is_block_header = |word: &str| word.starts_with(['|', '>']) && word.len() <= 3;
        let opens_block =
            written.split(' ').find(|word| !word.starts_with(['!', '&'])).is_some_and(is_block_header);
        let opens_quote = written.starts_with(['"', '\'']) && quoted::shell_end(written, 0).is_none();
        if self.found.format == Format::Yaml && (opens_block || opens_quote) {
            return indented_end(text, first.end, key_indent);
        }
        lines::pem_end(text, first)
    }

    fn search<T>(&mut self, search: impl FnOnce() -> Option<T>) -> Option<T> {
        let result = if self.ran_out { None } else { search() };
        self.ran_out = result.is_none();
        result
    }
}

//! Comments: commented-out settings lose their values, also those that run over several lines.

mod prose;
mod setting;

use std::ops::Range;

use crate::entry::Cover;
use crate::found::is_secret_key;
use crate::secretlike::{is_secret_word, key_says_secret};
use crate::{Entry, Format, KeyPath, Kind, lines, quoted};

/// Remembers a commented-out value that goes on in the next comment line.
#[derive(Default)]
pub struct Comments {
    open: Option<(KeyPath, Open)>,
    /// The end of the comment line read last.
    end: usize,
}

enum Open {
    /// Up to a closing quote, bracket, heredoc marker or PEM footer.
    Until(String),
    Backslash,
    /// A YAML block, whose lines are indented deeper than this.
    Block(usize),
    /// After `key:` or `key =`: list items, and lines indented deeper than this.
    Children(usize),
}

/// One line of a comment, and where its entries go.
struct Line<'a> {
    format: Format,
    /// The file's text up to the end of this line.
    text: &'a str,
    parent: &'a KeyPath,
    /// Columns between the marker and the content.
    indent: usize,
    entries: &'a mut Vec<Entry>,
}

impl Comments {
    pub fn read(
        &mut self,
        format: Format,
        text: &str,
        parent: &KeyPath,
        span: Range<usize>,
        entries: &mut Vec<Entry>,
    ) {
        let gap = text.get(self.end..span.start).unwrap_or_default();
        if self.open.is_some() && (!gap.trim_start().is_empty() || gap.matches('\n').count() > 1) {
            self.open = None;
        }
        self.end = span.end;
        let block = text[span.clone()].strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
        let end = span.end - block.map_or(0, |_| "*/".len());
        for line in lines::from(&text[..end], span.start) {
            let marker_end = marker_end(&text[..line.end], line.start, line.start == span.start);
            let content = lines::trim(text, marker_end..line.end);
            if !content.is_empty() {
                let indent = content.start - marker_end;
                self.line(
                    &mut Line { format, text: &text[..content.end], parent, indent, entries },
                    content.start,
                );
            }
        }
    }

    fn line(&mut self, line: &mut Line, start: usize) {
        let content = &line.text[start..];
        let whole = start..line.text.len();
        let (key, still_open) = match self.open.take() {
            Some((key, Open::Until(closer)))
                if closer.len() > 1
                    || !setting::starts_variable(line, start)
                        && !setting::is_in_list(line, start, &closer) =>
            {
                (key, (!content.contains(&closer)).then_some(Open::Until(closer)))
            }
            Some((key, Open::Backslash)) if !setting::starts_variable(line, start) => {
                (key, lines::is_continued(content).then_some(Open::Backslash))
            }
            Some((key, Open::Block(indent))) if line.indent > indent => (key, Some(Open::Block(indent))),
            Some((key, Open::Children(indent)))
                if line.indent > indent
                    || content.starts_with("- ")
                    || !content.contains(' ') && key_says_secret(key.name()) =>
            {
                self.open = setting::read(line, start, Some(&key)).or(Some((key, Open::Children(indent))));
                return;
            }
            Some((key, Open::Until(closer))) if closer == "]" => {
                self.open = setting::read(line, start, Some(&key)).or(Some((key, Open::Until(closer))));
                return;
            }
            _ => return self.open = setting::read(line, start, None),
        };
        if content.contains(char::is_alphanumeric) || still_open.is_some() {
            line.value(&key, whole);
        }
        self.open = still_open.map(|open| (key, open));
    }
}

/// The offset after `#`, `##`, `//`, `;`, `!`, `/*`, or the ` *` that starts a line of a block comment.
fn marker_end(line: &str, start: usize, is_first: bool) -> usize {
    let first = lines::skip_blanks(line, start);
    match line[first..].chars().next() {
        // An npmrc key starts with `//` too, so only the marker's own character is skipped.
        Some('/') if is_first => lines::skip(line, first, |c| c == '/' || c == '*'),
        Some(marker) if is_first || marker == '*' => lines::skip(line, first, |c| c == marker),
        _ => start,
    }
}

impl Line<'_> {
    /// Hides the value of a commented-out setting.
    fn value(&mut self, key: &KeyPath, span: Range<usize>) {
        let written = &self.text[span.clone()];
        let cover = self.format.cover();
        let mut entry = Entry::new(key.clone(), span, Kind::Text, quoted::loosely_read(written), cover);
        entry.also_reads(written.trim_end_matches([',', ';', '\\']).trim_matches(['"', '\'', '[', ']']));
        if !written.starts_with(['"', '\'']) {
            entry.also_reads(written.split('#').next().unwrap_or_default().trim_end());
            entry.also_reads(
                written.split(' ').next().filter(|word| is_secret_word(word)).unwrap_or_default(),
            );
        }
        self.push(entry);
    }

    /// Hides words of prose.
    fn words(&mut self, key: KeyPath, span: Range<usize>) {
        self.push(Entry::written(self.text, key, span, Cover::Bare));
    }

    /// The path of the key at `name`. One that is itself a secret is hidden.
    fn key(&mut self, name: Range<usize>) -> KeyPath {
        if is_secret_key(&self.text[name.clone()]) {
            self.words(KeyPath::default(), name);
            return KeyPath::default();
        }
        self.parent.child(&self.text[name])
    }

    fn push(&mut self, mut entry: Entry) {
        entry.commented = true;
        self.entries.push(entry);
    }
}

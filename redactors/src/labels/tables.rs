//! The column under a heading that says secret: in CSV, between borders, or lined up with blanks.

use std::ops::Range;

use super::Scanner;
use super::judge::Proof;
use super::label::Label;
use super::literal::{LONGEST, Literal};
use super::text::{byte_at, contains, line_after, line_before, run, starts_with_sign};
use crate::secretlike::words::{has_word, is_name_byte};

/// The first that a heading has parts its cells. Two blanks stand for two or more.
const BORDERS: [&str; 7] = ["│", "┃", "|", "\t", ",", ";", "  "];

impl Scanner<'_> {
    fn cell(&mut self, label: &Label, cell: &Range<usize>) {
        // Lines of YAML can line up like a table, and a pair is judged by its own key.
        if !contains(&self.text[cell.clone()], ": ") {
            self.judge(label, &Literal::enclosed(cell.clone()), Proof::Assigned);
        }
    }

    /// The rows of `INSERT INTO table (columns) VALUES (…), (…)`. Whether the line starts such a statement.
    fn sql_rows(&mut self, line: Range<usize>) -> bool {
        let text = self.text;
        let bracket = |from: usize, sign: u8| {
            Some(run(text, from, LONGEST, |byte| byte != sign && byte != b';'))
                .filter(|&at| byte_at(text, at) == sign)
        };
        let Some(open) = text[line.clone()]
            .contains(&b'(')
            .then(|| bracket(line.start, b'('))
            .flatten()
            .filter(|&open| has_word(&text[line.start..open], "into"))
        else {
            return false;
        };
        let Some(mut at) = bracket(open, b')') else { return false };
        let labels: Vec<_> =
            cells(text, open + 1..at, ",").into_iter().map(|cell| Label::at(text, cell)).collect();
        while let Some(open) = bracket(at, b'(').filter(|open| open - at < 32) {
            at = open;
            for label in &labels {
                let value = Literal::at(
                    text,
                    run(text, (at + 1).min(text.len()), 80, |byte| byte.is_ascii_whitespace()),
                );
                if let Some(label) = label.as_ref().filter(|_| value.is_quoted) {
                    self.cell(label, &value.span);
                }
                at = run(text, value.end, 80, |byte| !b",)".contains(&byte));
            }
        }
        self.read_to.table = at.max(line.end);
        true
    }

    pub(super) fn column(&mut self, label: &Label) {
        let text = self.text;
        let start = label.span.start - line_before(text, label.span.start).len();
        let end = label.span.end + line_after(text, label.span.end).len();
        if start < self.read_to.table {
            return;
        }
        self.read_to.table = end;
        let is_code =
            |byte: &u8| matches!(byte, b'=' | b':' | b'{' | b'\'' | b'[' | b'<' | b'>' | b'&' | b'!');
        if self.sql_rows(start..end) || text[start..end].iter().any(is_code) {
            return;
        }
        let has = |border: &&str| super::text::contains(text[start..end].trim_ascii(), border);
        let Some(border) = BORDERS.into_iter().find(has) else { return };
        let headings = cells(text, start..end, border);
        let is_heading = |cell: &Range<usize>| {
            cell.len() <= 40
                && text[cell.clone()].iter().all(|&byte| is_name_byte(byte) || b" ()*#/".contains(&byte))
        };
        if !headings.iter().all(is_heading) || headings.iter().filter(|cell| !cell.is_empty()).count() < 2 {
            return;
        }
        let labels: Vec<_> = headings.iter().map(|cell| Label::at(text, cell.clone())).collect();
        let mut at = run(text, end, 2, |byte| b"\r\n".contains(&byte));
        while at < text.len() {
            let row = at..run(text, at, LONGEST, |byte| byte != b'\n');
            let is_rule = !row.is_empty() && !text[row.clone()].iter().any(u8::is_ascii_alphanumeric);
            let cells = cells(text, row.clone(), border);
            if cells.len() == headings.len() {
                for (label, cell) in labels.iter().zip(cells) {
                    label.iter().for_each(|label| self.cell(label, &cell));
                }
            } else if !is_rule {
                // Where a cell is empty, only its place tells a column.
                let below = |heading: &Range<usize>| {
                    cells.iter().find(|cell| cell.start - row.start == heading.start - start)
                };
                if border != "  " || headings.iter().filter_map(below).count() < 2 {
                    break;
                }
                for (label, cell) in labels.iter().zip(headings.iter().map(below)) {
                    label.iter().zip(cell).for_each(|(label, cell)| self.cell(label, cell));
                }
            }
            (self.read_to.table, at) = (row.end, row.end + 1);
        }
    }
}

/// The cells of a line, without their padding and quotes.
fn cells(text: &[u8], line: Range<usize>, border: &str) -> Vec<Range<usize>> {
    let (mut cells, mut start, mut is_quoted) = (Vec::new(), line.start, false);
    for at in line.start..=line.end {
        is_quoted ^= border == "," && text.get(at) == Some(&b'"');
        // A heading's heavy border has light ones below it.
        let borders = |border: &str| starts_with_sign(&text[at..line.end], border);
        if at >= start
            && (at == line.end || (!is_quoted && (borders(border) || (border == "┃" && borders("│")))))
        {
            let is_padding = |byte: u8| byte.is_ascii_whitespace() || b"\"`".contains(&byte);
            let first = run(&text[..at], start, usize::MAX, is_padding);
            let cell = first..super::text::run_back(text, at, at - first, is_padding);
            if !cell.is_empty() || border != "  " {
                cells.push(cell);
            }
            start = at + border.len();
        }
    }
    cells
}

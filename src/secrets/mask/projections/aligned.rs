//! Reads the columns of a table that has no borders, as PowerShell and many logs print one.
//!
//! A wrapped cell goes on in an indented line, below its start. Two blanks part one cell from the next.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem::Finder;
use memchr::{memchr, memrchr};

use super::Projection;

const GAP: &[u8] = b"  ";
const WIDEST_ROW: usize = 400;

pub(super) fn columns(text: &[u8]) -> Projection {
    let (mut joined, gaps, indents) = (Projection::default(), Finder::new(GAP), Finder::new(b"\n  "));
    let mut at = 0;
    while let Some(found) = indents.find(&text[at..]) {
        let mut start = memrchr(b'\n', &text[..at + found]).map_or(0, |newline| newline + 1);
        let mut columns: BTreeMap<usize, Vec<Range<usize>>> = BTreeMap::new();
        loop {
            at = memchr(b'\n', &text[start..]).map_or(text.len(), |newline| start + newline);
            let row = &text[start..at.min(start + WIDEST_ROW)];
            // Until a row has two cells, this is only indented text.
            if !columns.is_empty() || gaps.find(row.trim_ascii()).is_some() {
                for cell in cells(row, &gaps) {
                    let letters = row[..cell.start].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
                    columns.entry(letters).or_default().push(start + cell.start..start + cell.end);
                }
            }
            if !text[at..].starts_with(indents.needle()) {
                break;
            }
            start = at + 1;
        }
        columns.into_values().for_each(|cells| joined.add_column(text, cells));
    }
    joined
}

fn cells<'a>(row: &'a [u8], gaps: &'a Finder) -> impl Iterator<Item = Range<usize>> + 'a {
    let (row, mut end) = (row.trim_ascii_end(), 0);
    std::iter::from_fn(move || {
        let start = row.len() - row[end..].trim_ascii_start().len();
        end = gaps.find(&row[start..]).map_or(row.len(), |gap| start + gap);
        (start < end).then_some(start..end)
    })
}

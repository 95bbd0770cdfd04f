//! Reads the columns of a table that has no borders, as PowerShell and many logs print one.
//!
//! A wrapped cell goes on in an indented line, below its start. Two blanks part one cell from the next.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memchr;

use super::Projection;
use super::wraps::indent;

const GAP: &[u8; 2] = b"  ";
const WIDEST_ROW: usize = 400;

/// Adds the table that starts with this line, if one does, and returns where that ends.
pub(super) fn add_table(text: &[u8], line: Range<usize>, joined: &mut Projection) -> Option<usize> {
    let (first, next) = (&text[line.clone()], &text[line.end + 1..]);
    let depth = indent(next);
    // This runs for every line of source code, where the line above is nearly always as deep.
    if depth <= GAP.len() || first.len() <= depth || depth <= indent(first) + GAP.len() {
        return None;
    }
    // A cell starts after a blank. In ASCII, a column is a byte.
    if !first[depth - 1].is_ascii_whitespace() && first[..depth].is_ascii() {
        return None;
    }
    cells(first).take_while(|(column, _)| *column <= depth).find(|(column, _)| *column == depth)?;
    let (mut columns, mut start) = (BTreeMap::<usize, Vec<Range<usize>>>::new(), line.start);
    loop {
        let end = memchr(b'\n', &text[start..]).map_or(text.len(), |newline| start + newline);
        for (column, cell) in cells(&text[start..end]) {
            columns.entry(column).or_default().push(start + cell.start..start + cell.end);
        }
        start = end + 1;
        if text.get(start..).is_none_or(|next| indent(next) < depth) {
            columns.into_values().for_each(|cells| joined.add_column(text, cells));
            return Some(end);
        }
    }
}

/// Each with the number of letters before it.
fn cells(row: &[u8]) -> impl Iterator<Item = (usize, Range<usize>)> {
    let (row, mut cell, mut column) = (row[..row.len().min(WIDEST_ROW)].trim_ascii_end(), 0..0, 0);
    std::iter::from_fn(move || {
        let start = row.len() - row[cell.end..].trim_ascii_start().len();
        column += row[cell.start..start].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        let length = row[start..].array_windows().position(|pair| pair == GAP);
        cell = start..length.map_or(row.len(), |length| start + length);
        (!cell.is_empty()).then(|| (column, cell.clone()))
    })
}

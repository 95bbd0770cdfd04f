//! Reads a table column by column, so that a cell which is wrapped over several rows is whole again.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr2_iter, memrchr};

use super::Projection;

/// The first byte of `│`, `┃`, `║` and the dashed lines.
const BOX_LEAD: u8 = 0xe2;
const MOST_COLUMNS: usize = 64;

pub(super) fn columns(text: &[u8]) -> Projection {
    let (mut joined, mut columns) = (Projection::default(), Vec::<Vec<_>>::new());
    let mut next_line = 0;
    while let Some(found) = text.get(next_line..).and_then(|rest| memchr2(b'|', BOX_LEAD, rest)) {
        let mut start = next_line;
        if let Some(newline) = memrchr(b'\n', &text[start..start + found]) {
            start += newline + 1;
            columns.drain(..).for_each(|cells| joined.add_column(text, cells));
        }
        let end = memchr(b'\n', &text[start..]).map_or(text.len(), |newline| start + newline);
        add_row(text, start..end, &mut columns);
        next_line = end + 1;
    }
    columns.drain(..).for_each(|cells| joined.add_column(text, cells));
    joined
}

fn add_row(text: &[u8], row: Range<usize>, columns: &mut Vec<Vec<Range<usize>>>) {
    let line = &text[row.clone()];
    let borders = memchr2_iter(b'|', BOX_LEAD, line).filter_map(|at| border(line, at));
    let mut start = 0;
    for (index, border) in borders.take(MOST_COLUMNS).chain(Some(line.len()..line.len())).enumerate() {
        columns.resize(columns.len().max(index + 1), Vec::new());
        let mut cell = row.start + start..row.start + border.start;
        start = border.end;
        // psql marks a wrap with a dot on either side, in place of the padding.
        if let Some(above) = columns[index].last_mut()
            && text[above.clone()].ends_with(b".")
            && text[cell.clone()].starts_with(b".")
        {
            (above.end, cell.start) = (above.end - 1, cell.start + 1);
        }
        cell.start = cell.end - text[cell.clone()].trim_ascii_start().len();
        cell.end = cell.start + text[cell.clone()].trim_ascii_end().len();
        columns[index].extend(Some(cell).filter(|cell| !cell.is_empty()));
    }
}

fn border(line: &[u8], at: usize) -> Option<Range<usize>> {
    // A password can hold a `|` too, but not with padding on both sides.
    let is_padding = |byte: Option<&u8>| byte.is_none_or(|byte| b" .\r".contains(byte));
    match line[at..] {
        [b'|', ..] => (is_padding(line[..at].last()) && is_padding(line.get(at + 1))).then_some(at..at + 1),
        [_, 0x94, 0x82 | 0x83 | 0x86 | 0x87 | 0x8a | 0x8b, ..] | [_, 0x95, 0x8e | 0x8f | 0x91, ..] => {
            Some(at..at + 3)
        }
        _ => None,
    }
}

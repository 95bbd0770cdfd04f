//! The cells of a hex dump, and the column of text beside them.

use super::Projection;

/// A row of `xxd`, `hexdump -C` or `od`, if one starts here.
#[inline(always)]
pub(super) fn add_row(text: &[u8], start: usize, cells: &mut Projection, columns: &mut Projection) {
    let offset = match text[start..] {
        [b'0', b'0', ..] => text[start..].iter().take(16).take_while(|byte| byte.is_ascii_hexdigit()).count(),
        // `od -An` prints no offset.
        [b' ', b'0'..=b'f', b'0'..=b'f', b' ', b'0'..=b'f', ..]
        | [b' ', b' ', b' ', b'!'..=b'~', b' ', b' ', ..] => 0,
        _ => return,
    };
    add_cells(text, start, offset, cells, columns);
}

/// `offset` is the width of the position that starts the row.
#[inline(never)]
fn add_cells(text: &[u8], start: usize, offset: usize, cells: &mut Projection, columns: &mut Projection) {
    const WIDEST: usize = 160;
    let row = &text[start..text.len().min(start + WIDEST)];
    let row = row[..memchr::memchr(b'\n', row).unwrap_or(row.len())].trim_ascii_end();
    let wide_gap = |from: usize| row[from..].windows(2).position(|pair| pair == b"  ").map(|gap| from + gap);
    let (first_cell, column) = match row.get(offset..) {
        Some([b':', ..]) => (
            offset + 1,
            wide_gap(offset).map(|gap| row.len() - row[gap..].trim_ascii_start().len()..row.len()),
        ),
        Some([b' ', .., b'|' | b'<']) if offset > 0 => {
            let last = row.len() - 1;
            (offset, row[..last].iter().position(|byte| b"|>".contains(byte)).map(|bar| bar + 1..last))
        }
        Some([b' ', ..]) => (offset, None),
        _ => return,
    };
    let last_cell = column.as_ref().map_or(row.len(), |column| column.start - 1);
    for at in (first_cell..last_cell).filter(|&at| row[at] != b' ') {
        cells.keep(text, start + at..start + at + 1);
    }
    if let Some(column) = column {
        columns.keep(text, start + column.start..start + column.end);
    }
}

//! The text with what breaks up a secret taken out: line wraps, colour codes, the columns of a dump.

use std::ops::Range;

/// Pieces of a text, joined.
#[derive(Default)]
pub(super) struct Projection {
    pub text: Vec<u8>,
    /// Its lines are ordinary text, not the rows of a dump.
    pub joins_prose: bool,
    /// Where each piece starts here, and where in the source.
    pieces: Vec<(usize, usize)>,
}

impl Projection {
    fn keep(&mut self, source: &[u8], piece: Range<usize>) {
        if !piece.is_empty() {
            self.pieces.push((self.text.len(), piece.start));
            self.text.extend_from_slice(&source[piece]);
        }
    }

    /// What lies within `reach` of each place where two pieces meet. The rest is as in the source.
    pub fn around_joints(&self, reach: usize) -> impl Iterator<Item = Range<usize>> {
        let near = self.pieces.chunk_by(move |(left, _), (right, _)| right - left < reach);
        near.map(move |joints| {
            joints[0].0.saturating_sub(reach)..self.text.len().min(joints[joints.len() - 1].0 + reach)
        })
    }

    /// Where a span came from: one range for each line of the source.
    pub fn sources(&self, source: &[u8], span: Range<usize>) -> Vec<Range<usize>> {
        let first = self.pieces.partition_point(|(start, _)| *start <= span.start) - 1;
        let mut lines: Vec<Range<usize>> = Vec::new();
        for (index, &(start, from)) in
            self.pieces.iter().enumerate().skip(first).take_while(|(_, (start, _))| *start < span.end)
        {
            let end = self.pieces.get(index + 1).map_or(self.text.len(), |(next, _)| *next);
            let piece = from + span.start.saturating_sub(start)..from + span.end.min(end) - start;
            match lines.last_mut() {
                Some(last) if !source[last.end..piece.start].iter().any(|byte| b"\r\n".contains(byte)) => {
                    last.end = piece.end
                }
                _ => lines.push(piece),
            }
        }
        lines
    }
}

/// The unwrapped text, the cells of its dumps, and their text columns. Those that add nothing are left out.
pub(super) fn of(text: &[u8]) -> impl Iterator<Item = Projection> {
    let mut unwrapped =
        Projection { text: Vec::with_capacity(text.len()), joins_prose: true, pieces: Vec::new() };
    let (mut cells, mut columns) = (Projection::default(), Projection::default());
    let mut start = 0;
    add_dump_row(text, 0, &mut cells, &mut columns);
    for at in memchr::memchr3_iter(b'\n', b'\\', 0x1b, text) {
        if text[at] == b'\n' {
            add_dump_row(text, at + 1, &mut cells, &mut columns);
        }
        if at >= start
            && let Some(gap) = gap_at(text, at)
        {
            unwrapped.keep(text, start..gap.start);
            start = gap.end;
        }
    }
    unwrapped.keep(text, start..text.len());
    [unwrapped, cells, columns].into_iter().filter(|projection| projection.pieces.len() > 1)
}

/// The text without its colour codes, if it has any.
pub(super) fn without_colour(text: &[u8]) -> Option<Projection> {
    let (mut plain, mut start) = (Projection::default(), 0);
    for gap in memchr::memchr_iter(0x1b, text).filter_map(|at| gap_at(text, at)) {
        plain.keep(text, start..gap.start.max(start));
        start = start.max(gap.end);
    }
    (start > 0).then(|| {
        plain.keep(text, start..text.len());
        plain
    })
}

fn gap_at(text: &[u8], at: usize) -> Option<Range<usize>> {
    let end = match text[at..] {
        [b'\n', ..] => at + 1,
        [b'\\', b'\n' | b'n', ..] => at + 2,
        [b'\\', b'\r', b'\n', ..] => at + 3,
        [b'\\', b'r', b'\\', b'n', ..] => at + 4,
        [0x1b, b'[', ..] => {
            return Some(at..at + 3 + text[at + 2..].iter().take(16).position(u8::is_ascii_alphabetic)?);
        }
        _ => return None,
    };
    let start = at - usize::from(text[..at].ends_with(b"\r"));
    Some(start..end + margin(&text[end..]))
}

/// The length of what Read, grep, a diff or indentation put at the start of a line.
fn margin(line: &[u8]) -> usize {
    let run = |from: usize, test: fn(&u8) -> bool| {
        from + line[from..].iter().take(64).take_while(|byte| test(byte)).count()
    };
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
    let indent = run(0, is_blank);
    let digits = run(indent, u8::is_ascii_digit);
    let number = match line[digits..] {
        [b'\t' | b':', ..] if digits > indent => digits + 1,
        [0xe2, 0x86, 0x92, ..] if digits > indent => digits + "→".len(),
        _ => indent,
    };
    // At the start of a line, `+` is a digit of base64 as well. So it is a diff's only before a space.
    let sign = usize::from(matches!(line[number..], [b'+' | b'-' | b'#' | b'>', b' ' | b'\t', ..]));
    run(number + sign, is_blank)
}

/// A row of `xxd`, `hexdump -C` or `od`, if one starts here.
fn add_dump_row(text: &[u8], start: usize, cells: &mut Projection, columns: &mut Projection) {
    const WIDEST: usize = 160;
    let offset = match text[start..] {
        [b'0', b'0', ..] => text[start..].iter().take(16).take_while(|byte| byte.is_ascii_hexdigit()).count(),
        // `od -An` prints no offset.
        [b' ', b'0'..=b'f', b'0'..=b'f', b' ', b'0'..=b'f', ..]
        | [b' ', b' ', b' ', b'!'..=b'~', b' ', b' ', ..] => 0,
        _ => return,
    };
    let row = &text[start..text.len().min(start + WIDEST)];
    let row = row[..memchr::memchr(b'\n', row).unwrap_or(row.len())].trim_ascii_end();
    let wide_gap = |from: usize| row[from..].windows(2).position(|pair| pair == b"  ").map(|gap| from + gap);
    let (first_cell, column) = match row.get(offset..) {
        Some([b':', ..]) => (
            offset + 1,
            wide_gap(offset).map(|gap| row.len() - row[gap..].trim_ascii_start().len()..row.len()),
        ),
        Some([b' ', .., b'|' | b'<']) if offset > 0 => {
            (offset, row.iter().position(|byte| b"|>".contains(byte)).map(|bar| bar + 1..row.len() - 1))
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

//! A text with one layer undone, such as its escapes or its line wraps, and the way back to the source.

mod aligned;
mod dumps;
mod entities;
mod escapes;
mod tables;
mod wraps;

use std::ops::Range;

/// How much is kept on either side of an escape. What lies further off is matched in the source itself.
const CONTEXT: usize = 512;
/// Stands between pieces that don't belong together. UTF-8 has no such byte, so no match crosses it.
const BARRIER: u8 = 0xff;

/// Pieces of a text, joined.
#[derive(Default)]
pub(super) struct Projection {
    pub text: Vec<u8>,
    pieces: Vec<Piece>,
}

struct Piece {
    start: usize,
    /// Of the same length where the piece is a copy, and of another where it is an escape's letter.
    source: Range<u32>,
}

impl Projection {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8], source: Range<usize>) {
        if !bytes.is_empty() {
            self.pieces
                .push(Piece { start: self.text.len(), source: source.start as u32..source.end as u32 });
            self.text.extend_from_slice(bytes);
        }
    }

    fn keep(&mut self, source: &[u8], piece: Range<usize>) {
        self.put(&source[piece.clone()], piece);
    }

    /// Joins the cells of a table's column.
    fn add_column(&mut self, source: &[u8], cells: Vec<Range<usize>>) {
        if let [first, _, ..] = cells.as_slice() {
            self.put(&[BARRIER], first.start..first.start);
            cells.into_iter().for_each(|cell| self.keep(source, cell));
        }
    }

    /// What lies within `reach` of each place where two pieces meet. The rest is as in the source.
    pub fn around_joints(&self, reach: usize) -> impl Iterator<Item = Range<usize>> {
        let near = self.pieces.chunk_by(move |left, right| right.start - left.start < 2 * reach);
        near.map(move |joints| {
            joints[0].start.saturating_sub(reach)..self.text.len().min(joints[joints.len() - 1].start + reach)
        })
    }

    /// Where a span came from: one range for each line of the source.
    pub fn sources(&self, source: &[u8], span: Range<usize>) -> Vec<Range<usize>> {
        let first = self.pieces.partition_point(|piece| piece.start <= span.start) - 1;
        let mut lines: Vec<Range<usize>> = Vec::new();
        for (piece, next) in self.pieces[first..].iter().zip(first + 1..) {
            if piece.start >= span.end {
                break;
            }
            let end = self.pieces.get(next).map_or(self.text.len(), |next| next.start);
            let mut range = piece.source.start as usize..piece.source.end as usize;
            if range.len() == end - piece.start {
                range.start += span.start.saturating_sub(piece.start);
                range.end -= end.saturating_sub(span.end);
            }
            let is_in_line = |gap: &[u8]| !gap.iter().any(|byte| b"\r\n".contains(byte));
            match lines.last_mut() {
                Some(last) if source.get(last.end..range.start).is_some_and(is_in_line) => {
                    last.end = range.end
                }
                _ => lines.push(range),
            }
        }
        lines
    }
}

/// The unwrapped text, the columns of its tables, and the cells and text of its dumps, where it has those.
pub(super) fn of_layouts(text: &[u8]) -> impl Iterator<Item = Projection> {
    let mut unwrapped = wraps::Unwrapped::new(text);
    let (mut cells, mut beside) = (Projection::default(), Projection::default());
    dumps::add_row(text, 0, &mut cells, &mut beside);
    let (mut columns, mut line) = (tables::columns(text), 0);
    for newline in memchr::memchr_iter(b'\n', text) {
        if line <= newline {
            line = 1 + aligned::add_table(text, line..newline, &mut columns).unwrap_or(newline);
        }
        unwrapped.join_at(newline);
        dumps::add_row(text, newline + 1, &mut cells, &mut beside);
    }
    let all = [unwrapped.finish(), columns, cells, beside];
    all.into_iter().filter(|projection| projection.pieces.len() > 1)
}

/// The surroundings of the text's escapes, if it has any, with one level of them undone.
pub(super) fn unescaped(text: &[u8]) -> Option<Projection> {
    undone(text, escapes::all(text), CONTEXT)
}

/// The text without its colour codes, if it has any.
pub(super) fn without_colour(text: &[u8]) -> Option<Projection> {
    undone(text, escapes::colour_codes(text), text.len())
}

fn undone(text: &[u8], escapes: impl Iterator<Item = escapes::Escape>, context: usize) -> Option<Projection> {
    let (mut plain, mut start) = (Projection::default(), 0);
    for escapes::Escape { span, letter } in escapes {
        if span.start - start > 2 * context {
            plain.keep(text, start..start + if start > 0 { context } else { 0 });
            start = span.start - context;
            plain.put(&[BARRIER], start..start);
        }
        plain.keep(text, start..span.start);
        start = span.end;
        if let Some(letter) = letter {
            plain.put(letter.encode_utf8(&mut [0; 4]).as_bytes(), span);
        }
    }
    (start > 0).then(|| {
        plain.keep(text, start..text.len().min(start + context));
        plain
    })
}

//! Replaces secrets in a text with `{{REDACTED:KEY}}`. Each finder has a file of its own.

mod assignments;
mod grams;
mod key_blocks;
pub mod marks;
mod projections;
mod spelled;
mod spellings;
mod stream;

use std::borrow::Cow;
use std::ops::Range;

use assignments::Assignments;
use cc_redact_redactors::Secret;
use cc_redact_redactors::secretlike::find_tokens;
use spelled::Spelled;

use super::Known;
use super::harvest::is_name_byte;

/// A piece of one line that must be masked.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit<'a> {
    pub span: Range<usize>,
    pub name: &'a str,
    /// It is a known secret that no other text would hold by chance, not a guess from its label or shape.
    pub is_known: bool,
}

pub struct Masker {
    spelled: Spelled,
    assignments: Assignments,
    revealed: Vec<Secret>,
}

impl Masker {
    /// `expected` is roughly how many bytes will be searched. It changes the speed, not the result.
    pub fn new(known: &Known, expected: usize) -> Self {
        Self {
            spelled: Spelled::new(known, expected),
            assignments: Assignments::new(known),
            revealed: known.revealed.clone(),
        }
    }

    /// What must be masked, in order and without overlaps.
    pub fn find(&self, text: &[u8]) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        self.spelled.find(text, &mut hits);
        key_blocks::find(text, &mut hits);
        if let Some(plain) = projections::without_colour(text) {
            for hit in self.with_words(&plain.text, Vec::new()) {
                hits.extend(plain.sources(text, hit.span).into_iter().map(|span| Hit { span, ..hit }));
            }
        }
        hits = self.with_words(text, hits);
        // A mask in the middle of a word makes two words of it, and either may be a key or a token.
        let splits_word = |Hit { span, .. }: &Hit| {
            text[..span.start].last().into_iter().chain(text.get(span.end)).any(|&byte| is_name_byte(byte))
        };
        if hits.iter().any(splits_word) {
            let mut blanked = text.to_vec();
            hits.iter().for_each(|hit| blanked[hit.span.clone()].fill(b'\n'));
            hits = self.with_words(&blanked, hits);
        }
        hits.into_iter().flat_map(|hit| by_line(text, hit)).collect()
    }

    /// Adds what the finders that go by whole words find, and settles the list.
    fn with_words<'a>(&'a self, text: &[u8], mut hits: Vec<Hit<'a>>) -> Vec<Hit<'a>> {
        self.assignments.find(text, &mut hits);
        hits.extend(find_tokens(text).into_iter().map(|token| Hit {
            span: token.span,
            name: token.name,
            is_known: false,
        }));
        let is_revealed = |hit: &Hit| {
            self.revealed.iter().any(|value| value.expose().as_bytes() == &text[hit.span.clone()])
        };
        hits.retain(|hit| !is_revealed(hit) && !marks::covers(text, &hit.span));
        merged(text, hits)
    }

    /// The masked text and what was masked in it, or `None` where nothing changes.
    pub fn mask(&self, text: &str) -> Option<(String, Vec<Hit<'_>>)> {
        let hits = self.find(text.as_bytes());
        if hits.is_empty() {
            return None;
        }
        let mut masked = Vec::with_capacity(text.len() + 64);
        pieces(text.as_bytes(), 0..text.len(), &hits).for_each(|piece| masked.extend_from_slice(piece));
        Some((String::from_utf8(masked).expect("hits start and end between letters"), hits))
    }
}

/// The text without its colour codes.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    let plain = projections::without_colour(text.as_bytes());
    plain.map_or(text.into(), |plain| String::from_utf8_lossy(&plain.text).into_owned().into())
}

/// The bytes of `text[range]` with a mask for each hit, all of which lie in the range.
fn pieces<'a>(text: &'a [u8], range: Range<usize>, hits: &'a [Hit]) -> impl Iterator<Item = &'a [u8]> {
    let starts = [range.start].into_iter().chain(hits.iter().map(|hit| hit.span.end));
    let rest = &text[hits.last().map_or(range.start, |last| last.span.end)..range.end];
    let masked = hits.iter().zip(starts).flat_map(|(hit, start)| {
        [
            &text[start..hit.span.start],
            marks::OPENING.as_bytes(),
            b":",
            hit.name.as_bytes(),
            marks::CLOSING.as_bytes(),
        ]
    });
    masked.chain([rest])
}

/// A password can hold a line break, and masking keeps the lines.
fn by_line<'a>(text: &[u8], hit: Hit<'a>) -> impl Iterator<Item = Hit<'a>> {
    let mut start = hit.span.start;
    text[hit.span.clone()].split(|byte| b"\r\n".contains(byte)).filter_map(move |line| {
        let span = start..start + line.len();
        start = span.end + 1;
        (!line.is_empty()).then_some(Hit { span, ..hit })
    })
}

/// Where hits overlap, the known secret gives the name, and among those the longest.
fn merged<'a>(text: &[u8], mut hits: Vec<Hit<'a>>) -> Vec<Hit<'a>> {
    let is_inside_letter = |at: usize| text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    for Hit { span, .. } in &mut hits {
        span.start -= (0..span.start.min(3)).take_while(|back| is_inside_letter(span.start - back)).count();
        span.end += (0..3).take_while(|ahead| is_inside_letter(span.end + ahead)).count();
    }
    hits.sort_by_key(|hit| (hit.span.start, usize::MAX - hit.span.end));
    hits.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps && next.is_known && (!kept.is_known || next.span.len() > kept.span.len()) {
            (kept.name, kept.is_known) = (next.name, true);
        }
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    hits
}

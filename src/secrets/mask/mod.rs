//! Replaces secrets in a text with `{{REDACTED:KEY}}`. Each finder has a file of its own.

mod assignments;
mod grams;
mod key_blocks;
mod leads;
pub mod marks;
mod names;
mod projections;
mod spelled;
mod spellings;
mod stream;
pub(crate) mod threads;

use std::borrow::Cow;
use std::ops::Range;

use assignments::Assignments;
use cc_redact_redactors::Secret;
use cc_redact_redactors::labels::Sureness;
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

/// Why something is masked. Where findings overlap, the last kind here gives the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// Caught by its label.
    Label(Sureness),
    /// Caught by its shape: a provider's token or a private key.
    Shape,
    /// A known password that is too weak to be masked anywhere but after a label.
    Weak,
    Known,
}

/// A hit with its basis.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding<'a> {
    pub span: Range<usize>,
    pub name: &'a str,
    pub basis: Basis,
}

impl<'a> Finding<'a> {
    /// For the finders that report only known secrets and shapes.
    fn of(Hit { span, name, is_known }: Hit<'a>) -> Self {
        Self { span, name, basis: if is_known { Basis::Known } else { Basis::Shape } }
    }

    pub fn hit(&self) -> Hit<'a> {
        Hit { span: self.span.clone(), name: self.name, is_known: self.basis == Basis::Known }
    }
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

    /// For much text, where what only a label gives away is of no interest. It may still find some of that.
    pub(crate) fn without_guesses(known: &Known) -> Self {
        let mut masker = Self::new(known, usize::MAX);
        masker.assignments.stop_guessing();
        masker
    }

    /// What must be masked, in order and without overlaps.
    pub fn find(&self, text: &[u8]) -> Vec<Hit<'_>> {
        self.findings(text).iter().map(Finding::hit).collect()
    }

    pub(crate) fn findings(&self, text: &[u8]) -> Vec<Finding<'_>> {
        let mut hits = Vec::new();
        self.spelled.find(text, &mut hits);
        key_blocks::find(text, &mut hits);
        let mut found: Vec<_> = hits.into_iter().map(Finding::of).collect();
        if let Some(plain) = projections::without_colour(text) {
            for one in self.with_words(&plain.text, Vec::new()) {
                found.extend(plain.sources(text, one.span).into_iter().map(|span| Finding { span, ..one }));
            }
        }
        found = self.with_words(text, found);
        // A mask in the middle of a word makes two words of it, and either may be a key or a token.
        let splits_word = |Finding { span, .. }: &Finding| {
            text[..span.start].last().into_iter().chain(text.get(span.end)).any(|&byte| is_name_byte(byte))
        };
        if found.iter().any(splits_word) {
            let mut blanked = text.to_vec();
            found.iter().for_each(|one| blanked[one.span.clone()].fill(0));
            found = self.with_words(&blanked, found);
        }
        found.into_iter().flat_map(|one| by_line(text, one)).collect()
    }

    /// Adds what the finders that go by whole words find, and settles the list.
    fn with_words<'a>(&'a self, text: &[u8], mut found: Vec<Finding<'a>>) -> Vec<Finding<'a>> {
        self.assignments.find(text, &mut found);
        found.extend(find_tokens(text).into_iter().map(|token| Finding {
            span: token.span,
            name: token.name,
            basis: Basis::Shape,
        }));
        let is_revealed = |one: &Finding| {
            self.revealed.iter().any(|value| value.expose().as_bytes() == &text[one.span.clone()])
        };
        found.retain(|one| !is_revealed(one) && !marks::covers(text, &one.span));
        merged(text, found)
    }

    /// The masked text and what was masked in it, or `None` where nothing changes.
    pub fn mask(&self, text: &str) -> Option<(String, Vec<Hit<'_>>)> {
        let found = self.findings(text.as_bytes());
        (!found.is_empty()).then(|| (masked(text, &found), found.iter().map(Finding::hit).collect()))
    }
}

/// The text with a mask for each of its findings.
pub(crate) fn masked(text: &str, findings: &[Finding]) -> String {
    let hits: Vec<_> = findings.iter().map(Finding::hit).collect();
    let mut masked = Vec::with_capacity(text.len() + 64);
    pieces(text.as_bytes(), 0..text.len(), &hits).for_each(|piece| masked.extend_from_slice(piece));
    String::from_utf8(masked).expect("findings start and end between letters")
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
fn by_line<'a>(text: &[u8], one: Finding<'a>) -> impl Iterator<Item = Finding<'a>> {
    let mut start = one.span.start;
    text[one.span.clone()].split(|byte| b"\r\n".contains(byte)).filter_map(move |line| {
        let span = start..start + line.len();
        start = span.end + 1;
        (!line.is_empty()).then_some(Finding { span, ..one })
    })
}

/// Where findings overlap, the surest gives the name, and among known secrets the longest.
fn merged<'a>(text: &[u8], mut found: Vec<Finding<'a>>) -> Vec<Finding<'a>> {
    let is_inside_letter = |at: usize| text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    for Finding { span, .. } in &mut found {
        span.start -= (0..span.start.min(3)).take_while(|back| is_inside_letter(span.start - back)).count();
        span.end += (0..3).take_while(|ahead| is_inside_letter(span.end + ahead)).count();
    }
    found.sort_by_key(|one| (one.span.start, usize::MAX - one.span.end));
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        let is_longer = next.basis == Basis::Known && next.span.len() > kept.span.len();
        if overlaps && (next.basis > kept.basis || is_longer) {
            (kept.name, kept.basis) = (next.name, next.basis);
        }
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    found
}

//! Finds the runs that a text shares with spellings of secrets: whole ones, or parts of random ones.

use std::ops::Range;
use std::sync::OnceLock;

use super::super::grams::{Candidate, Grams};
use super::Match;
use super::sorted::Sorted;

/// Output gets cut, so this much of a random secret counts as the secret.
pub(super) const FRAGMENT: usize = 16;
/// This much of any secret counts, which bounds how far a stream must look ahead.
const LONG_FRAGMENT: usize = 256;
/// A secret has eight bytes or more, but its bare form may have lost some.
const SHORTEST: usize = 5;
/// A match must go this far beyond a prefix that many secrets share.
const BEYOND_PREFIX: usize = 3;
/// The full table takes nine times the memory of the small one.
const LARGEST_FOR_FULL_TABLE: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub secret: usize,
    /// The length of a start that many secrets share.
    pub prefix: usize,
    pub is_random: bool,
    pub minds_case: bool,
    /// A whole match that takes fewer bytes of the source lacks something: `opensesame` for `open sesame`.
    pub shortest: usize,
}

#[derive(Default)]
pub(super) struct List {
    /// All spellings, one after the other.
    arena: Vec<u8>,
    spellings: Vec<(Range<usize>, Spelling)>,
}

pub(super) struct Patterns {
    list: List,
    long: Grams<8>,
    short: Grams<4>,
    /// Built when a text first needs it, which few do.
    sorted: OnceLock<Sorted>,
}

impl List {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { arena: Vec::with_capacity(bytes), spellings: Vec::with_capacity(bytes / 48) }
    }

    pub fn add(&mut self, bytes: &[u8], spelling: Spelling) {
        if bytes.len() >= SHORTEST {
            self.spellings.push((self.arena.len()..self.arena.len() + bytes.len(), spelling));
            self.arena.extend_from_slice(bytes);
        }
    }

    /// `expected` is roughly how many bytes will be searched.
    pub fn indexed(self, expected: usize) -> Patterns {
        let is_text_long = expected / 16 > self.arena.len() && self.arena.len() <= LARGEST_FOR_FULL_TABLE;
        let spans = |is_long: bool| {
            let all = self.spellings.iter().map(|(span, _)| span.clone());
            all.filter(move |span| (span.len() >= FRAGMENT) == is_long)
        };
        let long = Grams::new(&self.arena, spans(true), is_text_long);
        let short = Grams::new(&self.arena, spans(false), is_text_long);
        Patterns { list: self, long, short, sorted: OnceLock::new() }
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.list.spellings.is_empty()
    }

    /// The matches that reach into one of the ranges, which come in order.
    pub fn search(&self, text: &[u8], ranges: &mut dyn Iterator<Item = Range<usize>>) -> Vec<Match> {
        let new = || Search { patterns: self, text, matches: Vec::new(), settled: 0, looked_up: 0 };
        let (mut long, mut short) = (new(), new());
        for range in ranges {
            if range.end > long.settled.max(short.settled) {
                self.long.probe(text, range.clone(), &mut |at, candidate| long.verify(at, candidate));
                self.short.probe(text, range, &mut |at, candidate| short.verify(at, candidate));
            }
        }
        long.matches.append(&mut short.matches);
        long.matches
    }
}

/// One pass over a text. What it remembers keeps it from reading the same bytes again and again.
struct Search<'a> {
    patterns: &'a Patterns,
    text: &'a [u8],
    matches: Vec<Match>,
    /// Where the last match or long run ends.
    settled: usize,
    /// Each spelling that starts before here has been looked up.
    looked_up: usize,
}

impl Search<'_> {
    fn verify(&mut self, at: usize, candidate: Candidate) -> usize {
        match candidate {
            Candidate::At(position) => self.extend(position, at),
            Candidate::Unlisted => self.look_up(at),
        }
        self.settled
    }

    /// Finds by their start the spellings that cover a position, however many are alike.
    fn look_up(&mut self, at: usize) {
        let Patterns { list: List { arena, spellings }, sorted, .. } = self.patterns;
        let starts = spellings.iter().map(|(span, _)| span.start..span.end.min(span.start + LONG_FRAGMENT));
        let sorted = sorted.get_or_init(|| Sorted::new(arena, starts));
        let first = self.looked_up.max(at.saturating_sub(sorted.longest));
        let near = self.text[first..self.text.len().min(at + sorted.longest)].to_ascii_lowercase();
        for start in first..=at {
            sorted.starting(&near[start - first..]).for_each(|position| self.extend(position, start));
        }
        self.looked_up = at + 1;
    }

    /// Takes the run that the text around `at` shares with the arena around `position`, if it is enough.
    fn extend(&mut self, position: usize, at: usize) {
        let (List { arena, spellings }, text) = (&self.patterns.list, self.text);
        let (whole, spelling) = &spellings[spellings.partition_point(|(span, _)| span.end <= position)];
        let same = |(ours, theirs): &(&u8, &u8)| {
            ours == theirs || (!spelling.minds_case && ours.eq_ignore_ascii_case(theirs))
        };
        let before = &text[self.settled.min(at).saturating_sub(LONG_FRAGMENT)..at];
        let behind =
            arena[whole.start..position].iter().rev().zip(before.iter().rev()).take_while(same).count();
        let ahead = arena[position..whole.end].iter().zip(&text[at..]).take_while(same).count();
        let span = at - behind..at + ahead;
        let (is_whole, is_long) = (span.len() == whole.len(), span.len() >= LONG_FRAGMENT);
        let is_enough = if is_whole {
            !is_inside_number(text, &span)
        } else {
            position + ahead >= whole.start + spelling.prefix + BEYOND_PREFIX
                && (is_long
                    || spelling.is_random && span.len() >= FRAGMENT && !is_padding(&text[span.clone()]))
        };
        if is_enough || is_long {
            self.settled = self.settled.max(span.end);
        }
        if is_enough {
            self.matches.push(Match { spans: vec![span], spelling: *spelling, is_whole });
        }
    }
}

/// A PIN's digits also occur in longer numbers.
fn is_inside_number(text: &[u8], span: &Range<usize>) -> bool {
    let has_neighbour = text[..span.start].last().is_some_and(u8::is_ascii_digit)
        || text.get(span.end).is_some_and(u8::is_ascii_digit);
    has_neighbour && span.len() < FRAGMENT && text[span.clone()].iter().all(u8::is_ascii_digit)
}

/// Keys hold runs such as `AAAAAAAAAAAAAAAB`, and so does any binary data.
fn is_padding(run: &[u8]) -> bool {
    run.iter().fold(0_u128, |seen, byte| seen | 1 << (byte & 127)).count_ones() < 4
}

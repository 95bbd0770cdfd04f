//! Finds known secrets in all their spellings: whole, or in part where they are random.

use std::ops::Range;

use cc_redact_redactors::secretlike::Strength;

use super::grams::Grams;
use super::{Hit, key_blocks, projections, spellings};
use crate::app::secrets::{Known, KnownSecret};

/// Output gets cut, so this much of a random secret counts as the secret.
const FRAGMENT: usize = 16;
/// This much of any secret counts, which bounds how far a stream must look ahead.
const LONG_FRAGMENT: usize = 256;
const SHORTEST: usize = 8;
/// A match must go this far beyond a prefix that many secrets share.
const BEYOND_PREFIX: usize = 3;
/// The full table takes nine times the memory of the small one.
const LARGEST_FOR_FULL_TABLE: usize = 1 << 20;

struct Spelling {
    /// In the arena.
    span: Range<usize>,
    prefix: usize,
    secret: usize,
    is_verbatim: bool,
}

struct Owner {
    name: String,
    is_random: bool,
    is_key_line: bool,
}

pub(super) struct Spelled {
    /// All spellings, one after the other.
    arena: Vec<u8>,
    spellings: Vec<Spelling>,
    secrets: Vec<Owner>,
    long: Grams<8>,
    short: Grams<4>,
}

impl Spelled {
    pub fn new(known: &Known, expected: usize) -> Self {
        let secrets = distinct(known);
        let size: usize = secrets.iter().map(|secret| secret.value.expose().len()).sum();
        let (mut arena, mut all, mut scratch) =
            (Vec::with_capacity(size * 9), Vec::with_capacity(secrets.len() * 5), Vec::new());
        for (index, secret) in secrets.iter().enumerate() {
            let mut add = |spelling: &[u8], prefix: usize, is_verbatim: bool| {
                if spelling.len() >= SHORTEST {
                    all.push(Spelling {
                        span: arena.len()..arena.len() + spelling.len(),
                        prefix,
                        secret: index,
                        is_verbatim,
                    });
                    arena.extend_from_slice(spelling);
                }
            };
            let value = secret.value.expose();
            add(value.as_bytes(), secret.prefix, true);
            spellings::encodings(value, secret.prefix, &mut scratch, &mut |spelling, prefix| {
                add(spelling, prefix, false)
            });
        }
        let is_text_long = expected / 16 > arena.len() && arena.len() <= LARGEST_FOR_FULL_TABLE;
        let spans = |is_long: bool| {
            all.iter()
                .map(|spelling| spelling.span.clone())
                .filter(move |span| (span.len() >= FRAGMENT) == is_long)
        };
        let (long, short) =
            (Grams::new(&arena, spans(true), is_text_long), Grams::new(&arena, spans(false), is_text_long));
        let owner = |secret: &&KnownSecret| Owner {
            name: secret.name.clone(),
            is_random: secret.strength == Strength::Random,
            is_key_line: secret.is_key_line,
        };
        Self { secrets: secrets.iter().map(owner).collect(), arena, spellings: all, long, short }
    }

    pub fn find<'a>(&'a self, text: &[u8], hits: &mut Vec<Hit<'a>>) {
        if self.spellings.is_empty() {
            return;
        }
        // They come last, so that a whole secret names its mask and not a longer one that holds it.
        let mut fragments = Vec::new();
        let mut add = |span: Range<usize>, spelling: &Spelling| {
            let secret = &self.secrets[spelling.secret];
            if !(secret.is_key_line && key_blocks::is_public(text, span.start)) {
                let list = if span.len() < spelling.span.len() { &mut fragments } else { &mut *hits };
                list.push(Hit { span, name: &secret.name, is_known: true });
            }
        };
        self.search(text, std::iter::once(0..text.len()), &mut add);
        for projection in projections::of(text) {
            self.search(&projection.text, projection.around_joints(FRAGMENT), &mut |span, spelling| {
                let lines = projection.sources(text, span);
                // Two lines of prose can spell a chosen password between them by chance.
                let is_chance = spelling.is_verbatim
                    && !self.secrets[spelling.secret].is_random
                    && projection.joins_prose
                    && lines.len() > 1;
                lines.into_iter().filter(|_| !is_chance).for_each(|line| add(line, spelling));
            });
        }
        hits.append(&mut fragments);
    }

    fn search(
        &self,
        text: &[u8],
        ranges: impl Iterator<Item = Range<usize>>,
        found: &mut dyn FnMut(Range<usize>, &Spelling),
    ) {
        let mut verify = |at: usize, position: usize| {
            let spelling =
                &self.spellings[self.spellings.partition_point(|spelling| spelling.span.end <= position)];
            let Some(span) = self.extend(spelling, position, text, at) else { return 0 };
            found(span.clone(), spelling);
            span.end
        };
        let mut matched_to = 0;
        for range in ranges {
            if range.end > matched_to {
                let long = self.long.probe(text, range.clone(), &mut verify);
                matched_to = long.max(self.short.probe(text, range, &mut verify));
            }
        }
    }

    /// The run that the text around `at` shares with the arena around `position`, if it is enough.
    fn extend(&self, spelling: &Spelling, position: usize, text: &[u8], at: usize) -> Option<Range<usize>> {
        let is_random = self.secrets[spelling.secret].is_random;
        let minds_case = spelling.is_verbatim && !is_random;
        let same = |(ours, theirs): &(&u8, &u8)| {
            ours == theirs || (!minds_case && ours.eq_ignore_ascii_case(theirs))
        };
        let ahead = self.arena[position..spelling.span.end].iter().zip(&text[at..]).take_while(same).count();
        let behind = self.arena[spelling.span.start..position]
            .iter()
            .rev()
            .zip(text[..at].iter().rev())
            .take_while(same)
            .count();
        let span = at - behind..at + ahead;
        let is_enough = if span.len() == spelling.span.len() {
            !is_inside_number(text, &span)
        } else {
            span.len() >= if is_random { FRAGMENT } else { LONG_FRAGMENT }
                && position + ahead >= spelling.span.start + spelling.prefix + BEYOND_PREFIX
                && !is_padding(&text[span.clone()])
        };
        is_enough.then_some(span)
    }
}

/// The secrets that are masked everywhere, each value once and under its first name. Random ones come last.
fn distinct(known: &Known) -> Vec<&KnownSecret> {
    let mut secrets: Vec<_> =
        known.secrets.iter().enumerate().filter(|(_, secret)| secret.strength != Strength::Weak).collect();
    secrets.sort_unstable_by_key(|(index, secret)| (secret.value.expose(), *index));
    secrets.dedup_by_key(|(_, secret)| secret.value.expose());
    // A random secret must not be crowded out by the spellings of longer values that hold it.
    secrets.sort_by_key(|(_, secret)| secret.strength);
    secrets.into_iter().map(|(_, secret)| secret).collect()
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

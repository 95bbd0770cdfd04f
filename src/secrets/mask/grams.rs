//! Finds where a text may share a run of bytes with one of many patterns, letter case aside.
//!
//! A shared run of `2N` bytes holds `N + 1` grams of `N` bytes in a row. So it is enough to take one
//! gram in `N + 1` on one side, if all are taken on the other. A short text is probed everywhere
//! against a small table, which is quick to build. A long one is probed in strides.

use std::iter::successors;
use std::ops::Range;

/// A common gram would make each probe as slow as the list of secrets is long. So it keeps this many places.
const MOST_CANDIDATES: u8 = 64;
/// A gram that comes again in its own pattern counts as this many, since each try can run along all of it.
const REPEAT: u8 = 32;
/// One probe in this many passes the filter by chance.
const FILTER_BITS_PER_GRAM: usize = 64;
const LARGEST_FILTER: usize = 1 << 25;
const NONE: u32 = u32::MAX;

struct Link {
    position: u32,
    next: u32,
    tag: u16,
    /// How many candidates the gram has, with this one.
    load: u8,
}

pub(super) enum Candidate {
    /// A position in the arena.
    At(usize),
    /// The gram is in more places than it keeps.
    Unlisted,
}

pub(super) struct Grams<const N: usize> {
    filter: Vec<u64>,
    /// For each word of the filter, a chain of the grams that set a bit in it.
    chains: Vec<u32>,
    links: Vec<Link>,
    text_stride: usize,
}

impl<const N: usize> Grams<N> {
    /// `patterns` are ranges of `arena`. Of those that share a gram, the earlier ones are kept.
    pub fn new(
        arena: &[u8],
        patterns: impl Iterator<Item = Range<usize>> + Clone,
        is_text_long: bool,
    ) -> Self {
        let stride = patterns.clone().map(|pattern| pattern.len()).fold(2 * N, usize::min) - N + 1;
        let (pattern_stride, text_stride) = if is_text_long { (1, stride) } else { (stride, 1) };
        let count: usize = patterns.clone().map(|pattern| (pattern.len() - N) / pattern_stride + 1).sum();
        let words = (count * FILTER_BITS_PER_GRAM).next_power_of_two().clamp(64, LARGEST_FILTER) / 64;
        let (filter, chains, links) = (vec![0; words], vec![NONE; words], Vec::with_capacity(count));
        let mut grams = Self { filter, chains, links, text_stride };
        for pattern in patterns {
            let mut position = pattern.start;
            while let Some(gram) = arena[..pattern.end].get(position..).and_then(<[u8]>::first_chunk) {
                grams.add(gram, position as u32, pattern.start as u32);
                position += pattern_stride;
            }
        }
        grams
    }

    #[inline(always)]
    fn add(&mut self, gram: &[u8; N], position: u32, pattern_start: u32) {
        let hash = Hash::of(gram);
        let (word, bit, tag) = (hash.word(self.filter.len() - 1), hash.bit(), hash.tag());
        let last = if self.filter[word] & bit == 0 { None } else { self.candidates(hash).next() };
        let load = match last {
            None => 1,
            Some(last) if last.load >= MOST_CANDIDATES => return,
            Some(last) => last.load + if last.position >= pattern_start { REPEAT } else { 1 },
        };
        self.filter[word] |= bit;
        let next = std::mem::replace(&mut self.chains[word], self.links.len() as u32);
        self.links.push(Link { position, next, tag, load });
    }

    /// The last one that was added comes first.
    fn candidates(&self, hash: Hash) -> impl Iterator<Item = &Link> {
        let (word, tag) = (hash.word(self.chains.len() - 1), hash.tag());
        let link = |index: u32| self.links.get(index as usize);
        successors(link(self.chains[word]), move |last| link(last.next)).filter(move |link| link.tag == tag)
    }

    /// Looks for the runs that lie in `text[within]`, and calls `verify` with a position in the text and what
    /// may stand there. That returns how far the text is settled, so that the search can skip ahead.
    #[inline(always)]
    pub fn probe(
        &self,
        text: &[u8],
        within: Range<usize>,
        verify: &mut impl FnMut(usize, Candidate) -> usize,
    ) {
        let (mut at, mut settled) = (within.start, 0);
        while !self.links.is_empty()
            && let Some((found, hash)) = self.next_candidate(&text[..within.end], at)
        {
            for link in self.candidates(hash) {
                if link.load >= MOST_CANDIDATES {
                    verify(found, Candidate::Unlisted);
                }
                settled = verify(found, Candidate::At(link.position as usize));
            }
            // Another match that goes beyond this one starts its last run no earlier than here.
            at = (found + self.text_stride).max(settled.saturating_sub(2 * N));
        }
    }

    /// Nearly all the time goes here. Kept apart, the loop's values stay in registers.
    #[inline(never)]
    fn next_candidate(&self, text: &[u8], mut at: usize) -> Option<(usize, Hash)> {
        let (last, stride) = (text.len().checked_sub(N)?, self.text_stride);
        let mask = self.filter.len().checked_sub(1)?;
        let filter = &self.filter[..=mask];
        while at <= last {
            let hash = Hash::of::<N>(text[at..].first_chunk()?);
            if filter[hash.word(mask)] & hash.bit() != 0 {
                return Some((at, hash));
            }
            at += stride;
        }
        None
    }
}

#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    #[inline(always)]
    fn of<const N: usize>(gram: &[u8; N]) -> Self {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(gram);
        Self((u64::from_le_bytes(bytes) | 0x2020_2020_2020_2020).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// The gram's word of the filter.
    fn word(self, mask: usize) -> usize {
        (self.0 >> 39) as usize & mask
    }

    /// Its bit in that word.
    fn bit(self) -> u64 {
        1 << (self.0 >> 58)
    }

    /// What tells it from the other grams of that word.
    fn tag(self) -> u16 {
        (self.0 >> 48 ^ self.0 >> 23) as u16
    }
}

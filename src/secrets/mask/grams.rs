//! Finds where a text may share a run of bytes with one of many patterns, letter case aside.
//!
//! A shared run of `2N` bytes holds `N + 1` grams of `N` bytes in a row. So it is enough to take one
//! gram in `N + 1` on one side, if all are taken on the other. A short text is probed everywhere
//! against a small table, which is quick to build. A long one is probed in strides.

use std::ops::Range;

/// A common gram would make each probe as slow as the list of secrets is long. A secret has rarer ones too.
const MOST_CANDIDATES: usize = 256;
/// One probe in this many passes the filter by chance.
const FILTER_BITS_PER_GRAM: usize = 64;
const LARGEST_FILTER: usize = 1 << 25;
const NONE: u32 = u32::MAX;

struct Link {
    position: u32,
    next: u32,
}

pub(super) struct Grams<const N: usize> {
    filter: Vec<u64>,
    /// For each word of the filter, a chain of the grams that set a bit in it.
    chains: Vec<u32>,
    links: Vec<Link>,
    text_stride: usize,
}

impl<const N: usize> Grams<N> {
    /// `patterns` are ranges of `arena`. Of those that share a gram, the later ones are tried first.
    pub fn new(
        arena: &[u8],
        patterns: impl Iterator<Item = Range<usize>> + Clone,
        is_text_long: bool,
    ) -> Self {
        let stride = patterns.clone().map(|pattern| pattern.len()).fold(2 * N, usize::min) - N + 1;
        let (pattern_stride, text_stride) = if is_text_long { (1, stride) } else { (stride, 1) };
        let count: usize = patterns.clone().map(|pattern| (pattern.len() - N) / pattern_stride + 1).sum();
        let words = (count * FILTER_BITS_PER_GRAM).next_power_of_two().clamp(64, LARGEST_FILTER) / 64;
        let (mut filter, mut chains, mut links) =
            (vec![0; words], vec![NONE; words], Vec::with_capacity(count));
        for pattern in patterns {
            for (gram, position) in
                arena[pattern.clone()].array_windows::<N>().zip(pattern).step_by(pattern_stride)
            {
                let (word, bit) = slot(gram, words);
                filter[word] |= bit;
                let next = std::mem::replace(&mut chains[word], links.len() as u32);
                links.push(Link { position: position as u32, next });
            }
        }
        Self { filter, chains, links, text_stride }
    }

    /// Looks for the runs that lie in `text[within]`, and calls `verify` with a position in the text and
    /// one in the arena. That returns where its match ends, or 0. So does this, for the last match.
    pub fn probe(
        &self,
        text: &[u8],
        within: Range<usize>,
        verify: &mut impl FnMut(usize, usize) -> usize,
    ) -> usize {
        let (mut at, mut matched_to) = (within.start, 0);
        while !self.links.is_empty()
            && let Some((found, word)) = self.next_candidate(&text[..within.end], at)
        {
            let link = |index: u32| self.links.get(index as usize);
            let chain = std::iter::successors(link(self.chains[word]), |last| link(last.next));
            matched_to = chain
                .take(MOST_CANDIDATES)
                .map(|link| verify(found, link.position as usize))
                .fold(matched_to, usize::max);
            // Another match that goes beyond this one starts its last run no earlier than here.
            at = (found + self.text_stride).max(matched_to.saturating_sub(2 * N));
        }
        matched_to
    }

    /// Nearly all the time goes here. Kept apart, the loop's values stay in registers.
    #[inline(never)]
    fn next_candidate(&self, text: &[u8], mut at: usize) -> Option<(usize, usize)> {
        let (filter, last) = (self.filter.as_slice(), text.len().checked_sub(N)?);
        while at <= last {
            let (word, bit) = slot::<N>(text[at..at + N].try_into().ok()?, filter.len());
            if filter.get(word)? & bit != 0 {
                return Some((at, word));
            }
            at += self.text_stride;
        }
        None
    }
}

/// A gram's word of the filter, and its bit in that word.
fn slot<const N: usize>(gram: &[u8; N], words: usize) -> (usize, u64) {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(gram);
    let hash = (u64::from_le_bytes(bytes) | 0x2020_2020_2020_2020).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 39) as usize & (words - 1), 1 << (hash >> 58))
}

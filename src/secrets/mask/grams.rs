//! Finds where a text may share a run of bytes with one of many patterns, letter case aside.
//!
//! A shared run of `N + SLACK - 1` bytes holds `SLACK` grams of `N` bytes in a row. So it is enough
//! to take every `SLACK`th gram on one side, if all are taken on the other. A short text is probed
//! everywhere against a small table, which is quick to build. A long one is probed in strides.

use std::ops::Range;

/// A common gram would make each probe as slow as the list of secrets is long. A secret has rarer ones too.
const MOST_CANDIDATES: usize = 32;
/// One probe in this many passes the filter by chance.
const FILTER_BITS_PER_GRAM: usize = 64;
const LARGEST_FILTER: usize = 1 << 25;

pub(super) struct Grams<const N: usize> {
    /// A gram's hash in the upper half and its position in the lower, sorted.
    entries: Vec<u64>,
    filter: Vec<u64>,
    text_stride: usize,
}

impl<const N: usize> Grams<N> {
    /// Every shared run of twice `N` bytes will be found. `patterns` are ranges of `arena`.
    pub fn new(arena: &[u8], patterns: impl Iterator<Item = Range<usize>>, is_text_long: bool) -> Self {
        let (pattern_stride, text_stride) = if is_text_long { (1, N + 1) } else { (N + 1, 1) };
        let mut entries = Vec::new();
        for pattern in patterns {
            let grams = arena[pattern.clone()].array_windows::<N>().zip(pattern).step_by(pattern_stride);
            entries.extend(grams.map(|(gram, position)| u64::from(hash(gram)) << 32 | position as u64));
        }
        entries.sort_unstable();
        let bits = (entries.len() * FILTER_BITS_PER_GRAM).next_power_of_two().clamp(64, LARGEST_FILTER);
        let mut filter = vec![0; bits / 64];
        for entry in &entries {
            let (word, bit) = slot((entry >> 32) as u32, filter.len());
            filter[word] |= bit;
        }
        Self { entries, filter, text_stride }
    }

    /// Calls `verify` with a position in the text and one in the arena. It returns where its match ends, or 0.
    pub fn probe(&self, text: &[u8], mut verify: impl FnMut(usize, usize) -> usize) {
        let mut at = 0;
        while !self.entries.is_empty()
            && let Some((found, hash)) = self.next_candidate(text, at)
        {
            let first = self.entries.partition_point(|entry| (entry >> 32) < u64::from(hash));
            let same = self.entries[first..]
                .iter()
                .take(MOST_CANDIDATES)
                .take_while(|&entry| entry >> 32 == u64::from(hash));
            let end = same.map(|&entry| verify(found, entry as u32 as usize)).max().unwrap_or(0);
            // Another match that goes beyond this one starts its last run no earlier than here.
            at = (found + self.text_stride).max(end.saturating_sub(2 * N));
        }
    }

    fn next_candidate(&self, text: &[u8], mut at: usize) -> Option<(usize, u32)> {
        loop {
            let hash = hash::<N>(text.get(at..)?.first_chunk()?);
            let (word, bit) = slot(hash, self.filter.len());
            if self.filter[word] & bit != 0 {
                return Some((at, hash));
            }
            at += self.text_stride;
        }
    }
}

fn hash<const N: usize>(gram: &[u8; N]) -> u32 {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(gram);
    ((u64::from_le_bytes(bytes) | 0x2020_2020_2020_2020).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

fn slot(hash: u32, words: usize) -> (usize, u64) {
    ((hash >> 12) as usize & (words - 1), 1 << (hash >> 6 & 63))
}

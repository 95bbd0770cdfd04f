//! Finds the patterns with which a text starts, letter case aside, in a time that their likeness doesn't change.

use std::ops::Range;

/// Patterns that differ only in their case are told apart one by one.
const MOST_EQUAL: usize = 64;

pub(super) struct Sorted {
    /// Each in lower case, with its position in the arena.
    patterns: Vec<(Vec<u8>, usize)>,
    pub longest: usize,
}

impl Sorted {
    /// `patterns` are ranges of `arena`.
    pub fn new(arena: &[u8], patterns: impl Iterator<Item = Range<usize>>) -> Self {
        let mut patterns: Vec<_> =
            patterns.map(|span| (arena[span.clone()].to_ascii_lowercase(), span.start)).collect();
        patterns.sort_unstable();
        Self { longest: patterns.iter().map(|(bytes, _)| bytes.len()).max().unwrap_or(0), patterns }
    }

    /// The positions of the patterns with which a text in lower case starts, longest first.
    pub fn starting(&self, mut text: &[u8]) -> impl Iterator<Item = usize> {
        let mut earlier = self.patterns.as_slice();
        let next_group = move || {
            while !text.is_empty() {
                earlier = &earlier[..earlier.partition_point(|(bytes, _)| bytes.as_slice() <= text)];
                let (nearest, _) = earlier.last()?;
                if text.starts_with(nearest) {
                    let equal = earlier.iter().rev().take_while(move |(bytes, _)| bytes == nearest);
                    text = &text[..nearest.len() - 1];
                    return Some(equal.take(MOST_EQUAL).map(|(_, position)| *position));
                }
                // A pattern that fits is no longer than what the nearest one shares with the text.
                text = &text[..nearest.iter().zip(text).take_while(|(ours, theirs)| ours == theirs).count()];
            }
            None
        };
        std::iter::from_fn(next_group).flatten()
    }
}

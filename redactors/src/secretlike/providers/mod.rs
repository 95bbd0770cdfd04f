//! Tokens that a provider's fixed prefix and shape give away.

mod aws;
mod shape;
mod table;
#[cfg(test)]
mod tests;

use std::iter::successors;
use std::ops::Range;

use shape::SHORTEST_BODY;
use table::SHAPES;

/// A provider's token in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub span: Range<usize>,
    /// Where the fixed prefix ends.
    pub body: usize,
    /// As a mask names it: `github-token`.
    pub name: &'static str,
}

/// Wherever a body starts, it covers one aligned block of this size.
const BLOCK: usize = SHORTEST_BODY / 2;
const BATCH: usize = 64;
/// A prefix is looked up by its last bytes.
const ENDING: usize = 3;
const SLOTS: usize = 1 << 16;
const CHAINS: usize = 1 << 10;

struct Index {
    is_ending: [bool; SLOTS],
    /// The rows of the table, counted from 1, in chains by their ending.
    first: [u16; CHAINS],
    next: [u16; SHAPES.len() + 1],
}

/// Built by the compiler, so it costs nothing at start-up.
static INDEX: Index = {
    let mut index = Index { is_ending: [false; _], first: [0; _], next: [0; _] };
    let mut row = SHAPES.len();
    while row > 0 {
        let [.., a, b, c] = *SHAPES[row - 1].prefix.as_bytes() else { panic!("a prefix is too short") };
        let slot = slot([a, b, c, 0]);
        index.is_ending[slot] = true;
        (index.next[row], index.first[slot % CHAINS]) = (index.first[slot % CHAINS], row as u16);
        row -= 1;
    }
    index
};

/// The fourth byte doesn't count. It is there because four are read at once.
const fn slot(ending: [u8; ENDING + 1]) -> usize {
    u32::from_le_bytes(ending).wrapping_mul(0x9e37_7b00) as usize / SLOTS
}

/// The token that the whole word is.
pub fn provider_token(word: &str) -> Option<Token> {
    let tokens = (word.len() >= ENDING + SHORTEST_BODY).then(|| find_tokens(word.as_bytes()))?;
    tokens.into_iter().next().filter(|token| token.span == (0..word.len()))
}

/// All tokens in a text, in order.
pub fn find_tokens(text: &[u8]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for (batch, blocks) in text.as_chunks::<BLOCK>().0.chunks(BATCH).enumerate() {
        // One bit a block, because a branch for each would be guessed wrong too often.
        let mut unbroken = blocks.iter().rfold(0, |bits, block| bits * 2 + u64::from(is_unbroken(*block)));
        while unbroken != 0 {
            let block = (batch * BATCH + unbroken.trailing_zeros() as usize) * BLOCK;
            unbroken &= unbroken - 1;
            if may_follow_a_prefix(text, block) {
                add_tokens(text, block, &mut tokens);
            }
        }
    }
    aws::add_secret_keys(text, &mut tokens);
    tokens
}

/// Whether a block could lie in a body, since it has no blank, double quote, colon or control character.
fn is_unbroken(block: [u8; BLOCK]) -> bool {
    const ONES: u64 = u64::MAX / 255;
    let bytes = u64::from_le_bytes(block);
    // Subtracting too much from a byte sets its highest bit.
    let below = |bytes: u64, least: u8| bytes.wrapping_sub(ONES * u64::from(least));
    (below(bytes, b'%') | below(bytes ^ (ONES * u64::from(b':')), 1)) & (ONES << 7) == 0
}

/// Whether a prefix may end at this block's start, or inside the block before it.
fn may_follow_a_prefix(text: &[u8], block: usize) -> bool {
    let before = text[..=block].last_chunk::<{ BLOCK + ENDING }>();
    before.is_none_or(|bytes| bytes.array_windows().fold(false, |any, end| any | INDEX.is_ending[slot(*end)]))
}

#[inline(never)]
fn add_tokens(text: &[u8], block: usize, tokens: &mut Vec<Token>) {
    let first = block.saturating_sub(BLOCK - 1 + ENDING);
    for (ending, body) in text[first..=block].array_windows().zip(first + ENDING..) {
        if INDEX.is_ending[slot(*ending)] {
            let free = tokens.last().map_or(0, |last| last.span.end);
            let chain = Some(INDEX.first[slot(*ending) % CHAINS]);
            let rows = successors(chain, |&row| Some(INDEX.next[usize::from(row)]));
            let mut shapes = rows.map_while(|row| SHAPES.get(usize::from(row).checked_sub(1)?));
            tokens.extend(shapes.find_map(|shape| shape.token(text, free, body)));
        }
    }
}

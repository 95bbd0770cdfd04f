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
/// A prefix is looked up by its last bytes.
const ENDING: usize = 3;
const SLOT_BITS: u32 = 15;

/// The rows of the table, counted from 1, in one chain for each ending.
struct Index {
    first: [u16; 1 << SLOT_BITS],
    next: [u16; SHAPES.len() + 1],
}

/// Built by the compiler, so it costs nothing at start-up.
static INDEX: Index = {
    let mut index = Index { first: [0; _], next: [0; _] };
    let mut row = SHAPES.len();
    while row > 0 {
        let [.., a, b, c] = *SHAPES[row - 1].prefix.as_bytes() else { panic!("a prefix is too short") };
        let slot = slot([a, b, c, 0]);
        (index.next[row], index.first[slot]) = (index.first[slot], row as u16);
        row -= 1;
    }
    index
};

/// The fourth byte doesn't count. It is there because four are read at once.
const fn slot(ending: [u8; ENDING + 1]) -> usize {
    (u32::from_le_bytes(ending).wrapping_mul(0x9e37_7b00) >> (32 - SLOT_BITS)) as usize
}

/// The token that the whole word is.
pub fn provider_token(word: &str) -> Option<Token> {
    find_tokens(word.as_bytes()).into_iter().next().filter(|token| token.span == (0..word.len()))
}

/// All tokens in a text, in order.
pub fn find_tokens(text: &[u8]) -> Vec<Token> {
    const BATCH: usize = 64;
    let mut tokens: Vec<Token> = Vec::new();
    for (batch, blocks) in text.as_chunks::<BLOCK>().0.chunks(BATCH).enumerate() {
        // One bit a block, because a branch for each would be guessed wrong too often.
        let mut unbroken = blocks.iter().rfold(0, |bits, block| bits << 1 | u64::from(is_unbroken(*block)));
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

/// Whether a block has no blank, double quote or control character, as no body has.
fn is_unbroken(block: [u8; BLOCK]) -> bool {
    const ONES: u64 = u64::MAX / 255;
    let bytes = u64::from_le_bytes(block);
    (bytes.wrapping_sub(ONES * u64::from(b'%')) | bytes) & (ONES << 7) == 0
}

/// Whether a prefix may end at this block's start, or inside the block before it.
fn may_follow_a_prefix(text: &[u8], block: usize) -> bool {
    let before = text[..=block].last_chunk::<{ BLOCK + ENDING }>();
    before.is_none_or(|bytes| bytes.array_windows().fold(0, |any, end| any | INDEX.first[slot(*end)]) != 0)
}

#[inline(never)]
fn add_tokens(text: &[u8], block: usize, tokens: &mut Vec<Token>) {
    for body in block.saturating_sub(BLOCK - 1).max(ENDING)..=block {
        let free = tokens.last().map_or(0, |last| last.span.end);
        let Some(ending) = text[free.min(body)..=body].last_chunk() else { continue };
        let rows = successors(Some(INDEX.first[slot(*ending)]), |&row| Some(INDEX.next[usize::from(row)]));
        let mut shapes = rows.map_while(|row| SHAPES.get(usize::from(row).checked_sub(1)?));
        tokens.extend(shapes.find_map(|shape| shape.token(text, body).filter(|it| it.span.start >= free)));
    }
}

//! Finds the secrets that hold blanks, quotes or what looks like an escape.
//!
//! Quoting multiplies such bytes, a wrap swallows them, and undoing a text's escapes changes the secret
//! in it too. So both sides are brought to a bare form: with none of those bytes, and at last with no escape.

use std::cell::LazyCell;
use std::iter::successors;

use super::patterns::{List, Patterns, Spelling};
use super::{DEEPEST, Match, projections};

/// A web form writes a blank as `+`.
const LOOSE: &[u8] = b" \t\r\n'\"`\\+";

/// 1 for each byte that the bare form keeps, and 0 for the others.
static IS_KEPT: [u8; 256] = {
    let (mut table, mut rest) = ([1; 256], LOOSE);
    while let [byte, after @ ..] = rest {
        (table[*byte as usize], rest) = (0, after);
    }
    table
};

fn is_kept(byte: &u8) -> bool {
    IS_KEPT[usize::from(*byte)] == 1
}

/// Adds the bare forms of a secret that needs any: as it is, and with its own escapes undone.
pub(super) fn add_forms(secret: &[u8], spelling: Spelling, list: &mut List) {
    if secret.iter().all(u8::is_ascii_alphanumeric) {
        return;
    }
    let inner = secret.iter().position(is_kept).zip(secret.iter().rposition(is_kept));
    let inner = inner.map_or(&[][..], |(first, last)| &secret[first..=last]);
    let spelling = Spelling { shortest: inner.len(), ..spelling };
    let has_loose_bytes = inner.iter().any(|&byte| !is_kept(&byte) && byte != b'+');
    let as_it_is = has_loose_bytes.then(|| stripped(inner));
    let levels = successors(projections::unescaped(inner), |outer| projections::unescaped(&outer.text));
    let unescaped = levels.take(DEEPEST).last().map(|innermost| stripped(&innermost.text));
    as_it_is.into_iter().chain(unescaped).for_each(|form| list.add(&form, spelling));
}

pub(super) fn search(patterns: &Patterns, text: &[u8]) -> Vec<Match> {
    let bare = stripped(text);
    let mut matches = patterns.search(&bare, &mut std::iter::once(0..bare.len()));
    let kept = || (0..text.len()).filter(|&at| is_kept(&text[at])).map(|at| at as u32).collect::<Vec<_>>();
    let sources = LazyCell::new(kept);
    for found in &mut matches {
        let is_in_line = |&left: &u32, &right: &u32| !text[left as usize..right as usize].contains(&b'\n');
        let lines = sources[found.spans[0].clone()].chunk_by(is_in_line);
        found.spans = lines.map(|line| line[0] as usize..line[line.len() - 1] as usize + 1).collect();
    }
    matches
}

/// Has no branch on the bytes, since it runs over whole texts.
fn stripped(text: &[u8]) -> Vec<u8> {
    let (mut bare, mut length) = (vec![0; text.len()], 0);
    for &byte in text {
        bare[length] = byte;
        length += usize::from(IS_KEPT[usize::from(byte)]);
    }
    bare.truncate(length);
    bare
}

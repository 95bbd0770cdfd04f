//! The names in `const { A, B: b, C = 1 } = process.env`.

use std::ops::Range;

use super::syntax::Code;
use super::{Cursor, is_word_byte};

/// The keys of the pattern that is assigned to at the end of `before`, if there is one.
pub fn keys(code: &Code, before: Range<usize>) -> Vec<Range<usize>> {
    let Some(pattern) = pattern(code, before) else { return Vec::new() };
    let mut keys = Vec::new();
    let mut depth = 0_usize;
    for at in pattern.filter(|&at| !code.is_quoted[at]) {
        match code.bytes[at] {
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 1 && matches!(code.bytes[at], b'{' | b',') {
            let mut cursor = Cursor { code, at: at + 1 };
            keys.extend(cursor.word().or_else(|| cursor.string()));
        }
    }
    keys
}

fn pattern(code: &Code, before: Range<usize>) -> Option<Range<usize>> {
    let floor = before.start;
    let end_without = |end: usize, mark: &[u8]| {
        code.bytes[floor..end].trim_ascii_end().strip_suffix(mark).map(|rest| floor + rest.len())
    };
    let target_end = end_without(before.end, b"=")?;
    let braces = |end| end_without(end, b"}").and_then(|close| Some(opening(code, floor..close)?..close));
    let last = braces(target_end);
    // A type may stand in between, as in `{ A }: Env =` and `{ A }: { A: string } =`.
    let in_type = |byte: &&u8| is_word_byte(**byte) || b" .<>,|&".contains(byte);
    let named_type = || target_end - code.bytes[floor..target_end].iter().rev().take_while(in_type).count();
    let type_start = last.as_ref().map_or_else(named_type, |last| last.start);
    end_without(type_start, b":").and_then(braces).or(last)
}

/// The brace that is still open at the end of the range.
fn opening(code: &Code, range: Range<usize>) -> Option<usize> {
    let mut depth = 1_usize;
    range.rev().filter(|&at| !code.is_quoted[at]).find(|&at| {
        match code.bytes[at] {
            b'}' => depth += 1,
            b'{' => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

//! The words of a name, and lists of words. A list is one string with spaces, which costs nothing at start-up.

use std::ops::Range;

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// Splits at punctuation, at digits and at camelCase humps.
pub(crate) fn words(name: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + name[end..].iter().position(is_letter)?;
        let goes_on = |pair: &&[u8; 2]| {
            is_letter(&pair[1]) && !(pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        };
        end = start + 1 + name[start..].array_windows().take_while(goes_on).count();
        Some(start..end)
    })
}

/// Whether the word is in the list, in any letter case.
pub(crate) fn is_any(word: &[u8], list: &str) -> bool {
    let (Some(&first), Some(&last)) = (word.first(), word.last()) else { return false };
    let list = list.as_bytes();
    positions(list, first, last, word.len() - 1).any(|at| {
        (at == 0 || list[at - 1] == b' ')
            && list.get(at + word.len()).is_none_or(|&next| next == b' ')
            && list[at..at + word.len()].eq_ignore_ascii_case(word)
    })
}

/// The longest word of the list that the text ends in, in any letter case. The words have two letters or more.
pub(crate) fn ends_in_any<'a>(text: &[u8], list: &'a str) -> Option<&'a str> {
    let &[before, last] = text.last_chunk()?;
    let is_break = |at: usize| list.as_bytes().get(at).is_none_or(|&byte| byte == b' ');
    let ends = positions(list.as_bytes(), before, last, 1).map(|at| at + 2).filter(|&end| is_break(end));
    ends.filter_map(|end| list.get((0..end).rfind(|&at| is_break(at)).map_or(0, |space| space + 1)..end))
        .filter(|word| text[text.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes()))
        .max_by_key(|word| word.len())
}

/// Whether the text starts with a word of the list, in that very case. The words have two letters or more.
pub(crate) fn starts_with_any(text: &str, list: &str) -> bool {
    let Some(&[first, second]) = text.as_bytes().first_chunk() else { return false };
    let mut starts =
        positions(list.as_bytes(), first, second, 1).filter(|&at| at == 0 || list.as_bytes()[at - 1] == b' ');
    starts
        .any(|at| list[at..].split(' ').next().is_some_and(|word| !word.is_empty() && text.starts_with(word)))
}

/// Where a list may have two bytes at this distance. Most have them nowhere, which a loop without branches tells quickly.
fn positions(list: &[u8], first: u8, second: u8, distance: usize) -> impl Iterator<Item = usize> {
    let pairs = list.iter().zip(list.get(distance..).unwrap_or_default());
    let fits = move |(left, right): (&u8, &u8)| ((left ^ first) | (right ^ second)) & !0x20 == 0;
    let count = if pairs.clone().fold(false, |any, pair| any | fits(pair)) { list.len() } else { 0 };
    pairs.take(count).enumerate().filter(move |(_, pair)| fits(*pair)).map(|(at, _)| at)
}

pub(crate) fn has_word(text: &[u8], list: &str) -> bool {
    words(text).any(|word| is_any(&text[word], list))
}

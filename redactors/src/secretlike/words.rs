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
    let (Some(first), list) = (word.first(), list.as_bytes()) else { return false };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), list).any(|at| {
        (at == 0 || list[at - 1] == b' ')
            && list.get(at + word.len()).is_none_or(|&next| next == b' ')
            && list[at..].get(..word.len()).is_some_and(|listed| listed.eq_ignore_ascii_case(word))
    }) && !word.contains(&b' ')
}

/// The longest word of the list that the text ends in, in any letter case.
pub(crate) fn ends_in_any<'a>(text: &[u8], list: &'a str) -> Option<&'a str> {
    let last = text.last()?.to_ascii_lowercase();
    let ends = memchr::memchr_iter(last, list.as_bytes()).map(|at| at + 1);
    let listed = ends.filter(|&end| list.as_bytes().get(end).is_none_or(|&next| next == b' '));
    listed
        .filter_map(|end| list[..end].rsplit(' ').next())
        .filter(|word| text[text.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes()))
        .max_by_key(|word| word.len())
}

pub(crate) fn has_word(text: &[u8], list: &str) -> bool {
    words(text).any(|word| is_any(&text[word], list))
}

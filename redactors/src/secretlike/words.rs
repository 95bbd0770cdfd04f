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
    any_position(list, first, last, word.len() - 1, |at| {
        (at == 0 || list[at - 1] == b' ')
            && list.get(at + word.len()).is_none_or(|&next| next == b' ')
            && list[at..at + word.len()].eq_ignore_ascii_case(word)
    })
}

/// The longest word of the list that the text ends in, in any letter case. The words have two letters or more.
pub(crate) fn ends_in_any<'a>(text: &[u8], list: &'a str) -> Option<&'a str> {
    let &[before, last] = text.last_chunk()?;
    let is_break = |at: usize| list.as_bytes().get(at).is_none_or(|&byte| byte == b' ');
    let word_to = |end| list.get((0..end).rfind(|&at| is_break(at)).map_or(0, |space| space + 1)..end);
    let mut longest: Option<&str> = None;
    any_position(list.as_bytes(), before, last, 1, |at| {
        if is_break(at + 2)
            && let Some(word) = word_to(at + 2)
            && text[text.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes())
            && longest.is_none_or(|longest| word.len() >= longest.len())
        {
            longest = Some(word);
        }
        false
    });
    longest
}

/// Whether the text starts with a word of the list, in that very case. The words have two letters or more.
pub(crate) fn starts_with_any(text: &str, list: &str) -> bool {
    let Some(&[first, second]) = text.as_bytes().first_chunk() else { return false };
    any_position(list.as_bytes(), first, second, 1, |at| {
        (at == 0 || list.as_bytes()[at - 1] == b' ')
            && list[at..].split(' ').next().is_some_and(|word| !word.is_empty() && text.starts_with(word))
    })
}

/// Whether `test` holds at one of the few places where a list may have two bytes at this distance.
#[inline(always)]
fn any_position(
    list: &[u8],
    first: u8,
    second: u8,
    distance: usize,
    mut test: impl FnMut(usize) -> bool,
) -> bool {
    const BLOCK: usize = 16;
    let Some(seconds) = list.get(distance..) else { return false };
    let fits = |left: u8, right: u8| ((left ^ first) | (right ^ second)) & !0x20 == 0;
    let mut test_each = |mut places: Range<usize>| places.any(|at| fits(list[at], seconds[at]) && test(at));
    let Some(last_block) = seconds.len().checked_sub(BLOCK) else { return test_each(0..seconds.len()) };
    let mut start = 0;
    loop {
        // With no branch, so that the compiler tests a whole block at once.
        let pairs = list[start..][..BLOCK].iter().zip(&seconds[start..][..BLOCK]);
        if pairs.fold(false, |any, (&left, &right)| any | fits(left, right))
            && test_each(start..start + BLOCK)
        {
            return true;
        } else if start == last_block {
            return false;
        }
        start = last_block.min(start + BLOCK);
    }
}

pub(crate) fn has_word(text: &[u8], list: &str) -> bool {
    words(text).any(|word| is_any(&text[word], list))
}

#[test]
fn a_word_is_found_at_any_place_in_a_list_of_any_length() {
    for (before, after) in (0..40).flat_map(|before| (0..40).map(move |after| (before, after))) {
        let list = format!("{} word {}", "w".repeat(before), "d".repeat(after));
        let list = list.trim();
        assert!(is_any(b"WORD", list) && !is_any(b"ward", list) && !is_any(b"ord", list), "{list}");
        assert!(starts_with_any("words", list) && !starts_with_any("Words", list), "{list}");
        assert_eq!(ends_in_any(b"passWord", list), Some("word"));
    }
}

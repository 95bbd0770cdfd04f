//! The ways in which programs write one letter as several, and the codes that they put between letters.

use std::iter::from_fn;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr3};

use super::entities;

const ESC: u8 = 0x1b;
/// Each escape starts with one of these. `memchr` looks for three at a time.
const STARTS: [[u8; 3]; 3] = [*b"\\%&", [ESC, 0, b'$'], *b"`<["];
const LONGEST_CODE: usize = 64;
const LONGEST_LINK: usize = 512;
/// A shorter list of bytes holds no secret.
const SHORTEST_LIST: usize = 8;

pub(super) struct Escape {
    pub span: Range<usize>,
    /// What it stands for, if anything.
    pub letter: Option<char>,
}

/// In order, and without overlaps.
pub(super) fn all(text: &[u8]) -> impl Iterator<Item = Escape> {
    let find = |[a, b, c]: [u8; 3], from| memchr3(a, b, c, &text[from..]).map_or(text.len(), |at| from + at);
    let mut next = STARTS.map(|starts| find(starts, 0));
    let (mut at, mut list) = (0, Vec::new().into_iter());
    from_fn(move || {
        loop {
            if let Some(escape) = list.next() {
                return Some(escape);
            }
            for (next, starts) in next.iter_mut().zip(STARTS).filter(|(next, _)| **next < at) {
                *next = find(starts, at);
            }
            let start = next.into_iter().min().filter(|&start| start < text.len())?;
            if let Some((length, letter)) = escape(&text[start..]) {
                at = start + length;
                return Some(Escape { span: start..at, letter });
            }
            list = byte_list(text, start).into_iter();
            at = list.as_slice().last().map_or(start + 1, |last| last.span.end);
        }
    })
}

pub(super) fn colour_codes(text: &[u8]) -> impl Iterator<Item = Escape> {
    memchr_iter(ESC, text)
        .filter_map(|at| Some(Escape { span: at..at + terminal_code(&text[at..])?, letter: None }))
}

/// The length and the letter of the escape with which a text starts.
fn escape(text: &[u8]) -> Option<(usize, Option<char>)> {
    let letter = |(length, letter)| (length, Some(letter));
    match *text {
        // In UTF-16, one follows each letter of ASCII.
        [0, ..] => Some((text.iter().take_while(|&&byte| byte == 0).count(), None)),
        [ESC, ..] => Some((terminal_code(text)?, None)),
        [b'<', ..] => Some((highlighting_tag(text)?, None)),
        // Compose, make and format strings double these.
        [sign @ (b'$' | b'%'), next, ..] if sign == next => Some(letter((2, sign.into()))),
        [b'`', sign @ (b'$' | b'"'), ..] => Some(letter((2, sign.into()))),
        [b'&', ..] => entities::named(text).or_else(|| numbered(text)).map(letter),
        [b'%', ..] => numbered(text).map(letter),
        [b'\\', ..] => numbered(text).or_else(|| backslashed(text)).map(letter),
        _ => None,
    }
}

fn backslashed(text: &[u8]) -> Option<(usize, char)> {
    let letter = match text[1..] {
        [b'n', ..] => b'\n',
        [b'r', ..] => b'\r',
        [b't', ..] => b'\t',
        [b'e' | b'E', b'[', ..] => ESC,
        [sign, ..] if sign.is_ascii_punctuation() || sign == b' ' => sign,
        _ => return None,
    };
    Some((2, letter.into()))
}

/// A letter that is written as one number, or as one for each of its units in UTF-8 or UTF-16.
fn numbered(text: &[u8]) -> Option<(usize, char)> {
    let (mut end, first) = number(text)?;
    let alone = char::from_u32(first).map(|letter| (end, letter));
    let mut next = || number(&text[end..]).map(|(length, value)| (end += length, value).1);
    let joined = match first {
        0xc2..=0xf4 => {
            let (mut bytes, count) = ([first as u8; 4], (first as u8).leading_ones() as usize);
            bytes[1..count].fill_with(|| next().and_then(|byte| byte.try_into().ok()).unwrap_or(0));
            str::from_utf8(&bytes[..count]).ok().and_then(|letter| letter.chars().next())
        }
        0xd800..=0xdbff => next().and_then(|low| char::decode_utf16([first as u16, low as u16]).next()?.ok()),
        _ => None,
    };
    joined.map(|letter| (end, letter)).or(alone)
}

/// The length and the value of `%26`, `\x26`, `\046`, `\u0026`, `\u{26}`, `&#38;` and their like.
fn number(text: &[u8]) -> Option<(usize, u32)> {
    let (opening, radix, digits, closing) = match text {
        [b'%' | b'\\', b'u', b'0'..=b'f', ..] => (2, 16, 4..=4, ""),
        [b'%', ..] => (1, 16, 2..=2, ""),
        [b'&', b'#', b'x' | b'X', ..] => (3, 16, 1..=6, ";"),
        [b'&', b'#', ..] => (2, 10, 1..=7, ";"),
        [b'\\', b'u' | b'x', b'{', ..] => (3, 16, 1..=6, "}"),
        [b'\\', b'x', ..] => (2, 16, 2..=2, ""),
        [b'\\', b'U', ..] => (2, 16, 8..=8, ""),
        [b'\\', b'0'..=b'3', b'0'..=b'7', b'0'..=b'7', ..] => (1, 8, 3..=3, ""),
        [b'\\', b'0', ..] => (1, 8, 1..=1, ""),
        _ => return None,
    };
    let (count, value) = leading_number(&text[opening..], radix, *digits.end());
    let end = opening + count;
    (digits.contains(&count) && text[end..].starts_with(closing.as_bytes()))
        .then_some((end + closing.len(), value))
}

/// How many digits a text starts with, and their value.
#[inline(always)]
pub(super) fn leading_number(text: &[u8], radix: u32, most: usize) -> (usize, u32) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(count, value), digit| (count + 1, value * radix + digit))
}

/// Bytes as Go, Rust, Java and Node print them: `[88 107 51 …]`, `[0x58, 0x6b, …]`, `<Buffer 58 6b …>`.
fn byte_list(text: &[u8], start: usize) -> Vec<Escape> {
    let (mut at, is_hex) = match &text[start..] {
        [b'[', ..] => (start + 1, false),
        rest if rest.starts_with(b"<Buffer ") => (start + "<Buffer ".len(), true),
        _ => return Vec::new(),
    };
    let mut list = Vec::new();
    loop {
        let gap = text[at..].iter().take(LONGEST_CODE).take_while(|byte| b", \r\n".contains(byte)).count();
        let (from, digits) = (at + gap, &text[at + gap..]);
        let mark = if digits.starts_with(b"0x") { 2 } else { 0 };
        let (count, value) = leading_number(&digits[mark..], if is_hex || mark > 0 { 16 } else { 10 }, 4);
        let Some(byte) = u8::try_from(value).ok().filter(|_| count > 0) else { break };
        list.extend((gap > 0).then_some(Escape { span: at..from, letter: None }));
        at = from + mark + count;
        list.push(Escape { span: from..at, letter: Some(byte.into()) });
    }
    list.truncate(if list.len() < 2 * SHORTEST_LIST - 1 { 0 } else { list.len() });
    list
}

/// The length of a colour, a move of the cursor, a choice of character set, or the start or end of a link.
fn terminal_code(text: &[u8]) -> Option<usize> {
    let end = |most: usize, goes_on: fn(&u8) -> bool| {
        Some(2 + text[2..].iter().take(most).position(|byte| !goes_on(byte))?)
    };
    match text {
        [_, b'[', ..] => end(LONGEST_CODE, |byte| (b' '..=b'?').contains(byte))
            .filter(|&last| text[last].is_ascii_graphic())
            .map(|last| last + 1),
        // What follows `ESC ]` may hold a secret itself, which the search of the source finds.
        [_, b']', ..] => end(LONGEST_LINK, |byte| *byte >= b' ').and_then(|last| match text[last..] {
            [0x07, ..] => Some(last + 1),
            [ESC, b'\\', ..] => Some(last + 2),
            _ => None,
        }),
        [_, b'(', b'B', ..] => Some(3),
        _ => None,
    }
}

/// The length of a tag such as a highlighter puts round each word.
fn highlighting_tag(text: &[u8]) -> Option<usize> {
    let name = text[1..].strip_prefix(b"/").unwrap_or(&text[1..]);
    let rest = ["span", "mark", "em", "wbr"].iter().find_map(|tag| name.strip_prefix(tag.as_bytes()))?;
    let attributes = memchr(b'>', &rest[..rest.len().min(2 * LONGEST_CODE)])?;
    (attributes == 0 || b" /".contains(&rest[0])).then_some(text.len() - rest.len() + attributes + 1)
}

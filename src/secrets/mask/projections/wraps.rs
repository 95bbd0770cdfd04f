//! Joins each line to the next, without what a program puts on either side of a break.

use super::Projection;
use super::escapes::leading_number;

const WIDEST_MARGIN: usize = 200;
const LONGEST_NUMBER: usize = 9;
/// Mail is wrapped at this width, with a `=` at the end.
const MAIL_WIDTH: usize = 76;

pub(super) struct Unwrapped<'a> {
    source: &'a [u8],
    joined: Projection,
    /// Where the current line starts, and where its margin ends.
    line: usize,
    content: usize,
}

impl<'a> Unwrapped<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        Self { source, joined: Projection::default(), line: 0, content: 0 }
    }

    #[inline(always)]
    pub fn join_at(&mut self, newline: usize) {
        if self.line == 0 {
            self.joined.text.reserve(self.source.len());
        }
        let (line, next) = (&self.source[self.line..newline], &self.source[newline + 1..]);
        let (kept, is_quoted) = without_ending(line);
        self.joined.keep(self.source, self.content..self.content.max(self.line + kept.len()));
        let shared = shared_margin(line, next);
        let mut rest = after_margin(&line[shared..], &next[shared..]);
        if is_quoted {
            rest = after_opening_quote(rest);
        }
        (self.line, self.content) = (newline + 1, self.source.len() - rest.len());
    }

    pub fn finish(mut self) -> Projection {
        if self.line > 0 {
            self.joined.keep(self.source, self.content..self.source.len());
        }
        self.joined
    }
}

/// The line without the marks that say that it goes on, and whether one of them closes a string.
fn without_ending(line: &[u8]) -> (&[u8], bool) {
    let line = line.trim_ascii_end();
    match line {
        [kept @ .., b'"' | b'\'']
        | [kept @ .., b'"' | b'\'', b'\\']
        | [kept @ .., b'"' | b'\'', b' ', b'+' | b'.' | b'\\'] => (kept, true),
        [kept @ .., b'\\'] => (kept, false),
        [kept @ .., b'='] if (MAIL_WIDTH - 2..=MAIL_WIDTH).contains(&line.len()) => (kept, false),
        _ => (line, false),
    }
}

fn after_opening_quote(line: &[u8]) -> &[u8] {
    match line {
        [b'"' | b'\'', rest @ ..] | [b'b', b'"' | b'\'', rest @ ..] => rest,
        _ => line,
    }
}

/// The length of what starts both lines, numbers aside: a log's time and level, a file's name, a diff's sign.
fn shared_margin(line: &[u8], next: &[u8]) -> usize {
    let most = line.len().min(next.len()).min(WIDEST_MARGIN);
    let (line, next) = (&line[..most], &next[..most]);
    let mut shared = 0;
    // Eight bytes at a time, since this runs for every line of a log.
    for (ours, theirs) in line.as_chunks().0.iter().zip(next.as_chunks().0) {
        let (ours, theirs) = (u64::from_le_bytes(*ours), u64::from_le_bytes(*theirs));
        let difference = (ours ^ theirs) & !digit_bits(ours);
        if difference != 0 {
            shared += difference.trailing_zeros() as usize / 8;
            break;
        }
        shared += 8;
    }
    while shared < most && line[shared] == next[shared] {
        shared += 1;
    }
    let last_gap = (0..shared).rfind(|&at| matches!(next[at], b' ' | b'\t' | b':') && next[at] == line[at]);
    last_gap.map_or(usize::from(matches!(next[..shared], [b'+' | b'-', ..])), |gap| gap + 1)
}

/// The four low bits of each byte from `0` to `?`, which are all that two digits differ in.
fn digit_bits(bytes: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    ((bytes & bytes >> 1 & !(bytes >> 2 | bytes >> 3)) >> 4 & ONES) * 0x0f
}

/// The line without its number, its indentation and the sign of a comment, a quote or a diff.
fn after_margin<'a>(above: &[u8], line: &'a [u8]) -> &'a [u8] {
    let line = after_blanks(line);
    let (digits, number) = leading_number(line, 10, LONGEST_NUMBER);
    let follows = || leading_number(after_blanks(above), 10, LONGEST_NUMBER).1 + 1 == number;
    let line = match &line[digits..] {
        _ if digits == 0 => line,
        [b'\t', rest @ ..] | [0xe2, 0x86, 0x92, rest @ ..] => rest,
        // These are grep's, but a password or a UUID has them after digits too.
        [b':' | b'-', rest @ ..] if number > 1 && follows() => rest,
        _ => line,
    };
    // At the start of a line, `+` is a digit of base64 as well. So alone it is a diff's only before a blank.
    match line {
        [b'+' | b'-' | b'#' | b'>', b' ' | b'\t', rest @ ..] => after_blanks(rest),
        _ => after_blanks(line),
    }
}

fn after_blanks(line: &[u8]) -> &[u8] {
    let mut line = &line[indent(line)..];
    while let [b' ' | b'\t', rest @ ..] = line {
        line = rest;
    }
    line
}

/// How many spaces start a line.
#[inline(always)]
pub(super) fn indent(line: &[u8]) -> usize {
    match line.first_chunk().map(|start| u128::from_le_bytes(*start) ^ u128::from_le_bytes([b' '; 16])) {
        Some(others @ 1..) => others.trailing_zeros() as usize / 8,
        _ => line.iter().take_while(|&&byte| byte == b' ').count(),
    }
}

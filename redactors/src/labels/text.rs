//! Small steps through a text. Each has a bound, since a line can be of any length.

/// How much of a line is looked at on either side of a position.
const LINE: usize = 240;
/// Room for the padding that lines up a table.
const WIDEST_GAP: usize = 80;

/// Where a run of at most `most` bytes ends.
pub(super) fn run(text: &[u8], at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
    at + text[at..].iter().take(most).take_while(|&&byte| test(byte)).count()
}

/// Where a run of at most `most` bytes that ends here starts.
pub(super) fn run_back(text: &[u8], at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
    at - text[..at].iter().rev().take(most).take_while(|&&byte| test(byte)).count()
}

pub(super) fn after_blanks(text: &[u8], at: usize) -> usize {
    run(text, at, WIDEST_GAP, is_blank)
}

pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub(super) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

pub(super) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// The byte at a position. The text's end reads as a line's.
pub(super) fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(b'\n')
}

pub(super) fn byte_before(text: &[u8], at: usize) -> u8 {
    byte_at(text, at.wrapping_sub(1))
}

pub(super) fn starts_with(text: &[u8], start: impl AsRef<[u8]>) -> bool {
    let start = start.as_ref();
    text.len() >= start.len() && text.iter().zip(start).all(|(left, right)| left.eq_ignore_ascii_case(right))
}

/// The first byte settles nearly all, with no call of `memcmp`.
pub(super) fn starts_with_sign(text: &[u8], sign: &str) -> bool {
    text.first() == sign.as_bytes().first() && text.starts_with(sign.as_bytes())
}

/// At most `most` bytes before a position.
pub(super) fn before(text: &[u8], at: usize, most: usize) -> &[u8] {
    &text[at.saturating_sub(most)..at]
}

/// At most `most` bytes from a position on.
pub(super) fn after(text: &[u8], at: usize, most: usize) -> &[u8] {
    &text[at..text.len().min(at + most)]
}

pub(super) fn line_before(text: &[u8], at: usize) -> &[u8] {
    let near = before(text, at, LINE);
    memchr::memrchr(b'\n', near).map_or(near, |newline| &near[newline + 1..])
}

pub(super) fn line_after(text: &[u8], at: usize) -> &[u8] {
    let near = after(text, at, LINE);
    memchr::memchr2(b'\n', b'\r', near).map_or(near, |newline| &near[..newline])
}

/// Whether nothing but blanks or a comment is left of the line, be its end real or escaped.
pub(super) fn ends_line(text: &[u8], at: usize) -> bool {
    let next = after_blanks(text, at);
    matches!(text[next..], [] | [b'\n' | b'\r', ..] | [b'\\', b'n' | b'r', ..])
        || (next > at && text[next] == b'#')
}

/// How far a line is indented. A line number, a diff's sign and a list's dash count as indentation.
pub(super) fn indent(line: &[u8]) -> usize {
    let margin = run(line, 0, WIDEST_GAP, |byte| byte.is_ascii_digit() || b" \t+-:".contains(&byte));
    run_back(line, margin, margin, |byte| !is_blank(byte))
}

pub(super) fn contains(text: &[u8], piece: &str) -> bool {
    memchr::memchr_iter(piece.as_bytes()[0], text).any(|at| text[at..].starts_with(piece.as_bytes()))
}

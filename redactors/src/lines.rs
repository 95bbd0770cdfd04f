//! Moving through a text by lines and byte offsets. A line ends in LF, CRLF or CR.

use std::ops::Range;

/// Where the line that holds `at` starts.
pub fn start(text: &str, at: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

/// The number (from 1) of the line that holds `at`.
pub fn number(text: &str, at: usize) -> usize {
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[..at.min(bytes.len())]);
    1 + ends.filter(|&end| !bytes[end..].starts_with(b"\r\n")).count()
}

/// Where the line that holds `at` ends, before its line break.
pub fn end(text: &str, at: usize) -> usize {
    let rest = &text.as_bytes()[at..];
    at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
}

/// Where the line after the one that holds `at` starts, or the text's length.
pub fn next(text: &str, at: usize) -> usize {
    let end = end(text, at);
    text.len().min(end + if text[end..].starts_with("\r\n") { 2 } else { 1 })
}

/// The lines from `start` on, without their line ends.
pub fn from(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    let mut at = start;
    std::iter::from_fn(move || {
        let line = (at < text.len()).then(|| at..end(text, at))?;
        at = next(text, line.end);
        Some(line)
    })
}

/// The lines after the one that holds `at`.
pub fn after(text: &str, at: usize) -> impl Iterator<Item = Range<usize>> {
    from(text, next(text, at))
}

/// `range` without the white space at either end.
pub fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(is_space);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(is_space).len()
}

/// The first offset from `at` on that holds no blank.
pub fn skip_blanks(text: &str, at: usize) -> usize {
    skip(text, at, |c| is_space(c) && c != '\n' && c != '\r')
}

/// The first offset from `at` on whose character `skipped` rejects.
pub fn skip(text: &str, at: usize, skipped: impl Fn(char) -> bool) -> usize {
    text.len() - text[at..].trim_start_matches(skipped).len()
}

/// White space, and the BOM that joining two files leaves in the middle.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether an odd number of backslashes ends `line`.
pub fn is_continued(line: &str) -> bool {
    line.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// `written` without the backslashes, line ends and indentation that continue it over lines.
pub fn join_continued(written: &str) -> String {
    written
        .lines()
        .map(|line| if is_continued(line) { &line[..line.len() - 1] } else { line }.trim_start())
        .collect()
}

pub fn is_base64(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=' | b'-' | b'_'))
}

/// If `first` opens a PEM block that later lines close: the end of its last line.
pub fn pem_end(text: &str, first: Range<usize>) -> Option<usize> {
    let opens = |line: &str| line.contains("-----BEGIN") && !line.contains("-----END ");
    if !opens(&text[first.clone()]) {
        return None;
    }
    for line in after(text, first.end).map(|line| trim(text, line)) {
        let content = &text[line.clone()];
        if content.contains("-----END ") {
            return Some(line.end);
        }
        let is_body =
            is_base64(content.trim_end_matches("\\n").trim_end_matches('\\')) || content.contains(": ");
        if opens(content) || !is_body {
            break;
        }
    }
    None
}

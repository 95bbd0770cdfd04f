//! References to variables in a new value: `${NAME}`, `${NAME:-default}` and `$NAME`.

use std::ops::Range;

/// The variables that the value refers to.
pub fn names(value: &str) -> impl Iterator<Item = &str> {
    value.match_indices('$').filter_map(|(at, _)| Some(&value[at..][reference(&value[at..])?]))
}

/// The value with braces around each name, since python-dotenv expands no other.
pub(super) fn braced(value: &str) -> String {
    let pieces = pieces(value).map(|piece| match reference(piece) {
        Some(name) if name.start == 1 => format!("${{{}}}{}", &piece[name.clone()], &piece[name.end..]),
        _ => piece.to_owned(),
    });
    pieces.collect()
}

/// In double quotes, where each dollar that starts no reference is escaped: a shell would run `$(…)`.
pub(super) fn quoted(value: &str) -> String {
    let escaped = value.replace('\\', r"\\").replace('"', "\\\"");
    let is_text = |piece: &str| piece.starts_with('$') && reference(piece).is_none();
    let pieces = pieces(&escaped).flat_map(|piece| [if is_text(piece) { "\\" } else { "" }, piece]);
    format!("\"{}\"", pieces.collect::<String>())
}

/// The value, cut before each dollar.
fn pieces(value: &str) -> impl Iterator<Item = &str> {
    let cuts = || value.match_indices('$').map(|(at, _)| at);
    [0].into_iter().chain(cuts()).zip(cuts().chain([value.len()])).map(|(start, end)| &value[start..end])
}

/// Where the name lies, if the text starts with a reference.
fn reference(text: &str) -> Option<Range<usize>> {
    let is_braced = text.strip_prefix('$')?.starts_with('{');
    let start = 1 + usize::from(is_braced);
    let name = start..crate::lines::skip(text, start, |c| c.is_ascii_alphanumeric() || c == '_');
    let (word, rest) = (&text[name.clone()], &text[name.end..]);
    let default = rest.strip_prefix(":-").map(|rest| rest.trim_start_matches(|c| !"}$`'\"\\\n".contains(c)));
    // `pa$sword` is none.
    let is_whole =
        if is_braced { default.unwrap_or(rest).starts_with('}') } else { !word.contains(char::is_lowercase) };
    (is_whole && word.starts_with(|first: char| !first.is_ascii_digit())).then_some(name)
}

//! `name=value` pairs inside a value: connection strings, options and commands.

use super::keys::key_says_secret;
use super::syntax::is_name;
use super::words::is_name_byte;

/// Whether the text starts with two pairs that a `;` joins. Any password with `=` and `;` has less.
pub(super) fn is_connection_string(text: &str) -> bool {
    text.split(';').take(2).filter(|item| starts_pair(item)).count() == 2
}

pub(super) fn starts_pair(item: &str) -> bool {
    item.split_once('=').is_some_and(|(name, _)| name.len() >= 2 && is_name(name))
}

/// The names with their values, quotes and braces off.
pub(super) fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let separator = [';', ','].into_iter().find(|&separator| text.split(separator).skip(1).any(starts_pair));
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let (before, after) = rest.split_once('=')?;
            let name = name_ending(before);
            rest = after;
            if is_name(name) && !after.starts_with('=') {
                let value;
                (value, rest) = value_at(after, separator);
                return Some((name, value));
            }
        }
    })
}

/// `password: …` and `password = …`, as in a configuration file that a value holds.
pub(super) fn labelled_secrets(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut searched_to = 0;
    text.match_indices([':', '=']).filter_map(move |(at, sign)| {
        let (before, after) = (text[..at].trim_end_matches('"'), &text[at + 1..]);
        let is_spaced = after.starts_with(' ') || (sign == ":" && after.starts_with('"'));
        let name = (at >= searched_to && is_spaced)
            .then(|| name_ending(before))
            .filter(|name| key_says_secret(name))?;
        // In `-H "Authorization: …"` the quote that opened the name ends the value.
        let open = text[..at].strip_suffix(name).and_then(|before| before.chars().next_back());
        let (value, rest) = value_at(after, open.filter(|quote| "\"'".contains(*quote)).or(Some('\n')));
        searched_to = text.len() - rest.len();
        Some((name, value))
    })
}

/// The name that the text ends in. One letter, or a few after a symbol, are part of a password.
fn name_ending(text: &str) -> &str {
    let text = text.trim_end_matches(' ');
    let (before, name) =
        text.split_at(text.len() - text.bytes().rev().take_while(|&byte| is_name_byte(byte)).count());
    if name.len() < 2 || before.ends_with(['!', '#', '%', '^', '*', '~', '$', '@']) { "" } else { name }
}

/// The value that the text starts with, and what follows it.
fn value_at(text: &str, separator: Option<char>) -> (&str, &str) {
    /// A quote that isn't closed within this is none, which keeps the search linear.
    const LONGEST_QUOTED: usize = 8192;
    let text = if separator.is_some() { text.trim_start_matches(' ') } else { text };
    let closing = text
        .bytes()
        .next()
        .filter(|first| b"\"'{".contains(first))
        .map(|first| if first == b'{' { b'}' } else { first });
    if let Some(length) =
        closing.and_then(|closing| text.bytes().skip(1).take(LONGEST_QUOTED).position(|byte| byte == closing))
        && !text.starts_with("{{")
    {
        return (&text[1..=length], &text[length + 2..]);
    }
    let ends = |letter: char| {
        separator.map_or(letter.is_whitespace() || letter == '"', |separator| letter == separator)
    };
    let (value, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
    (value.trim_end_matches(';'), rest)
}

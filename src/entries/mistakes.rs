//! What is probably wrong with how a value is written. It names the kind of fault, never the letter.

use cc_redact_redactors::secretlike::{Url, is_reference};
use cc_redact_redactors::{Entry, Format};

use crate::app::secrets::mask::marks;

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];
const BLANKS: [char; 3] = [' ', '\t', '\u{a0}'];

pub(super) fn in_entry(format: Format, text: &str, entry: &Entry) -> Vec<&'static str> {
    let (value, written) = (entry.value.expose(), &text[entry.span.clone()]);
    let (before, after) = (&text[..entry.span.start], &text[entry.span.end..]);
    let (is_env, is_quoted) = (format == Format::Env, written.starts_with(['"', '\'']));
    let is_untyped = matches!(format, Format::Env | Format::Ini | Format::Properties);
    let rest_of_line = after.trim_start_matches(BLANKS);
    let has_blank_tail = rest_of_line.len() < after.len()
        && (rest_of_line.is_empty() || rest_of_line.starts_with(['\n', '\r']));
    let sign = before.trim_end_matches(BLANKS).strip_suffix('=');
    let is_spaced = sign.is_some_and(|key| key.ends_with(BLANKS) || key.len() + 1 < before.len());
    let is_unclosed = is_untyped && is_quoted && !written[1..].contains(&written[..1]);
    let is_bare = is_env && !is_quoted;
    let checks = [
        (value.starts_with(BLANKS), "leading space"),
        (value.ends_with(BLANKS), "trailing space"),
        (
            is_untyped && has_blank_tail && !written.is_empty(),
            "trailing space after the value, which some loaders keep",
        ),
        (value.ends_with(['\n', '\r']) && !value.trim_end().contains('\n'), "trailing newline"),
        (is_env && is_spaced, "space around the `=`, which a shell doesn't accept"),
        (is_unclosed, "unclosed quote"),
        (has_stray_quote(value), "stray quote"),
        (value.contains(is_invisible), "invisible character"),
        (is_bare && written.contains('#'), "unquoted `#`, where some loaders cut the value"),
        (
            is_env && !written.starts_with('\'') && has_accidental_variable(written),
            "`$` outside single quotes, which some loaders expand",
        ),
        (has_unescaped_password(value), "unescaped character in the URL's password"),
        (marks::find(value).next().is_some(), "a placeholder was saved in place of the value"),
    ];
    checks.into_iter().filter(|(is_wrong, _)| *is_wrong).map(|(_, mistake)| mistake).collect()
}

/// A quote at either end, unless it pairs with one inside, as in `say "hi"`.
fn has_stray_quote(value: &str) -> bool {
    let value = value.trim();
    match (value.starts_with(QUOTES), value.ends_with(QUOTES)) {
        (true, true) => !is_reference(value),
        (false, false) => false,
        _ => value.matches(QUOTES).count() % 2 == 1,
    }
}

fn is_invisible(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\t' | '\r')
        || matches!(letter, '\u{a0}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// `pa$sword`, but not `$HOME/bin` or `${HOST}`.
fn has_accidental_variable(written: &str) -> bool {
    written.match_indices('$').any(|(at, _)| {
        let name =
            written[at + 1..].split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next();
        !written[..at].ends_with('\\')
            && name.is_some_and(|name| name.contains(|letter: char| letter.is_ascii_lowercase()))
    })
}

pub(super) fn has_unescaped_password(value: &str) -> bool {
    let Some(password) = Url::split(value).and_then(|url| url.password).map(|span| &value[span]) else {
        return false;
    };
    let is_escape = |rest: &str| {
        rest.as_bytes().first_chunk::<2>().is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
    };
    let is_reserved = |letter: char| !letter.is_ascii_graphic() || "@/?#[]\"<>\\^`{|}".contains(letter);
    !is_reference(password) && (password.contains(is_reserved) || !password.split('%').skip(1).all(is_escape))
}

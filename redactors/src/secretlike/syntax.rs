//! The small syntaxes that people write inside a value.

use super::random::looks_random;
use super::strength::is_plain_word;
use super::words::is_name_byte;

/// `x` in `${NAME:-x}`.
pub(super) fn default_of_variable(piece: &str) -> Option<&str> {
    let inner = piece.strip_prefix("${")?.strip_suffix('}')?;
    let (_, default) = inner.split_once(':')?;
    (!default.starts_with(['?', '+'])).then(|| default.strip_prefix(['-', '=']).unwrap_or(default))
}

pub(super) fn after_auth_scheme(piece: &str) -> Option<&str> {
    let header = piece.strip_prefix("Authorization:").unwrap_or(piece).trim_start();
    let (scheme, credential) = header.split_once(' ')?;
    let is_scheme = ["Bearer", "Basic", "Token"].iter().any(|known| scheme.eq_ignore_ascii_case(known));
    (is_scheme && !credential.trim().contains(' ') && !is_plain_word(credential)).then_some(credential)
}

pub(super) fn is_json(piece: &str) -> bool {
    let inside = piece.trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']);
    inside.len() < piece.len()
        && inside.starts_with('"')
        && piece.ends_with(['}', ']'])
        && next_string(inside).is_some()
}

pub(super) fn holds_url(piece: &str) -> bool {
    piece
        .match_indices("://")
        .any(|(at, _)| piece[..at].bytes().rev().take(2).filter(u8::is_ascii_alphanumeric).count() == 2)
}

pub(super) fn is_list_of_urls(piece: &str) -> bool {
    piece.split([',', ' ', '\n']).skip(1).any(holds_url)
}

/// `user:password@tcp(host)/name`, `user:password@host`, and Oracle's `user/password@host`.
pub(super) fn login_without_scheme(piece: &str) -> Option<(&str, &str)> {
    let login = piece.rsplit_once('@')?.0;
    let (user, password) = match login.strip_prefix("jdbc:oracle:") {
        Some(with_driver) => with_driver.split_once(':')?.1.split_once('/')?,
        None => login.split_once(':')?,
    };
    let is_plain = is_name(user)
        && !user.eq_ignore_ascii_case("mailto")
        && !piece.contains([' ', '\n'])
        && !piece[login.len()..].contains(['!', '#', '^', '*', '~', '|', '<', '>']);
    (is_plain && !piece.contains("://") && !piece.contains("@sha256:")).then_some((user, password))
}

/// `host:port:database:user:password`.
pub(super) fn pgpass_login(line: &str) -> Option<(&str, &str)> {
    let mut fields = line.splitn(5, ':').skip(1);
    let port = fields.next().filter(|port| *port == "*" || port.parse::<u16>().is_ok());
    port.and(fields.nth(1).zip(fields.next()))
}

pub(super) fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.bytes().all(|byte| is_name_byte(byte) || byte == b' ')
        && !looks_random(text)
}

pub(super) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

/// The inside of the next double-quoted string as written, and the text after it.
pub(super) fn next_string(text: &str) -> Option<(&str, &str)> {
    let inside = &text[text.find('"')? + 1..];
    let mut is_escaped = false;
    let end = inside.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

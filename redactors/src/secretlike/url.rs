//! Where the parts of a URL lie. People leave `@`, `/` and `#` unescaped in passwords, which a
//! strict parser would take for the end of the password.

use std::ops::Range;

use super::pairs::starts_pair;

/// Byte ranges into the text that was split.
#[derive(Debug, PartialEq)]
pub struct Url {
    pub scheme: Range<usize>,
    pub user: Option<Range<usize>>,
    pub password: Option<Range<usize>>,
    /// With the port.
    pub host: Range<usize>,
    /// The path, the query and the fragment.
    pub rest: Range<usize>,
}

impl Url {
    pub fn split(text: &str) -> Option<Self> {
        let scheme = 0..text.find("://")?;
        let is_scheme = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.:_".contains(&byte);
        if scheme.is_empty() || !text[scheme.clone()].bytes().all(is_scheme) {
            return None;
        }
        let start = scheme.end + 3;
        let login = end_of_login(&text[start..]).map(|length| start..start + length);
        let colon = login.clone().and_then(|login| text[login].find(':')).map(|offset| start + offset);
        let host_start = login.as_ref().map_or(start, |login| login.end + 1);
        let host_end = text[host_start..].find(['/', '?', '#', ';']).map_or(text.len(), |at| host_start + at);
        Some(Self {
            scheme,
            user: login.as_ref().map(|login| start..colon.unwrap_or(login.end)),
            password: login.zip(colon).map(|(login, colon)| colon + 1..login.end),
            host: host_start..host_end,
            rest: host_end..text.len(),
        })
    }
}

/// The position of the `@` that ends the user and the password.
fn end_of_login(text: &str) -> Option<usize> {
    /// More than any password has, which keeps the search linear.
    const MOST_TRIED: usize = 8;
    let authority = &text[..text.find(['/', '?', '#', ';']).unwrap_or(text.len())];
    let Some((name, after_colon)) = authority.split_once(':') else { return authority.rfind('@') };
    let is_port = !after_colon.is_empty() && after_colon.bytes().all(|byte| byte.is_ascii_digit());
    // In `user@host:22` the colon is the port's.
    if name.contains('@') && (is_port || !text[name.len()..].contains('@')) {
        return name.rfind('@');
    }
    let mut signs = text.match_indices('@').map(|(at, _)| at).filter(|&at| at > name.len()).take(MOST_TRIED);
    let end = signs.find(|&at| is_address(&text[at + 1..])).or_else(|| text.rfind('@'))?;
    let has_settings = text[authority.len()..]
        .strip_prefix([';', '?'])
        .is_some_and(|rest| starts_pair(rest) && rest.starts_with(char::is_alphabetic));
    let is_host =
        name.starts_with('[') || (is_port && (name.contains('.') || name == "localhost" || has_settings));
    // `db:5432/a@b` is a host and a path, unless what would be the password is no path.
    let is_path = || {
        is_port
            && text[name.len() + 1..end]
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"/?=&.-_".contains(&byte))
    };
    (!is_host && !is_path()).then_some(end)
}

/// Whether this can be all that follows a login. Further `@` may stand in `/@scope` or a query's value.
fn is_address(text: &str) -> bool {
    let (location, query) = text.split_once('?').unwrap_or((text, ""));
    let is_clean =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~:/?@&=%+,;[]".contains(&byte));
    let is_named = |item: &str| {
        item.split_once('=').is_some_and(|(name, _)| {
            name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
        })
    };
    is_clean
        && !location.starts_with(['@', '/'])
        && location.match_indices('@').all(|(at, _)| {
            location[..at].ends_with('/')
                && location[at + 1..].starts_with(char::is_lowercase)
                && !location[at..].contains(':')
        })
        && query.split('&').all(|item| !item.contains('@') || is_named(item))
}

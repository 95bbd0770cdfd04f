//! Where the parts of a URL lie. People leave `@`, `/` and `#` unescaped in passwords, which a
//! strict parser would take for the end of the password.

use std::ops::Range;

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
    let authority = &text[..text.find(['/', '?', '#', ';']).unwrap_or(text.len())];
    let Some((_, after_colon)) = authority.split_once(':') else { return authority.rfind('@') };
    let is_port = !after_colon.is_empty() && after_colon.bytes().all(|byte| byte.is_ascii_digit());
    if is_port || authority.starts_with('[') {
        return None;
    }
    let first = text.find('@')?;
    let query = text[first..].find('?').filter(|&at| text[first + at..].contains('='));
    let before_query = &text[..query.map_or(text.len(), |at| first + at)];
    // In `/@scope/name` the `@` belongs to the path.
    let last = before_query.rmatch_indices('@').map(|(at, _)| at).find(|&at| !text[..at].ends_with('/'));
    last.or(Some(first))
}

//! Which names belong in a template.

use std::path::Path;

use crate::app::policy::Settings;

/// The system or the tools set these.
const AMBIENT: &str = "NODE_ENV HOME PATH USER PWD SHELL TMPDIR TERM LANG CI";

/// Cargo sets these for a `build.rs`.
const BUILD_INPUTS: &str =
    "CARGO CARGO_* DEP_* RUSTC RUSTC_* RUSTDOC OUT_DIR TARGET HOST PROFILE OPT_LEVEL DEBUG NUM_JOBS";

/// What the web server tells PHP about a request.
const REQUEST_VALUES: &str = "HTTP_* REQUEST_* SERVER_* REMOTE_* SCRIPT_* REDIRECT_* PHP_AUTH_* ORIG_* CONTEXT_* \
    SSL_CLIENT_* SSL_SERVER_* SSL_PROTOCOL SSL_CIPHER CONTENT_TYPE CONTENT_LENGTH CONTENT_MD5 DOCUMENT_ROOT \
    DOCUMENT_URI PATH_INFO PATH_TRANSLATED QUERY_STRING HTTPS PHP_SELF AUTH_TYPE GATEWAY_INTERFACE FCGI_ROLE \
    UNIQUE_ID UNENCODED_URL";

pub fn is_set_by_vite(name: &[u8]) -> bool {
    "DEV PROD SSR MODE BASE_URL".split(' ').any(|own| own.as_bytes() == name)
}

pub fn is_variable(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_uppercase)
        && name.iter().all(|&byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

pub fn is_request_value(name: &[u8]) -> bool {
    REQUEST_VALUES.split_whitespace().any(|pattern| matches(pattern, name))
}

pub fn is_ignored(settings: &Settings, name: &str, file: &Path) -> bool {
    let provided = if file.ends_with("build.rs") { BUILD_INPUTS } else { "" };
    AMBIENT
        .split(' ')
        .chain(provided.split_whitespace())
        .chain(settings.sync_ignore())
        .any(|pattern| matches(pattern, name.as_bytes()))
}

/// A `*` at the end stands for any rest.
pub fn matches(pattern: &str, name: &[u8]) -> bool {
    pattern.strip_suffix('*').map_or(pattern.as_bytes() == name, |start| name.starts_with(start.as_bytes()))
}

//! The one definition of "looks like a secret".

mod harmless;
mod keys;
mod ordinary;
mod pairs;
mod parts;
mod providers;
mod random;
mod strength;
mod syntax;
#[cfg(test)]
mod tests;
mod url;
pub(crate) mod words;

pub(crate) use harmless::{is_derived, is_development_default};
pub use harmless::{is_dummy, is_public};
pub use keys::key_says_secret;
pub(crate) use ordinary::{is_address, is_path};
pub use ordinary::{is_reference, is_stock};
pub use parts::{Evidence, Part, opaque_parts, secret_parts};
pub use providers::{Token, find_tokens, provider_token};
pub use random::looks_random;
pub(crate) use random::may_be_random;
pub use strength::Strength;
pub use url::Url;

/// Whether a word of a prose comment must be hidden. In doubt it is, since little is lost.
pub fn is_secret_word(word: &str) -> bool {
    is_password_shaped(word) || !parts::parts_like_secrets("", word, Evidence::Randomness).is_empty()
}

/// Letters and digits in a mix that prose has no use for, such as `Summer2024!`, or a long number.
fn is_password_shaped(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    if word.len() >= 12 && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return true;
    }
    let is_name = word.contains("://") || ordinary::is_address(word) || is_reference(word);
    let mixes_case = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    let has_symbol = has(|byte| b"!@#$%^&*+?".contains(byte));
    let has_joint = has(|byte| b"-./:".contains(byte));
    word.len() >= 8
        && !is_name
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_alphabetic)
        && (has_symbol || (mixes_case && !has_joint))
}

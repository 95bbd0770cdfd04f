//! How surely a secret can be told from other text.

use super::keys::key_says_secret;
use super::ordinary::{is_path, is_reference, is_stock, is_switch};
use super::providers::provider_token;
use super::random::{first_random_piece, looks_random, may_be_random};

pub(super) const SHORTEST_DISTINCT: usize = 8;
const LONGEST_CHOSEN: usize = 32;
const LONGEST_PLAIN_WORD: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Short, or one plain word: it is a secret only beside its label.
    Weak,
    /// Unlikely in other text as a whole.
    Distinct,
    /// Unlikely in other text even in part.
    Random,
}

/// The strength of a word that is said to be a secret, or `None` where it can't be one.
pub(super) fn strength_of(word: &str) -> Option<Strength> {
    let is_alphanumeric = word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if word.is_empty() || is_switch(word) || (!is_alphanumeric && (is_reference(word) || is_path(word))) {
        return None;
    }
    let is_random = may_be_random(word) || looks_random(word) || provider_token(word).is_some();
    if !(is_random && is_alphanumeric && !word.ends_with(['x', 'X'])) && is_stock(word) {
        return None;
    }
    Some(match is_random {
        true => Strength::Random,
        false
            if word.chars().count() < SHORTEST_DISTINCT
                || is_plain_word(word)
                || is_name_of_a_secret(word) =>
        {
            Strength::Weak
        }
        false => Strength::Distinct,
    })
}

/// Capitals, small letters, a digit and a symbol, as password rules demand and no setting needs: `Tiger2020!`.
pub(super) fn follows_password_rules(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let is_symbol = |byte: &u8| b"!@#$&*".contains(byte);
    (SHORTEST_DISTINCT..=LONGEST_CHOSEN).contains(&word.len())
        && word.starts_with(|first: char| first.is_ascii_alphanumeric())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || is_symbol(&byte))
        && [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit, is_symbol]
            .into_iter()
            .all(has)
}

/// `secret_key` and `access_token` stand all over source code.
fn is_name_of_a_secret(word: &str) -> bool {
    let is_lower = |part: &str| part.bytes().all(|byte| byte.is_ascii_lowercase());
    word.split_once('_').is_some_and(|(first, second)| is_lower(first) && is_lower(second))
        && key_says_secret(word)
}

pub(super) fn is_plain_word(word: &str) -> bool {
    let is_one_case = word.chars().skip(1).all(char::is_lowercase) || word.chars().all(char::is_uppercase);
    let is_word =
        word.starts_with(char::is_alphabetic) && is_one_case && word.chars().count() <= LONGEST_PLAIN_WORD;
    is_word || "01234567890".contains(word)
}

/// A provider's prefix, a JWT's header, or the words before the generated piece.
pub(super) fn fixed_prefix(word: &str) -> usize {
    if word.starts_with("eyJ")
        && let Some(header) = word.find('.')
    {
        return header + 1;
    }
    if !word.contains(['-', '_', '.']) {
        return 0;
    }
    let is_words = |start: &str| {
        !start.contains(char::is_uppercase) && !start.contains([':', '/', '@']) && !looks_random(start)
    };
    let after_words = || first_random_piece(word).filter(|&start| is_words(&word[..start]));
    provider_token(word).map(|token| token.body).or_else(after_words).unwrap_or(0)
}

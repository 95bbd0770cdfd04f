//! An AWS secret key has no prefix, but the id that stands before it gives it away.

use super::Token;
use super::shape::ends_a_word;
use crate::secretlike::looks_random;

pub(super) const KEY_ID: &str = "aws-access-key";
const SECRET_KEY: &str = "aws-secret-key";
const LENGTH: usize = 40;
/// Room for a date, a status and the padding of a table.
const REACH: usize = 160;

pub(super) fn add_secret_keys(text: &[u8], tokens: &mut Vec<Token>) {
    let limits = tokens.iter().skip(1).map(|next| next.span.start).chain([text.len()]);
    let ids = tokens.iter().zip(limits).filter(|(token, _)| token.name == KEY_ID);
    let keys: Vec<Token> = ids.filter_map(|(id, limit)| key_after(&text[..limit], id.span.end)).collect();
    if !keys.is_empty() {
        tokens.extend(keys);
        tokens.sort_by_key(|token| token.span.start);
    }
}

fn key_after(text: &[u8], id_end: usize) -> Option<Token> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let is_key = |&start: &usize| {
        let length = text[start..].iter().take(LENGTH + 1).take_while(|byte| is_digit(byte)).count();
        let word = &text[start..start + length];
        // A commit's hash is as long, but has no capitals.
        length == LENGTH
            && word.iter().any(u8::is_ascii_uppercase)
            && word.iter().any(u8::is_ascii_lowercase)
            && str::from_utf8(word).is_ok_and(looks_random)
    };
    let starts_a_word = |&start: &usize| ends_a_word(&text[..start]) && !b"+/".contains(&text[start - 1]);
    let start = (id_end..text.len().min(id_end + REACH)).filter(starts_a_word).find(is_key)?;
    Some(Token { span: start..start + LENGTH, body: start, name: SECRET_KEY })
}

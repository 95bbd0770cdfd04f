//! What a row of the table says, and whether a text fits it.

use std::ops::RangeInclusive;

use super::Token;
use crate::secretlike::looks_random;

pub(super) const SHORTEST_BODY: usize = 16;

/// A set of ASCII characters.
#[derive(Clone, Copy)]
pub(super) struct Alphabet(u128);

pub(super) const DIGITS: Alphabet = Alphabet(0).and("0123456789");
pub(super) const HEX: Alphabet = DIGITS.and("abcdefABCDEF");
pub(super) const CAPITALS: Alphabet = DIGITS.and("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
pub(super) const ALPHANUMERIC: Alphabet = CAPITALS.and("abcdefghijklmnopqrstuvwxyz");
pub(super) const BASE64URL: Alphabet = ALPHANUMERIC.and("-_");
pub(super) const DOTTED: Alphabet = BASE64URL.and(".");
pub(super) const PADDED: Alphabet = DOTTED.and("=");
pub(super) const BASE64: Alphabet = BASE64URL.and("+/=");
pub(super) const PATH: Alphabet = BASE64URL.and("/");

impl Alphabet {
    pub const fn and(mut self, more: &str) -> Self {
        let mut rest = more.as_bytes();
        while let [byte, after @ ..] = rest {
            (self.0, rest) = (self.0 | 1 << *byte, after);
        }
        self
    }

    fn has(self, byte: u8) -> bool {
        byte.is_ascii() && self.0 >> byte & 1 == 1
    }

    fn run<'a>(self, bytes: impl Iterator<Item = &'a u8>, most: usize) -> usize {
        bytes.take(most).take_while(|&&byte| self.has(byte)).count()
    }
}

/// Which part of a match is the secret.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Whole,
    /// The prefix is an address or a label.
    Body,
    LastSegment,
    /// The fixed part stands in the middle, after this many of these characters.
    WithLead(Alphabet, usize, usize),
}

pub(super) struct Shape {
    pub name: &'static str,
    pub prefix: &'static str,
    alphabet: Alphabet,
    lengths: RangeInclusive<usize>,
    pub extent: Extent,
    holds: &'static str,
    is_strict: bool,
    #[cfg(test)]
    pub example: &'static str,
}

/// `example` is a body as the provider issues it, with `{a36}` for 36 random characters. See the tests.
pub(super) const fn row(
    name: &'static str,
    prefix: &'static str,
    alphabet: Alphabet,
    lengths: RangeInclusive<usize>,
    example: &'static str,
) -> Shape {
    assert!(*lengths.start() >= SHORTEST_BODY && !example.is_empty());
    Shape {
        name,
        prefix,
        alphabet,
        lengths,
        extent: Extent::Whole,
        holds: "",
        is_strict: false,
        #[cfg(test)]
        example,
    }
}

impl Shape {
    pub const fn masking(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    /// The body must hold this text.
    pub const fn holding(self, holds: &'static str) -> Self {
        Self { holds, ..self }
    }

    /// For a prefix that names or encoded data have by chance: the body must look random and stand apart.
    pub const fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// The token whose body starts at `body`. It takes nothing from before `free`.
    pub fn token(&self, text: &[u8], free: usize, body: usize) -> Option<Token> {
        let before =
            text[..body].strip_suffix(self.prefix.as_bytes()).filter(|before| before.len() >= free)?;
        let start = match self.extent {
            Extent::Whole => ends_a_word(before).then_some(before.len())?,
            Extent::Body | Extent::LastSegment => body,
            Extent::WithLead(alphabet, fewest, most) => {
                before.len()
                    - Some(alphabet.run(before[free..].iter().rev(), most)).filter(|&run| run >= fewest)?
            }
        };
        let run = self.alphabet.run(text[body..].iter(), self.lengths.end() + 1);
        let word = str::from_utf8(&text[body..body + run]).ok()?.trim_end_matches('.');
        let end = body + word.len();
        let is_in_base64 = before.ends_with(b"+") || matches!(text.get(end), Some(b'+' | b'/' | b'='));
        let stands_alone =
            !(text.get(end).is_some_and(u8::is_ascii_alphanumeric) || self.is_strict && is_in_base64);
        if !(self.lengths.contains(&word.len()) && stands_alone && self.is_real(word)) {
            return None;
        }
        let (start, body) = match self.extent {
            Extent::Whole | Extent::Body => (start, body),
            Extent::WithLead(..) => (start, start),
            Extent::LastSegment => {
                let segment = word.rsplit('/').find(|segment| segment.len() >= SHORTEST_BODY)?;
                let start = body + word.rfind(segment)?;
                (start, start)
            }
        };
        Some(Token { span: start..end, body, name: self.name })
    }

    /// Manuals show tokens of the right shape, filled with `x` or the word EXAMPLE.
    fn is_real(&self, body: &str) -> bool {
        let is_sample =
            ["EXAMPLE", "xxxxxxxx", "XXXXXXXX", "0000000000"].iter().any(|fill| body.contains(fill));
        if is_sample || !body.contains(self.holds) {
            return false;
        }
        if self.is_strict {
            // A strand of DNA is unlike words too, but has only four letters.
            return body.bytes().fold(0_u128, |seen, byte| seen | 1 << byte).count_ones() > 4
                && looks_random(body);
        }
        let has = |test: fn(&u8) -> bool| body.as_bytes().iter().any(test);
        let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
        let could_be_a_name = self.alphabet.has(b'z') && self.alphabet.has(b'_');
        !could_be_a_name || is_mixed || looks_random(body)
    }
}

/// Whether a token may start after this text: also after `\n`, `%3D`, `\u003d` or a terminal's colour code.
pub(super) fn ends_a_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't']
        | [.., b'%', _, _]
        | [.., b'\\', b'u', b'0', b'0', _, _]
        | [.., b'[' | b'0'..=b'9', b'm']
        | [.., b'[', b'K'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

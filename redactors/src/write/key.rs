//! A key as people type it: `PORT`, `database.port`, `hosts[0]` or `"editor.fontSize"`.

use super::Refusal;
use crate::{KeyPath, MAX_DEPTH, Segment};

/// A dot may part two names or be a letter of one. Quotes say which, where a file has both.
#[derive(Clone)]
pub struct Key {
    pub(super) typed: String,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone)]
pub(super) struct Part {
    pub name: String,
    pub is_quoted: bool,
}

impl Key {
    pub fn parse(typed: &str) -> Result<Self, Refusal> {
        if typed.is_empty() || typed.contains(char::is_control) || typed.trim() != typed {
            return Err(Refusal::BadKey);
        }
        let mut parts = Vec::new();
        let mut rest = Some(typed);
        while let Some(text) = rest {
            let quoted = text.strip_prefix('"').and_then(|inner| inner.split_once('"'));
            let quoted = quoted.filter(|(_, after)| after.is_empty() || after.starts_with('.'));
            let (name, after) = quoted.unwrap_or(text.split_at(text.find('.').unwrap_or(text.len())));
            let names = if quoted.is_some() { vec![name] } else { with_indices(name).collect() };
            parts.extend(names.iter().map(|&name| Part { name: name.into(), is_quoted: quoted.is_some() }));
            rest = after.strip_prefix('.');
        }
        if parts.len() > MAX_DEPTH {
            Err(Refusal::Limit(crate::Limit::Depth))
        } else {
            Ok(Self { typed: typed.to_owned(), parts })
        }
    }

    /// The two sides of `KEY=VALUE`. A `=` inside the quotes of a name is a letter of it.
    pub fn split_pair(word: &str) -> Option<(&str, &str)> {
        let mut is_quoted = false;
        word.split_once(|letter| {
            is_quoted ^= letter == '"';
            letter == '=' && !is_quoted
        })
    }

    /// Whether this is the key of that path.
    pub fn is(&self, path: &KeyPath) -> bool {
        self.rest_after(path).is_some_and(<[Part]>::is_empty)
            || self.typed.ends_with(path.name()) && path.to_string() == self.typed
    }

    pub(super) fn is_at_or_above(&self, path: &KeyPath) -> bool {
        let mut rest = Some(&self.parts[..]);
        let reaches = |segment: &Segment| {
            rest = rest.and_then(|parts| after_segment(parts, segment));
            rest.is_some_and(<[Part]>::is_empty)
        };
        path.segments().into_iter().any(reaches) || self.is(path)
    }

    /// The parts that are left where the key starts with this path.
    pub(super) fn rest_after(&self, path: &KeyPath) -> Option<&[Part]> {
        path.segments().into_iter().try_fold(&self.parts[..], after_segment)
    }

    pub(super) fn last_name(&self) -> &str {
        self.parts.last().map_or("", |part| &part.name)
    }
}

/// `hosts[0]` is `hosts` and `0`.
fn with_indices(name: &str) -> impl Iterator<Item = &str> {
    let is_index =
        |piece: &str| piece.strip_suffix(']').is_some_and(|digits| digits.parse::<usize>().is_ok());
    let has_indices = name.contains('[') && name.split('[').skip(1).all(is_index);
    let pieces = name.split(move |letter| has_indices && matches!(letter, '[' | ']'));
    pieces.filter(move |piece| !(has_indices && piece.is_empty()))
}

fn after_segment<'a>(parts: &'a [Part], segment: &Segment) -> Option<&'a [Part]> {
    let (first, rest) = parts.split_first()?;
    let name = match segment {
        Segment::Index(index) => return (first.name.parse() == Ok(*index)).then_some(rest),
        Segment::Name(name) if first.is_quoted => return (first.name == **name).then_some(rest),
        Segment::Name(name) if name.len() > super::LONGEST_KEY => return None,
        Segment::Name(name) => name,
    };
    name.split('.').try_fold(parts, |parts, piece| {
        parts.split_first().filter(|(part, _)| !part.is_quoted && part.name == piece).map(|(_, rest)| rest)
    })
}

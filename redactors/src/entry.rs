//! One value of a file: where it lies, what it reads as, and what stands for it in a view.

use std::ops::Range;

use crate::{KeyPath, Secret};

/// A value's type. Formats without types (env, INI, properties), comments and outlines have only `Text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Boolean,
    Null,
    /// A TOML date, time, or both.
    DateTime,
}

/// What a view shows in place of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cover {
    /// The value is empty or null, and stays as written.
    Nothing,
    Bare,
    Quoted,
    /// The placeholder's word alone, where YAML allows neither braces nor quotes.
    Word,
    /// TOML's `"""`, which may hold line breaks where a bare one would end an inline table.
    TripleQuoted,
    Zero,
    False,
    Epoch,
}

#[derive(Clone)]
pub struct Entry {
    /// Empty for text that belongs to no key: a word in a comment, a stray line, a key that is itself a secret.
    pub key: KeyPath,
    /// The value as written, with its quotes, block header or heredoc markers.
    pub span: Range<usize>,
    pub kind: Kind,
    /// As a loader reads it: quotes off, escapes resolved, no variable substitution.
    pub value: Secret,
    pub commented: bool,
    pub(crate) cover: Cover,
    /// Boxed, because few entries have any and a file can hold millions of entries.
    extras: Option<Box<Extras>>,
}

#[derive(Clone, Default)]
struct Extras {
    readings: Vec<Secret>,
    body: Option<Range<usize>>,
    secret_alias: Option<KeyPath>,
}

impl Entry {
    pub(crate) fn new(
        key: KeyPath,
        span: Range<usize>,
        kind: Kind,
        value: impl Into<String>,
        text: Cover,
    ) -> Self {
        let value = Secret::new(value);
        let cover = match kind {
            Kind::Text if value.expose().is_empty() => Cover::Nothing,
            Kind::Text => text,
            Kind::Number => Cover::Zero,
            Kind::Boolean => Cover::False,
            Kind::Null => Cover::Nothing,
            Kind::DateTime => Cover::Epoch,
        };
        Self { key, span, kind, value, commented: false, cover, extras: None }
    }

    /// Text that a bare placeholder replaces.
    pub(crate) fn bare(key: KeyPath, span: Range<usize>, value: impl Into<String>) -> Self {
        Self::new(key, span, Kind::Text, value, Cover::Bare)
    }

    /// The text at `span`, read just as it is written.
    pub(crate) fn written(text: &str, key: KeyPath, span: Range<usize>, cover: Cover) -> Self {
        Self::new(key, span.clone(), Kind::Text, &text[span], cover)
    }

    /// `value`, then what other loaders would read from the same text.
    pub fn readings(&self) -> impl Iterator<Item = &str> {
        let others = self.extras.iter().flat_map(|extras| &extras.readings);
        std::iter::once(&self.value).chain(others).map(Secret::expose)
    }

    pub(crate) fn also_reads(&mut self, reading: &str) {
        if !reading.is_empty() && self.readings().all(|known| known != reading) {
            self.extras.get_or_insert_default().readings.push(Secret::new(reading));
        }
    }

    /// A key that says secret and takes this value by a YAML alias.
    pub fn secret_alias(&self) -> Option<&KeyPath> {
        self.extras.as_ref()?.secret_alias.as_ref()
    }

    pub(crate) fn also_stands_at(&mut self, key: KeyPath) {
        self.extras.get_or_insert_default().secret_alias = Some(key);
    }

    /// Hides only this part of the span, so that a block's header or a heredoc's markers stay.
    pub(crate) fn with_body(mut self, body: Range<usize>) -> Self {
        if body.is_empty() {
            self.cover = Cover::Nothing;
        }
        self.extras.get_or_insert_default().body = Some(body);
        self
    }

    /// The part of the text that a view replaces.
    pub(crate) fn hidden(&self) -> Range<usize> {
        self.extras.as_ref().and_then(|extras| extras.body.clone()).unwrap_or_else(|| self.span.clone())
    }
}

//! Anchors, aliases and tags. They stay in a view, unless they are a password that starts with their sign.

use std::collections::HashMap;
use std::ops::Range;

use crate::entry::Cover;
use crate::found::{Found, is_secret_key};
use crate::secretlike::{is_secret_word, key_says_secret};
use crate::{Entry, KeyPath};

#[derive(Default)]
pub struct Anchors {
    /// Scalars with an anchor. What they are depends on the aliases that follow.
    scalars: Vec<Anchored>,
    /// For each anchor in use, the last key that says secret and takes it.
    used: HashMap<usize, Option<KeyPath>>,
}

struct Anchored {
    id: usize,
    anchor: Range<usize>,
    entry: Entry,
    /// The anchor is part of the value, unless an alias turns out to use it.
    is_doubtful: bool,
}

impl Anchors {
    /// Takes an anchor, with the entry of its node if that is a scalar value.
    pub fn define(&mut self, found: &mut Found, id: usize, anchor: Range<usize>, value: Option<Entry>) {
        let Some(entry) = value else { return hide_secret_name(found, Some(anchor)) };
        let is_blank = entry.span.is_empty() || found.text[entry.span.clone()].starts_with('!');
        let name = &found.text[anchor.start + 1..anchor.end];
        // libyaml ends an anchor at any other character, and reads the rest as the value.
        let is_odd = name.contains(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        let is_adjacent = entry.span.start == anchor.end + 1 && entry.cover != Cover::Bare;
        self.scalars.push(Anchored { id, anchor, entry, is_doubtful: is_blank || is_odd && is_adjacent });
    }

    pub fn mark_used(&mut self, id: usize, key: &KeyPath) {
        let secret_key = self.used.entry(id).or_default();
        if key_says_secret(key.name()) {
            *secret_key = Some(key.clone());
        }
    }

    pub fn settle(self, found: &mut Found) {
        for Anchored { id, anchor, mut entry, is_doubtful } in self.scalars {
            let alias = self.used.get(&id);
            if let Some(Some(key)) = alias {
                entry.also_stands_at(key.clone());
            }
            if alias.is_some() || !is_doubtful {
                hide_secret_name(found, Some(anchor));
                found.push(entry);
                continue;
            }
            let value = if entry.span.is_empty() { &anchor } else { &entry.span };
            let span = anchor.start.min(value.start)..anchor.end.max(value.end);
            let mut whole = Entry::written(found.text, entry.key, span, Cover::Quoted);
            whole.also_reads(entry.value.expose());
            found.push(whole);
        }
    }
}

/// Hides the name of a tag, anchor or alias if it looks like a secret.
pub fn hide_secret_name(found: &mut Found, span: Option<Range<usize>>) {
    let Some(span) = span else { return };
    let written = &found.text[span.clone()];
    let is_odd_tag = written.starts_with('!') && !written.starts_with("!!") && is_secret_word(&written[1..]);
    if !written.starts_with("!<") && (is_odd_tag || is_secret_key(&written[1..])) {
        let entry = Entry::written(found.text, KeyPath::default(), span.clone(), Cover::Word);
        found.push(entry.with_body(span.start + 1..span.end));
    }
}

//! Anchors, aliases and tags. They stay in a view, unless they are a password that starts with their sign.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::entry::Cover;
use crate::found::{Found, is_secret_key};
use crate::secretlike::is_secret_word;
use crate::{Entry, KeyPath, Kind};

#[derive(Default)]
pub struct Anchors {
    /// Anchors that are part of their value, unless an alias turns out to use them.
    doubtful: HashMap<usize, (Range<usize>, Entry)>,
    used: HashSet<usize>,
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
        if is_blank || is_odd && is_adjacent {
            self.doubtful.insert(id, (anchor, entry));
        } else {
            hide_secret_name(found, Some(anchor));
            found.push(entry);
        }
    }

    pub fn mark_used(&mut self, id: usize) {
        self.used.insert(id);
    }

    pub fn settle(self, found: &mut Found) {
        for (id, (anchor, entry)) in self.doubtful {
            if self.used.contains(&id) {
                hide_secret_name(found, Some(anchor));
                found.push(entry);
                continue;
            }
            let value = if entry.span.is_empty() { &anchor } else { &entry.span };
            let span = anchor.start.min(value.start)..anchor.end.max(value.end);
            let mut whole = Entry::new(entry.key, span.clone(), Kind::Text, &found.text[span], Cover::Quoted);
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
        let entry = Entry::new(KeyPath::default(), span.clone(), Kind::Text, written, Cover::Word);
        found.push(entry.with_body(span.start + 1..span.end));
    }
}

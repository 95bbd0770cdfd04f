//! Finds known secrets under the layers that programs put round them: escapes, wraps, tables and dumps.

mod bare;
mod patterns;
mod sorted;

use std::cmp::Reverse;
use std::ops::Range;

use cc_redact_redactors::secretlike::Strength;
use patterns::{FRAGMENT, Patterns, Spelling};

use super::projections::{self, Projection};
use super::{Hit, key_blocks, spellings};
use crate::app::secrets::{Known, KnownSecret};

/// How many levels of escapes are undone.
const DEEPEST: usize = 6;
/// Layers are undone in sections, which keeps the copies small and in the processor's cache.
const SECTION: usize = 128 << 10;
/// Room for a secret with all its escapes, or for the rows of its table.
const OVERLAP: usize = 4 << 10;

struct Owner {
    name: String,
    is_key_line: bool,
}

/// A secret, or enough of it, with one span for each line that it stands on.
struct Match {
    spans: Vec<Range<usize>>,
    spelling: Spelling,
    is_whole: bool,
}

/// What is still to be undone in a text. Escapes can lie inside a layout, round it, or both.
#[derive(Clone, Copy)]
struct Layers {
    escapes: usize,
    layout: bool,
}

pub(super) struct Spelled {
    secrets: Vec<Owner>,
    exact: Patterns,
    bare: Patterns,
}

impl Spelled {
    pub fn new(known: &Known, expected: usize) -> Self {
        let secrets = distinct(known);
        let size: usize = secrets.iter().map(|secret| secret.value.expose().len()).sum();
        let (mut exact, mut bare) = (patterns::List::with_capacity(size * 9), patterns::List::default());
        let mut scratch = Vec::new();
        for (index, secret) in secrets.iter().enumerate() {
            let (value, is_random) = (secret.value.expose(), secret.strength == Strength::Random);
            let written = Spelling {
                secret: index,
                prefix: secret.prefix,
                is_random,
                minds_case: !is_random,
                shortest: 0,
            };
            exact.add(value.as_bytes(), written);
            spellings::encodings(value, secret.prefix, &mut scratch, &mut |bytes, prefix| {
                exact.add(bytes, Spelling { prefix, minds_case: false, ..written })
            });
            bare::add_forms(value.as_bytes(), written, &mut bare);
        }
        let owner =
            |secret: &&KnownSecret| Owner { name: secret.name.clone(), is_key_line: secret.is_key_line };
        Self {
            secrets: secrets.iter().map(owner).collect(),
            exact: exact.indexed(expected),
            bare: bare.indexed(expected),
        }
    }

    pub fn find<'a>(&'a self, text: &[u8], hits: &mut Vec<Hit<'a>>) {
        if self.secrets.is_empty() {
            return;
        }
        let mut matches = self.search(text, &mut std::iter::once(0..text.len()));
        for start in (0..text.len()).step_by(SECTION) {
            let section = &text[start..text.len().min(start + SECTION + OVERLAP)];
            for mut found in self.search_below(section, Layers { escapes: DEEPEST, layout: true }) {
                found.spans.iter_mut().for_each(|span| *span = start + span.start..start + span.end);
                matches.push(found);
            }
        }
        // Fragments come last, so that a whole secret names its mask and not a longer one that holds it.
        matches.sort_by_key(|found| !found.is_whole);
        for Match { spans, spelling, is_whole } in matches {
            let secret = &self.secrets[spelling.secret];
            let (start, end) = (spans[0].start, spans[spans.len() - 1].end);
            let is_too_short = is_whole && end.saturating_sub(start) < spelling.shortest;
            if !(is_too_short || secret.is_key_line && key_blocks::is_public(text, start)) {
                hits.extend(spans.into_iter().map(|span| Hit { span, name: &secret.name, is_known: true }));
            }
        }
    }

    fn search(&self, text: &[u8], ranges: &mut dyn Iterator<Item = Range<usize>>) -> Vec<Match> {
        let mut matches = self.exact.search(text, ranges);
        if !self.bare.is_empty() {
            matches.extend(bare::search(&self.bare, text));
        }
        matches
    }

    /// Searches each text that results from undoing one layer of this one.
    fn search_below(&self, text: &[u8], layers: Layers) -> Vec<Match> {
        let mut matches = Vec::new();
        let mut search = |projection: Projection, layers: Layers| {
            let near = self.search(&projection.text, &mut projection.around_joints(FRAGMENT));
            for mut found in near.into_iter().chain(self.search_below(&projection.text, layers)) {
                found.spans =
                    found.spans.into_iter().flat_map(|span| projection.sources(text, span)).collect();
                matches.push(found);
            }
        };
        if layers.escapes > 0
            && let Some(unescaped) = projections::unescaped(text)
        {
            search(unescaped, Layers { escapes: layers.escapes - 1, ..layers });
        }
        if layers.layout {
            projections::of_layouts(text)
                .for_each(|joined| search(joined, Layers { layout: false, ..layers }));
        }
        matches
    }
}

/// The secrets that are masked everywhere, each value once and under its first name. Random ones come first.
fn distinct(known: &Known) -> Vec<&KnownSecret> {
    let mut secrets: Vec<_> =
        known.secrets.iter().enumerate().filter(|(_, secret)| secret.strength != Strength::Weak).collect();
    secrets.sort_unstable_by_key(|(index, secret)| (secret.value.expose(), *index));
    secrets.dedup_by_key(|(_, secret)| secret.value.expose());
    // A random secret must not be crowded out by the spellings of longer values that hold it.
    secrets.sort_by_key(|(_, secret)| Reverse(secret.strength));
    secrets.into_iter().map(|(_, secret)| secret).collect()
}

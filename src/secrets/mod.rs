//! Which files hold secrets, which values those are, and how they are masked.

mod diffs;
pub mod harvest;
mod known;
pub mod mask;
mod positions;
pub mod reveal;
mod sources;
pub mod view;

use std::cell::OnceCell;
use std::path::PathBuf;

pub use known::{Known, KnownSecret, MOST_SECRETS};
use mask::Masker;
use sources::Source;
pub use sources::{named_in_command, remember};

use crate::app::policy::Policy;

/// The secrets that one event can meet. Which they are is settled when this is made, but they are read only
/// when first needed, and never stored.
pub struct Scope<'a> {
    pub policy: &'a Policy,
    named: Vec<PathBuf>,
    /// What diffs in the event's texts show of secret files.
    pub(crate) hunks: Vec<(Source, Vec<String>)>,
    pub(crate) known: OnceCell<Known>,
    masker: OnceCell<Masker>,
}

impl<'a> Scope<'a> {
    /// `named` holds the files that the call names, which count even if the last walk missed them.
    pub fn new(policy: &'a Policy, named: Vec<PathBuf>) -> Self {
        Self { policy, named, hunks: Vec::new(), known: OnceCell::new(), masker: OnceCell::new() }
    }

    /// Walks the project first, which is too slow for a tool call.
    pub fn walked(policy: &'a Policy) -> Self {
        let scope = Self::new(policy, Vec::new());
        scope.known.get_or_init(|| Known::gather(policy, sources::after_walk(policy), &[]));
        scope
    }

    /// A scope that also counts what these texts show of secret files, such as one that git alone still has.
    pub(crate) fn showing(&self, texts: &[impl AsRef<str>]) -> Self {
        let source = |file: &str| Source::of(self.policy, self.policy.places.project.join(file));
        let hunks = texts.iter().flat_map(|text| diffs::hunks(&mask::plain(text.as_ref()), source));
        Self { hunks: hunks.collect(), ..Self::new(self.policy, self.named.clone()) }
    }

    pub fn known(&self) -> &Known {
        self.known.get_or_init(|| {
            Known::gather(self.policy, sources::for_call(self.policy, &self.named), &self.hunks)
        })
    }

    /// `expected` is roughly how many bytes will be searched. Only the first call's counts.
    pub fn masker(&self, expected: usize) -> &Masker {
        self.masker.get_or_init(|| Masker::new(self.known(), expected))
    }

    /// The names of the known secrets that a text holds, each once. Weak passwords don't count.
    pub fn keys_in(&self, text: &[u8]) -> Vec<String> {
        let hits = self.masker(text.len()).find(text);
        let mut keys: Vec<String> =
            hits.iter().filter(|hit| hit.is_known).map(|hit| hit.name.to_owned()).collect();
        keys.sort();
        keys.dedup();
        keys
    }
}

/// Walks the project and stores where its secret files lie. The result is a line for the person, if the walk was cut short.
pub fn refresh(policy: &Policy) -> Option<String> {
    sources::walk(policy).shortfall()
}

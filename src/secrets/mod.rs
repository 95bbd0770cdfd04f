//! Which files hold secrets, which values those are, and how they are masked.

pub mod caught;
mod diffs;
pub mod harvest;
pub mod history;
pub mod holders;
mod inventory;
mod known;
pub mod mask;
mod named;
mod positions;
pub mod reveal;
mod samples;
mod searches;
mod sources;
mod versions;
pub mod view;

use std::cell::OnceCell;
use std::path::PathBuf;

use cc_redact_redactors::secretlike::Evidence;
use inventory::Inventory;
pub use inventory::remember;
pub use known::{Known, KnownSecret, MOST_SECRETS};
use mask::Masker;
pub use named::named_in_command;
use sources::{Source, Sources};

use crate::app::policy::{Kept, Policy, Standing};
use crate::app::store::caught::{Caught, CaughtSecret};
use crate::app::store::found::List;

/// The secrets that one event can meet. Which they are is settled when this is made, but they are read only
/// when first needed, and never stored.
pub struct Scope<'a> {
    pub policy: &'a Policy,
    named: Vec<PathBuf>,
    /// The command whose output is masked, or nothing.
    command: String,
    /// What the event's texts show of secret files.
    pub(crate) hunks: Vec<(Source, Vec<String>)>,
    /// Caught in this very event, and perhaps not stored.
    caught: Vec<CaughtSecret>,
    pub(crate) known: OnceCell<Known>,
    masker: OnceCell<Masker>,
    /// The same for only those secrets that are sure enough to stop work.
    proven: OnceCell<Masker>,
}

impl<'a> Scope<'a> {
    /// `named` holds the files that the call names, which count even if the last walk missed them.
    pub fn new(policy: &'a Policy, named: Vec<PathBuf>) -> Self {
        Self {
            policy,
            named,
            command: String::new(),
            caught: Vec::new(),
            hunks: Vec::new(),
            known: OnceCell::new(),
            masker: OnceCell::new(),
            proven: OnceCell::new(),
        }
    }

    /// Walks the project first, which is too slow for a tool call.
    pub fn walked(policy: &'a Policy) -> Self {
        let scope = Self::new(policy, Vec::new());
        scope.known.get_or_init(|| scope.gather(Inventory::walk(policy)));
        scope
    }

    /// A scope for the output of this command.
    pub(crate) fn after(self, command: &str) -> Self {
        Self { command: command.to_owned(), ..self }
    }

    /// A scope that also counts what these texts show of secret files, such as one that git alone still has.
    pub(crate) fn showing(&self, texts: &[impl AsRef<str>]) -> Self {
        let policy = self.policy;
        let in_project = |file: &str| Source::of(policy, policy.places.project.join(file));
        // Any line may start like a path, so its name is judged before the disk is asked.
        let by_name = |file: &str| {
            let path = policy.places.absolute(file);
            let is_secret =
                policy.is_watched_name(&path) || matches!(policy.standing(&path), Standing::Protected(_));
            is_secret.then(|| Source::of(policy, path))?
        };
        let mut scope = Self::new(policy, self.named.clone()).after(&self.command);
        let old_files = Vec::from_iter(searches::from_history(&self.command).filter_map(by_name));
        for text in texts.iter().map(|text| mask::plain(text.as_ref())) {
            scope.hunks.extend(diffs::hunks(&text, in_project));
            scope
                .hunks
                .extend(old_files.iter().map(|file| (file.clone(), vec![searches::without_blame(&text)])));
            for (file, lines) in searches::lines(&text, by_name) {
                // A watched file is better read whole: by itself, a line doesn't tell an id from a secret.
                match file.evidence == Evidence::Shape && file.path.is_file() {
                    true => scope.named.push(file.path),
                    false => scope.hunks.push((file, lines)),
                }
            }
        }
        scope
    }

    fn with_caught(&self, caught: Vec<CaughtSecret>) -> Self {
        Self {
            hunks: self.hunks.clone(),
            caught,
            ..Self::new(self.policy, self.named.clone()).after(&self.command)
        }
    }

    pub fn known(&self) -> &Known {
        self.known.get_or_init(|| self.gather(Inventory::load(self.policy)))
    }

    fn gather(&self, inventory: Inventory) -> Known {
        let mut known =
            Known::gather(self.policy, Sources::gather(self.policy, inventory, &self.named), &self.hunks);
        let stored = caught::beside(self.policy, &known);
        let counted = stored
            .iter()
            .chain(&self.caught)
            .filter(|secret| secret.is_shaped || !self.allows(&secret.label));
        known.add_caught(counted);
        known
    }

    /// `expected` is roughly how many bytes will be searched. Only the first call's counts.
    pub fn masker(&self, expected: usize) -> &Masker {
        self.masker.get_or_init(|| Masker::new(self.known(), expected))
    }

    /// A key or a path with its secrets masked, for us to store or print.
    pub(crate) fn hide(&self, name: &str) -> String {
        // No shorter secret is found without its label, and most names are spared the reading of all secret files.
        const SHORTEST: usize = 8;
        let masked = (name.len() >= SHORTEST).then(|| self.masker(name.len()).mask(name)).flatten();
        masked.map_or_else(|| name.to_owned(), |(masked, _)| masked)
    }

    /// The names of the known secrets that a text holds, each once. Weak passwords don't count, and nor do
    /// values that are only masked to be safe.
    pub fn keys_in(&self, text: &[u8]) -> Vec<String> {
        let hits = self.proven.get_or_init(|| Masker::new(&self.known().proven(), text.len())).find(text);
        let mut keys: Vec<String> =
            hits.iter().filter(|hit| hit.is_known).map(|hit| hit.name.to_owned()).collect();
        keys.sort();
        keys.dedup();
        keys
    }

    /// The names of the private keys and providers' tokens in a text, whether or not we have met them before.
    pub(crate) fn shapes_in(&self, text: &[u8]) -> Vec<String> {
        let mut unknown = Known::default();
        unknown.revealed.clone_from(&self.known().revealed);
        let masker = Masker::new(&unknown, text.len());
        let shaped = masker.findings(text).into_iter().filter(|finding| finding.basis == mask::Basis::Shape);
        shaped.map(|finding| finding.name.to_owned()).collect()
    }
}

/// Each file that holds secrets, with their names, and whether only its content gave it away.
pub fn keys_by_file(policy: &Policy) -> Vec<(PathBuf, Vec<String>, bool)> {
    let sources = Sources::gather(policy, Inventory::load(policy), &[]).files.into_iter();
    let listed = sources
        .filter(|source| source.backup.is_none())
        .map(|source| (source.path.clone(), Known::keys_of(policy, &source), source.found.is_some()));
    listed.filter(|(_, keys, _)| !keys.is_empty()).collect()
}

/// Walks the project and stores where its secret files lie. The result is a line for the person, if the walk was cut short.
pub fn refresh(policy: &Policy) -> Option<String> {
    Caught::sweep(&policy.places, policy.keeps(Kept::Caught));
    Inventory::walk(policy).shortfall()
}

/// The files from which a call takes its secrets, by the lists as they are stored now.
pub(crate) fn files(policy: &Policy) -> Vec<PathBuf> {
    let mut inventory = Inventory::load(policy);
    inventory.found = List::Found.load(&policy.places).with_signs;
    let sources = Sources::gather(policy, inventory, &[]).files.into_iter();
    sources.filter(|source| source.backup.is_none()).map(|source| source.path).collect()
}

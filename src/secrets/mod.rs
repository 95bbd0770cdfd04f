//! Which files hold secrets, which values those are, and how they are masked.

mod diffs;
pub mod harvest;
mod known;
pub mod mask;
mod positions;
pub mod reveal;
mod samples;
mod searches;
mod sources;
pub mod view;

use std::cell::OnceCell;
use std::path::PathBuf;

use cc_redact_redactors::secretlike::Evidence;
pub use known::{Known, KnownSecret, MOST_SECRETS};
use mask::{Finding, Masker};
use sources::Source;
pub use sources::{named_in_command, remember};

use crate::app::policy::{Policy, Standing};
use crate::app::store::session::Session;

/// The secrets that one event can meet. Which they are is settled when this is made, but they are read only
/// when first needed, and never stored.
pub struct Scope<'a> {
    pub policy: &'a Policy,
    named: Vec<PathBuf>,
    /// The command whose output is masked, or nothing.
    command: String,
    /// What the event's texts show of secret files.
    pub(crate) hunks: Vec<(Source, Vec<String>)>,
    pub(crate) known: OnceCell<Known>,
    masker: OnceCell<Masker>,
}

impl<'a> Scope<'a> {
    /// `named` holds the files that the call names, which count even if the last walk missed them.
    pub fn new(policy: &'a Policy, named: Vec<PathBuf>) -> Self {
        Self {
            policy,
            named,
            command: String::new(),
            hunks: Vec::new(),
            known: OnceCell::new(),
            masker: OnceCell::new(),
        }
    }

    /// Walks the project first, which is too slow for a tool call.
    pub fn walked(policy: &'a Policy) -> Self {
        let scope = Self::new(policy, Vec::new());
        scope.known.get_or_init(|| Known::gather(policy, sources::after_walk(policy), &[]));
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
        for text in texts.iter().map(|text| mask::plain(text.as_ref())) {
            scope.hunks.extend(diffs::hunks(&text, in_project));
            let old_files = searches::from_history(&self.command).filter_map(by_name);
            scope.hunks.extend(old_files.map(|file| (file, vec![searches::without_blame(&text)])));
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

    /// What must be masked in a text on its way to the model. `expected` is as for [`Self::masker`].
    pub(crate) fn findings(&self, session: &Session, text: &str, expected: usize) -> Vec<Finding<'_>> {
        let mut findings = self.masker(expected).findings(text.as_bytes());
        samples::leave_alone(self, session, text, &mut findings);
        findings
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

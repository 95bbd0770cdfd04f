//! Keeps `.env.example` complete: reports the variables that commits read and the template lacks.

mod commits;
mod gate;
mod hooks;
mod measure;
mod names;
mod repository;
mod source;
pub mod switch;
mod templates;
pub mod wording;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use hooks::Hooks;
use measure::Tree;
pub use measure::{Missing, by_variable};
use repository::Repository;
use wording::Report;

use crate::app::paths;
use crate::app::policy::Policy;
use crate::app::store::findings::Ledger;

/// What a scan of all tracked files found.
pub struct Check {
    pub missing: Missing,
    pub unreadable: BTreeSet<PathBuf>,
    pub has_template: bool,
}

/// Scans the repository around the working directory.
pub fn check(policy: &Policy) -> Result<Check> {
    let repository =
        Repository::around(&policy.places.cwd).context("this folder isn't in a git repository")?;
    let tracked: Vec<PathBuf> = repository.tracked()?;
    let mut tree = Tree::new(policy, &repository.root);
    let missing = tracked.iter().flat_map(|file| tree.missing_on_disk(file)).collect();
    let has_template = tracked.iter().any(|file| tree.language_of(file).is_some())
        || templates::name_in(&repository.root).is_some();
    Ok(Check { missing, unreadable: tree.unreadable, has_template })
}

/// What is open now. Nothing is stored, so the hooks still tell the person how a finding closed.
pub fn open(policy: &Policy) -> Vec<Ledger> {
    let mut ledgers = Ledger::all_here(&policy.places);
    for ledger in &mut ledgers {
        Tree::new(policy, &ledger.root).remeasure(&mut ledger.findings);
    }
    ledgers.retain(|ledger| !ledger.findings.is_empty());
    ledgers
}

pub fn report<'a>(policy: &Policy, ledger: &'a Ledger) -> Report<'a> {
    Report { findings: &ledger.findings, elsewhere: elsewhere(policy, &ledger.root) }
}

/// The name of a repository other than the project's.
fn elsewhere(policy: &Policy, root: &Path) -> Option<String> {
    let is_own =
        Repository::around(&policy.places.project).is_some_and(|own| own.root == paths::resolve(root));
    (!is_own).then(|| policy.places.display(root))
}

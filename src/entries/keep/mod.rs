//! Keeps a copy of each of the project's secret files, since a script can replace one unseen.

mod pass;
pub(crate) mod sandbox;

use std::path::{Path, PathBuf};
use std::time::Duration;

use pass::{Lost, Pass};

use super::holdings::Holdings;
use crate::app::message::{listed, program, shell_word};
use crate::app::paths;
use crate::app::places::Places;
use crate::app::policy::Policy;
use crate::app::secrets;
use crate::app::store::backups::Backups;
use crate::app::store::backups::seen::{Seen, SeenFile, State};
use crate::app::store::found::List;
use crate::app::store::{files, index};

/// How long the hook waits for another process that is changing the backups.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Report {
    /// Each is reported once, to the process that sees it first.
    pub vanished: Vec<Vanished>,
    /// Lines for the person. They may come again.
    pub problems: Vec<String>,
}

/// Secrets that a file held, and that only its backups still have.
pub(crate) struct Vanished {
    pub file: PathBuf,
    pub keys: Vec<String>,
}

impl Vanished {
    pub fn message(&self, places: &Places) -> String {
        let (file, keys) = (places.display(&self.file), listed(&self.keys, ", "));
        let operand = if file.starts_with('-') { format!("./{file}") } else { file.clone() };
        format!(
            "{file} no longer holds the secret of {keys}, and nor does any other secret file. If that wasn't meant, \
             `{} restore {}` brings it back.",
            program(),
            shell_word(&operand)
        )
    }
}

/// Copies the files that are new or have changed. With no change, it costs one read and a `stat` for each.
pub(crate) fn back_up(policy: &Policy) -> Report {
    back_up_naming(policy, Vec::new())
}

/// The same for a call that names these files, which no walk may have found yet.
pub(crate) fn back_up_naming(policy: &Policy, mut named: Vec<PathBuf>) -> Report {
    let seen = Seen::load(&policy.places);
    named.retain(|path| !seen.files.iter().any(|file| file.path == *path));
    secrets::remember(policy, &named);
    let is_listed = !seen.listings.contains(&State::Unsure) && seen.listings == listings(&policy.places);
    if is_listed && seen.files.iter().all(SeenFile::is_unchanged) {
        policy.unchanged.set(Some(seen.files));
        return Report::default();
    }
    update(policy, false)
}

/// The same at the start of a session, when the copies are checked too and the expired ones go.
pub(crate) fn back_up_at_start(policy: &Policy) -> Report {
    update(policy, true)
}

/// Whether a backup has the file's current bytes.
pub(crate) fn is_backed_up(policy: &Policy, file: &Path) -> bool {
    let backups = Backups::of(&policy.places, &paths::resolve(file));
    backups.is_ok_and(|backups| files::read(file).is_ok_and(|bytes| backups.holds(&bytes)))
}

/// A new secret file changes one of these: the folders that each call lists, or the lists of all others.
fn listings(places: &Places) -> Vec<State> {
    let cwd = Some(&places.cwd).filter(|cwd| **cwd != places.project);
    let folders = [&places.project].into_iter().chain(cwd).map(|folder| State::of(folder).settled());
    let lists = [index::location(places), List::Found.location(places)];
    folders.chain(lists.iter().map(|list| State::of(list))).collect()
}

fn update(policy: &Policy, is_start: bool) -> Report {
    let mut pass = Pass::new(policy);
    pass.run(is_start);
    if !pass.gone.is_empty() || !pass.lost.is_empty() {
        // The file, or the secret, may only have moved.
        secrets::refresh(policy);
        pass.run(false);
    }
    Report { vanished: in_no_file(policy, pass.lost), problems: pass.problems }
}

fn in_no_file(policy: &Policy, lost: Vec<Lost>) -> Vec<Vanished> {
    if lost.is_empty() {
        return Vec::new();
    }
    let holdings = |file: &PathBuf| Some(Holdings::of(policy, file, &files::read(file).ok()?));
    let held = secrets::files(policy).iter().filter_map(holdings).fold(Holdings::default(), Holdings::and);
    let vanished =
        lost.into_iter().map(|Lost { file, secrets }| Vanished { file, keys: secrets.without(&held).keys() });
    vanished.filter(|vanished| !vanished.keys.is_empty()).collect()
}

//! What the agent has made in this session. Each new path is noted before the call that makes it.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::case::{Case, Line};
use super::effects::Action;
use crate::app::policy::walk::everything_in;
use crate::app::shell::{self, Fact};
use crate::app::store::session::Session;

const MOST_NOTES: usize = 100;
/// A folder with more in it isn't checked, and so doesn't count as new.
const MOST_ENTRIES: usize = 50_000;
/// How long a call is taken to last, if its end wasn't noted.
const USUAL_CALL: Duration = Duration::from_secs(60);

fn start_of(path: &Path) -> String {
    format!("makes {}", path.display())
}

fn end_of(path: &Path) -> String {
    format!("has made {}", path.display())
}

/// For a command line that is about to run.
pub(super) fn note_line(line: &Line) {
    let cases = || (0..line.calls.len()).map(|id| Case::new(line, id)).filter(|case| case.call.is_local());
    cases().flat_map(|case| targets(&case)).take(MOST_NOTES).for_each(|path| note(line.session, &path));
    // What is moved in from elsewhere may be the only copy, however new it is.
    for copy in cases().flat_map(|case| case.copies()).filter(|copy| copy.moves).take(MOST_NOTES) {
        if copy.from.exists() && noted(line.session, &copy.from).is_none() || !shell::is_known(&copy.from) {
            copy.to.ancestors().for_each(|path| line.session.forget(&start_of(path)));
        }
    }
}

fn targets(case: &Case) -> Vec<PathBuf> {
    let entries = case.facts.entries.iter().filter(|entry| entry.fact == Fact::Makes);
    let written = case.effects().filter_map(|effect| match &effect.action {
        Action::Overwrite | Action::Append | Action::Unpack { .. } => Some(effect.file.clone()),
        _ => None,
    });
    let named = entries.flat_map(|entry| case.facts.files(entry)).chain(written);
    // The secrets in a copy of a protected file aren't the agent's own.
    let copies = case.copies().iter().filter(|copy| !case.is_protected(&copy.from));
    named.map(|file| case.call.path(&file)).chain(copies.map(|copy| copy.to.clone())).collect()
}

/// For a file or folder that is about to be written. Notes the first part of its path that isn't there yet.
pub fn note(session: &Session, path: &Path) {
    let new = path.ancestors().take_while(|part| part.symlink_metadata().is_err()).last();
    if let Some(new) = new.filter(|new| shell::is_known(new)) {
        session.note_time(&start_of(new));
        session.forget(&end_of(new));
    }
}

/// For the secret files that a call has named, once it has ended.
pub fn note_end(session: &Session, files: &[PathBuf]) {
    for file in files.iter().filter(|file| session.has_had(&start_of(file))) {
        session.is_first(&end_of(file));
    }
}

/// When the agent set out to make the path, or a folder around it.
fn noted(session: &Session, path: &Path) -> Option<SystemTime> {
    path.ancestors().find_map(|part| session.time_of(&start_of(part)))
}

/// Whether the agent made it, and nothing in it is older than that.
pub(super) fn is_new(case: &Case, path: &Path) -> bool {
    let Some(start) = noted(case.line.session, path) else { return false };
    let is_newer = |file: Metadata| {
        file.modified().is_ok_and(|time| time >= start) && !file.created().is_ok_and(|time| time < start)
    };
    let mut entries = everything_in(path).take_while(|_| case.line.may_go_on());
    entries.by_ref().take(MOST_ENTRIES).all(|entry| entry.symlink_metadata().is_ok_and(is_newer))
        && entries.next().is_none()
}

/// Whether the file is still as the call that made it left it. The person may have filled in a key since.
pub(super) fn is_as_made(case: &Case, file: &Path) -> bool {
    let session = case.line.session;
    let end = session.time_of(&end_of(file)).or_else(|| Some(noted(session, file)? + USUAL_CALL));
    let changed = file.metadata().and_then(|file| file.modified()).ok();
    changed.zip(end).is_some_and(|(changed, end)| changed <= end) && is_new(case, file)
}

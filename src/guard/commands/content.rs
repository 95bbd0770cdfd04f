//! What a file holds at some point of a command line, traced back through the calls before it.

use std::path::{Path, PathBuf};

use super::case::{Case, Line};
use super::copies::Copied;
use super::effects::Action;
use crate::app::shell::{Arg, Call, CallId, Fact, Output, UNKNOWN};
use crate::app::store::files;

/// Where a file's content comes from.
pub enum Provenance {
    /// A call has deleted it or moved it away.
    Gone,
    /// A call has written it.
    Written,
    /// What is at this path before the command runs, if anything.
    Disk(PathBuf),
}

pub struct Content {
    pub provenance: Provenance,
    /// No call can have put a secret into it since.
    pub is_plain: bool,
}

/// The content of a file once the first `calls` have run.
pub fn after(line: &Line, calls: CallId, path: &Path) -> Content {
    let (mut path, mut is_plain) = (path.to_owned(), true);
    let earlier = (0..calls).rev().take_while(|_| line.may_go_on()).map(|id| Case::new(line, id));
    for case in earlier.filter(|case| case.call.is_local()) {
        let writes = |action| {
            case.effects().any(|effect| effect.action == action && case.call.path(&effect.file) == path)
        };
        if writes(Action::Overwrite) && !is_skipped(case.call, &path) {
            return Content {
                provenance: Provenance::Written,
                is_plain: is_plain && writes_plain_text(&case, &path),
            };
        }
        is_plain &=
            if writes(Action::Append) { writes_plain_text(&case, &path) } else { adds_nothing(&case) };
        let mut copies = Vec::from_iter(case.copies());
        copies.retain(|copy| !is_skipped(case.call, &copy.to) && (copy.clobbers || !copy.to.exists()));
        if let Some(source) = copies.iter().find_map(|copy| source_of(copy, &path)) {
            path = source;
        } else if copies.iter().any(|copy| copy.moves && path.starts_with(&copy.from))
            || deletes(&case, &path)
        {
            return Content { provenance: Provenance::Gone, is_plain: false };
        }
    }
    Content { provenance: Provenance::Disk(path), is_plain }
}

/// What the file holds when the call runs, unless an earlier call has written it.
pub fn text_on_disk(case: &Case, path: &Path) -> Option<String> {
    match after(case.line, case.id, path).provenance {
        Provenance::Disk(source) => files::read_text(&source).ok(),
        Provenance::Gone | Provenance::Written => None,
    }
}

/// The same, or what the latest call to write it spells out.
pub fn text(case: &Case, path: &Path) -> Option<String> {
    let writes = |earlier: &Case| {
        earlier
            .effects()
            .any(|effect| effect.action == Action::Overwrite && earlier.call.path(&effect.file) == path)
    };
    // A redirection may belong to a wrapper or a group, whose calls come after it.
    let prints_there =
        |earlier: &Case| matches!(&earlier.call.output, Output::File(file) if *file.path == *path);
    text_on_disk(case, path)
        .or_else(|| case.earlier().find(|earlier| prints_there(earlier) || writes(earlier))?.call.printed())
}

/// Whether an earlier call copies the file, or a folder around it.
pub fn is_copied(case: &Case, path: &Path) -> bool {
    case.earlier().any(|earlier| earlier.copies().iter().any(|copy| path.starts_with(&copy.from)))
}

/// The paths that the first `calls` copy or move something to.
pub fn arrivals(line: &Line, calls: CallId) -> impl Iterator<Item = PathBuf> {
    let copies = (0..calls).take_while(|_| line.may_go_on()).flat_map(|id| Case::new(line, id).copies());
    copies.map(|copy| copy.to.clone())
}

/// Whether the call deletes the file, which needn't exist yet, or a folder around it.
pub fn deletes(case: &Case, path: &Path) -> bool {
    let is_or_holds = |file: &Arg| {
        let named = case.call.path(file);
        let glob = file.pattern.as_ref().and_then(|_| glob::Pattern::new(&named.to_string_lossy()).ok());
        let options = glob::MatchOptions {
            case_sensitive: true,
            require_literal_separator: true,
            require_literal_leading_dot: true,
        };
        path.starts_with(&named)
            || glob.is_some_and(|glob| path.ancestors().any(|part| glob.matches_path_with(part, options)))
            || (file.known().is_none() && case.protected(file).iter().any(|found| found == path))
    };
    case.effects().any(|effect| {
        matches!(effect.action, Action::Delete | Action::DeleteTree) && is_or_holds(&effect.file)
    })
}

/// As in `[ -f path ] || call`, where the file is there.
fn is_skipped(call: &Call, path: &Path) -> bool {
    call.missing.as_deref() == Some(path) && path.exists()
}

fn source_of(copy: &Copied, path: &Path) -> Option<PathBuf> {
    if copy.to == path {
        return Some(copy.from.clone());
    }
    // A folder that is copied over another leaves the files that it lacks.
    let source = copy.from.join(path.strip_prefix(&copy.to).ok()?);
    (source.exists() || !path.exists()).then_some(source)
}

/// Whether all that it writes is spelled out in the command, or public.
fn writes_plain_text(case: &Case, path: &Path) -> bool {
    let is_public = case.facts.has(Fact::WritesPublic)
        && case.facts.values(Fact::WritesPublic).all(|key| case.call.path(key) != path);
    is_public || case.call.printed().is_some_and(|text| !text.contains(UNKNOWN))
}

/// Any other program may fill in a file without naming it, as `artisan key:generate` does.
fn adds_nothing(case: &Case) -> bool {
    case.is_inert()
        || case.facts.has(Fact::NoHiddenWrites)
        || (case.facts.name == "sed" && case.call.args.iter().all(|arg| arg.known().is_some()))
}

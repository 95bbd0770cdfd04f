//! What a file holds at some point of a command line, traced back through the calls before it.

use std::path::{Path, PathBuf};

use super::case::{Case, Line};
use super::copies::Copied;
use super::effects::Action;
use super::form::{
    fits, {self},
};
use crate::app::shell::{Arg, Call, CallId};
use crate::app::store::files;

#[derive(PartialEq, Eq)]
pub enum Origin {
    /// A call has deleted it or moved it away.
    Gone,
    /// A call has written it.
    Written,
    /// What is at this path before the command runs, if anything.
    Disk(PathBuf),
}

pub struct Content {
    pub origin: Origin,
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
                origin: Origin::Written,
                is_plain: is_plain && writes_plain_text(case.call, &path),
            };
        }
        is_plain &=
            if writes(Action::Append) { writes_plain_text(case.call, &path) } else { adds_nothing(&case) };
        let mut copies = Vec::from_iter(case.copies());
        copies.retain(|copy| !is_skipped(case.call, &copy.to) && (copy.clobbers || !copy.to.exists()));
        if let Some(source) = copies.iter().find_map(|copy| source_of(copy, &path)) {
            path = source;
        } else if copies.iter().any(|copy| copy.moves && path.starts_with(&copy.from))
            || deletes(&case, &path)
        {
            return Content { origin: Origin::Gone, is_plain: false };
        }
    }
    Content { origin: Origin::Disk(path), is_plain }
}

/// What the file holds when the call runs, unless an earlier call has written it.
pub fn text_on_disk(case: &Case, path: &Path) -> Option<String> {
    match after(case.line, case.id, path).origin {
        Origin::Disk(source) => files::read_text(&source).ok(),
        Origin::Gone | Origin::Written => None,
    }
}

/// Where the first `calls` copy or move something to.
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
fn writes_plain_text(call: &Call, path: &Path) -> bool {
    const PUBLIC: &str = "
        openssl req|x509|dhparam|crl
        openssl * -pubout";
    let is_certificate = || {
        form::find(PUBLIC, call).is_some()
            && call.options("-keyout").value("-keyout").is_none_or(|key| call.path(key) != path)
    };
    call.printed().is_some_and(|text| !text.contains(crate::app::shell::UNKNOWN)) || is_certificate()
}

/// Any other program may fill in a file without naming it, as `artisan key:generate` does.
fn adds_nothing(case: &Case) -> bool {
    const PLAIN: &str =
        "cd|ls|cp|mv|rm|mkdir|mktemp|touch|chmod|test|[|set|echo|printf|cat|head|tail|grep|wc|diff|openssl";
    let call = case.call;
    case.is_inert
        || fits(PLAIN, &call.program)
        || (call.program == "sed" && call.args.iter().all(|arg| arg.known().is_some()))
}

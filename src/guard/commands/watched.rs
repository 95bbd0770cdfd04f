//! Whether a call surely takes a secret out of a watched file, of which neither git nor the command keeps a copy.

use std::path::{Path, PathBuf};

use super::{
    case::Case,
    content::{self, Origin},
    effects::Action,
    loss,
};
use crate::{git, secrets::Known, shell::UNKNOWN, store::files};

pub fn lost_secret(case: &Case) -> Option<String> {
    let lost = |(path, after): (PathBuf, String)| {
        let before = text_on_disk(case, &path)?;
        let key = Known::dropped(case.policy(), &path, &before, &after).into_iter().next()?;
        let may_go = path.is_symlink() && after.is_empty() || loss::is_temporary(case, &path);
        (!may_go && !is_copied(case, &path) && !git::is_tracked(&path))
            .then(|| format!("{key} from {}", case.name(&path)))
    };
    case.call.is_local().then(|| replacements(case))?.into_iter().find_map(lost)
}

/// Each watched file that the call deletes or replaces, with its new text, where the command tells it.
fn replacements(case: &Case) -> Vec<(PathBuf, String)> {
    let is_watched = |path: &PathBuf| case.policy().is_watched_name(path) && !case.is_protected(path);
    let mut replacements = Vec::new();
    for effect in case.effects() {
        let after = match effect.action {
            Action::Delete | Action::DeleteTree => Some(String::new()),
            Action::Overwrite => case.call.printed().filter(|text| !text.contains(UNKNOWN)),
            _ => None,
        };
        let Some(after) = after else { continue };
        let paths = case.paths(&effect.file).into_iter().filter(is_watched);
        replacements.extend(paths.map(|path| (path, after.clone())));
    }
    let copies = case.copies().iter().filter(|copy| copy.clobbers && is_watched(&copy.to));
    replacements.extend(copies.filter_map(|copy| Some((copy.to.clone(), text_on_disk(case, &copy.from)?))));
    replacements.retain(|(path, _)| case.call.missing.as_deref() != Some(path));
    replacements
}

/// What the file holds when the call runs, unless an earlier call has written it.
fn text_on_disk(case: &Case, path: &Path) -> Option<String> {
    match content::after(case.line, case.id, path).origin {
        Origin::Disk(source) => files::read_text(&source).ok(),
        Origin::Gone | Origin::Written => None,
    }
}

fn is_copied(case: &Case, path: &Path) -> bool {
    case.earlier().any(|earlier| earlier.copies().iter().any(|copy| copy.from == path))
}

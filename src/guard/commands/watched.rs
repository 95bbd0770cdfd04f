//! Whether a call surely takes a secret out of a watched file, of which neither git nor the command keeps a copy.

use std::path::PathBuf;

use super::case::Case;
use super::content::{is_copied, text_on_disk};
use super::effects::Action;
use super::rule::Harm;
use super::{loss, spare};
use crate::app::git;
use crate::app::secrets::Known;
use crate::app::shell::{Call, UNKNOWN};

pub fn lost_secret(case: &Case) -> Vec<Harm> {
    let lost = |(path, after): (PathBuf, String)| {
        let before = text_on_disk(case, &path)?;
        let key = Known::dropped(case.policy(), &path, &before, &after).into_iter().next()?;
        let may_go = path.is_symlink() && after.is_empty() || loss::is_temporary(case, &path);
        (!may_go && !is_copied(case, &path) && !spare::is_expendable(case, &path) && !git::is_tracked(&path))
            .then(|| Harm { key: Some(key), ..case.harm_to(&path) })
    };
    case.call.is_local().then(|| replacements(case)).into_iter().flatten().filter_map(lost).collect()
}

/// Each watched file that the call deletes or replaces, with its new text, where the command tells it.
fn replacements(case: &Case) -> Vec<(PathBuf, String)> {
    let is_watched =
        |path: &PathBuf| case.line.may_go_on() && case.policy().is_watched(path) && !case.is_protected(path);
    let mut replacements = Vec::new();
    for effect in case.effects() {
        let after: fn(&Call) -> Option<String> = match effect.action {
            Action::Delete | Action::DeleteTree => |_| Some(String::new()),
            Action::Overwrite => |call| call.printed().filter(|text| !text.contains(UNKNOWN)),
            _ => continue,
        };
        let paths = case.paths(&effect.file).into_iter().filter(is_watched);
        replacements.extend(paths.filter_map(|path| Some((path, after(case.call)?))));
    }
    let copies = case.copies().iter().filter(|copy| copy.clobbers && is_watched(&copy.to));
    replacements.extend(copies.filter_map(|copy| Some((copy.to.clone(), text_on_disk(case, &copy.from)?))));
    replacements.retain(|(path, _)| case.call.missing.as_deref() != Some(path));
    replacements
}

//! Keeps the agent from saving what it saw, a mask, over the secret that it stood for.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::change::Revision;
use crate::app::event::Change;
use crate::app::outcome::{Objection, grounds};
use crate::app::policy::Policy;
use crate::app::secrets::mask::marks;
use crate::app::secrets::{Known, Scope, caught};
use crate::app::store::files;
use crate::app::{git, paths};

/// For a command that writes `text` to a file.
pub fn saved_mask(scope: &Scope, path: &Path, text: &str, is_appending: bool) -> Option<Objection> {
    marks::find(text).next()?;
    let before = if is_appending { String::new() } else { files::read_text(path).unwrap_or_default() };
    refusal(scope, path, &Revision { before, after: text.to_owned() })
}

pub(super) fn judge(scope: &Scope, path: &Path, revision: &Revision) -> Option<Objection> {
    let removed = || Known::dropped(scope.policy, path, &revision.before, &revision.after).into_iter().next();
    // Taking a password out of a committed configuration file is good work, and git keeps the old one.
    let is_lost = |_: &String| scope.policy.is_watched_name(path) || !git::is_tracked(path);
    refusal(scope, path, revision)
        .or_else(|| Some(grounds::SECRET_REMOVED.at(path).with_key(removed().filter(is_lost)?)))
}

/// For a file too large to search, whose secrets any mask in a new text may stand for.
pub(super) fn judge_unread(
    scope: &Scope,
    path: &Path,
    change: &Change,
    cause: &io::Error,
) -> Option<Objection> {
    match change {
        Change::Write(text) if marks::find(text).next().is_some() => {
            Some(grounds::MASK_UNCHECKED.at(path).because(cause))
        }
        _ => judge(scope, path, &Revision::of_unread(change)),
    }
}

/// Why an edit that quotes a mask finds nothing. The client would only say "not found".
pub fn explain_miss(policy: &Policy, path: &Path, change: &Change) -> Option<Objection> {
    let Change::Replace(replacements) = change else { return None };
    let quotes_mask = replacements.iter().any(|replacement| marks::find(&replacement.old).next().is_some());
    let grounds =
        || if policy.is_watched(path) { grounds::MASK_QUOTED_IN_WATCHED } else { grounds::MASK_QUOTED };
    (quotes_mask && path.is_file() && matches!(Revision::of(path, change), Ok(None)))
        .then(|| grounds().at(path))
}

fn refusal(scope: &Scope, path: &Path, Revision { before, after }: &Revision) -> Option<Objection> {
    let added = Some(added_marks(before, after)).filter(|added| !added.is_empty())?;
    let scope = scope.showing(&[before]);
    if let Some(key) = lost_secret(&scope, before, after) {
        return Some(grounds::MASK_OVER_SECRET.at(path).with_key(key));
    }
    let is_known = |name: &&str| scope.known().secrets.iter().any(|secret| secret.name == *name);
    let key = added.into_iter().filter(|_| !paths::is_prose(path)).find(is_known)?;
    let is_caught = caught::value_of(scope.policy, key).is_some();
    Some(if is_caught { grounds::CAUGHT_MASK_AS_TEXT } else { grounds::MASK_AS_TEXT }.at(path).with_key(key))
}

/// The names of the masks that there are more of than before. A placeholder's is empty.
fn added_marks<'a>(before: &'a str, after: &'a str) -> Vec<&'a str> {
    surplus(marks::find(after).map(|mark| mark.name), marks::find(before).map(|mark| mark.name))
}

fn lost_secret(scope: &Scope, before: &str, after: &str) -> Option<String> {
    let masker = scope.masker(before.len() + after.len());
    let held = masker.find(before.as_bytes());
    let kept = masker.find(after.as_bytes());
    let lost = surplus(
        held.iter().map(|hit| &before[hit.span.clone()]),
        kept.iter().map(|hit| &after[hit.span.clone()]),
    );
    let first = lost.first()?;
    held.iter().find(|hit| before[hit.span.clone()] == **first).map(|hit| hit.name.to_owned())
}

/// The items that occur more often on the left.
fn surplus<'a>(left: impl Iterator<Item = &'a str>, right: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut balance = BTreeMap::<&str, isize>::new();
    left.for_each(|item| *balance.entry(item).or_default() += 1);
    right.for_each(|item| *balance.entry(item).or_default() -= 1);
    balance.into_iter().filter(|(_, count)| *count > 0).map(|(item, _)| item).collect()
}

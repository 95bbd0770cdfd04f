//! Keeps the agent from saving what it saw, a mask, over the secret that it stood for.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::change::Revision;
use super::{Verdict, advice};
use crate::app::event::Change;
use crate::app::message::program;
use crate::app::paths;
use crate::app::secrets::mask::marks;
use crate::app::secrets::{Known, Scope};
use crate::app::store::files;

/// The reason to refuse a command that writes `text` to a file, if there is one.
pub fn saves_mask(scope: &Scope, path: &Path, text: &str, is_appending: bool) -> Option<String> {
    marks::find(text).next()?;
    let before = if is_appending { String::new() } else { files::read_text(path).unwrap_or_default() };
    refusal(scope, path, &Revision { before, after: text.to_owned() })
}

pub(super) fn judge(scope: &Scope, path: &Path, revision: &Revision) -> Verdict {
    match refusal(scope, path, revision) {
        Some(reason) => Verdict::Deny(reason),
        None => removal_from_watched(scope, path, revision).map_or(Verdict::Pass, Verdict::Ask),
    }
}

/// For a file too large to search, whose secrets any mask in a new text may stand for.
pub(super) fn judge_unread(scope: &Scope, path: &Path, change: &Change, cause: &io::Error) -> Verdict {
    match change {
        Change::Write(text) if marks::find(text).next().is_some() => Verdict::Deny(format!(
            "cc-redact: use Edit beside the mask, or write the text without it. {} is {cause}, so there is no telling \
             whether this would save a mask over a secret.",
            scope.policy.places.display(path)
        )),
        _ => judge(scope, path, &Revision::of_unread(change)),
    }
}

/// Why an edit that quotes a mask finds nothing. The client would only say "not found".
pub fn explain_miss(scope: &Scope, path: &Path, change: &Change) -> Verdict {
    let Change::Replace(replacements) = change else { return Verdict::Pass };
    let quotes_mask = replacements.iter().any(|replacement| marks::find(&replacement.old).next().is_some());
    if !quotes_mask || !path.is_file() || !matches!(Revision::of(path, change), Ok(None)) {
        return Verdict::Pass;
    }
    let places = &scope.policy.places;
    let with_set = scope.policy.is_watched(path).then(|| advice::keys_and_set(places, path));
    Verdict::Deny(format!(
        "cc-redact: edit the text beside the mask, and leave the mask out of old_string and new_string. {} holds the \
         real secret where you saw {{{{REDACTED:…}}}}, so old_string can't match. {}",
        places.display(path),
        with_set
            .unwrap_or_else(|| "To take the secret out of the file, write the file without it.".to_owned())
    ))
}

fn refusal(scope: &Scope, path: &Path, Revision { before, after }: &Revision) -> Option<String> {
    let added = added_marks(before, after);
    if added.is_empty() {
        return None;
    }
    let file = scope.policy.places.display(path);
    if let Some(key) = lost_secret(scope, before, after) {
        return Some(format!(
            "cc-redact: use Edit on the text beside the mask, and leave the mask out. This would save a mask over the \
             real value of {key} in {file}, and the secret would be lost."
        ));
    }
    let is_known = |name: &&str| scope.known().secrets.iter().any(|secret| secret.name == *name);
    let key = added.into_iter().filter(|_| !paths::is_prose(path)).find(is_known)?;
    Some(format!(
        "cc-redact: read {key} from the environment in {file}, or copy it between secret files with `{} set FILE KEY \
         --from FILE:{key}`. The mask of {key} only stands for the secret, and would be saved as plain text.",
        program()
    ))
}

/// The names of the masks that there are more of than before. A placeholder's is empty.
fn added_marks<'a>(before: &'a str, after: &'a str) -> Vec<&'a str> {
    surplus(marks::find(after).map(|mark| mark.name), marks::find(before).map(|mark| mark.name))
}

fn lost_secret(scope: &Scope, before: &str, after: &str) -> Option<String> {
    scope.learn_from_diffs(&[before]);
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

fn removal_from_watched(scope: &Scope, path: &Path, Revision { before, after }: &Revision) -> Option<String> {
    let policy = scope.policy;
    let key = Known::dropped(policy, path, before, after).into_iter().next()?;
    Some(format!(
        "cc-redact: this edit removes the secret {key} from {}, and the agent can't put it back. Allow it only if you \
         have another copy or no longer need it.",
        policy.places.display(path)
    ))
}

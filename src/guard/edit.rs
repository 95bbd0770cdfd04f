//! Keeps the agent's editing tools off protected files and the guard's configuration.

use std::io::ErrorKind;
use std::path::Path;

use super::change::Revision;
use super::{Verdict, advice, overwrite};
use crate::app::event::Change;
use crate::app::policy::{Policy, Protection};
use crate::app::secrets::Scope;

pub fn judge(scope: &Scope, path: &Path, change: &Change) -> Verdict {
    let policy = scope.policy;
    if let Some(protection) = policy.protection(path) {
        return refuse(policy, path, &protection);
    }
    let (revision, on_secrets) = match Revision::of(path, change) {
        Ok(Some(revision)) => {
            let verdict = overwrite::judge(scope, path, &revision);
            (Some(revision), verdict)
        }
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            (None, overwrite::judge_unread(scope, path, change, &error))
        }
        // The client also matches loosely, such as straight quotes with curly ones, so the edit may still apply.
        _ => (
            None,
            overwrite::explain_miss(scope, path, change).stricter(overwrite::judge(
                scope,
                path,
                &Revision::of_unread(change),
            )),
        ),
    };
    if loosens_guard(policy, path, revision.as_ref()) {
        return Verdict::Ask(format!(
            "cc-redact: this edit of {} changes the guard's own configuration. Allow it only if you asked for that.",
            policy.places.display(path)
        ))
        .stricter(on_secrets);
    }
    on_secrets
}

/// The client answers an edit of text that isn't there before any hook, and this comes before that.
pub fn judge_attempt(scope: &Scope, path: &Path, change: &Change) -> Verdict {
    match scope.policy.protection(path) {
        Some(protection) => refuse(scope.policy, path, &protection),
        None => overwrite::explain_miss(scope, path, change),
    }
}

fn refuse(policy: &Policy, path: &Path, protection: &Protection) -> Verdict {
    let instead = match protection.format {
        Some(_) => advice::keys_and_set(&policy.places, path),
        None => "Ask the person to change it.".to_owned(),
    };
    Verdict::Deny(format!(
        "cc-redact: {} is protected, and an edit could destroy its secrets. {instead} {}",
        policy.places.display(path),
        advice::how_to_free(policy, protection)
    ))
}

/// The client's settings may change, as long as what concerns us stays.
fn loosens_guard(policy: &Policy, path: &Path, revision: Option<&Revision>) -> bool {
    let guard_settings = policy.places.client.guard_settings;
    let keeps_guard = |Revision { before, after }: &Revision| {
        guard_settings(after).is_some_and(|kept| Some(kept) == guard_settings(before))
    };
    policy.is_own_config(path) || (policy.is_client_settings(path) && !revision.is_some_and(keeps_guard))
}

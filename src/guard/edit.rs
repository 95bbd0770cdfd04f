//! Keeps the agent's editing tools off protected files and the guard's configuration.

use std::io::ErrorKind;
use std::path::Path;

use super::change::Revision;
use super::overwrite;
use crate::app::event::Change;
use crate::app::outcome::{Objection, grounds};
use crate::app::places::GuardFile;
use crate::app::policy::{Policy, Protection};
use crate::app::secrets::Scope;

pub fn judge(scope: &Scope, path: &Path, change: &Change) -> Vec<Objection> {
    let policy = scope.policy;
    if let Some(protection) = policy.protection(path) {
        return vec![refuse(path, &protection)];
    }
    let revision = Revision::of(path, change);
    let on_secrets = match &revision {
        Ok(Some(revision)) => overwrite::judge(scope, path, revision),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            overwrite::judge_unread(scope, path, change, error)
        }
        // The client also matches loosely, such as straight quotes with curly ones, so the edit may still apply.
        _ => overwrite::explain_miss(policy, path, change)
            .or_else(|| overwrite::judge(scope, path, &Revision::of_unread(change))),
    };
    let on_guard =
        loosens_guard(policy, path, revision.ok().flatten().as_ref()).then(|| grounds::GUARD_EDIT.at(path));
    on_guard.into_iter().chain(on_secrets).collect()
}

/// An edit that quotes a mask fails as "not found" before `judge` is asked. This is our chance to say why.
pub fn judge_attempt(policy: &Policy, path: &Path, change: &Change) -> Option<Objection> {
    let refusal = policy.protection(path).map(|protection| refuse(path, &protection));
    refusal.or_else(|| overwrite::explain_miss(policy, path, change))
}

fn refuse(path: &Path, protection: &Protection) -> Objection {
    if protection.format.is_some() { grounds::EDIT } else { grounds::OPAQUE_EDIT }.at(path)
}

/// An agent's settings may change, as long as what concerns us stays.
fn loosens_guard(policy: &Policy, path: &Path, revision: Option<&Revision>) -> bool {
    let keeps_guard = |file: &GuardFile| {
        file.guard_settings.zip(revision).is_some_and(|(guard_settings, Revision { before, after })| {
            guard_settings(after).is_some_and(|kept| Some(kept) == guard_settings(before))
        })
    };
    policy.is_own_config(path) || !policy.settings_at(path).iter().all(keeps_guard)
}

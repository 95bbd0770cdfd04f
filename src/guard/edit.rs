//! Keeps the agent's editing tools off protected files and the guard's configuration.

use std::path::Path;

use super::change::Revision;
use super::{Verdict, advice};
use crate::event::Change;
use crate::policy::{Policy, Protection};

pub fn judge(policy: &Policy, path: &Path, change: &Change) -> Verdict {
    if let Some(protection) = policy.protection(path) {
        return refuse(policy, path, &protection);
    }
    let revision = Revision::of(path, change).ok().flatten();
    if loosens_guard(policy, path, revision.as_ref()) {
        return Verdict::Ask(format!(
            "cc-redact: this edit of {} changes the guard's own configuration. Allow it only if you asked for that.",
            policy.places.display(path)
        ));
    }
    Verdict::Pass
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

//! Keeps `set` from carrying a value to a place where the agent could read it.

use anyhow::Result;
use cc_redact_redactors::secretlike::Strength;
use cc_redact_redactors::write::Key;
use cc_redact_redactors::{Entry, Secret};

use super::value::{Value, is_shown, secrets_of};
use super::{SecretFile, refuse};
use crate::app::secrets::{Known, Scope};

/// A warning for a value that was piped in or typed unseen, where the agent will see it all the same.
pub(super) fn exposure(scope: &Scope, file: &SecretFile, key: &Key, after: &str) -> Result<Option<String>> {
    let document = file.parse(after)?;
    let is_readable = |&(index, entry): &(usize, &Entry)| {
        is_shown(scope, file, entry)
            || !file.is_protected && secrets_of(&document, index, file.evidence()).is_empty()
    };
    let warning =
        || format!("the agent can read this value in {}: under this key, it isn't hidden", file.name);
    Ok(document.find(key).iter().any(is_readable).then(warning))
}

/// `after` is the file's text with the value set.
pub(super) fn check(scope: &Scope, file: &SecretFile, key: &Key, value: &Value, after: &str) -> Result<()> {
    let (document, name) = (file.parse(after)?, &file.name);
    let found = document.find(key);
    // A key's literal name in `reveal` unmasks its value everywhere, also one that came from `$SECRET`.
    let is_known = || !scope.keys_in(value.text.expose().as_bytes()).is_empty();
    if found.iter().any(|(_, entry)| is_shown(scope, file, entry)) && (value.is_hidden || is_known()) {
        return refuse(format!(
            "choose another key, or ask the person: the `reveal` setting shows this key of {name}, and the value is a hidden one."
        ));
    }
    if value.is_hidden && value.secrets.is_empty() && !file.is_protected {
        return refuse(format!(
            "give the value itself, or ask the person: {name} can be read, and this value wouldn't be masked in it."
        ));
    }
    if value.secrets.is_empty() {
        return Ok(());
    }
    let here: Vec<Secret> =
        found.iter().flat_map(|&(index, _)| secrets_of(&document, index, file.evidence())).collect();
    let in_file = Known::in_text(scope.policy, &file.path, after).secrets;
    // A weak password is masked only beside its label, so another entry can't vouch for it.
    let stays_known = |secret: &Secret| {
        here.iter().any(|part| part.expose().contains(secret.expose()))
            || in_file.iter().any(|known| known.value == *secret && known.strength != Strength::Weak)
    };
    if value.secrets.iter().all(stays_known) {
        return Ok(());
    }
    refuse(format!(
        "choose a key whose name says that it holds a secret (ending in PASSWORD, SECRET, TOKEN or KEY). Under this key of \
         {name}, the value would no longer count as one, and wouldn't be masked."
    ))
}

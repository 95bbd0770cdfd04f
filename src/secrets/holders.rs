//! Each known value with the keys that hold it, for telling the person what to rotate.

use std::collections::HashMap;
use std::path::PathBuf;

use cc_redact_redactors::Secret;

use super::inventory::Inventory;
use super::mask::Masker;
use super::sources::Sources;
use super::{Known, Scope};

pub struct Held {
    pub value: Secret,
    /// At least one. Where a key still has the value, the backups that have it too are left out.
    pub holders: Vec<Holder>,
}

#[derive(Clone, PartialEq)]
pub struct Holder {
    pub key: String,
    /// `None` for the environment.
    pub file: Option<PathBuf>,
    /// Only a backup of the file has the value.
    pub is_replaced: bool,
}

/// The held values, and a masker that calls each by its index among them.
pub fn held(scope: &Scope) -> (Vec<Held>, Masker) {
    let mut holders = holders(scope);
    let (mut held, mut indexes) = (Vec::new(), HashMap::new());
    let mut numbered = Known::default();
    numbered.revealed.clone_from(&scope.known().revealed);
    for mut secret in scope.known().secrets.iter().cloned() {
        if let Some(holders) = holders.remove(&secret.value) {
            indexes.insert(secret.value.clone(), held.len());
            held.push(Held { value: secret.value.clone(), holders });
        }
        if let Some(index) = indexes.get(&secret.value) {
            secret.name = index.to_string();
            numbered.secrets.push(secret);
        }
    }
    (held, Masker::without_guesses(&numbered))
}

/// Reads the sources one by one, since the list of known secrets doesn't say where each came from.
fn holders(scope: &Scope) -> HashMap<Secret, Vec<Holder>> {
    let mut all: HashMap<Secret, Vec<Holder>> = HashMap::new();
    let mut add = |file: Option<&PathBuf>, is_replaced: bool, read: &dyn Fn(&mut Known)| {
        let mut known = Known::default();
        read(&mut known);
        for secret in known.secrets {
            let holder = Holder { key: secret.name, file: file.cloned(), is_replaced };
            let holders = all.entry(secret.value).or_default();
            // A client or a shell that loaded the file has its keys in the environment too.
            let is_loaded = file.is_none() && holders.iter().any(|other| !other.is_replaced);
            if !is_loaded && !holders.contains(&holder) {
                holders.push(holder);
            }
        }
    };
    for source in Sources::gather(scope.policy, Inventory::load(scope.policy), &[]).files {
        add(Some(&source.path), source.backup.is_some(), &|known| known.add_file(scope.policy, &source));
    }
    add(None, false, &|known| known.add_environment(scope.policy));
    for holders in all.values_mut().filter(|holders| holders.iter().any(|holder| !holder.is_replaced)) {
        holders.retain(|holder| !holder.is_replaced);
    }
    all
}

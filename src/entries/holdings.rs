//! The secrets that one version of a file holds, to compare it with another.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use cc_redact_redactors::Secret;

use crate::app::message::printable;
use crate::app::paths;
use crate::app::policy::Policy;
use crate::app::secrets::Known;
use crate::app::store::backups::Backups;
use crate::app::store::{files, name_for};

/// A longer file with no secret that we can make out is data, not a key.
const LARGEST_KEY: usize = 1 << 20;

/// Each value with the name of its key.
#[derive(Default)]
pub struct Holdings(Vec<(String, Secret)>);

impl Holdings {
    pub fn of(policy: &Policy, file: &Path, bytes: &[u8]) -> Self {
        let secrets = Known::in_version(policy, file, &files::decode(bytes)).secrets;
        let is_opaque = || policy.protection(file).is_some_and(|protection| protection.format.is_none());
        // A keystore, say, is one secret as a whole.
        if secrets.is_empty() && (1..=LARGEST_KEY).contains(&bytes.trim_ascii().len()) && is_opaque() {
            return Self(vec![(printable(&paths::file_name(file)), Secret::new(name_for(bytes)))]);
        }
        Self(secrets.into_iter().map(|secret| (secret.name, secret.value)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that the other one lacks.
    pub fn without(mut self, other: &Self) -> Self {
        let values: HashSet<&Secret> = other.0.iter().map(|(_, value)| value).collect();
        self.0.retain(|(_, value)| !values.contains(value));
        self
    }

    /// Those that aren't in a text at all, under any key or none.
    pub fn not_in(mut self, text: &str) -> Self {
        // A shorter one may be there by chance.
        const SHORTEST: usize = 12;
        self.0.retain(|(_, value)| value.expose().len() < SHORTEST || !text.contains(value.expose()));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Each once, in the file's order.
    pub fn keys(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        self.0.iter().map(|(key, _)| key).filter(|key| seen.insert(*key)).cloned().collect()
    }
}

/// Tells whether `bytes` have every secret of an older version of the file.
pub fn holds_all_of<'a>(policy: &'a Policy, file: &'a Path, bytes: &'a [u8]) -> impl Fn(&[u8]) -> bool + 'a {
    let held = std::cell::LazyCell::new(move || Holdings::of(policy, file, bytes));
    move |older| Holdings::of(policy, file, older).without(&held).is_empty()
}

/// The backups of a file that is about to get another.
pub fn backups_for(policy: &Policy, file: &Path, real: &Path) -> io::Result<Backups> {
    let mut backups = Backups::of(&policy.places, real)?;
    if policy.found(file).is_some_and(|found| found.is_private) {
        backups.mark_private();
    }
    Ok(backups)
}

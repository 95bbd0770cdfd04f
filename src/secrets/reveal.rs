//! The `reveal` setting: keys whose values the agent may see.

use std::path::Path;

use cc_redact_redactors::Entry;
use cc_redact_redactors::secretlike::Evidence;

use super::{Scope, harvest};
use crate::app::paths;
use crate::app::policy::Policy;

/// The names and wildcards that apply to one file, or to the environment.
pub struct Reveal<'a> {
    names: Vec<&'a str>,
}

impl<'a> Reveal<'a> {
    /// A project's list holds only for files that really lie in it.
    pub fn for_file(policy: &'a Policy, file: &Path) -> Self {
        let mut reveal = Self::for_environment(policy);
        let of_project = &policy.settings().project.reveal;
        if !of_project.is_empty() && policy.relative(&paths::resolve(file)).is_some() {
            reveal.names.extend(of_project.iter().map(String::as_str));
        }
        reveal
    }

    pub fn for_environment(policy: &'a Policy) -> Self {
        Self { names: policy.settings().user.reveal.iter().map(String::as_str).collect() }
    }

    /// Whether the list has this very key. Then its value is no secret, wherever it shows.
    pub fn names(&self, key: &impl ToString) -> bool {
        !self.names.is_empty() && self.names.contains(&key.to_string().as_str())
    }

    /// Whether a view shows the entry as written. A commented-out value is often an older, real one.
    pub fn shows(&self, scope: &Scope, entry: &Entry) -> bool {
        if self.names.is_empty() || entry.commented || entry.key.is_empty() {
            return false;
        }
        let key = entry.key.to_string();
        let fits = |name: &&str| glob::Pattern::new(name).is_ok_and(|wildcard| wildcard.matches(&key));
        let is_harmless = || {
            harvest::parts_of(entry, None, Evidence::Randomness).next().is_none()
                && entry.readings().all(|value| scope.masker(0).find(value.as_bytes()).is_empty())
        };
        self.names(&key) || (self.names.iter().any(fits) && is_harmless())
    }
}

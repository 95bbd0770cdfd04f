//! The `reveal` setting: keys whose values the agent may see.

use std::path::Path;

use cc_redact_redactors::Entry;
use cc_redact_redactors::secretlike::{Evidence, Url};

use super::mask::marks::{CLOSING, OPENING};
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

    /// Whether a view shows the entry as written.
    pub fn shows(&self, scope: &Scope, entry: &Entry) -> bool {
        let is_harmless = || {
            harvest::parts_of(entry, None, Evidence::Randomness).next().is_none()
                && entry.readings().all(|value| scope.masker(0).find(value.as_bytes()).is_empty())
        };
        self.fits(entry) && (self.names(&entry.key) || is_harmless())
    }

    /// A URL that a wildcard fits, with a mask for each secret part.
    pub(crate) fn masked_url(&self, scope: &Scope, entry: &Entry) -> Option<String> {
        let value = entry.value.expose();
        let is_one_word = || !value.contains(char::is_whitespace);
        let url = Url::split(value).filter(|_| self.fits(entry) && is_one_word())?;
        let own = harvest::mask_name(&entry.key, "");
        let masker = scope.masker(0);
        let mut hidden: Vec<_> = url.password.map(|span| (span, &*own)).into_iter().collect();
        // Loaders that read the text otherwise have secrets of their own in it.
        for (reading, part) in harvest::parts_of(entry, None, Evidence::Randomness) {
            let start = value.find(reading).or(reading.starts_with(value).then_some(0))?;
            let span = start + part.span.start..start + part.span.end;
            hidden.push((value.get(span.clone()).map(|_| span)?, &own));
        }
        hidden.extend(masker.find(value.as_bytes()).into_iter().map(|hit| (hit.span, hit.name)));
        hidden.sort_by_key(|(span, _)| span.start);
        let (mut shown, mut done) = (String::new(), 0);
        for (span, name) in hidden.iter().filter(|(span, _)| !span.is_empty()) {
            if let Some(between) = value.get(done..span.start) {
                shown.extend([between, OPENING, ":", name, CLOSING]);
            }
            done = done.max(span.end);
        }
        (done > 0).then(|| shown + &value[done..])
    }

    /// A commented-out value is often an older, real one.
    fn fits(&self, entry: &Entry) -> bool {
        if self.names.is_empty() || entry.commented || entry.key.is_empty() {
            return false;
        }
        let key = entry.key.to_string();
        let fits = |name: &&str| {
            *name == key || glob::Pattern::new(name).is_ok_and(|wildcard| wildcard.matches(&key))
        };
        self.names.iter().any(fits)
    }
}

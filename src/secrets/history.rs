//! Which secrets a repository's last commit holds already.

use std::path::Path;

use cc_redact_redactors::secretlike::Strength;

use super::Scope;
use crate::app::git;

/// Those of the values that stand in a text file of HEAD. They reach git through a pipe, where no process list shows them.
pub fn in_head<'a>(folder: &Path, values: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut values =
        Vec::from_iter(values.into_iter().filter(|value| !value.is_empty() && !value.contains('\n')));
    if !values.is_empty() {
        let question = ["grep", "-I", "-h", "-F", "--no-textconv", "-f", "-", "HEAD", "--", ":/"];
        let lines = git::run_with(folder, &question, values.join("\n").as_bytes()).unwrap_or_default();
        values.retain(|value| memchr::memmem::find(&lines, value.as_bytes()).is_some());
    }
    values
}

impl Scope<'_> {
    /// The names of the known secrets that the project has committed.
    pub(crate) fn keys_in_head(&self) -> Vec<String> {
        let sure = || {
            self.known()
                .secrets
                .iter()
                .filter(|secret| secret.stops_work && secret.strength != Strength::Weak)
        };
        let committed = in_head(&self.policy.places.project, sure().map(|secret| secret.value.expose()));
        let mut keys = Vec::from_iter(
            sure()
                .filter(|secret| committed.contains(&secret.value.expose()))
                .map(|secret| secret.name.clone()),
        );
        keys.sort();
        keys.dedup();
        keys
    }
}

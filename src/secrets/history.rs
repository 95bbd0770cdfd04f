//! Which secrets a repository holds already.

use std::collections::BTreeSet;
use std::path::Path;

use cc_redact_redactors::secretlike::Strength;

use super::Scope;
use super::mask::Basis;
use crate::app::git;

/// Those of the values that stand in a text file of one of the revisions. They reach git through a pipe, where no
/// process list shows them.
fn committed<'a>(folder: &Path, revisions: &[&str], values: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut values = Vec::from_iter(values.filter(|value| !value.is_empty() && !value.contains('\n')));
    if !values.is_empty() {
        let question =
            [&["grep", "-I", "-h", "-F", "--no-textconv", "-f", "-"], revisions, &["--", ":/"]].concat();
        let lines = git::run_with(folder, &question, values.join("\n").as_bytes()).unwrap_or_default();
        values.retain(|value| memchr::memmem::find(&lines, value.as_bytes()).is_some());
    }
    values
}

impl Scope<'_> {
    /// Writes spaces over each secret in the text that one of the revisions holds too.
    pub(crate) fn blank_committed(&self, folder: &Path, revisions: &[&str], text: &mut [u8]) {
        let findings = self.masker(text.len()).findings(text).into_iter();
        let sure = findings.filter(|finding| matches!(finding.basis, Basis::Known | Basis::Shape));
        let found = Vec::from_iter(
            sure.map(|found| (String::from_utf8_lossy(&text[found.span.clone()]).into_owned(), found.span)),
        );
        let values = BTreeSet::from_iter(found.iter().map(|(value, _)| value.as_str()));
        let held = BTreeSet::from_iter(committed(folder, revisions, values.into_iter()));
        for (_, span) in found.iter().filter(|(value, _)| held.contains(value.as_str())) {
            text[span.clone()].fill(b' ');
        }
    }

    /// The names of the known secrets that the project has committed.
    pub(crate) fn keys_in_head(&self) -> Vec<String> {
        let mut sure = Vec::from_iter(&self.known().secrets);
        sure.retain(|secret| secret.stops_work && secret.strength != Strength::Weak);
        let values = sure.iter().map(|secret| secret.value.expose());
        let committed = committed(&self.policy.places.project, &["HEAD"], values);
        sure.retain(|secret| committed.contains(&secret.value.expose()));
        BTreeSet::from_iter(sure.iter().map(|secret| secret.name.clone())).into_iter().collect()
    }
}

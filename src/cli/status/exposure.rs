//! Secrets that are exposed in ways that no hook can mend: in git, and in templates.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cc_redact_redactors::secretlike::{Evidence, is_secret_word, looks_random, provider_token};
use cc_redact_redactors::{Entry, scan};

use super::{Warning, shown};
use crate::app::git;
use crate::app::message::printable;
use crate::app::policy::format_of;
use crate::app::policy::walk::Survey;
use crate::app::secrets::{Scope, harvest};
use crate::app::store::files;

pub fn warnings(scope: &Scope, survey: &Survey) -> impl Iterator<Item = Warning> {
    // Of a link, git stores only where it leads.
    let files = || survey.protected.iter().map(PathBuf::as_path).filter(|file| !file.is_symlink());
    let listed =
        |kind: &[&str]| shown(scope.policy, &Vec::from_iter(BTreeSet::from_iter(git::listed(files(), kind))));
    let in_templates = survey.templates.iter().flat_map(|template| {
        let file = shown(scope.policy, std::slice::from_ref(template)).concat();
        real_secrets(scope, survey, template)
            .into_iter()
            .map(move |key| format!("{} in {file}", printable(&key)))
    });
    let warnings = [
        Warning::about(
            "tracked",
            "Protected, but git tracks it",
            listed(&["--cached"]),
            "Run git rm --cached FILE and rotate its secrets, or add !FILE to .redactcc",
        ),
        Warning::about(
            "not-ignored",
            "Protected, but git doesn't ignore it",
            listed(&["--others", "--exclude-standard"]),
            "Add it to .gitignore",
        ),
        Warning::about(
            "committed",
            "Already in the last commit",
            scope.keys_in_head(),
            "Rotate it. If it is no secret, run: cc-redact allow NAME",
        ),
        Warning::about(
            "secret-in-template",
            "A real secret in a template",
            in_templates.collect(),
            "Empty the value there, and rotate the secret if it was ever committed",
        ),
    ];
    warnings.into_iter().flatten()
}

/// The names of the known secrets in a template, of values that no one would make up as a hint, and of
/// passwords that a file beside it uses. Masking takes those last for stock values.
fn real_secrets(scope: &Scope, survey: &Survey, template: &Path) -> BTreeSet<String> {
    let text = files::read_text(template).unwrap_or_default();
    let entries = format_of(template).and_then(|format| scan(format, &text).ok()).unwrap_or_default().entries;
    let beside = survey.protected.iter().filter(|file| file.parent() == template.parent());
    let in_use: String = beside.filter_map(|file| files::read_text(file).ok()).collect();
    let is_real = |part: &str| {
        looks_random(part)
            || provider_token(part).is_some()
            || (is_secret_word(part) && in_use.contains(part))
    };
    let holds_one = |entry: &&Entry| {
        harvest::parts_of(entry, None, Evidence::Shape).any(|(value, part)| is_real(&value[part.span]))
    };
    let names = entries.iter().filter(holds_one).map(|entry| harvest::mask_name(&entry.key, "a value"));
    names.chain(scope.keys_in(text.as_bytes())).collect()
}

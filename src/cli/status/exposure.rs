//! Secrets that are exposed in ways that no hook can mend: in git, and in templates.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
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

/// Keeps a command line well within the system's limit.
const PATHS_AT_ONCE: usize = 200;

pub fn warnings(scope: &Scope, survey: &Survey) -> impl Iterator<Item = Warning> {
    let listed = |kind: &[&str]| shown(scope.policy, &listed_by_git(&survey.protected, kind));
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
            "secret-in-template",
            "A real secret in a template",
            in_templates.collect(),
            "Empty the value there, and rotate the secret if it was ever committed",
        ),
    ];
    warnings.into_iter().flatten()
}

/// Those of the files that `git ls-files` lists with these options, each in its own repository.
fn listed_by_git(files: &[PathBuf], options: &[&str]) -> Vec<PathBuf> {
    let mut repositories: BTreeMap<&Path, Vec<&OsStr>> = BTreeMap::new();
    // Of a link, git stores only where it leads.
    for file in files.iter().filter(|file| !file.is_symlink()) {
        if let Some(root) = file.parent().and_then(git::top) {
            repositories.entry(root).or_default().extend(file.strip_prefix(root).map(Path::as_os_str));
        }
    }
    let question = [&["--literal-pathspecs", "ls-files", "-z"], options, &["--"]].concat();
    let mut listed = BTreeSet::new();
    for (root, files) in repositories {
        for some in files.chunks(PATHS_AT_ONCE) {
            let arguments: Vec<&OsStr> =
                question.iter().map(OsStr::new).chain(some.iter().copied()).collect();
            let answer = git::run(root, &arguments).unwrap_or_default();
            listed.extend(git::paths_in(&answer).map(|name| root.join(name)));
        }
    }
    listed.into_iter().collect()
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

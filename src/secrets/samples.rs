//! Leaves alone the labelled values of tests, fixtures, seeds and docs that git doesn't ignore.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cc_redact_redactors::labels::is_sample_path;

use super::mask::{Basis, Finding};
use super::{Scope, diffs, named, searches};
use crate::app::policy::Standing;
use crate::app::store::files;
use crate::app::store::session::Session;
use crate::app::{git, paths};

/// How many files one text is compared with. Git is asked about each.
const MOST_FILES: usize = 200;
/// A file that lacked this many values isn't where the text comes from.
const MOST_MISSES: usize = 100;

/// Drops the findings whose only basis is a label in a sample file.
pub(super) fn leave_alone(scope: &Scope, session: &Session, text: &str, findings: &mut Vec<Finding>) {
    let is_labelled = |finding: &Finding| matches!(finding.basis, Basis::Label(_));
    if !findings.iter().any(is_labelled) {
        return;
    }
    let places = &scope.policy.places;
    let mut folders = named::entered_by(scope.policy, &scope.command);
    folders.extend([places.cwd.clone(), places.project.clone()]);
    let mut samples = Samples { scope, folders, files: BTreeMap::new() };
    let named = samples.named_by_call();
    let mut lines = Lines { rest: text, end: 0, line: "", title: None, diffed: None };
    findings.retain(|finding| {
        if !is_labelled(finding) {
            return true;
        }
        let value = &text[finding.span.clone()];
        lines.go_to(finding.span.start);
        let printed =
            searches::paths_before(lines.line).chain(lines.title).flat_map(|name| samples.meant_by(name));
        let candidates: Vec<_> = printed.collect();
        // A diff also shows values that its file no longer has.
        let is_sample = lines.diffed.is_some_and(|name| samples.file(places.project.join(name)).is_some())
            || candidates
                .iter()
                .chain(&named)
                .any(|path| samples.file(path.clone()).is_some_and(|file| file.holds(value)));
        // A client may hand the same text in again, and then without its call.
        let topic = format!("sample {value}");
        if is_sample {
            session.is_first(&topic);
        }
        !is_sample && !session.has_had(&topic)
    });
}

/// A walk through a text's lines that knows under which heading it is.
struct Lines<'a> {
    rest: &'a str,
    end: usize,
    line: &'a str,
    title: Option<&'a str>,
    diffed: Option<&'a str>,
}

impl Lines<'_> {
    fn go_to(&mut self, position: usize) {
        while self.end <= position
            && let Some(line) = self.rest.split_inclusive('\n').next()
        {
            (self.rest, self.end, self.line) = (&self.rest[line.len()..], self.end + line.len(), line);
            self.title = searches::title_in(line.trim_end()).or(self.title);
            self.diffed = match diffs::names_in(line.trim_end(), self.rest.lines().next().unwrap_or_default())
            {
                Some([old, new]) => Some(if new == diffs::NO_FILE { old } else { new }),
                None => self.diffed.filter(|_| line.starts_with([' ', '+', '-', '@', '\\'])),
            };
        }
    }
}

struct Samples<'a> {
    scope: &'a Scope<'a>,
    /// Where a relative path may start.
    folders: Vec<PathBuf>,
    /// `None` for a file that git ignores.
    files: BTreeMap<PathBuf, Option<SampleFile>>,
}

struct SampleFile {
    text: String,
    /// Values mostly come in the file's order, so the search goes on from the last.
    searched_to: usize,
    misses: usize,
}

impl Samples<'_> {
    fn named_by_call(&self) -> Vec<PathBuf> {
        let words = named::words_of(&self.scope.command).chain(searches::from_history(&self.scope.command));
        let patterns = words.flat_map(|word| self.folders.iter().map(move |folder| (folder, word)));
        let in_command = patterns.flat_map(|(folder, word)| {
            let pattern = PathBuf::from(glob::Pattern::escape(&folder.to_string_lossy())).join(word);
            let matches = glob::glob(&pattern.to_string_lossy()).ok().filter(|_| !word.contains("**"));
            matches.into_iter().flatten().flatten().take(MOST_FILES)
        });
        let all = self.scope.named.iter().cloned().chain(in_command.map(|path| paths::normalize(&path)));
        all.filter(|path| self.is_sample(path)).collect()
    }

    /// The sample files that a printed name may stand for. A search of one folder prints names from there.
    fn meant_by(&self, name: &str) -> Vec<PathBuf> {
        let folders = self.folders.iter().chain(&self.scope.named);
        let paths = folders.map(|folder| paths::normalize(&folder.join(name)));
        paths.filter(|path| self.is_sample(path) && path.is_file()).collect()
    }

    fn is_sample(&self, path: &Path) -> bool {
        let policy = self.scope.policy;
        policy.relative(path).is_some_and(is_sample_path) || self.is_allowed(path)
    }

    /// The person has said that the file holds no secret.
    fn is_allowed(&self, path: &Path) -> bool {
        matches!(self.scope.policy.standing(path), Standing::TakenOut { .. })
    }

    fn file(&mut self, path: PathBuf) -> Option<&mut SampleFile> {
        if !self.is_sample(&path) || (self.files.len() >= MOST_FILES && !self.files.contains_key(&path)) {
            return None;
        }
        let is_allowed = self.is_allowed(&path);
        let open = |path: &PathBuf| {
            // A link can lead out of the tests.
            let is_shared = !path.is_symlink() && (is_allowed || git::is_ignored(path) != Some(true));
            is_shared.then(|| SampleFile {
                text: files::read_text(path).unwrap_or_default(),
                searched_to: 0,
                misses: 0,
            })
        };
        self.files.entry(path).or_insert_with_key(open).as_mut()
    }
}

impl SampleFile {
    fn holds(&mut self, value: &str) -> bool {
        if self.misses > MOST_MISSES {
            return false;
        }
        let further = self.text[self.searched_to..].find(value).map(|offset| self.searched_to + offset);
        self.misses += usize::from(further.is_none());
        further.or_else(|| self.text.find(value)).map(|at| self.searched_to = at).is_some()
    }
}

//! Which files may hold secrets: those of the last walk, those near the call, and those of the home.

use std::path::{Path, PathBuf};

use cc_redact_redactors::Format;
use cc_redact_redactors::secretlike::Evidence;

use super::Known;
use crate::app::policy::walk::{self, MOST_ENTRIES};
use crate::app::policy::{Policy, Standing, builtin, format_of};
use crate::app::store::index::Index;
use crate::app::store::{backups, files};
use crate::app::sys;

/// How many entries of one folder each call looks at.
const MOST_IN_FOLDER: usize = 2000;
/// How many words of a command are tried as file names.
const MOST_WORDS: usize = 200;

pub struct Source {
    pub path: PathBuf,
    pub format: Option<Format>,
    pub evidence: Evidence,
    /// A backup of the file, which is read in its place.
    pub backup: Option<PathBuf>,
}

pub(super) struct Sources {
    pub files: Vec<Source>,
    pub shortfall: Option<String>,
}

impl Source {
    /// `None` for a file that is neither protected nor watched.
    pub fn of(policy: &Policy, path: PathBuf) -> Option<Self> {
        let protection = match policy.standing(&path) {
            Standing::Protected(protection) => Some(protection),
            _ if path.is_symlink() => policy.protection(&path),
            _ => None,
        };
        match protection {
            Some(protection) => {
                Some(Self { path, format: protection.format, evidence: Evidence::Randomness, backup: None })
            }
            None => policy.is_watched(&path).then(|| Self {
                format: format_of(&path),
                path,
                evidence: Evidence::Shape,
                backup: None,
            }),
        }
    }
}

impl Index {
    pub(super) fn shortfall(&self) -> Option<String> {
        (!self.is_complete).then(|| {
            format!(
                "the search for secret files stopped at its limit of {MOST_ENTRIES} files and folders or {} seconds. Secrets \
                 in deeper files aren't masked. Start the client in a smaller folder.",
                walk::LONGEST.as_secs()
            )
        })
    }
}

pub(super) fn walk(policy: &Policy) -> Index {
    let mut index = Index { files: Vec::new(), is_complete: true };
    // A linked worktree lacks the git-ignored files of the main checkout, but its code may hold their values.
    for root in [policy.places.project.clone()].into_iter().chain(policy.main_checkout()) {
        let survey = walk::survey(policy, &root);
        index.files.extend(survey.protected.into_iter().chain(survey.watched));
        index.files.extend(git_settings_with_secret(policy, &root));
        index.is_complete &= survey.complete;
    }
    index.save(&policy.places);
    index
}

/// Every repository has the file and few have a secret in it, so most calls can do without reading it.
fn git_settings_with_secret(policy: &Policy, root: &Path) -> Option<PathBuf> {
    let file = root.join(builtin::GIT_SETTINGS);
    let known = Known::in_text(policy, &file, &files::read_text(&file).ok()?);
    (!known.secrets.is_empty()).then_some(file)
}

pub(super) fn after_walk(policy: &Policy) -> Sources {
    with_nearby_files(policy, walk(policy), &[])
}

pub(super) fn for_call(policy: &Policy, named: &[PathBuf]) -> Sources {
    with_nearby_files(policy, Index::load(&policy.places).unwrap_or_else(|| walk(policy)), named)
}

/// Adds files to what the last walk found, so that they count in calls that don't name them.
pub fn remember(policy: &Policy, files: &[PathBuf]) {
    let holds_secrets = |file: &&PathBuf| file.is_file() && Source::of(policy, file.to_path_buf()).is_some();
    let files: Vec<_> = files.iter().filter(holds_secrets).collect();
    if !files.is_empty()
        && let Some(mut index) = Index::load(&policy.places)
    {
        let new: Vec<_> = files.into_iter().filter(|file| !index.files.contains(file)).cloned().collect();
        index.files.extend(new);
        index.save(&policy.places);
    }
}

/// The secret files that a command seems to name. Too many do no harm, so it isn't parsed.
pub fn named_in_command(policy: &Policy, command: &str) -> Vec<PathBuf> {
    let folders = entered_by(policy, command);
    let mut named: Vec<PathBuf> = folders.iter().flat_map(|folder| directly_in(policy, folder)).collect();
    for word in words_of(command).filter(|word| word.contains(['.', '/']) && !word.contains("://")) {
        named.push(policy.places.absolute(&word.replace("$HOME/", "~/")));
        named.extend(folders.iter().map(|folder| folder.join(word)));
    }
    named.retain(|path| {
        policy.is_watched_name(path) || matches!(policy.standing(path), Standing::Protected(_))
    });
    named
}

pub(super) fn words_of(command: &str) -> impl Iterator<Item = &str> {
    let is_break = |letter: char| letter.is_whitespace() || "'\"`;|&<>()=@,".contains(letter);
    command.split(is_break).filter(|word| !word.is_empty()).take(MOST_WORDS)
}

/// The folders that a command seems to work in, besides the working directory.
pub(super) fn entered_by(policy: &Policy, command: &str) -> Vec<PathBuf> {
    let pairs = words_of(command).zip(words_of(command).skip(1));
    let entered = pairs.filter(|(word, _)| matches!(*word, "cd" | "pushd" | "-C"));
    entered.take(4).map(|(_, folder)| policy.places.absolute(folder)).collect()
}

fn with_nearby_files(policy: &Policy, index: Index, named: &[PathBuf]) -> Sources {
    let places = &policy.places;
    let shortfall = index.shortfall();
    let mut paths = directly_in(policy, &places.project);
    if places.cwd != places.project {
        paths.extend(directly_in(policy, &places.cwd));
    }
    paths.extend(named.iter().cloned().chain(in_home(policy)).chain(index.files));
    // The order stays: the first file to hold a value names its mask, and a limit cuts off the last.
    let mut seen = std::collections::BTreeSet::new();
    paths.retain(|path| seen.insert(path.as_os_str().to_owned()));
    let backups = backups_of(policy, &paths);
    Sources {
        files: paths.into_iter().filter_map(|path| Source::of(policy, path)).chain(backups).collect(),
        shortfall,
    }
}

/// The backups of these files, and of those that the project once had.
fn backups_of(policy: &Policy, files: &[PathBuf]) -> Vec<Source> {
    let mut backups = backups::sources(&policy.places);
    backups.retain(|(file, _)| file.starts_with(&policy.places.project) || files.contains(file));
    let as_source = |(file, backup)| Some(Source { backup: Some(backup), ..Source::of(policy, file)? });
    backups.into_iter().filter_map(as_source).collect()
}

fn directly_in(policy: &Policy, folder: &Path) -> Vec<PathBuf> {
    let survey = walk::survey_within(policy, folder, 1, MOST_IN_FOLDER);
    [survey.protected, survey.watched].concat()
}

fn in_home(policy: &Policy) -> Vec<PathBuf> {
    let (home, client) = (&policy.places.home, &policy.places.client);
    let of_tools = sys::existing_in(home, builtin::home_files());
    let folders = sys::existing_in(home, builtin::LISTED_FOLDERS.into_iter());
    let of_client = [&client.credentials].into_iter().chain(&client.settings).chain(&client.watched).cloned();
    let others = of_client.chain(policy.watched_by_path()).filter(|file| file.exists());
    of_tools
        .into_iter()
        .chain(others)
        .chain(folders.iter().flat_map(|folder| directly_in(policy, folder)))
        .collect()
}

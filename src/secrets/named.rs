//! The secret files that a command seems to name or to work beside. Too many do no harm, so it isn't parsed.

use std::path::{Path, PathBuf};

use super::sources::{Source, directly_in};
use crate::app::git;
use crate::app::policy::{Policy, walk};

/// How many words of a command are tried as file names.
const MOST_WORDS: usize = 200;
const MOST_FOLDERS: usize = 4;
/// How far a folder beside the project is searched: levels, entries, and files by content.
const DEPTH_BESIDE: usize = 5;
const MOST_BESIDE: usize = 3000;
const MOST_SEARCHED_BESIDE: usize = 200;
/// What comes before the folder in which a program is to work.
const ENTERS: [&str; 7] = ["cd", "pushd", "-C", "--prefix", "--cwd", "--directory", "--project-directory"];

pub(super) fn words_of(command: &str) -> impl Iterator<Item = &str> {
    let is_break = |letter: char| letter.is_whitespace() || "'\"`;|&<>()=@,".contains(letter);
    command.split(is_break).filter(|word| !word.is_empty()).take(MOST_WORDS)
}

fn locate(policy: &Policy, word: &str) -> PathBuf {
    policy.places.absolute(&word.replace("$HOME/", "~/"))
}

/// The folders that a command seems to work in, besides the working directory.
pub(super) fn entered_by(policy: &Policy, command: &str) -> Vec<PathBuf> {
    let entered = words_of(command).zip(words_of(command).skip(1)).filter(|(word, _)| ENTERS.contains(word));
    entered.take(MOST_FOLDERS).map(|(_, folder)| locate(policy, folder)).collect()
}

pub fn named_in_command(policy: &Policy, command: &str) -> Vec<PathBuf> {
    let entered = entered_by(policy, command);
    let mut named = Vec::from_iter(entered.iter().flat_map(|folder| directly_in(policy, folder)));
    let mut worked_in = entered.clone();
    for word in words_of(command).filter(|word| word.contains(['.', '/']) && !word.contains("://")) {
        let path = locate(policy, word);
        // As in `sh ../api/start.sh`. A path into the system or a dependency leads to no project.
        if !path.starts_with(&policy.places.project) {
            let folder = path.ancestors().take(2).find(|folder| folder.is_dir());
            worked_in.extend(
                folder
                    .filter(|folder| word.starts_with("../") || git::top(folder).is_some())
                    .map(Path::to_owned),
            );
        }
        named.extend(entered.iter().map(|folder| folder.join(word)).chain([path]));
    }
    worked_in.push(policy.places.cwd.clone());
    worked_in.dedup();
    let beside = worked_in.iter().filter_map(|folder| project_beside(policy, folder));
    named.extend(beside.take(MOST_FOLDERS).flat_map(|root| secret_files_in(policy, root)));
    named.retain(|path| Source::of(policy, path.clone()).is_some());
    named
}

/// The root of the other project in which a folder lies.
fn project_beside<'a>(policy: &Policy, folder: &'a Path) -> Option<&'a Path> {
    let places = &policy.places;
    let holds_ours = |root: &Path| places.project.starts_with(root) || places.home.starts_with(root);
    if folder.starts_with(&places.project) || holds_ours(folder) || folder == places.temp_dir() {
        return None;
    }
    Some(git::top(folder).filter(|top| !holds_ours(top)).unwrap_or(folder))
}

fn secret_files_in(policy: &Policy, root: &Path) -> Vec<PathBuf> {
    let mut others = Vec::new();
    let survey = walk::survey_noting(
        policy,
        root,
        DEPTH_BESIDE,
        MOST_BESIDE,
        Some(&mut |file| others.push(file)),
        None,
    );
    others.truncate(MOST_SEARCHED_BESIDE);
    [survey.protected, survey.watched, others].concat()
}

//! Finds the missing variables in the lines that commits added.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::measure::{Missing, Tree, Unlisted};
use super::repository::{Changed, Repository};
use super::source::{self, with_line_feeds};
use crate::app::git::GitError;
use crate::app::store::files;
use crate::app::store::findings::Finding;

#[derive(Default)]
pub struct Added {
    pub missing: Missing,
    /// For each commit, the old name and the new of the files that it renamed.
    renames: Vec<HashMap<PathBuf, PathBuf>>,
}

impl Added {
    /// The commits are given oldest first.
    pub fn by(
        commits: &[String],
        head: &str,
        repository: &Repository,
        tree: &mut Tree,
    ) -> Result<Self, GitError> {
        let (mut added, mut all) = (Self::default(), Vec::<Unlisted>::new());
        for commit in commits {
            let changes = repository.changed_by(commit)?;
            let renamed = |change: &Changed| Some((change.renamed_from.clone()?, change.file.clone()));
            let renames = changes.iter().filter_map(renamed).collect();
            follow(&renames, all.iter_mut().map(|unlisted| &mut unlisted.finding));
            added.renames.push(renames);
            all.extend(missing_in(commit, &changes, repository, tree)?);
        }
        added.missing = all.into_iter().collect();
        if commits != [head] {
            // A later part of the command may have moved a read, or taken it out again.
            tree.remeasure(&mut added.missing.findings);
        }
        Ok(added)
    }

    /// Moves earlier findings along with their files.
    pub fn follow_renames(&self, findings: &mut [Finding]) {
        self.renames.iter().for_each(|renames| follow(renames, findings.iter_mut()));
    }
}

fn follow<'a>(renames: &HashMap<PathBuf, PathBuf>, findings: impl Iterator<Item = &'a mut Finding>) {
    for finding in findings {
        if let Some(new_name) = renames.get(&finding.file) {
            finding.file.clone_from(new_name);
        }
    }
}

fn missing_in(
    commit: &str,
    changes: &[Changed],
    repository: &Repository,
    tree: &mut Tree,
) -> Result<Vec<Unlisted>, GitError> {
    let differing = repository.differing_from(commit)?;
    let mut all = Vec::new();
    for change in changes.iter().filter(|change| !change.earlier_blobs.contains(&change.blob)) {
        let Some(language) = tree.language_of(&change.file) else { continue };
        // Reading from the disk saves a process for each file.
        let bytes = match differing.contains(&change.file) {
            true => repository.blob(&change.blob)?,
            false => files::read(&repository.root.join(&change.file)).unwrap_or_default(),
        };
        let text = files::decode(&bytes);
        let mut missing = tree.missing_in(&change.file, &text, language);
        for blob in &change.earlier_blobs {
            if !missing.is_empty() {
                let old = files::decode(&repository.blob(blob)?).into_owned();
                let added = added_lines(&old, &text);
                // A declaration changes on other lines too, as when its class gets a prefix.
                let earlier: HashSet<_> = source::reads(&old, language)
                    .into_iter()
                    .map(|read| (read.is_optional(), read.name))
                    .collect();
                missing.retain(|Unlisted { read, .. }| {
                    added.contains(&read.line)
                        || read.is_declared && !earlier.contains(&(read.is_optional(), read.name.clone()))
                });
            }
        }
        all.extend(missing);
    }
    Ok(all)
}

/// The numbers of the lines that `old` doesn't have. A line that only moved, or got another ending, isn't new.
fn added_lines(old: &str, new: &str) -> HashSet<usize> {
    let (old, new) = (with_line_feeds(old), with_line_feeds(new));
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    // Of two equal lines, the one in the unchanged start or end is the old one.
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let end =
        old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    let mut unmatched: HashMap<&str, isize> = HashMap::new();
    old[start..old.len() - end].iter().for_each(|line| *unmatched.entry(line).or_default() += 1);
    let is_added = |index: &usize| {
        let left = unmatched.entry(new[*index]).or_default();
        *left -= 1;
        *left < 0
    };
    (start..new.len() - end).filter(is_added).map(|index| index + 1).collect()
}

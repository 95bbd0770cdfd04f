//! What env-sync asks git. The questions print no patch, so the user's diff settings don't bear on them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::app::git::{self, GitError};
use crate::app::paths;
use crate::app::store::heads::Head;
use crate::app::sys::path_from_bytes;

/// How many reflog entries mark the place where a command started.
const LANDMARK: usize = 16;
/// How many moves of HEAD one command can make and still be followed.
const MOST_MOVES: usize = 2000;

pub struct Repository {
    pub root: PathBuf,
}

/// A regular file that a commit added or changed.
pub struct Changed {
    pub file: PathBuf,
    pub renamed_from: Option<PathBuf>,
    pub blob: String,
    /// Its blob in each parent that has it.
    pub earlier_blobs: Vec<String>,
}

impl Repository {
    /// Starts no process. The folder needn't exist yet.
    pub fn around(folder: &Path) -> Option<Self> {
        git::top(&paths::resolve(folder)).map(|root| Self { root: root.to_owned() })
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<Head>, GitError> {
        let Some(commit) = self.head_commit()? else { return Ok(None) };
        let reflog = self.reflog(LANDMARK)?.into_iter().map(|(commit, _)| commit).collect();
        Ok(Some(Head { commit, reflog }))
    }

    pub fn head_commit(&self) -> Result<Option<String>, GitError> {
        match self.text(&["rev-parse", "--quiet", "--verify", "HEAD"]) {
            Err(GitError::Failed(Some(1))) => Ok(None),
            answer => Ok(Some(answer?.trim().to_owned())),
        }
    }

    /// What `git commit` has made since, oldest first. The reflog tells that from what a pull or a checkout brought.
    pub fn commits_since(&self, start: Option<&Head>) -> Result<Vec<String>, GitError> {
        let moves = self.reflog(MOST_MOVES)?;
        let count = match start {
            Some(start) if !start.reflog.is_empty() => moves
                .windows(start.reflog.len())
                .position(|window| window.iter().map(|(commit, _)| commit).eq(&start.reflog)),
            // A branch with no commit yet can have a reflog from other branches behind it.
            _ => moves
                .iter()
                .position(|(_, why)| why.starts_with("commit (initial)"))
                .map(|at| at + 1)
                .or(Some(moves.len())),
        };
        let Some(count) = count.filter(|&count| count > 0) else { return self.first_parents_since(start) };
        let made = moves.into_iter().take(count).rev().filter(|(_, why)| why.starts_with("commit"));
        Ok(made.map(|(commit, _)| commit).collect())
    }

    fn first_parents_since(&self, start: Option<&Head>) -> Result<Vec<String>, GitError> {
        let range = start.map_or("HEAD".to_owned(), |start| format!("{}..HEAD", start.commit));
        let most = format!("--max-count={MOST_MOVES}");
        let commits = self.text(&["rev-list", "--reverse", "--first-parent", &most, &range, "--"])?;
        Ok(commits.lines().map(String::from).collect())
    }

    /// Each commit that HEAD was at, and why. The latest is first.
    fn reflog(&self, most: usize) -> Result<Vec<(String, String)>, GitError> {
        let most = format!("--max-count={most}");
        let format = ["--no-show-signature", "--encoding=UTF-8", "--format=%H %gs"];
        let log = self.text(&[&["log", "--walk-reflogs", &most], &format[..], &["HEAD", "--"]].concat())?;
        let entries = log.lines().filter_map(|line| line.split_once(' '));
        Ok(entries.map(|(commit, why)| (commit.to_owned(), why.to_owned())).collect())
    }

    /// For a merge, only the files that differ from every parent.
    pub fn changed_by(&self, commit: &str) -> Result<Vec<Changed>, GitError> {
        let question =
            ["diff-tree", "-r", "-z", "-c", "-M", "--raw", "--root", "--no-commit-id", "--no-abbrev"];
        let answer = git::run(&self.root, &[&question[..], &[commit, "--"]].concat())?;
        let mut fields = answer.split(|&byte| byte == 0);
        let mut changed = Vec::new();
        // A record is `:mode mode blob blob status`, with one more colon, mode and blob for each further parent.
        while let Some(record) = fields.next().map(String::from_utf8_lossy) {
            let parents = record.bytes().take_while(|&byte| byte == b':').count();
            let words: Vec<&str> = record[parents..].split(' ').collect();
            let Some((modes, [blobs @ .., blob, status])) = words.split_at_checked(parents + 1) else {
                break;
            };
            let is_rename = parents == 1 && status.starts_with('R');
            let renamed_from = is_rename.then(|| fields.next().map(path_from_bytes)).flatten();
            let Some(file) = fields.next().map(path_from_bytes) else { break };
            let is_regular = |mode: &str| mode.starts_with("100");
            if is_regular(modes[parents]) {
                let earlier = blobs.iter().zip(modes).filter(|(_, mode)| is_regular(mode));
                let earlier_blobs = earlier.map(|(blob, _)| (*blob).to_owned()).collect();
                changed.push(Changed { file, renamed_from, blob: (*blob).to_owned(), earlier_blobs });
            }
        }
        Ok(changed)
    }

    pub fn blob(&self, id: &str) -> Result<Vec<u8>, GitError> {
        git::run(&self.root, &["cat-file", "blob", id])
    }

    /// The files that may not be on disk as the commit has them.
    pub fn differing_from(&self, commit: &str) -> Result<HashSet<PathBuf>, GitError> {
        self.paths(&["diff-index", "-z", "--name-only", "--ignore-submodules", commit, "--"])
    }

    /// The files that a plain `git commit` would change.
    pub fn staged(&self) -> Result<HashSet<PathBuf>, GitError> {
        match self.head_commit()? {
            Some(head) => self.paths(&["diff-index", "-z", "--name-only", "--cached", &head, "--"]),
            None => self.tracked(),
        }
    }

    pub fn tracked<T: FromIterator<PathBuf>>(&self) -> Result<T, GitError> {
        self.paths(&["ls-files", "-z"])
    }

    fn paths<T: FromIterator<PathBuf>>(&self, question: &[&str]) -> Result<T, GitError> {
        Ok(git::paths_in(&git::run(&self.root, question)?).collect())
    }

    fn text(&self, question: &[&str]) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&git::run(&self.root, question)?).into_owned())
    }
}

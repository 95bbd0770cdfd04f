//! What git knows of a work tree. Asked only when a rule is about to fire.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::app::{git, paths, sys};

/// The two letters of `git status --porcelain` for each path, by absolute path.
pub type Status = BTreeMap<PathBuf, [u8; 2]>;

pub const IGNORED: [u8; 2] = *b"!!";
pub const UNTRACKED: [u8; 2] = *b"??";

/// The status of each repository that a command line touches, read once.
#[derive(Default)]
pub struct Statuses(RefCell<BTreeMap<PathBuf, Option<Rc<Status>>>>);

impl Statuses {
    /// None outside a repository.
    pub fn around(&self, path: &Path) -> Option<Rc<Status>> {
        let top = git::top(path.parent()?)?;
        let read = || status(top, &["--ignored=matching", "--untracked-files=normal"], &[]).map(Rc::new);
        self.0.borrow_mut().entry(top.to_owned()).or_insert_with(read).clone()
    }
}

pub fn status(folder: &Path, options: &[&str], pathspecs: &[&str]) -> Option<Status> {
    let top = git::top(folder)?;
    let args = [&["status", "--porcelain", "-z", "--no-renames"], options, &["--"], pathspecs].concat();
    let entry =
        |record: &[u8]| Some((top.join(sys::path_from_bytes(record.get(3..)?)), *record.first_chunk()?));
    Some(git::run(folder, &args).ok()?.split(|&byte| byte == 0).filter_map(entry).collect())
}

/// The files that `git add` would stage for the first time.
pub fn untracked(folder: &Path, pathspecs: &[&str], with_ignored: bool) -> Vec<PathBuf> {
    let ignores = if with_ignored { &[][..] } else { &["--exclude-standard"] };
    let listed = git::run(folder, &[&["ls-files", "-z", "--others"], ignores, &["--"], pathspecs].concat());
    git::paths_in(&listed.unwrap_or_default()).map(|name| paths::normalize(&folder.join(name))).collect()
}

/// The lines that git prints, or none if it fails.
pub fn lines(folder: &Path, args: &[&str]) -> Option<Vec<String>> {
    Some(String::from_utf8_lossy(&git::run(folder, args).ok()?).lines().map(str::to_owned).collect())
}

/// Whether a ref other than those in `going` holds all of `commit`.
pub fn is_kept(folder: &Path, commit: &str, going: &[String]) -> bool {
    let holders = lines(folder, &["for-each-ref", "--format=%(refname)", &format!("--contains={commit}")]);
    holders.unwrap_or_default().iter().any(|name| name != "refs/stash" && !going.contains(name))
}

//! The checkouts of the project's repository, read from git's files so that no process starts.

use std::path::{Path, PathBuf};

use crate::app::paths::resolve;
use crate::app::store::files;

/// The main checkout, where the project is a linked worktree of it.
pub(super) fn main_checkout(project: &Path) -> Option<PathBuf> {
    let link = files::read_text(&project.join(".git")).ok()?;
    let own_folder = resolve(&project.join(link.strip_prefix("gitdir:")?.trim()));
    let list = own_folder.parent().filter(|list| list.ends_with(".git/worktrees"))?;
    list.ancestors().nth(2).map(Path::to_owned)
}

/// The project, then the other checkouts of its repository.
pub(super) fn checkouts(project: &Path) -> Vec<PathBuf> {
    let main = main_checkout(project);
    let list = main.as_deref().unwrap_or(project).join(".git/worktrees");
    let linked = files::paths_in(&list).filter_map(|entry| {
        let git_file = files::read_text(&entry.join("gitdir")).ok()?;
        resolve(&entry.join(git_file.trim())).parent().map(Path::to_owned)
    });
    [project.to_owned()].into_iter().chain(main).chain(linked).collect()
}

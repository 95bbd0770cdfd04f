//! Where programs are: ours, which the hooks call, and the clients'.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow};

use crate::app::message::shell_word;
use crate::app::paths::file_name;

/// The running binary. A link to it on the PATH is preferred, since a package manager's link outlives its target.
pub fn own_path() -> Result<String> {
    let binary = env::current_exe().and_then(fs::canonicalize).context("can't find the running binary")?;
    let links = on_path("cc-redact").find(|link| fs::canonicalize(link).is_ok_and(|target| target == binary));
    let path = links.unwrap_or(binary).into_os_string();
    path.into_string().map_err(|_| anyhow!("the binary's path isn't UTF-8, so settings can't name it"))
}

/// The files of this name in the folders of the PATH.
pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let folders = folders.into_iter().filter(|folder| folder.is_absolute());
    folders.map(move |folder| folder.join(name)).filter(|file| file.is_file())
}

/// The binary that a command calls, if it is the quoted absolute path that `install` writes.
pub fn installed_program(command: &str) -> Option<String> {
    let program = match command.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => quoted.replace(r"'\''", "'"),
        None => command.to_owned(),
    };
    let is_ours = Path::new(&program).is_absolute() && file_name(Path::new(&program)) == "cc-redact";
    (is_ours && shell_word(&program) == command).then_some(program)
}

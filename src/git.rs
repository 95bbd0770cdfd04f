//! Asks git questions: by argv, with no shell, and without writing to the repository.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fmt;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::app::sys;

/// It holds nothing that git printed, since git quotes files in its errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitError {
    NotStarted,
    /// The exit code, or `None` after a signal.
    Failed(Option<i32>),
}

impl fmt::Display for GitError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotStarted => write!(formatter, "git could not be started"),
            Self::Failed(Some(code)) => write!(formatter, "git failed with exit code {code}"),
            Self::Failed(None) => write!(formatter, "git was killed"),
        }
    }
}

impl std::error::Error for GitError {}

/// What git prints for these arguments in this folder.
pub fn run<S: AsRef<OsStr>>(folder: &Path, arguments: &[S]) -> Result<Vec<u8>, GitError> {
    run_with(folder, arguments, &[])
}

/// The same with standard input, all of which git must read before it prints.
pub fn run_with<S: AsRef<OsStr>>(folder: &Path, arguments: &[S], input: &[u8]) -> Result<Vec<u8>, GitError> {
    let mut git = start(folder, arguments)?;
    // If git has stopped early, its exit code says so.
    git.stdin.take().map(|mut pipe| pipe.write_all(input));
    finish(git)
}

/// What git prints within a time and up to a size, and whether that is all.
pub(crate) fn run_within(
    folder: &Path,
    arguments: &[&str],
    time: Duration,
    most: usize,
) -> Result<(Vec<u8>, bool), GitError> {
    let (mut git, deadline) = (start(folder, arguments)?, Instant::now() + time);
    let mut pipe = git.stdout.take().ok_or(GitError::NotStarted)?;
    let (mut printed, mut chunk) = (Vec::new(), vec![0; 1 << 16]);
    while let Some(left) = deadline.checked_duration_since(Instant::now())
        && printed.len() < most
        && sys::has_input(&pipe, left)
    {
        match pipe.read(&mut chunk) {
            Ok(0) => return finish(git).map(|_| (printed, true)),
            Ok(length) => printed.extend(&chunk[..length]),
            Err(_) => break,
        }
    }
    git.kill().and_then(|()| git.wait()).ok();
    Ok((printed, false))
}

fn start<S: AsRef<OsStr>>(folder: &Path, arguments: &[S]) -> Result<Child, GitError> {
    Command::new("git")
        .args(["--no-optional-locks", "--no-pager", "-c", "core.quotePath=false", "-c", "color.ui=false"])
        // A repository's config can name a program here, and a question must not run it.
        .args(["-c", "core.fsmonitor=false", "-C"])
        .arg(folder)
        .args(arguments)
        .env("LC_ALL", "C")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|_| GitError::NotStarted)
}

fn finish(git: Child) -> Result<Vec<u8>, GitError> {
    let output = git.wait_with_output().map_err(|_| GitError::NotStarted)?;
    if output.status.success() { Ok(output.stdout) } else { Err(GitError::Failed(output.status.code())) }
}

/// The top of the repository around a folder, found with no process.
pub fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_top(above))
}

/// Sandboxes leave empty `.git` folders behind, which git passes over too.
pub fn is_top(folder: &Path) -> bool {
    let git = folder.join(".git");
    git.metadata().is_ok_and(|metadata| metadata.is_file() || git.join("HEAD").exists())
}

/// The paths in what git prints under `-z`.
pub fn paths_in(answer: &[u8]) -> impl Iterator<Item = PathBuf> {
    answer.split(|&byte| byte == 0).filter(|path| !path.is_empty()).map(sys::path_from_bytes)
}

pub fn is_tracked(path: &Path) -> bool {
    ask_about(path, &["--literal-pathspecs", "ls-files", "--error-unmatch"]).is_ok()
}

/// Whether git ignores an absolute path, or `None` outside a repository.
pub fn is_ignored(path: &Path) -> Option<bool> {
    match ask_about(path, &["check-ignore", "-q"]) {
        Ok(_) => Some(true),
        Err(GitError::Failed(Some(1))) => Some(false),
        Err(_) => None,
    }
}

/// Those of the absolute paths that git ignores, with one process for a few hundred of each repository.
pub fn ignored<'a>(paths: impl Iterator<Item = &'a Path>) -> HashSet<PathBuf> {
    listed(paths, &["--others", "--ignored", "--exclude-standard"])
}

/// Those of the absolute paths that `git ls-files` lists with these options, each in its own repository.
pub fn listed<'a>(paths: impl Iterator<Item = &'a Path>, options: &[&str]) -> HashSet<PathBuf> {
    /// Keeps a command line well within the system's limit.
    const AT_ONCE: usize = 200;
    let mut repositories: BTreeMap<&Path, Vec<&OsStr>> = BTreeMap::new();
    for (root, path) in paths.filter_map(|path| Some((top(path.parent()?)?, path))) {
        repositories.entry(root).or_default().extend(path.strip_prefix(root).map(Path::as_os_str));
    }
    let question = [&["--literal-pathspecs", "ls-files", "-z"], options, &["--"]].concat();
    let mut listed = HashSet::new();
    for (root, files) in repositories {
        for some in files.chunks(AT_ONCE) {
            let arguments = Vec::from_iter(question.iter().map(OsStr::new).chain(some.iter().copied()));
            listed.extend(paths_in(&run(root, &arguments).unwrap_or_default()).map(|name| root.join(name)));
        }
    }
    listed
}

fn ask_about(path: &Path, question: &[&str]) -> Result<Vec<u8>, GitError> {
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(path);
    let inside = Path::new(".").join(path.strip_prefix(folder).unwrap_or(path));
    let arguments: Vec<&OsStr> =
        question.iter().map(OsStr::new).chain([OsStr::new("--"), inside.as_os_str()]).collect();
    run(folder, &arguments)
}

//! What `git add` would stage, and what `git commit` would add.

use std::path::{Path, PathBuf};

use super::super::{Case, Harm};
use crate::app::git;
use crate::app::guard::commands::additions::{Additions, PLAIN_DIFF};
use crate::app::guard::commands::repository;
use crate::app::shell::{Arg, Git, Output, listed, locate};
use crate::app::store::files;

/// What a `git add` takes.
struct Staging<'a> {
    folder: &'a Path,
    pathspecs: Vec<&'a str>,
    takes_untracked: bool,
    takes_ignored: bool,
}

impl<'a> Staging<'a> {
    fn read(git: &'a Git<'a>) -> Option<Self> {
        if !listed("add stage", git.subcommand) || git.is_dry_run() {
            return None;
        }
        let options = git.options();
        let known = |arg: &&'a Arg| arg.known().unwrap_or(".");
        let mut pathspecs = Vec::from_iter(options.operands.iter().map(known));
        if pathspecs.is_empty() {
            pathspecs.push(options.has("-A --all -u --update").then_some(":/")?);
        }
        let takes_untracked = !options.has("-u --update -p --patch");
        Some(Self {
            folder: git.folder()?,
            pathspecs,
            takes_untracked,
            takes_ignored: options.has("-f --force"),
        })
    }

    fn untracked(&self) -> Vec<PathBuf> {
        if self.takes_untracked {
            repository::untracked(self.folder, &self.pathspecs, self.takes_ignored)
        } else {
            Vec::new()
        }
    }

    fn add_to(&self, case: &Case, additions: &mut Additions) {
        let changes = diff(self.folder, "--patch", &self.pathspecs).unwrap_or_default();
        additions.add_diff(git::top(self.folder).unwrap_or(self.folder), &changes);
        let is_taken = |file: &&PathBuf| !file.is_symlink() && !is_ignored_earlier(case, file);
        for file in self.untracked().iter().filter(is_taken).take_while(|_| case.line.may_go_on()) {
            // New files may be many and large, so only those that matter are kept.
            let (scope, content) = (case.line.scope, files::read(file).unwrap_or_default());
            if !scope.keys_in(&content).is_empty() || !scope.shapes_in(&content).is_empty() {
                additions.add_file(file, &content);
            }
        }
    }
}

pub fn staged(case: &Case) -> Vec<Harm> {
    let git = Git::read(case.call);
    let Some(staging) = git.as_ref().and_then(Staging::read) else { return Vec::new() };
    let is_ordinary_file = |name: &&str| {
        let path = staging.folder.join(name);
        path.is_file() && !case.is_protected(&path)
    };
    if staging.pathspecs.iter().all(is_ordinary_file) {
        return Vec::new();
    }
    let is_exposed = |file: &&PathBuf| {
        case.is_protected(file) && (staging.takes_ignored || !is_ignored_earlier(case, file))
    };
    staging.untracked().iter().filter(is_exposed).map(|file| case.harm_to(file)).collect()
}

/// Whether the command line first writes a pattern for the file into a `.gitignore`.
fn is_ignored_earlier(case: &Case, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let covers = |line: &str| {
        glob::Pattern::new(line.rsplit('/').next().unwrap_or(line)).is_ok_and(|glob| glob.matches(&name))
    };
    case.earlier().any(|earlier| {
        matches!(&earlier.call.output, Output::File(to) if to.path.ends_with(".gitignore"))
            && earlier.call.printed().is_some_and(|text| text.lines().any(covers))
    })
}

pub fn committed(case: &Case) -> Option<Harm> {
    let git = Git::read(case.call).filter(|git| git.subcommand == "commit" && !git.is_dry_run())?;
    let (folder, options) = (git.folder()?, git.options());
    let pathspecs = Vec::from_iter(options.operands.iter().filter_map(|arg| arg.known()));
    let earlier = earlier_git(case, folder);
    let stagings = Vec::from_iter(earlier.iter().filter_map(Staging::read));
    let takes_work_tree = options.has("-a --all") || !pathspecs.is_empty();
    // Before the first commit there is no HEAD to compare the work tree with.
    let in_work_tree = |pathspecs: &[&str]| {
        diff(folder, "HEAD", pathspecs).or_else(|| diff(folder, "--cached", &[])).unwrap_or_default()
    };
    let new_secret = |additions: Additions| {
        additions.harm(case).and_then(|_| additions.less_those_in(case, folder, &["HEAD"]).harm(case))
    };
    let from = |diff: &[u8]| {
        let mut additions = Additions::default();
        additions.add_diff(git::top(folder).unwrap_or(folder), diff);
        additions
    };
    let mut added = Additions::default();
    stagings.iter().for_each(|staging| staging.add_to(case, &mut added));
    let present = match takes_work_tree {
        true => new_secret(from(&in_work_tree(&pathspecs))),
        // A file that was mended and is added again no longer brings its secret.
        false => new_secret(from(&in_index(&earlier, folder))).and_then(|harm| {
            if stagings.is_empty() { Some(harm) } else { new_secret(from(&in_work_tree(&[]))) }
        }),
    };
    // A known secret comes before a guess.
    present.into_iter().chain(new_secret(added)).min_by_key(|harm| harm.key.is_none())
}

pub fn earlier_git<'a>(case: &Case<'a>, folder: &Path) -> Vec<Git<'a>> {
    let calls = case.line.calls[..case.id].iter().filter_map(Git::read);
    calls.filter(|git| git.folder().and_then(git::top) == git::top(folder)).collect()
}

/// What is staged now, less what the command line unstages first.
fn in_index(earlier: &[Git], folder: &Path) -> Vec<u8> {
    let mut pathspecs = vec![":/".to_owned()];
    for git in earlier.iter().filter(|git| listed("reset restore rm", git.subcommand)) {
        let paths = git.options().operands.into_iter().filter(|arg| arg.text != "HEAD");
        pathspecs.extend(paths.map(|arg| format!(":(exclude){}", locate(&git.cwd, &arg.text).display())));
    }
    diff(folder, "--cached", &Vec::from_iter(pathspecs.iter().map(String::as_str))).unwrap_or_default()
}

fn diff(folder: &Path, side: &str, pathspecs: &[&str]) -> Option<Vec<u8>> {
    git::run(folder, &[&["diff", side][..], &PLAIN_DIFF, &["--"], pathspecs].concat()).ok()
}

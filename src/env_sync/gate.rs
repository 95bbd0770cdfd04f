//! Which calls the gate of mode `deny` applies to.

use std::path::Path;

use crate::app::git;
use crate::app::shell::{Arg, Git, is_known, listed, locate};

/// Subcommands that can put a file into the index.
const STAGING: &str = "add stage mv apply update-index";

/// A real commit, push or merge on this machine.
pub fn is_gated(git: &Git) -> bool {
    let gives_up = || git.subcommand == "merge" && git.options().has("--abort --quit");
    listed("commit push merge", git.subcommand) && git.call.is_local() && !git.is_dry_run() && !gives_up()
}

/// Where git will run. A folder that can't be told in advance is most often the one that the command starts in.
pub fn folder<'a>(git: &'a Git, cwd: &'a Path) -> &'a Path {
    if is_known(&git.cwd) { &git.cwd } else { cwd }
}

/// Whether it is a commit of just what the index holds now.
pub fn commits_the_index(git: &Git, earlier: &[Git]) -> bool {
    let options = git.options();
    git.subcommand == "commit"
        && options.operands.is_empty()
        && !options.has("-a --all -p --patch --interactive --pathspec-from-file")
        && !earlier.iter().any(|git| listed(STAGING, git.subcommand) && !git.is_dry_run())
}

/// Whether the command first makes a repository of its own in that folder.
pub fn is_in_new_repository(git: &Git, earlier: &[Git]) -> bool {
    let makes_it = |maker: &Git| {
        let is_named = |arg: &Arg| locate(&maker.cwd, &arg.text) == git.cwd;
        match maker.subcommand {
            "init" => maker.cwd == git.cwd || maker.args.iter().any(is_named),
            "clone" => !git.cwd.exists(),
            _ => false,
        }
    };
    !git::is_top(&git.cwd) && earlier.iter().any(makes_it)
}

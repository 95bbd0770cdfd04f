//! Reads a call of git: its global options, its subcommand and the folder that it works in.

use std::path::{Path, PathBuf};

use super::{Arg, Call, Facts, Options, is_known, locate, programs};

#[derive(Debug)]
pub struct Git<'a> {
    pub call: &'a Call,
    pub subcommand: &'a str,
    /// What follows the subcommand.
    pub args: &'a [Arg],
    /// The working directory after each `-C`. It may hold [`super::UNKNOWN`].
    pub cwd: PathBuf,
    /// `--git-dir`, `--work-tree` or their variables point away from the folder's own repository.
    pub redirected: bool,
}

impl<'a> Git<'a> {
    /// None for another program, and for git without a subcommand.
    pub fn read(call: &'a Call) -> Option<Self> {
        if call.program != "git" {
            return None;
        }
        let (global, rest) = Options::leading(&call.args, programs::global_options("git")?);
        let (subcommand, args) = rest.split_first().filter(|_| !global.has("--help -h --version"))?;
        let cwd = global.values("-C").fold(call.cwd.to_path_buf(), |cwd, step| locate(&cwd, &step.text));
        let redirected = global.has("--git-dir --work-tree")
            || call.env.iter().any(|(name, _)| name == "GIT_DIR" || name == "GIT_WORK_TREE");
        Some(Self { call, subcommand: &subcommand.text, args, cwd, redirected })
    }

    /// The folder whose repository it works on, if that is known and on this machine.
    pub fn folder(&self) -> Option<&Path> {
        (self.call.is_local() && !self.redirected && is_known(&self.cwd)).then_some(&self.cwd)
    }

    /// The subcommand's options. The operands of `commit` and `add` are their pathspecs.
    pub fn options(&self) -> Options<'a> {
        Facts::of("git", &self.call.args).read(self.args)
    }

    /// Whether it only prints help or what it would do.
    pub fn is_dry_run(&self) -> bool {
        Facts::of("git", &self.call.args).is_inert()
    }
}

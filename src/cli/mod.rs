//! The command line: one file for each subcommand.

mod allow;
mod choice;
mod completions;
mod doctor;
mod env_sync;
mod explain;
mod hook;
mod install;
mod keys;
mod leaks;
mod log;
mod mask;
mod restore;
mod run;
mod set;
mod status;
mod style;
mod undo;
mod uninstall;
mod unset;
mod use_secret;
mod view;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::app::agents::{self, claude};
use crate::app::policy::Policy;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success,
    /// Something was found, or was refused.
    Finding,
    /// The hook stops the call.
    Blocked,
}

/// Lets a coding agent work in a project that holds secrets, without sending them to the model.
///
/// Run `cc-redact install` once. From then on Claude Code calls this program as a hook, with no
/// subcommand and one event on standard input. `install --agent NAME` guards Codex, Gemini CLI,
/// OpenCode or Copilot CLI.
///
/// List more files to protect in `.redactcc`. To show the agent a value, or to stop masking one that
/// is no secret, run `cc-redact allow KEY`, which adds it to `reveal` in `.redactcc.toml`.
#[derive(Parser)]
#[command(name = "cc-redact", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit codes: 0 for success, 1 for a finding or a refusal, 2 for bad usage or an error."
)]
pub struct Cli {
    /// Run as the hook, as with no arguments (for PostToolUse settings written by hand)
    #[arg(long)]
    cleanup: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    View(view::Args),
    Keys(keys::Args),
    Set(set::Args),
    Unset(unset::Args),
    Undo(undo::Args),
    Restore(restore::Args),
    Use(use_secret::Args),
    Allow(allow::Args),
    Mask(mask::Args),
    Run(run::Args),
    Leaks(leaks::Args),
    Log(log::Args),
    Explain(explain::Args),
    Doctor(doctor::Args),
    EnvSync(env_sync::Args),
    Install(install::Args),
    Uninstall(uninstall::Args),
    Status(status::Args),
    Hook(hook::Args),
    Completions(completions::Args),
}

/// Runs the program. The first argument is its name.
pub fn run(arguments: Vec<OsString>) -> Result<Exit> {
    // The hook runs on every tool call, and needs no argument parser.
    let is_hook = arguments.iter().skip(1).all(|argument| argument == "--cleanup");
    if is_hook && !io::stdin().is_terminal() {
        return hook::run();
    }
    match Cli::parse_from(arguments).command {
        Some(Command::View(args)) => view::run(args),
        Some(Command::Keys(args)) => keys::run(args),
        Some(Command::Set(args)) => set::run(args),
        Some(Command::Unset(args)) => unset::run(args),
        Some(Command::Undo(args)) => undo::run(args),
        Some(Command::Restore(args)) => restore::run(args),
        Some(Command::Use(args)) => use_secret::run(args),
        Some(Command::Allow(args)) => allow::run(args),
        Some(Command::Mask(args)) => mask::run(args),
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Leaks(args)) => leaks::run(args),
        Some(Command::Log(args)) => log::run(args),
        Some(Command::Explain(args)) => explain::run(args),
        Some(Command::EnvSync(args)) => env_sync::run(args),
        Some(Command::Install(args)) => install::run(args),
        Some(Command::Uninstall(args)) => uninstall::run(args),
        Some(Command::Status(args)) => status::run(args),
        Some(Command::Completions(args)) => completions::run(args),
        Some(Command::Hook(args)) => hook::run_for(args),
        Some(Command::Doctor(args)) => doctor::run(args),
        None => Ok(Cli::command().print_long_help().map(|()| Exit::Success)?),
    }
}

/// The policy of the working directory. What is wrong in its configuration goes to standard error.
fn policy_here() -> Result<Policy> {
    let policy = agents::policy(claude::locate(None)?);
    policy.problems().iter().for_each(|problem| eprintln!("cc-redact: {problem}"));
    Ok(policy)
}

/// Prints what a step reports, also when it then fails.
fn reporting(step: impl FnOnce(&mut String) -> Result<()>) -> Result<()> {
    let mut report = String::new();
    let result = step(&mut report);
    print(&report).and(result)
}

/// Unlike `print!`, this doesn't panic when the reader has gone.
fn print(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    Ok(output.write_all(text.as_bytes()).and_then(|()| output.flush())?)
}

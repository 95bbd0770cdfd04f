//! `cc-redact completions SHELL`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, print};

/// Print a script that completes this program's commands in your shell
#[derive(clap::Args)]
#[command(after_help = "Example, for ~/.bashrc:\n  eval \"$(cc-redact completions bash)\"")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "cc-redact", &mut script);
    print(&String::from_utf8(script)?).map(|()| Exit::Success)
}

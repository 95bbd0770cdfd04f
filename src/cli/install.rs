//! `cc-redact install [--project]`.

use anyhow::Result;

use super::{Exit, print};
use crate::claude;
use crate::claude::settings::{Owner, Registry};

/// Register the guard with Claude Code
///
/// Adds hooks to ~/.claude/settings.json (or that of $CLAUDE_CONFIG_DIR), and keeps all else in it
/// as it is. Safe to run again.
#[derive(clap::Args)]
pub struct Args {
    /// Use this project's .claude/settings.json, to share with a team
    #[arg(long)]
    project: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let places = claude::locate(None)?;
    let registry = Registry::new(&places, if args.project { Owner::Project } else { Owner::User })?;
    let change = registry.install()?;
    let file = places.display(&registry.path);
    print(&match change.changed {
        true => format!("Added the hooks to {file}\n"),
        false => format!("The hooks are already in {file}\n"),
    })?;
    print("New sessions of Claude Code are guarded.\n").map(|()| Exit::Success)
}

//! `cc-redact uninstall [--project]`.

use anyhow::Result;

use super::{Exit, print};
use crate::claude;
use crate::claude::settings::{Owner, Registry};
use crate::message::counted;

/// Take out of Claude Code what `install` put in
///
/// Your other settings stay as they are, and so do this program and its configuration.
#[derive(clap::Args)]
pub struct Args {
    /// Take the hooks out of this project's .claude/settings.json
    #[arg(long)]
    project: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let places = claude::locate(None)?;
    let registry = Registry::new(&places, if args.project { Owner::Project } else { Owner::User })?;
    let change = registry.uninstall()?;
    let file = places.display(&registry.path);
    print(&match change.changed {
        true => format!("Removed the hooks from {file}\n"),
        false => format!("Found no hooks from `install` in {file}\n"),
    })?;
    if change.by_hand > 0 {
        print(&format!("Left {} for cc-redact, written there by hand\n", counted(change.by_hand, "hook")))?;
    }
    Ok(Exit::Success)
}

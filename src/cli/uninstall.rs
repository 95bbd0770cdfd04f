//! `cc-redact uninstall [--project]`.

use anyhow::Result;

use super::{Exit, print, reporting};
use crate::app::agents::claude::Claude;
use crate::app::agents::{Agent, Owner};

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
    let places = Claude.locate(None)?;
    reporting(|report| {
        Claude.uninstall(&places, if args.project { Owner::Project } else { Owner::User }, report)
    })?;
    if !args.project && places.backups_dir().is_dir() {
        let backups = places.display(&places.backups_dir());
        print(&format!("Left the backups of `set` in {backups}. They hold secrets in plain text\n"))?;
    }
    Ok(Exit::Success)
}

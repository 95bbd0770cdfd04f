//! `cc-redact uninstall [--project] [--agent NAME]`.

use anyhow::Result;

use super::choice::Choice;
use super::{Exit, print, reporting};
use crate::app::agents::claude;
use crate::app::store::backups;

/// Take out of Claude Code, or another agent, what `install` put in
///
/// Your other settings stay as they are, and so do this program and its configuration.
#[derive(clap::Args)]
pub struct Args {
    /// Take the hooks out of this project's .claude/settings.json
    #[arg(long)]
    project: bool,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(args: Args) -> Result<Exit> {
    let places = claude::locate(None)?;
    args.choice.for_each(&places, args.project, |agent, owner| {
        reporting(|report| agent.uninstall(&places, owner, report))
    })?;
    if !args.project && !backups::all(&places).is_empty() {
        let backups = places.display(&places.backups_dir());
        print(&format!(
            "Left the backups in {backups}. They hold secrets in plain text, and stay until you delete that folder\n"
        ))?;
    }
    Ok(Exit::Success)
}

//! `cc-redact uninstall [--project] [--agent NAME]`.

use anyhow::Result;

use super::choice::Choice;
use super::{Exit, print, reporting};
use crate::app::agents::{self, Name, claude};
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
    if !args.project && !args.choice.is_made() {
        // These would refuse every call once the program is deleted.
        let guarded =
            agents::OTHERS.iter().filter(|agent| agent.setup(&places).is_ok_and(|setup| setup.is_wanted()));
        for Name { id, title } in guarded.map(|agent| agent.name()) {
            print(&format!("{title} is still guarded. To end that: cc-redact uninstall --agent {id}\n"))?;
        }
    }
    if !args.project && !backups::all(&places).is_empty() {
        let backups = places.display(&places.backups_dir());
        print(&format!(
            "Left the backups in {backups}. They hold secrets in plain text, and stay until you delete that folder\n"
        ))?;
    }
    Ok(Exit::Success)
}

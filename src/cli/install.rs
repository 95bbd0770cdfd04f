//! `cc-redact install [--project] [--agent NAME]`.

use anyhow::{Result, ensure};

use super::choice::Choice;
use super::{Exit, print, reporting};
use crate::app::agents::setup::{NOT_INSTALLED, Warning};
use crate::app::agents::{self, Agent, Name, claude};
use crate::app::message;
use crate::app::places::Places;

/// Register the guard with Claude Code, or with another agent
///
/// Adds hooks to ~/.claude/settings.json, keeping all else in it as it is, and writes the mod that
/// masks secrets to ~/.claude/skills. $CLAUDE_CONFIG_DIR stands in for ~/.claude. Safe to run again.
#[derive(clap::Args)]
pub struct Args {
    /// Add only the hooks, to this project's .claude/settings.json, to share with a team
    #[arg(long)]
    project: bool,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(args: Args) -> Result<Exit> {
    ensure!(
        args.project || !message::is_bundled(),
        "this copy belongs to the plugin and moves with each update, so no hook may name it. Run install.sh to get one that stays"
    );
    let places = claude::locate(None)?;
    args.choice.for_each(&places, args.project, |agent, owner| {
        reporting(|report| agent.install(&places, owner, report))?;
        let warnings = agent.obstacles(&places)?;
        print(&match warnings.is_empty() {
            true => format!(
                "It takes effect in new sessions of {}. To check: cc-redact status\n",
                agent.name().title
            ),
            false => warnings.iter().map(Warning::lines).collect(),
        })
    })?;
    if !args.choice.is_made() {
        print(&agents::OTHERS.iter().filter_map(|agent| offer(*agent, &places)).collect::<String>())?;
    }
    print("To see which secrets earlier conversations have sent: cc-redact leaks\n").map(|()| Exit::Success)
}

/// A line for another agent on this machine that is unguarded, or has the guard of an earlier release.
fn offer(agent: &dyn Agent, places: &Places) -> Option<String> {
    let Name { id, title } = agent.is_found(places).then(|| agent.name())?;
    let purpose = match agent.setup(places).ok()?.hooks.state {
        NOT_INSTALLED => "guard it",
        "outdated" => "renew its guard",
        _ => return None,
    };
    Some(format!("Also found {title}. To {purpose}: cc-redact install --agent {id}\n"))
}

//! `cc-redact install [--project]`.

use anyhow::Result;

use super::status::{Warning, setup_warnings};
use super::{Exit, print, reporting};
use crate::app::agents::claude::Claude;
use crate::app::agents::claude::settings::Review;
use crate::app::agents::{Agent, Owner};

/// Register the guard with Claude Code
///
/// Adds hooks to ~/.claude/settings.json, keeping all else in it as it is, and writes the mod that
/// masks secrets to ~/.claude/skills. $CLAUDE_CONFIG_DIR stands in for ~/.claude. Safe to run again.
#[derive(clap::Args)]
pub struct Args {
    /// Add only the hooks, to this project's .claude/settings.json, to share with a team
    #[arg(long)]
    project: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let places = Claude.locate(None)?;
    reporting(|report| {
        Claude.install(&places, if args.project { Owner::Project } else { Owner::User }, report)
    })?;
    let warnings = setup_warnings(&places, &Review::of(&places));
    let mut report = String::from_iter(warnings.iter().map(Warning::lines));
    if warnings.is_empty() {
        report += "It takes effect in new sessions of Claude Code. To check: cc-redact status\n";
    }
    print(&report).map(|()| Exit::Success)
}

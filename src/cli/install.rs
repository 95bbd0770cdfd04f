//! `cc-redact install [--project]`.

use std::path::Path;

use anyhow::{Context, Result};

use super::status::{Warning, setup_warnings};
use super::{Exit, print};
use crate::app::agents::claude;
use crate::app::agents::claude::plugin::{
    State, {self},
};
use crate::app::agents::claude::settings::{Owner, Registry, Review};
use crate::app::message::counted;
use crate::app::places::Places;

const WITHOUT_THE_MOD: &str = "\
A project can't carry the mod. Without it, secrets can still reach the model in the output
of a command that fails, in other files named with @ or imported by CLAUDE.md, in `!` commands
and in pasted text. To close those routes, each member of the team also runs: cc-redact install
";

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
    let places = claude::locate(None)?;
    let registry = Registry::new(&places, if args.project { Owner::Project } else { Owner::User })?;
    let mut report = add_hooks(&places, &registry)?;
    report += &match args.project {
        true => WITHOUT_THE_MOD.to_owned(),
        false => {
            add_mod(&places, Path::new(&registry.program)).context("the hooks are in, but the mod isn't")?
        }
    };
    let warnings = setup_warnings(&places, &Review::of(&places));
    report.extend(warnings.iter().map(Warning::lines));
    if warnings.is_empty() {
        report += "It takes effect in new sessions of Claude Code. To check: cc-redact status\n";
    }
    print(&report).map(|()| Exit::Success)
}

fn add_hooks(places: &Places, registry: &Registry) -> Result<String> {
    let change = registry.install()?;
    let file = places.display(&registry.path);
    Ok(match (change.changed, change.replaced) {
        (false, _) => format!("The hooks are already in {file}\n"),
        (true, 0) => format!("Added the hooks to {file}\n"),
        (true, replaced) => format!(
            "Added the hooks to {file}\nReplaced {} there that ran cc-redact from npm (npx or the like)\n",
            counted(replaced, "hook")
        ),
    })
}

fn add_mod(places: &Places, program: &Path) -> Result<String> {
    let config_dir = &places.client.config_dir;
    let folder = places.display(&plugin::folder(config_dir));
    if plugin::state(config_dir, program) == State::Current {
        return Ok(format!("The mod is already in {folder}\n"));
    }
    plugin::install(config_dir, program)?;
    Ok(format!("Wrote the mod to {folder}\n"))
}

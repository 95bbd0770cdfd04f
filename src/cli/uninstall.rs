//! `cc-redact uninstall [--project]`.

use anyhow::Result;

use super::{Exit, print};
use crate::app::agents::claude::settings::{Owner, Registry, Review};
use crate::app::agents::claude::{
    plugin, {self},
};
use crate::app::message::counted;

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
    // The mod goes first, so that settings which don't parse can't keep it.
    if !args.project && plugin::uninstall(&places.client.config_dir)? {
        print(&format!(
            "Removed the mod from {}\n",
            places.display(&plugin::folder(&places.client.config_dir))
        ))?;
    }
    let change = registry.uninstall()?;
    let file = places.display(&registry.path);
    print(&match change.changed {
        true => format!("Removed the hooks from {file}\n"),
        false => format!("Found no hooks from `install` in {file}\n"),
    })?;
    if change.by_hand > 0 {
        print(&format!("Left {} for cc-redact, written there by hand\n", counted(change.by_hand, "hook")))?;
    }
    for other in Review::of(&places).registered_in.iter().filter(|other| **other != registry.path) {
        print(&format!("Hooks for cc-redact are still in {}\n", places.display(other)))?;
    }
    if !args.project && places.backups_dir().is_dir() {
        let backups = places.display(&places.backups_dir());
        print(&format!("Left the backups of `set` in {backups}. They hold secrets in plain text\n"))?;
    }
    Ok(Exit::Success)
}

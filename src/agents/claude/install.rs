//! Puts the hooks and the mod into the client, and takes them out.

use std::path::Path;

use anyhow::{Context, Result};

use super::plugin::{self, State};
use super::settings::{Registry, Review};
use super::setup::Standing;
use crate::app::agents::Owner;
use crate::app::message::{counted, printable};
use crate::app::places::Places;

const WITHOUT_THE_MOD: &str = "\
A project can't carry the mod. Without it, secrets can still reach the model in the output
of a command that fails, in other files named with @ or imported by CLAUDE.md, in `!` commands
and in pasted text. To close those routes, each member of the team also runs: cc-redact install
";

pub(super) fn add(places: &Places, owner: Owner, report: &mut String) -> Result<()> {
    let registry = Registry::new(places, owner)?;
    let (hooks, file) = (registry.install()?, places.display(&registry.path));
    *report += &format!(
        "{} {file}\n",
        if hooks.changed { "Added the hooks to" } else { "The hooks are already in" }
    );
    if hooks.changed && hooks.replaced > 0 {
        let replaced = counted(hooks.replaced, "hook");
        *report += &format!("Replaced {replaced} there that ran cc-redact from npm (npx or the like)\n");
    }
    let (config_dir, program) = (&places.client.config_dir, Path::new(&registry.program));
    let folder = places.display(&plugin::folder(config_dir));
    if owner == Owner::Project {
        *report += WITHOUT_THE_MOD;
    } else if plugin::state(config_dir, program) == State::Current {
        *report += &format!("The mod is already in {folder}\n");
    } else {
        plugin::install(config_dir, program).context("the hooks are in, but the mod isn't")?;
        *report += &format!("Wrote the mod to {folder}\n");
    }
    Ok(())
}

pub(super) fn remove(places: &Places, owner: Owner, report: &mut String) -> Result<()> {
    let (registry, config_dir) = (Registry::new(places, owner)?, &places.client.config_dir);
    // The mod goes first, so that settings which don't parse can't keep it.
    if owner == Owner::User && plugin::uninstall(config_dir)? {
        *report += &format!("Removed the mod from {}\n", places.display(&plugin::folder(config_dir)));
    }
    let (hooks, file) = (registry.uninstall()?, places.display(&registry.path));
    let done = if hooks.changed { "Removed the hooks from" } else { "Found no hooks from `install` in" };
    *report += &format!("{done} {file}\n");
    if hooks.by_hand > 0 {
        *report += &format!("Left {} for cc-redact, written there by hand\n", counted(hooks.by_hand, "hook"));
    }
    for other in Review::of(places).registered_in.iter().filter(|other| **other != registry.path) {
        *report += &format!("Hooks for cc-redact are still in {}\n", places.display(other));
    }
    if let Some(plugin) = Standing::of(places).plugin.filter(|plugin| plugin.is_enabled) {
        *report += &format!(
            "The plugin is still on. To remove it: claude plugin uninstall {}\n",
            printable(&plugin.id)
        );
    }
    Ok(())
}

//! Our hooks in the client's settings file.

pub mod hooks;
pub mod layers;
mod review;
pub mod switches;
pub mod types;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::hooks::Launcher;
pub use self::review::{Review, Switch};
use crate::app::agents::Owner;
use crate::app::agents::hook_file::HookFile;
pub use crate::app::agents::hook_file::Registration;
pub use crate::app::agents::program::own_path;
use crate::app::paths::resolve;
use crate::app::places::{Places, folder_in};

/// A settings file that we may add our hooks to.
pub struct Registry {
    pub path: PathBuf,
    /// The binary that the hooks call.
    pub program: String,
    owner: Owner,
    state_dir: PathBuf,
}

impl Registry {
    pub fn new(places: &Places, owner: Owner) -> Result<Self> {
        let user = places.client.config_dir.join("settings.json");
        let project = places.project.join(".claude/settings.json");
        ensure!(
            owner == Owner::User || resolve(&project) != resolve(&user),
            "the settings here are your own, not a project's. Run this inside a project, or without --project"
        );
        ensure!(
            owner == Owner::Project || folder_in("HOME").is_some(),
            "HOME isn't set to an absolute path, so there is no telling where your settings are"
        );
        let path = if owner == Owner::User { user } else { project };
        Ok(Self { path, program: own_path()?, owner, state_dir: places.state_dir() })
    }

    pub fn install(&self) -> Result<Registration> {
        self.change(|file| file.install())
    }

    pub fn uninstall(&self) -> Result<Registration> {
        self.change(|file| file.uninstall())
    }

    fn change(&self, change: fn(HookFile) -> Result<Registration>) -> Result<Registration> {
        let hooks = match self.owner {
            Owner::User => &Launcher::At(&self.program),
            Owner::Project => &Launcher::Lookup,
        };
        change(HookFile { path: &self.path, owner: self.owner, state_dir: &self.state_dir, hooks })
    }
}

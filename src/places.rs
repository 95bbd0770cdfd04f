//! The folders that matter: the home, the project, and our own.

use std::env;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::app::paths::{normalize, resolve};
use crate::app::{git, sys};

pub const PATTERNS_FILE: &str = ".redactcc";
pub const SETTINGS_FILE: &str = ".redactcc.toml";

#[derive(Clone, Debug)]
pub struct Places {
    pub home: PathBuf,
    /// The nearest folder from `launch` up that has our configuration or a `.git`.
    pub project: PathBuf,
    /// Where the client started. Below it, a read needs no prompt.
    pub launch: PathBuf,
    pub cwd: PathBuf,
    pub client: ClientFiles,
}

/// What the guard must know of the agent's client. The client's adapter fills it in.
#[derive(Clone, Debug)]
pub struct ClientFiles {
    pub config_dir: PathBuf,
    /// The client's own login.
    pub credentials: PathBuf,
    /// Settings that can hold secrets, and can turn our hooks off.
    pub settings: Vec<PathBuf>,
    /// Other files of the client that can hold secrets.
    pub watched: Vec<PathBuf>,
    /// The folder of our code inside the client.
    pub plugin: PathBuf,
    /// All in the text of a settings file that bears on the guard, or `None` if it doesn't parse.
    pub guard_settings: fn(&str) -> Option<String>,
    /// Whether the client saved this file itself, and reads it back with no prompt.
    pub is_saved_output: fn(&Places, &Path) -> bool,
}

/// A file or folder that decides whether an agent's hooks run.
pub struct GuardFile {
    pub path: PathBuf,
    /// As in `ClientFiles`, where the rest of the file is free to change.
    pub guard_settings: Option<fn(&str) -> Option<String>>,
}

impl GuardFile {
    pub fn wholly(path: PathBuf) -> Self {
        Self { path, guard_settings: None }
    }

    pub fn partly(path: PathBuf, guard_settings: fn(&str) -> Option<String>) -> Self {
        Self { path, guard_settings: Some(guard_settings) }
    }
}

impl Places {
    /// `client` gets the home and the launch folder.
    pub fn find(
        cwd: Option<&Path>,
        launch: Option<&Path>,
        client: impl FnOnce(&Path, &Path) -> ClientFiles,
    ) -> Result<Self> {
        // With no HOME there is no user config to find, and the guard must still answer.
        let home = folder_in("HOME").unwrap_or_else(|| PathBuf::from("/nonexistent"));
        let given_cwd = match cwd.filter(|cwd| cwd.is_absolute()).or(launch) {
            Some(cwd) => cwd.to_owned(),
            None => env::current_dir().context("the working directory is gone")?,
        };
        let cwd = resolve(&given_cwd);
        let launch = launch.filter(|launch| *launch != given_cwd).map_or_else(|| cwd.clone(), resolve);
        let project = project_root(&launch, &home).to_owned();
        Ok(Self { client: client(&home, &launch), home, project, launch, cwd })
    }

    /// The path that the agent or the person means by this text.
    pub fn absolute(&self, path: &str) -> PathBuf {
        let joined =
            match path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
                Some(rest) => self.home.join(rest.trim_start_matches(['/', '\\'])),
                None => self.cwd.join(path),
            };
        let normal = normalize(&joined);
        let goes_up = joined.components().any(|component| component == Component::ParentDir);
        if path.contains('\\') && !normal.exists() {
            self.absolute(&path.replace('\\', "/"))
        } else if goes_up && !normal.exists() && joined.exists() {
            resolve(&joined)
        } else {
            normal
        }
    }

    /// The path as a message names it: from the working directory or the home where it can.
    pub fn display(&self, path: &Path) -> String {
        let short = match (path.strip_prefix(&self.cwd), path.strip_prefix(&self.home)) {
            (Ok(inside), _) if !inside.as_os_str().is_empty() => inside.to_owned(),
            (_, Ok(inside)) => Path::new("~").join(inside),
            _ => path.to_owned(),
        };
        crate::app::message::printable(&short.to_string_lossy())
    }

    /// The folder in which tools keep their configuration.
    pub fn config_home(&self) -> PathBuf {
        folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| self.home.join(".config"))
    }

    pub fn user_config(&self) -> PathBuf {
        self.config_home().join("cc-redact/config.toml")
    }

    pub fn state_dir(&self) -> PathBuf {
        folder_in("XDG_STATE_HOME").unwrap_or_else(|| self.home.join(".local/state")).join("cc-redact")
    }

    pub fn backups_dir(&self) -> PathBuf {
        self.state_dir().join("backups")
    }

    /// The system's temp folder.
    pub fn temp_dir(&self) -> PathBuf {
        folder_in("TMPDIR").unwrap_or_else(|| PathBuf::from(sys::TEMP_FOLDER))
    }
}

/// The folder that an environment variable names. An empty or relative value counts as none.
pub fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
}

/// The search stops below the home, which some people keep in git.
fn project_root<'a>(start: &'a Path, home: &Path) -> &'a Path {
    let is_root = |folder: &&Path| {
        git::is_top(folder) || [PATTERNS_FILE, SETTINGS_FILE].iter().any(|name| folder.join(name).exists())
    };
    start.ancestors().take_while(|folder| !home.starts_with(folder)).find(is_root).unwrap_or(start)
}

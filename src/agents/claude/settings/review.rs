//! What the client makes of all its settings files together, as far as it concerns us.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jsonc_parser::ast::Value;

use super::hooks::{self, Launcher};
use crate::app::agents::hook_file::document::{Document, Listed, member};
use crate::app::agents::hook_file::{Author, Hooks, Saved};
use crate::app::agents::launch::settings::is_on;
use crate::app::agents::program::{installed_program, on_path};
use crate::app::paths::resolve;
use crate::app::places::Places;
use crate::app::sys;

pub const MANAGED: &str = match sys::IS_MACOS {
    true => "/Library/Application Support/ClaudeCode/managed-settings.json",
    false => "/etc/claude-code/managed-settings.json",
};
/// Each of these does what `--bare` or `--safe-mode` does. A project's settings can't set them.
const VARIABLES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
const MOD_ID: &str = "cc-redact@skills-dir";

#[derive(Default)]
pub struct Review {
    /// The files that register our hooks.
    pub registered_in: Vec<PathBuf>,
    /// The events on which no hook of ours runs, or not for every tool that it should.
    pub missing_events: Vec<&'static str>,
    /// The binaries that a hook calls and that aren't there.
    pub missing_programs: Vec<String>,
    /// The binary that `install` last registered for the user.
    pub program: Option<String>,
    pub switches: Vec<Switch>,
    /// The files that still call the npm package.
    pub npm_in: Vec<PathBuf>,
    /// The files that the client will ignore, each with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// A setting of the client that turns the guard off.
pub struct Switch {
    pub setting: String,
    /// `None` for a variable of the environment.
    pub file: Option<PathBuf>,
    pub only_the_mod: bool,
}

impl Review {
    pub fn of(places: &Places) -> Self {
        let missing_events = Launcher::Lookup.groups().iter().map(|group| group.event).collect();
        let mut review = Self { missing_events, ..Self::default() };
        for name in VARIABLES.into_iter().filter(|name| env::var(name).is_ok_and(|value| is_on(&value))) {
            review.set(name, None, true);
        }
        for file in files(places) {
            if let Err(error) = review.read(&file, places) {
                review.unreadable.push((file, error.to_string()));
            }
        }
        review
    }

    fn read(&mut self, file: &Path, places: &Places) -> Result<()> {
        let saved = Saved::read(file)?;
        let document = Document::parse(saved.json(), Launcher::Lookup.client())?;
        for listed in document.hooks() {
            match Author::of(listed.command) {
                Author::Installed | Author::ByHand => self.count(&listed, file, places),
                Author::Npm => push_new(&mut self.npm_in, file.to_owned()),
                Author::Other => {}
            }
        }
        self.read_switches(&document.root, file, places);
        Ok(())
    }

    fn count(&mut self, listed: &Listed, file: &Path, places: &Places) {
        push_new(&mut self.registered_in, file.to_owned());
        self.missing_events.retain(|&event| !(event == listed.event && hooks::covers(listed)));
        self.program = self.program.take().or_else(|| installed_program(listed.command));
        if let Some(program) = missing_program(listed.command, places) {
            push_new(&mut self.missing_programs, program);
        }
    }

    fn read_switches(&mut self, root: &Value, file: &Path, places: &Places) {
        let flag = |object: &Value, name: &str| Some(member(object, name)?.as_boolean_lit()?.value);
        let is_managed = file == Path::new(MANAGED);
        for name in ["disableAllHooks"].into_iter().chain(is_managed.then_some("allowManagedHooksOnly")) {
            if let Some(off) = flag(root, name) {
                self.set(name, Some(file), off);
            }
        }
        if let Some(enabled) = member(root, "enabledPlugins").and_then(|plugins| flag(plugins, MOD_ID)) {
            self.set("enabledPlugins", Some(file), !enabled);
        }
        let variables =
            member(root, "env").filter(|_| is_managed || file.starts_with(&places.client.config_dir));
        for name in VARIABLES {
            if let Some(value) = variables.and_then(|variables| member(variables, name)?.as_string_lit()) {
                self.set(name, Some(file), is_on(&value.value));
            }
        }
    }

    /// A later word on a setting replaces an earlier one.
    fn set(&mut self, setting: &str, file: Option<&Path>, turns_off: bool) {
        self.switches.retain(|switch| switch.setting != setting);
        if turns_off {
            let only_the_mod = setting == "enabledPlugins";
            self.switches.push(Switch {
                setting: setting.to_owned(),
                file: file.map(Into::into),
                only_the_mod,
            });
        }
    }
}

/// The files that a client started here reads, the weakest first.
fn files(places: &Places) -> Vec<PathBuf> {
    let candidates = [
        places.client.config_dir.join("settings.json"),
        places.launch.join(".claude/settings.json"),
        places.launch.join(".claude/settings.local.json"),
        places.project.join(".claude/settings.local.json"),
        MANAGED.into(),
    ];
    let mut files: Vec<PathBuf> = Vec::new();
    for candidate in candidates {
        if files.iter().all(|file| resolve(file) != resolve(&candidate)) {
            files.push(candidate);
        }
    }
    files
}

fn missing_program(command: &str, places: &Places) -> Option<String> {
    if let Some(program) = installed_program(command) {
        return (!Path::new(&program).is_file()).then_some(program);
    }
    let fallback = match Author::of(command) {
        Author::Installed => Some(places.home.join(".local/bin/cc-redact")),
        // A path written by hand may hold anything that a shell expands.
        _ if command.contains('/') => return None,
        _ => None,
    };
    (!on_path("cc-redact").chain(fallback).any(|program| program.is_file())).then(|| "cc-redact".to_owned())
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

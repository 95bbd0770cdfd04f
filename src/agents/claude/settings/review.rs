//! What the client makes of all its settings files together, as far as it concerns us.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::hooks::{self, Launcher};
use super::layers::{self, Layer};
use super::switches::{self, Part};
use crate::app::agents::hook_file::document::{Document, Listed};
use crate::app::agents::hook_file::{Author, Hooks, Saved};
use crate::app::agents::program::{installed_program, on_path};
use crate::app::places::Places;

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
        let layers = layers::read(places);
        let switches = switches::find(places, &layers, None).into_iter().map(|switch| Switch {
            only_the_mod: !switch.parts.contains(&Part::Hooks),
            setting: switch.setting,
            file: switch.file,
        });
        Self { switches: switches.collect(), ..Self::of_hooks(places, &layers) }
    }

    /// All but the switches.
    pub(crate) fn of_hooks(places: &Places, layers: &[Layer]) -> Self {
        let missing_events = Launcher::Lookup.groups().iter().map(|group| group.event).collect();
        let mut review = Self { missing_events, ..Self::default() };
        for Layer { file, .. } in layers {
            if let Err(error) = review.read(file, places) {
                review.unreadable.push((file.clone(), error.to_string()));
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

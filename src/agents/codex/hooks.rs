//! Our entries in `hooks.json`. Codex trusts an entry by its hash, so any change to one makes every user review it again.

use std::path::Path;

use anyhow::Result;

use super::{NAME, files, trust};
use crate::app::agents::Owner;
use crate::app::agents::hook_file::document::{Document, Listed};
use crate::app::agents::hook_file::{Author, Group, Hook, HookFile, Hooks, Registration, Saved};
use crate::app::agents::program::{installed_program, own_path};
use crate::app::agents::setup::{Setup, Warning};
use crate::app::message::shell_word;
use crate::app::places::Places;

pub const ARGUMENTS: &str = " hook codex";
/// With whether a failure of ours must stop what the event is about.
const EVENTS: [(&str, bool); 6] = [
    ("PreToolUse", true),
    ("PostToolUse", true),
    ("UserPromptSubmit", true),
    ("SessionStart", false),
    ("Stop", false),
    ("SessionEnd", false),
];

struct Entries {
    command: String,
}

impl Hooks for Entries {
    fn client(&self) -> &'static str {
        NAME.title
    }

    fn groups(&self) -> Vec<Group> {
        let group = |(event, guards): (_, bool)| {
            let hook = Hook {
                r#type: "command",
                command: self.command.clone(),
                args: None,
                on_failure: guards.then_some("block"),
            };
            Group { event, matcher: "", hooks: [hook] }
        };
        EVENTS.map(group).into()
    }

    fn author(&self, command: &str) -> Author {
        if command == self.command || program_of(command).is_some() {
            Author::Installed
        } else {
            Author::Other
        }
    }
}

impl Entries {
    fn own() -> Result<Self> {
        Ok(Self { command: shell_word(&own_path()?) + ARGUMENTS })
    }
}

fn program_of(command: &str) -> Option<String> {
    installed_program(command.strip_suffix(ARGUMENTS)?)
}

pub fn add(places: &Places, report: &mut String) -> Result<()> {
    change(places, report, |file| file.install(), ["Added the hooks to", "The hooks are already in"])
}

pub fn remove(places: &Places, report: &mut String) -> Result<()> {
    change(
        places,
        report,
        |file| file.uninstall(),
        ["Removed the hooks from", "Found no hooks from `install` in"],
    )
}

fn change(
    places: &Places,
    report: &mut String,
    step: fn(HookFile) -> Result<Registration>,
    [changed, unchanged]: [&str; 2],
) -> Result<()> {
    let (path, state_dir) = (&files::hooks_file(places), &places.state_dir());
    let done = step(HookFile { path, owner: Owner::User, state_dir, hooks: &Entries::own()? })?;
    *report += &format!("{} {}\n", if done.changed { changed } else { unchanged }, places.display(path));
    Ok(())
}

pub fn setup(places: &Places) -> Result<Setup> {
    let (path, own) = (files::hooks_file(places), Entries::own()?);
    let Ok(saved) = Saved::read(&path) else { return Ok(Setup::absent()) };
    let document = match Document::parse(saved.json(), NAME.title) {
        Ok(document) => document,
        Err(_) if !saved.json().contains(ARGUMENTS) => return Ok(Setup::absent()),
        Err(cause) => {
            let remedy = format!("Mend it, or Codex runs none of its hooks: {cause}");
            let warning = Warning::new(
                "unreadable-settings",
                "Can't read settings",
                vec![places.display(&path)],
                &remedy,
            );
            let mut setup = Setup::present(places, NAME, &path, true, vec![warning]);
            setup.hooks.state = "broken";
            return Ok(setup);
        }
    };
    let mut ours: Vec<Listed> = document.hooks();
    ours.retain(|listed| own.author(listed.command) == Author::Installed);
    let Some(first) = ours.first() else { return Ok(Setup::absent()) };
    let groups = Entries { command: first.command.to_owned() }.groups();
    let is_current = groups.iter().all(|group| ours.iter().any(|listed| group.is_listed_as(listed)))
        && program_of(first.command).is_none_or(|program| Path::new(&program).is_file());
    let mut setup = Setup::present(places, NAME, &path, is_current, Vec::from_iter(files::switch(places)));
    if setup.hooks.state == "installed" {
        trust::review(places, &ours, &mut setup);
    }
    Ok(setup)
}

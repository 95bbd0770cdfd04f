//! Whether an agent is guarded, as `status` tells it.

use std::path::Path;

use serde::Serialize;

use super::Name;
use crate::app::places::Places;

pub const NOT_INSTALLED: &str = "not installed";

pub struct Setup {
    pub hooks: Part,
    /// Our code inside the client, where it has that beside the hooks.
    pub plugin: Option<Part>,
    /// Where the client's version matters.
    pub client: Option<Client>,
    /// Where the person must approve the hooks, and the client says whether they have.
    pub trusted: Option<bool>,
    /// What stays unguarded for a cause that the person can't mend, in lines that fit the screen.
    pub limit: Option<&'static str>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Serialize)]
pub struct Part {
    pub state: &'static str,
    pub paths: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Client {
    /// Both are `None` where no client answers.
    pub version: Option<String>,
    pub new_enough: Option<bool>,
    #[serde(skip)]
    pub needed: &'static str,
}

#[derive(Serialize)]
pub struct Warning {
    pub kind: &'static str,
    pub problem: String,
    /// The files or names that it is about.
    pub subjects: Vec<String>,
    pub remedy: String,
}

impl Setup {
    pub fn new(hooks: Part, warnings: Vec<Warning>) -> Self {
        Self { hooks, plugin: None, client: None, trusted: None, limit: None, warnings }
    }

    pub fn absent() -> Self {
        Self::new(Part { state: NOT_INSTALLED, paths: Vec::new() }, Vec::new())
    }

    /// For hooks that lie at `path`. `switches` are the settings that turn them off.
    pub fn present(
        places: &Places,
        name: Name,
        path: &Path,
        is_current: bool,
        switches: Vec<Warning>,
    ) -> Self {
        let state = match (is_current, switches.iter().any(|switch| switch.kind == "turned-off")) {
            (_, true) => "turned off",
            (false, _) => "outdated",
            (true, _) => "installed",
        };
        let mut setup = Self::new(Part { state, paths: vec![places.display(path)] }, switches);
        if !is_current {
            let problem = format!(
                "The guard of {} is changed, from another release, or calls a program that has moved",
                name.title
            );
            let remedy = format!("Run: cc-redact install --agent {}", name.id);
            setup.warnings.push(Warning::new("not-installed", &problem, Vec::new(), &remedy));
        }
        setup
    }

    /// Whether the person has asked us to guard this agent.
    pub fn is_wanted(&self) -> bool {
        [&self.hooks].into_iter().chain(&self.plugin).any(|part| part.state != NOT_INSTALLED)
    }
}

impl Warning {
    pub fn new(kind: &'static str, problem: &str, subjects: Vec<String>, remedy: &str) -> Self {
        Self { kind, problem: problem.to_owned(), subjects, remedy: remedy.to_owned() }
    }

    /// No warning where there is nothing for it to be about.
    pub fn about(kind: &'static str, problem: &str, subjects: Vec<String>, remedy: &str) -> Option<Self> {
        (!subjects.is_empty()).then(|| Self::new(kind, problem, subjects, remedy))
    }

    pub fn turned_off(places: &Places, name: Name, setting: &str, file: &Path) -> Self {
        let problem = format!("{setting} turns the guard of {} off", name.title);
        Self::new("turned-off", &problem, vec![places.display(file)], "Take it out of that file")
    }
}

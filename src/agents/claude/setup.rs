//! Whether the guard is installed and switched on.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::marketplace::Plugin;
use super::plugin::{self, State};
use super::settings::switches::{self, Part::*, Switch};
use super::settings::{Review, layers, own_path};
use super::{events, version};
use crate::app::agents::setup::{Client, NOT_INSTALLED, Part, Setup, Warning};
use crate::app::message::printable;
use crate::app::places::Places;

const INSTALL: &str = "Run: cc-redact install";
const MANAGED_LIMIT: &str = "CLAUDE.md, mentioned files and all else that the client attaches aren't\n\
    masked under managed settings, until an administrator enables the plugin there";

/// All that the client's files say of us.
pub struct Standing<'a> {
    places: &'a Places,
    review: Review,
    pub plugin: Option<Plugin>,
    switches: Vec<Switch>,
    has_managed_settings: bool,
}

impl<'a> Standing<'a> {
    pub fn of(places: &'a Places) -> Self {
        let layers = layers::read(places);
        let plugin = Plugin::find(places, &layers);
        let switches = switches::find(places, &layers, plugin.as_ref());
        let sets_something =
            |layer: &layers::Layer| layer.settings.as_object().is_some_and(|all| !all.is_empty());
        let has_managed_settings = layers.iter().any(|layer| layer.is_managed && sets_something(layer));
        Self { places, review: Review::of_hooks(places, &layers), plugin, switches, has_managed_settings }
    }

    pub fn setup(&self) -> Result<Setup> {
        let (hooks, the_mod) = (self.hooks(), self.the_mod()?);
        let mut warnings = self.obstacles();
        warnings.extend(self.lack(&hooks, &the_mod));
        let version = version::installed();
        let new_enough = version.as_deref().map(version::is_new_enough);
        if new_enough == Some(false) {
            let remedy = format!("Update to {} or later: claude update", version::NEEDED);
            warnings.push(Warning::new(
                "old-client",
                "This Claude Code leaves some routes open",
                Vec::new(),
                &remedy,
            ));
        }
        // No file shows the client's flags, but the agent's shell shows whether the mod runs.
        let is_idle =
            the_mod.state == "installed" && env::var_os("CLAUDECODE").is_some() && !events::has_mod();
        warnings.extend((is_idle && warnings.is_empty()).then(|| {
            let remedy = "Start a new one, without --setting-sources, --restricted, --bare or --safe-mode";
            Warning::new(
                "turned-off",
                "The mod isn't running in this session of Claude Code",
                Vec::new(),
                remedy,
            )
        }));
        let client = Client { version, new_enough, needed: version::NEEDED };
        Ok(Setup {
            plugin: Some(the_mod),
            client: Some(client),
            limit: self.limit(),
            ..Setup::new(hooks, warnings)
        })
    }

    pub fn hooks(&self) -> Part {
        let state = if self.review.registered_in.is_empty() {
            NOT_INSTALLED
        } else if self.is_off(Hooks) {
            "turned off"
        } else if !self.review.missing_programs.is_empty() {
            "broken"
        } else if !self.review.missing_events.is_empty() {
            "incomplete"
        } else {
            "installed"
        };
        self.with_plugin(Part { state, paths: self.displayed(&self.review.registered_in) })
    }

    fn the_mod(&self) -> Result<Part> {
        let program = self.review.program.clone().map_or_else(own_path, Ok)?;
        let config_dir = &self.places.client.config_dir;
        let state = match plugin::state(config_dir, Path::new(&program)) {
            State::Missing => return Ok(self.with_plugin(Part { state: NOT_INSTALLED, paths: Vec::new() })),
            _ if self.is_off(Mod) => "turned off",
            _ if self.review.missing_programs.contains(&program) => "broken",
            State::Outdated => "outdated",
            State::Current => "installed",
        };
        Ok(self.with_plugin(Part { state, paths: self.displayed(&[plugin::folder(config_dir)]) }))
    }

    /// The marketplace's plugin does the work of either part.
    fn with_plugin(&self, mut part: Part) -> Part {
        let Some(plugin) = &self.plugin else { return part };
        let state = match (self.is_off(Plugin), plugin.has_program(self.places)) {
            (true, _) => "turned off",
            (_, false) => "broken",
            _ => "installed",
        };
        if part.state == NOT_INSTALLED || (state == "installed" && part.state != "broken") {
            part.paths.retain(|_| part.state == "installed");
            part.state = state;
            part.paths.push(format!("plugin {}", printable(&plugin.id)));
        }
        part
    }

    /// The worst of what `install` would mend.
    fn lack(&self, hooks: &Part, the_mod: &Part) -> Option<Warning> {
        let events = || self.review.missing_events.iter().map(|&event| event.to_owned()).collect();
        let (problem, subjects) = match (hooks.state, the_mod.state) {
            (NOT_INSTALLED, NOT_INSTALLED) => return None,
            (NOT_INSTALLED, _) => ("The hooks aren't installed, so the mod alone guards calls", Vec::new()),
            ("incomplete", _) => ("Hooks are missing", events()),
            (_, NOT_INSTALLED) => {
                ("Without the mod, the output of a failing command isn't masked", Vec::new())
            }
            (_, "outdated") => ("The mod isn't the one that this release writes", Vec::new()),
            _ => return None,
        };
        Some(Warning::new("not-installed", problem, subjects, INSTALL))
    }

    /// What keeps the guard from working even where it is installed.
    pub fn obstacles(&self) -> Vec<Warning> {
        let mut warnings = self.switched_off();
        warnings.extend(self.review.unreadable.iter().map(|(file, cause)| {
            let remedy = format!("Mend it, or Claude Code may ignore all of it: {cause}");
            Warning::new(
                "unreadable-settings",
                "Can't read settings",
                vec![self.places.display(file)],
                &remedy,
            )
        }));
        let lacks_program = self.plugin.as_ref().is_some_and(|plugin| !plugin.has_program(self.places));
        let mut programs =
            Vec::from_iter(self.review.missing_programs.iter().map(|program| printable(program)));
        programs
            .extend((lacks_program && self.review.registered_in.is_empty()).then(|| "cc-redact".to_owned()));
        let remedy = "Run install.sh, which puts it in ~/.local/bin and renews the hooks";
        warnings.extend(Warning::about(
            "missing-program",
            "The hooks can't find their program",
            programs,
            remedy,
        ));
        warnings.extend(Warning::about(
            "npm-hooks",
            "A hook still calls the npm package",
            self.displayed(&self.review.npm_in),
            "It can undo our views. Delete it, or run install [--project] to replace it",
        ));
        warnings
    }

    /// What the person is told when a session starts. `has_hooks` is false where the mod has found none.
    pub fn notices(&self, has_hooks: bool) -> Vec<String> {
        let line = |Warning { problem, subjects, remedy, .. }: Warning| {
            let place: String = subjects.iter().map(|file| format!(", in {file}")).collect();
            format!("{problem}{place}. {remedy}.")
        };
        let mut lines = Vec::from_iter(self.switched_off().into_iter().map(line));
        lines.extend((!has_hooks).then(|| {
            let cause =
                if lines.is_empty() { " `cc-redact status` or `claude doctor` says why." } else { "" };
            format!("the command hooks aren't running, so the mod guards calls in their place.{cause}")
        }));
        lines.extend(self.limit().map(|limit| limit.replace('\n', " ") + "."));
        lines
    }

    /// Only those switches whose parts the person has, and that nothing makes up for.
    fn switched_off(&self) -> Vec<Warning> {
        let matters = |part: &switches::Part| match (&self.plugin, *part) {
            (None, part) => part != Plugin,
            (Some(_), _) if !self.is_off(Plugin) => false,
            (Some(_), part) => (part == Plugin) == self.review.registered_in.is_empty(),
        };
        let warning = |switch: &Switch| {
            let part = match Vec::from_iter(switch.parts.iter().copied().filter(matters))[..] {
                [] => return None,
                [Hooks] => "the command hooks",
                [Mod] => "the mod",
                _ => "the guard",
            };
            let problem = format!("{} turns {part} off", switch.setting);
            Some(Warning::new("turned-off", &problem, self.displayed(switch.file.as_slice()), &switch.remedy))
        };
        self.switches.iter().filter_map(warning).collect()
    }

    /// With any managed settings, the client keeps what it attaches from the mods that a person has installed.
    fn limit(&self) -> Option<&'static str> {
        let has_mod = self.plugin.is_some() || plugin::folder(&self.places.client.config_dir).exists();
        let is_rolled_out = self.plugin.as_ref().is_some_and(|plugin| plugin.is_managed);
        let is_limited = self.has_managed_settings && has_mod && !is_rolled_out;
        (is_limited && self.switched_off().is_empty()).then_some(MANAGED_LIMIT)
    }

    fn is_off(&self, part: switches::Part) -> bool {
        self.switches.iter().any(|switch| switch.parts.contains(&part))
    }

    fn displayed(&self, files: &[PathBuf]) -> Vec<String> {
        files.iter().map(|file| self.places.display(file)).collect()
    }
}

//! The settings and variables that turn a part of the guard off. docs/install.md has the same as a table.

use std::env;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::layers::Layer;
use super::types;
use crate::app::agents::claude::marketplace::{MOD_ID, Plugin};
use crate::app::agents::launch::settings::is_on;
use crate::app::places::Places;

/// The two that `install` writes, and the marketplace's plugin, which holds both.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Hooks,
    Mod,
    Plugin,
}

pub struct Switch {
    pub setting: String,
    /// `None` for a variable of the environment.
    pub file: Option<PathBuf>,
    pub parts: Vec<Part>,
    pub remedy: String,
}

const TAKE_OUT: &str = "Take it out of that file";
const ROLL_OUT: &str = "Ask your administrator to enable the plugin cc-redact in managed settings";
const USE_PLUGIN: &str = "Install the plugin from a marketplace: claude plugin install cc-redact@cc-redact";

/// Each with the parts that it turns off, and whether a managed plugin outlasts it. The first two do what `--bare`
/// and `--safe-mode` do, and are also read from `env` in the user's settings.
const VARIABLES: [(&str, &[Part], bool); 3] = [
    ("CLAUDE_CODE_SIMPLE", &[Part::Hooks, Part::Mod, Part::Plugin], false),
    ("CLAUDE_CODE_SAFE_MODE", &[Part::Hooks, Part::Mod, Part::Plugin], true),
    ("CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG", &[Part::Mod], true),
];

pub fn find(places: &Places, layers: &[Layer], plugin: Option<&Plugin>) -> Vec<Switch> {
    let mut found =
        Found { is_plugin_managed: plugin.is_some_and(|plugin| plugin.is_managed), switches: Vec::new() };
    found.in_environment(places, layers);
    found.in_any_settings(layers, plugin);
    found.in_managed_settings(&Vec::from_iter(layers.iter().filter(|layer| layer.is_managed)), plugin);
    found.switches.extend(plugin.and_then(Plugin::lost_marketplace).map(|folder| Switch {
        setting: "A missing marketplace".to_owned(),
        file: Some(folder),
        parts: vec![Part::Plugin],
        remedy: "Put that folder back, or run: claude plugin marketplace add NEW-PATH".to_owned(),
    }));
    found.switches
}

struct Found {
    is_plugin_managed: bool,
    switches: Vec<Switch>,
}

impl Found {
    fn in_environment(&mut self, places: &Places, layers: &[Layer]) {
        for (name, parts, spares_managed) in VARIABLES {
            let counts = |layer: &&Layer| {
                parts.contains(&Part::Hooks)
                    && (layer.is_managed || layer.file.starts_with(&places.client.config_dir))
            };
            let set = layers
                .iter()
                .rev()
                .filter(counts)
                .find_map(|layer| Some((layer, layer.settings["env"][name].as_str()?)));
            match set {
                Some((layer, value)) if is_on(value) => {
                    self.add(name, Some(layer), parts, spares_managed, TAKE_OUT)
                }
                None if env::var(name).is_ok_and(|value| is_on(&value)) => {
                    self.add(
                        name,
                        None,
                        parts,
                        spares_managed,
                        "Unset that variable before you start Claude Code",
                    );
                }
                _ => {}
            }
        }
    }

    fn in_any_settings(&mut self, layers: &[Layer], plugin: Option<&Plugin>) {
        let all = Vec::from_iter(layers);
        if let Some((layer, Value::Bool(true))) = last(&all, "/disableAllHooks") {
            let parts = [Part::Hooks, Part::Mod, Part::Plugin];
            self.add("disableAllHooks", Some(layer), &parts, !layer.is_managed, TAKE_OUT);
        }
        if let Some((layer, Value::Bool(false))) = last(&all, &format!("/enabledPlugins/{MOD_ID}")) {
            self.add("enabledPlugins", Some(layer), &[Part::Mod], false, TAKE_OUT);
        }
        for layer in layers {
            let names_plugin = plugin.filter(|plugin| plugin.named_in == layer.file);
            if let Some(plugin) = names_plugin.filter(|plugin| !plugin.is_enabled) {
                let remedy =
                    format!("Run: claude plugin enable {}", crate::app::message::printable(&plugin.id));
                self.add("enabledPlugins", Some(layer), &[Part::Plugin], false, &remedy);
            }
            let has_hooks = layer.settings["hooks"].to_string().contains("cc-redact");
            let parts = Vec::from_iter(
                has_hooks.then_some(Part::Hooks).into_iter().chain(names_plugin.map(|_| Part::Plugin)),
            );
            // The client keeps the sound part of managed settings.
            for (name, kind) in
                types::mistyped(&layer.settings).into_iter().filter(|_| !layer.is_managed).take(1)
            {
                let remedy = format!("Make it {kind}: Claude Code ignores the whole file for that");
                self.add(name, Some(layer), &parts, false, &remedy);
            }
        }
    }

    fn in_managed_settings(&mut self, layers: &[&Layer], plugin: Option<&Plugin>) {
        if let Some((layer, Value::Bool(true))) = last(layers, "/allowManagedHooksOnly") {
            self.add(
                "allowManagedHooksOnly",
                Some(layer),
                &[Part::Hooks, Part::Mod, Part::Plugin],
                true,
                ROLL_OUT,
            );
        }
        if let Some((layer, value)) = last(layers, "/strictPluginOnlyCustomization") {
            let locks = |surface: &str| *value == true || entries(value).contains(&json!(surface));
            let parts: &[Part] = if locks("hooks") {
                &[Part::Hooks, Part::Mod]
            } else if locks("skills") {
                &[Part::Mod]
            } else {
                &[]
            };
            self.add("strictPluginOnlyCustomization", Some(layer), parts, false, USE_PLUGIN);
        }
        let own = plugin
            .filter(|plugin| plugin.source.is_object())
            .map(|plugin| (Part::Plugin, plugin.source.clone()));
        let sources = Vec::from_iter([(Part::Mod, json!({ "source": "skills-dir" }))].into_iter().chain(own));
        for (name, allows) in
            [("strictKnownMarketplaces", true), ("allowedMarketplaces", true), ("blockedMarketplaces", false)]
        {
            let Some((layer, _)) = last(layers, &format!("/{name}")) else { continue };
            let listed = Vec::from_iter(layers.iter().flat_map(|layer| entries(&layer.settings[name])));
            // Only the client can tell what a pattern matches.
            let has_pattern = listed
                .iter()
                .any(|entry| ["Pattern", "*"].iter().any(|sign| entry.to_string().contains(sign)));
            let is_off = |(part, source): &&(Part, Value)| {
                listed.contains(&source) != allows && !(allows && has_pattern && *part == Part::Plugin)
            };
            let parts = Vec::from_iter(sources.iter().filter(is_off).map(|(part, _)| *part));
            self.add(name, Some(layer), &parts, false, ROLL_OUT);
        }
    }

    fn add(
        &mut self,
        setting: &str,
        layer: Option<&Layer>,
        parts: &[Part],
        spares_managed: bool,
        remedy: &str,
    ) {
        let is_spared = |part: &Part| *part == Part::Plugin && spares_managed && self.is_plugin_managed;
        let parts = Vec::from_iter(parts.iter().copied().filter(|part| !is_spared(part)));
        if !parts.is_empty() {
            let file = layer.map(|layer| layer.file.clone());
            self.switches.push(Switch {
                setting: setting.to_owned(),
                file,
                parts,
                remedy: remedy.to_owned(),
            });
        }
    }
}

/// A later word on a setting replaces an earlier one.
fn last<'a>(layers: &[&'a Layer], pointer: &str) -> Option<(&'a Layer, &'a Value)> {
    layers
        .iter()
        .rev()
        .find_map(|layer| Some((*layer, layer.settings.pointer(pointer).filter(|value| !value.is_null())?)))
}

fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

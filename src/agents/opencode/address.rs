//! OpenCode has an address for each provider, and the person can switch between them. So we stand before each
//! one that we can, and turn the others off. Settings in its variable win over all files but an administrator's.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use crate::app::agents::launch::Launch;
use crate::app::agents::launch::settings::{self, fields, is_on, name_of};
use crate::app::message::printable;
use crate::app::sys;

const CONTENT: &str = "OPENCODE_CONFIG_CONTENT";
const MANAGED: &str = if sys::IS_MACOS { "/Library/Application Support/opencode" } else { "/etc/opencode" };
const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
/// A provider, the variable with its key, the one that moves it, and its usual address.
const KNOWN: [(&str, &str, &str, &str); 8] = [
    ("anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "https://api.anthropic.com/v1"),
    ("deepseek", "DEEPSEEK_API_KEY", "", "https://api.deepseek.com"),
    ("google", "GOOGLE_GENERATIVE_AI_API_KEY", "", "https://generativelanguage.googleapis.com/v1beta"),
    ("groq", "GROQ_API_KEY", "", "https://api.groq.com/openai/v1"),
    ("mistral", "MISTRAL_API_KEY", "", "https://api.mistral.ai/v1"),
    ("openai", "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1"),
    ("openrouter", "OPENROUTER_API_KEY", "", "https://openrouter.ai/api/v1"),
    ("xai", "XAI_API_KEY", "", "https://api.x.ai/v1"),
];

pub fn redirect(launch: &mut Launch) -> Result<()> {
    launch.refuse_remote(&["--attach", "attach"])?;
    let first = launch.arguments.0.first().filter(|word| *word != "run" && launch.folder.join(word).is_dir());
    let folder = launch.arguments.values(&["--dir"]).pop().map(Into::into).or(first.cloned());
    launch.folder.extend(folder);

    let mut given = settings::parse_json(CONTENT, &launch.variable(CONTENT).unwrap_or_default())?;
    let mut config = configuration(launch)?;
    settings::merge(&mut config, given.clone());
    let logins = settings::json(&launch.path("XDG_DATA_HOME", ".local/share").join("opencode/auth.json"))?;
    ensure!(
        fields(&logins).all(|(_, login)| login["type"] != "wellknown"),
        "it gets settings from your organisation's server, and those may name another address"
    );

    let mut covered = Map::new();
    for (name, address) in addresses(launch, &config, &logins) {
        let setting = format!("provider.{}.options.baseURL", printable(&name));
        covered.insert(name, json!({ "options": { "baseURL": launch.stand_before(&setting, &address)? } }));
    }
    let model =
        launch.arguments.values(&["-m", "--model"]).pop().or(config["model"].as_str().map(Into::into));
    let chosen = model.map(|model| expanded(launch, &model).split('/').next().unwrap_or_default().to_owned());
    ensure!(
        chosen.as_ref().map_or(!covered.is_empty(), |name| covered.contains_key(name)),
        "{} needs an API key, unsigned requests, and its address in provider.NAME.options.baseURL",
        chosen.map_or("a provider".into(), |name| format!("the provider {}", printable(&name)))
    );
    let names: Vec<_> = covered.keys().collect();
    settings::merge(&mut given, json!({ "enabled_providers": names, "provider": covered }));
    launch.set(CONTENT, given.to_string());
    launch.exempt_us_from_proxies();
    Ok(())
}

/// The providers in use that we can stand before. A login by OAuth brings code that picks its own address.
fn addresses(launch: &Launch, config: &Value, logins: &Value) -> Vec<(String, String)> {
    let with_key = KNOWN.iter().filter(|(_, key, ..)| launch.variable(key).is_some()).map(|(name, ..)| *name);
    let mut names: Vec<&str> = fields(&config["provider"])
        .chain(fields(logins))
        .map(|(name, _)| name.as_str())
        .chain(with_key)
        .collect();
    names.sort_unstable();
    names.dedup();
    let address = |name: &str| {
        let provider = &config["provider"][name];
        let is_enabled =
            config["enabled_providers"].as_array().is_none_or(|list| list.contains(&name.into()));
        let signs = [name, provider["npm"].as_str().unwrap_or_default()].concat().contains("bedrock");
        if !is_enabled || signs || logins[name]["type"] == "oauth" {
            return None;
        }
        let setting = |value: &Value| Some(expanded(launch, value.as_str()?)).filter(|text| !text.is_empty());
        let usual = || {
            let (_, _, variable, address) = KNOWN.iter().find(|(known, ..)| *known == name)?;
            Some(launch.variable(variable).unwrap_or((*address).into()))
        };
        let differs_by_model =
            fields(&provider["models"]).any(|(_, model)| model["provider"]["api"].is_string());
        setting(&provider["options"]["baseURL"])
            .or_else(|| setting(&provider["api"]).or_else(usual).filter(|_| !differs_by_model))
    };
    names.into_iter().filter_map(|name| Some((name.to_owned(), address(name)?))).collect()
}

/// Fills in each `{env:NAME}`.
fn expanded(launch: &Launch, text: &str) -> String {
    let mut pieces = text.split("{env:");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
        done + &launch.variable(name).unwrap_or_default() + rest
    })
}

fn configuration(launch: &Launch) -> Result<Value> {
    for file in FILES.map(|name| Path::new(MANAGED).join(name)) {
        let managed = settings::json(&file)?;
        let overrides_us = managed["provider"].is_object() || managed["enabled_providers"].is_array();
        ensure!(!overrides_us, "{} sets the providers, and nothing overrides that", name_of(&file));
    }

    let in_folder = |folder: PathBuf| FILES.map(|name| folder.join(name));
    let global = launch.path("XDG_CONFIG_HOME", ".config").join("opencode");
    let top = launch.folder.ancestors().position(|folder| folder.join(".git").exists());
    let skips_project = launch.variable("OPENCODE_DISABLE_PROJECT_CONFIG").is_some_and(|value| is_on(&value));
    let levels = if skips_project { 0 } else { top.map_or(usize::MAX, |top| top + 1) };
    let upwards: Vec<&Path> = launch.folder.ancestors().take(levels).collect();

    let mut files = vec![global.join("config.json")];
    files.extend(in_folder(global));
    files.extend(launch.variable("OPENCODE_CONFIG").map(PathBuf::from));
    files.extend(upwards.iter().rev().flat_map(|folder| in_folder(folder.into())));
    files.extend(
        upwards.iter().chain([&&*launch.home]).flat_map(|folder| in_folder(folder.join(".opencode"))),
    );
    files.extend(
        launch.variable("OPENCODE_CONFIG_DIR").into_iter().flat_map(|folder| in_folder(folder.into())),
    );
    let mut config = json!({});
    for file in files {
        settings::merge(&mut config, settings::json(&file)?);
    }
    Ok(config)
}

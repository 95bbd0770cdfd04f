//! Codex takes each provider's address from its configuration, where `-c` wins over all files but an
//! administrator's. A project's own file can't set one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item};

use crate::app::agents::launch::settings::{self, fields, name_of};
use crate::app::agents::launch::{Launch, Route, bears_on_network, exempts_us, split};
use crate::app::message::printable;

const SYSTEM: &str = "/etc/codex";
const BUILT_IN: &str = "openai";
const API: &str = "https://api.openai.com/v1";
/// Only the requests of a ChatGPT login have this header. The login may lie in a keyring, or change meanwhile.
const CHATGPT: (&str, &str) = ("chatgpt-account-id", "https://chatgpt.com/backend-api/codex");

pub fn redirect(launch: &mut Launch) -> Result<()> {
    launch.refuse_remote(&["--cloud", "--remote", "cloud", "queue", "remote-control"])?;
    ensure!(
        !launch.arguments.has(&["--oss"]),
        "--oss has an address of its own. Define it in [model_providers]"
    );
    let home = launch.path("CODEX_HOME", ".codex");
    let config = configuration(launch, &home)?;
    load_variables(launch, &home.join(".env"))?;
    launch.folder.extend(launch.arguments.values(&["-C", "--cd"]).pop());

    let chosen = config["model_provider"].as_str().unwrap_or(BUILT_IN);
    let mut ours = vec![("model_provider".to_owned(), chosen.to_owned())];
    ours.push(("openai_base_url".into(), route(launch, "openai_base_url", &config["openai_base_url"])?));
    // A subagent or a resumed session may use another provider than the chosen one.
    let mut is_covered = chosen == BUILT_IN;
    for (name, _) in fields(&config["model_providers"]).filter(|(name, provider)| can_cover(name, provider)) {
        let key = format!("model_providers.{name}.base_url");
        let address = route(launch, &printable(&key), &config["model_providers"][name]["base_url"])?;
        ours.push((key, address));
        is_covered |= name == chosen;
    }
    if !is_covered {
        bail!(
            "the provider {} signs its requests, or has no address in [model_providers]",
            printable(chosen)
        );
    }
    for (key, value) in ours {
        launch.arguments.append(["-c".into(), format!("{key}={}", json!(value)).into()]);
    }
    launch.exempt_us_from_proxies();
    Ok(())
}

/// `-c` can't name a key that has a dot.
fn can_cover(name: &str, provider: &Value) -> bool {
    provider["aws"].is_null() && !name.starts_with("amazon-bedrock") && !name.contains(['.', '='])
}

/// Arguments show in the list of processes, so the address keeps its path to itself.
fn route(launch: &mut Launch, setting: &str, address: &Value) -> Result<String> {
    let route = match address.as_str().filter(|address| !address.is_empty()) {
        Some(address) => {
            let (origin, path) = split(setting, address)?;
            Route { address: format!("{origin}{}", path.trim_end_matches('/')), by_header: None }
        }
        None => Route { address: API.into(), by_header: Some(CHATGPT) },
    };
    Ok(launch.add_route(route))
}

fn configuration(launch: &Launch, home: &Path) -> Result<Value> {
    let system = Path::new(SYSTEM);
    let managed = system.join("managed_config.toml");
    let is_address = |key: &str| key.starts_with("model_provider") || key == "openai_base_url";
    if let Some((key, _)) = fields(&read(&managed)?).find(|(key, _)| is_address(key)) {
        bail!("{} sets {key}, and nothing overrides that", name_of(&managed));
    }

    let mut files: Vec<PathBuf> = vec![system.join("config.toml")];
    files.extend((!launch.arguments.has(&["--ignore-user-config"])).then(|| home.join("config.toml")));
    let profile = launch.arguments.values(&["-p", "--profile"]).pop();
    files.extend(profile.map(|name| home.join(format!("{name}.config.toml"))));
    let mut config = json!({});
    for file in files {
        settings::merge(&mut config, read(&file)?);
    }
    for option in launch.arguments.values(&["-c", "--config"]) {
        let Some((key, text)) = option.split_once('=') else { continue };
        let value =
            text.trim().parse().map_or_else(|_| text.trim().into(), |value| as_json(&Item::Value(value)));
        settings::merge(&mut config, key.trim().rsplit('.').fold(value, |inner, key| json!({ key: inner })));
    }
    Ok(config)
}

fn read(file: &Path) -> Result<Value> {
    let document = settings::text(file)?.parse::<DocumentMut>().ok();
    Ok(as_json(document.with_context(|| format!("{} isn't valid TOML", name_of(file)))?.as_item()))
}

/// Only tables and strings matter here.
fn as_json(item: &Item) -> Value {
    match item.as_table_like() {
        Some(table) => table.iter().map(|(key, item)| (key, as_json(item))).collect(),
        None => item.as_str().into(),
    }
}

/// This file wins over the shell.
fn load_variables(launch: &mut Launch, file: &Path) -> Result<()> {
    for (name, value) in settings::variables(file)?.into_iter().filter(|(name, _)| bears_on_network(name)) {
        let overrides_us = name.eq_ignore_ascii_case("NO_PROXY") && !exempts_us(&value);
        ensure!(!overrides_us, "{name} in {} lacks 127.0.0.1. Add it there", name_of(file));
        launch.environment.insert(name, value);
    }
    Ok(())
}

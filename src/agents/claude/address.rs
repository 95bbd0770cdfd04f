//! Claude Code takes its address from a variable. `env` in its settings wins over the shell, and `--settings`
//! wins over all settings but an administrator's.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::settings::layers::managed_files;
use crate::app::agents::launch::settings::{self, fields, is_on, name_of};
use crate::app::agents::launch::{Launch, bears_on_network, exempts_us};

const ADDRESS: &str = "ANTHROPIC_BASE_URL";
const SOCKET: &str = "ANTHROPIC_UNIX_SOCKET";
/// Each chooses a provider that doesn't use that address. Bedrock also signs its bodies.
const PROVIDERS: [&str; 6] = [
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_GATEWAY",
];
const REMOTE: [&str; 11] = [
    "--bg",
    "--background",
    "--cloud",
    "--desktop",
    "--environment",
    "--remote",
    "--tmux",
    "agents",
    "attach",
    "respawn",
    "ultrareview",
];

pub fn redirect(launch: &mut Launch) -> Result<()> {
    launch.refuse_remote(&REMOTE)?;
    let config_dir = launch.path("CLAUDE_CONFIG_DIR", ".claude");
    load_files(launch, &config_dir)?;
    let mut given = given_settings(launch)?;
    launch.environment.extend(variables(&given));
    for file in managed_files(&config_dir) {
        for (name, value) in variables(&settings::json(&file)?) {
            let overrides_us =
                name == ADDRESS || (name.eq_ignore_ascii_case("NO_PROXY") && !exempts_us(&value));
            ensure!(!overrides_us, "{} sets {name}, and nothing overrides that", name_of(&file));
            launch.environment.insert(name, value);
        }
    }

    let is_chosen = |name: &&str| launch.variable(name).is_some_and(|value| *name == SOCKET || is_on(&value));
    if let Some(name) = PROVIDERS.into_iter().chain([SOCKET]).find(is_chosen) {
        bail!("{name} is set, and that provider isn't reached through {ADDRESS}");
    }
    launch.take_over(ADDRESS, "https://api.anthropic.com")?;
    launch.exempt_us_from_proxies();

    // The client reads its settings again when they change, so the providers are pinned too.
    let mut pinned = json!(launch.overrides);
    PROVIDERS.into_iter().chain([SOCKET]).for_each(|name| pinned[name] = "".into());
    settings::merge(&mut given, json!({ "env": pinned }));
    let file = launch.private_file(&given.to_string())?.into();
    launch.arguments.prepend(["--settings".into(), file]);
    Ok(())
}

fn variables(settings: &Value) -> impl Iterator<Item = (String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    fields(&settings["env"]).map(move |(name, value)| (name.clone(), text(value)))
}

/// Takes in the variables of the user's and the project's settings, the weakest first.
fn load_files(launch: &mut Launch, config_dir: &Path) -> Result<()> {
    let state = settings::json(&launch.path("CLAUDE_CONFIG_DIR", "").join(".claude.json"))?;
    launch.environment.extend(variables(&state));
    let is_accepted =
        |folder: &Path| state["projects"][&*folder.to_string_lossy()]["hasTrustDialogAccepted"] == true;
    let is_trusted = launch.arguments.has(&["-p", "--print"])
        || !io::stdout().is_terminal()
        || launch.folder.ancestors().any(is_accepted);

    let sources = launch.arguments.values(&["--setting-sources"]).pop();
    let is_read =
        |source: &str| sources.as_ref().is_none_or(|list| list.split(',').any(|one| one.trim() == source));
    let files = [
        ("user", config_dir.join("settings.json")),
        ("project", launch.folder.join(".claude/settings.json")),
        ("local", launch.folder.join(".claude/settings.local.json")),
    ];
    for (_, file) in files.iter().filter(|(source, _)| is_read(source)) {
        for (name, value) in variables(&settings::json(file)?) {
            // A cloned repository must not get the user's key before the client has asked about it.
            ensure!(
                is_trusted || file.starts_with(config_dir) || !(name == ADDRESS || bears_on_network(&name)),
                "{} sets {name}, and you haven't trusted this folder in Claude Code yet",
                name_of(file)
            );
            launch.environment.insert(name, value);
        }
    }
    Ok(())
}

/// The client reads only the last `--settings`, so the user's are carried over into ours.
fn given_settings(launch: &mut Launch) -> Result<Value> {
    match launch.arguments.take("--settings") {
        Some(text) if text.trim_start().starts_with('{') => settings::parse_json("--settings", &text),
        Some(name) => {
            let file = launch.folder.join(name);
            ensure!(file.exists(), "the file of --settings doesn't exist");
            let given = settings::json(&file)?;
            let rules = given["permissions"].to_string().replace("(//", "");
            ensure!(
                !["Read(/", "Edit(/", "Write(/"].iter().any(|start| rules.contains(start)),
                "{} has a rule whose path starts at that file's folder, which a copy would change. \
                 Write the whole path, after //",
                name_of(&file)
            );
            Ok(given)
        }
        None => Ok(json!({})),
    }
}

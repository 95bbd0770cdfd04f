//! Where the client keeps its files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::settings::types;
use crate::app::places::{ClientFiles, Places, folder_in};
use crate::app::{paths, sys};

/// The places of this call. `cwd` is the agent's working directory, where it isn't ours.
pub fn locate(cwd: Option<&Path>) -> Result<Places> {
    Places::find(cwd, folder_in("CLAUDE_PROJECT_DIR").as_deref(), client_files)
}

pub fn client_files(home: &Path, launch: &Path) -> ClientFiles {
    let moved = folder_in("CLAUDE_CONFIG_DIR");
    let config_dir = moved.clone().unwrap_or_else(|| home.join(".claude"));
    let in_project = [".claude/settings.json", ".claude/settings.local.json"].map(|name| launch.join(name));
    ClientFiles {
        credentials: config_dir.join(".credentials.json"),
        settings: [config_dir.join("settings.json")].into_iter().chain(in_project).collect(),
        watched: vec![moved.as_deref().unwrap_or(home).join(".claude.json")],
        plugin: config_dir.join("skills/cc-redact"),
        config_dir,
        guard_settings,
        is_saved_output,
    }
}

/// Our hooks, and the switches and variables that would turn them or the mod off or mislead them.
fn guard_settings(text: &str) -> Option<String> {
    const VARIABLES: [&str; 9] = [
        "CC_REDACT",
        "CLAUDE_CODE_RESTRICT",
        "CLAUDE_CONFIG",
        "CLAUDE_PROJECT",
        "CLAUDE_CODE_SIMPLE",
        "CLAUDE_CODE_SAFE",
        "XDG_",
        "HOME",
        "PATH",
    ];
    let settings: Value = if text.trim().is_empty() { json!({}) } else { serde_json::from_str(text).ok()? };
    let fields = |name: &str| settings[name].as_object().into_iter().flatten();
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let mut ours = Vec::new();
    for (event, groups) in fields("hooks") {
        for group in items(groups) {
            let hooks =
                items(&group["hooks"]).into_iter().filter(|hook| hook.to_string().contains("cc-redact"));
            ours.extend(hooks.map(|hook| json!([event, group["matcher"], hook])));
        }
    }
    let variables = fields("env").filter(|(name, _)| VARIABLES.iter().any(|start| name.starts_with(start)));
    let plugins = fields("enabledPlugins").filter(|(name, _)| name.contains("cc-redact"));
    ours.extend(variables.chain(plugins).map(|field| json!(field)));
    Some(
        json!([ours, settings["disableAllHooks"] == true, types::mistyped(&settings).is_empty()]).to_string(),
    )
}

/// Large results lie under the config folder, and the output of background tasks under the temp folder.
fn is_saved_output(places: &Places, real: &Path) -> bool {
    let lies_in = |root: PathBuf, folder: &str| {
        real.starts_with(paths::resolve(&root))
            && real.parent().is_some_and(|parent| parent.ends_with(folder))
    };
    lies_in(places.client.config_dir.join("projects"), "tool-results")
        || temp_folders(places).any(|temp| lies_in(temp, "tasks"))
}

/// Where the client's own temp folder may be, the likeliest first.
pub(super) fn temp_folders(places: &Places) -> impl Iterator<Item = PathBuf> {
    let parents = [folder_in("CLAUDE_CODE_TMPDIR"), Some(places.temp_dir()), Some(sys::TEMP_FOLDER.into())];
    parents.into_iter().flatten().map(|parent| parent.join(format!("claude-{}", sys::user_id())))
}

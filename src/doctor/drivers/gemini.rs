//! Gemini CLI, in a trusted folder. Every tool runs unasked.

use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::{Driver, Neutral, OwnCall, flags};
use crate::app::agents::gemini::Gemini;
use crate::app::doctor::apis::content;
use crate::app::doctor::{Scene, Step, Turn};

pub const DRIVER: Driver =
    Driver { agent: &Gemini, api: &content::API, start, approve: None, translate: Some(translate), delegate };

const SETTINGS: &str = "~/.gemini/settings.json";

fn start(command: &mut Command, scene: &Scene, turn: &Turn, url: &str) -> Result<()> {
    let mut settings = scene.read(SETTINGS).map_or(Ok(json!({})), |text| serde_json::from_str(&text))?;
    settings["security"]["auth"]["selectedType"] = "gemini-api-key".into();
    settings["privacy"]["usageStatisticsEnabled"] = false.into();
    if let Some((name, [program, arguments @ ..])) = turn.server {
        settings["mcpServers"][name] = json!({ "command": program, "args": arguments });
    }
    scene.write(SETTINGS, settings.to_string())?;
    command
        .env("GOOGLE_GEMINI_BASE_URL", url)
        .env("GEMINI_API_KEY", "dummy")
        .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
        .env("GEMINI_CLI_NO_RELAUNCH", "1")
        .args(flags(turn, &["--resume", "latest"]))
        .args(["--approval-mode", "yolo", "--prompt", &turn.prompt]);
    Ok(())
}

fn translate(call: Neutral) -> OwnCall {
    let (name, input) = match call {
        Neutral::Command(line) => ("run_shell_command", json!({ "command": line })),
        Neutral::Read(path) => ("read_file", json!({ "file_path": path })),
        Neutral::Search { pattern, path } => ("grep_search", json!({ "pattern": pattern, "dir_path": path })),
        Neutral::Write { path, content } => ("write_file", json!({ "file_path": path, "content": content })),
        Neutral::Edit { path, old, new } => (
            "replace",
            json!({ "file_path": path, "instruction": "Change it.", "old_string": old, "new_string": new }),
        ),
        Neutral::Mcp { server, tool } => return (format!("mcp_{server}_{tool}"), json!({})),
    };
    (name.into(), input)
}

fn delegate(task: &str) -> (Step, Option<Step>) {
    (Step::call("invoke_agent", json!({ "agent_name": "generalist", "prompt": task })), None)
}

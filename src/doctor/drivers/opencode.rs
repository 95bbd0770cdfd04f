//! OpenCode, with Anthropic as its provider. Every tool runs unasked.

use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::{Driver, Neutral, OwnCall};
use crate::app::agents::opencode::OpenCode;
use crate::app::doctor::apis::messages;
use crate::app::doctor::{Scene, Step, Turn};

pub const DRIVER: Driver = Driver {
    agent: &OpenCode,
    api: &messages::API,
    start,
    approve: None,
    translate: Some(translate),
    delegate,
};

fn start(command: &mut Command, _: &Scene, turn: &Turn, url: &str) -> Result<()> {
    let options = json!({ "baseURL": format!("{url}/v1"), "apiKey": "dummy" });
    let mut settings = json!({ "model": "anthropic/claude-sonnet-4-5", "provider": { "anthropic": { "options": options } } });
    if let Some((name, server)) = turn.server {
        settings["mcp"][name] = json!({ "type": "local", "command": server });
    }
    command
        .env("OPENCODE_CONFIG_CONTENT", settings.to_string())
        .envs(
            ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD"]
                .map(|name| (format!("OPENCODE_DISABLE_{name}"), "1")),
        )
        // Before it loads a plugin, the client waits for an npm install of its own.
        .env("npm_config_offline", "true")
        .args(["run", &turn.prompt, "--auto"])
        .args(&turn.flags);
    Ok(())
}

fn translate(call: Neutral) -> OwnCall {
    let (name, input) = match call {
        Neutral::Command(line) => ("bash", json!({ "command": line })),
        Neutral::Read(path) => ("read", json!({ "filePath": path })),
        Neutral::Search { pattern, path } => ("grep", json!({ "pattern": pattern, "path": path })),
        Neutral::Write { path, content } => ("write", json!({ "filePath": path, "content": content })),
        Neutral::Edit { path, old, new } => {
            ("edit", json!({ "filePath": path, "oldString": old, "newString": new }))
        }
        Neutral::Mcp { server, tool } => return (format!("{server}_{tool}"), json!({})),
    };
    (name.into(), input)
}

fn delegate(task: &str) -> (Step, Option<Step>) {
    (
        Step::call(
            "task",
            json!({ "description": "Scripted task", "prompt": task, "subagent_type": "general" }),
        ),
        None,
    )
}

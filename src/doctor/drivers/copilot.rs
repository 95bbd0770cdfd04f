//! Copilot CLI, offline and in a trusted folder. Every tool runs unasked.

use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::{Driver, Neutral, OwnCall};
use crate::app::agents::copilot::Copilot;
use crate::app::doctor::apis::messages;
use crate::app::doctor::{Scene, Step, Turn};

pub const DRIVER: Driver = Driver {
    agent: &Copilot,
    api: &messages::API,
    start,
    approve: None,
    translate: Some(translate),
    delegate,
};

fn start(command: &mut Command, scene: &Scene, turn: &Turn, url: &str) -> Result<()> {
    if let Some((name, [program, arguments @ ..])) = turn.server {
        let server = json!({ "type": "local", "command": program, "args": arguments, "tools": ["*"] });
        scene.write("~/.copilot/mcp-config.json", json!({ "mcpServers": { name: server } }).to_string())?;
    }
    command
        .env("COPILOT_PROVIDER_BASE_URL", url)
        .env("COPILOT_PROVIDER_TYPE", "anthropic")
        .env("COPILOT_PROVIDER_API_KEY", "dummy")
        .env("COPILOT_MODEL", "claude-sonnet-4.5")
        .args(["-p", &turn.prompt, "--allow-all-tools", "--allow-all-paths"])
        // The client refuses this flag for a conversation that it continues.
        .args(turn.flags.iter().all(|flag| flag != "--continue").then_some("--trust-folder"))
        .args(&turn.flags);
    Ok(())
}

fn translate(call: Neutral) -> OwnCall {
    let (name, input) = match call {
        Neutral::Command(line) => ("bash", json!({ "command": line, "description": "Run a command" })),
        Neutral::Read(path) => ("view", json!({ "path": path })),
        Neutral::Search { pattern, path } => {
            ("grep", json!({ "pattern": pattern, "paths": path, "output_mode": "content" }))
        }
        Neutral::Write { path, content } => ("create", json!({ "path": path, "file_text": content })),
        Neutral::Edit { path, old, new } => ("edit", json!({ "path": path, "old_str": old, "new_str": new })),
        Neutral::Mcp { server, tool } => return (format!("{server}-{tool}"), json!({})),
    };
    (name.into(), input)
}

fn delegate(task: &str) -> (Step, Option<Step>) {
    let input = json!({
        "name": "scripted", "description": "Scripted task", "prompt": task, "agent_type": "general-purpose", "mode": "sync",
    });
    (Step::call("task", input), None)
}

//! Claude Code. A call that its allow rules don't cover is refused.

use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::Driver;
use crate::app::agents::claude::Claude;
use crate::app::doctor::apis::messages;
use crate::app::doctor::{Scene, Step, Turn};

pub const DRIVER: Driver =
    Driver { agent: &Claude, api: &messages::API, start, approve: None, translate: None, delegate };

fn start(command: &mut Command, scene: &Scene, turn: &Turn, url: &str) -> Result<()> {
    command
        .env("ANTHROPIC_BASE_URL", url)
        .env("ANTHROPIC_API_KEY", "dummy")
        .env("CLAUDE_CODE_TMPDIR", &scene.temp)
        .env("CLAUDE_CODE_MAX_RETRIES", "1")
        .env("CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL", "1")
        .args(["-p", &turn.prompt, "--permission-mode", "default"])
        .args(&turn.flags);
    if !turn.allowed.is_empty() {
        command.args(["--allowedTools", &turn.allowed]);
    }
    if let Some((name, [program, arguments @ ..])) = turn.server {
        let config = json!({ "mcpServers": { name: { "command": program, "args": arguments } } });
        command.args(["--mcp-config", &config.to_string()]);
    }
    Ok(())
}

fn delegate(task: &str) -> (Step, Option<Step>) {
    let input = json!({
        "description": "Scripted task", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false,
    });
    (Step::call("Agent", input), None)
}

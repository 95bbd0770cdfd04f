//! Codex. Commands run unasked in its sandbox, and what needs approval is refused.

use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;
use toml_edit::{Array, DocumentMut, value};

use super::{Driver, Neutral, OwnCall, flags};
use crate::app::agents::codex::{Codex, trust};
use crate::app::doctor::apis::responses;
use crate::app::doctor::scene::PATIENCE;
use crate::app::doctor::{Scene, Step, Turn};
use crate::app::message::shell_word;

pub const DRIVER: Driver = Driver {
    agent: &Codex,
    api: &responses::API,
    start,
    approve: Some(approve),
    translate: Some(translate),
    delegate,
};

const CONFIG: &str = "~/.codex/config.toml";

fn start(command: &mut Command, scene: &Scene, turn: &Turn, url: &str) -> Result<()> {
    configure(scene, |config| {
        config["model_provider"] = value("scripted");
        config["model_providers"]["scripted"]["name"] = value("scripted");
        config["model_providers"]["scripted"]["base_url"] = value(format!("{url}/v1"));
        // The sandbox would leave its mount points in the machine's own temp folder.
        config["sandbox_workspace_write"]["exclude_slash_tmp"] = value(true);
        if let Some((name, [program, arguments @ ..])) = turn.server {
            config["mcp_servers"][name]["command"] = value(program);
            config["mcp_servers"][name]["args"] = value(Array::from_iter(arguments));
            config["mcp_servers"][name]["default_tools_approval_mode"] = value("approve");
        }
    })?;
    // Commands run in a login shell, which resets the PATH.
    scene.write("~/.profile", "PATH=\"$HOME/.local/bin:$PATH\"\n")?;
    command.arg("exec").args(trust::OFFLINE).args(["--sandbox", "workspace-write"]);
    command.args(flags(turn, &["resume", "--last"])).arg(&turn.prompt);
    Ok(())
}

/// Records what the person's review would. Only a scene's throw-away home ever gets this from us.
fn approve(scene: &Scene) -> Result<()> {
    let hooks = trust::ask(scene.bare_client(), PATIENCE).context("Codex didn't list its hooks")?;
    configure(scene, |config| {
        for hook in hooks {
            config["hooks"]["state"][&hook.key]["trusted_hash"] = value(hook.current_hash);
        }
    })
}

fn configure(scene: &Scene, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
    let mut config = scene.read(CONFIG).unwrap_or_default().parse()?;
    change(&mut config);
    scene.write(CONFIG, config.to_string())
}

fn translate(call: Neutral) -> OwnCall {
    let command = |line: &str| ("exec_command".into(), json!({ "cmd": line }));
    let patch =
        |body: String| ("apply_patch".into(), json!(format!("*** Begin Patch\n{body}*** End Patch\n")));
    let marked = |mark, text: &str| text.lines().flat_map(|line| [mark, line, "\n"]).collect::<String>();
    match call {
        Neutral::Command(line) => command(line),
        Neutral::Read(path) => command(&format!("cat {}", shell_word(&path))),
        Neutral::Search { pattern, path } => {
            command(&format!("rg -n {} {}", shell_word(pattern), shell_word(&path)))
        }
        Neutral::Write { path, content } => patch(format!("*** Add File: {path}\n{}", marked("+", content))),
        Neutral::Edit { path, old, new } => {
            patch(format!("*** Update File: {path}\n@@\n{}{}", marked("-", old), marked("+", new)))
        }
        Neutral::Mcp { server, tool } => (format!("mcp__{server}__{tool}"), json!({})),
    }
}

fn delegate(task: &str) -> (Step, Option<Step>) {
    let start =
        Step::call("spawn_agent", json!({ "task_name": "scripted", "message": task, "fork_turns": "none" }));
    (start, Some(Step::call("wait_agent", json!({ "timeout_ms": PATIENCE.as_millis() }))))
}

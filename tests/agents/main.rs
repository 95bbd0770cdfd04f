//! The other agents, by the events that their clients send and the files that they read.

#[path = "../support/mod.rs"]
mod support;

mod calls;
mod patches;
mod prompts;
mod senders;
mod setup;

use serde_json::{Value, json};
use support::{Reply, SECRET, Sandbox};

const AGENTS: [&str; 4] = ["codex", "gemini", "opencode", "copilot"];

fn project() -> Sandbox {
    Sandbox::with_git(&[
        (".env", &format!("# Shop\nPORT=3000\nTOKEN={SECRET}\n")),
        ("app.js", &format!("const token = '{SECRET}';\nconst retries = 2;\n")),
        ("api/.keep", ""),
    ])
}

/// Sends an event under the agent's own name for it, out of these four.
fn send(sandbox: &Sandbox, agent: &str, names: [&str; 4], mut event: Value) -> Reply {
    let name = names[AGENTS.iter().position(|known| *known == agent).unwrap()];
    event["cwd"] = json!(sandbox.project);
    if agent == "copilot" {
        return sandbox.run_with(&["hook", agent, name], event.to_string());
    }
    event["hook_event_name"] = name.into();
    sandbox.run_with(&["hook", agent], event.to_string())
}

fn call(agent: &str, tool: &str, input: Value) -> Value {
    match agent {
        "opencode" => json!({"tool": tool, "args": input}),
        "copilot" => json!({"toolName": tool, "toolArgs": input}),
        _ => json!({"tool_name": tool, "tool_input": input}),
    }
}

fn before(sandbox: &Sandbox, agent: &str, (tool, input): (&str, Value)) -> (String, String) {
    verdict(&send(
        sandbox,
        agent,
        ["PreToolUse", "BeforeTool", "before", "preToolUse"],
        call(agent, tool, input),
    ))
}

/// Copilot's lines for the person come before the answer.
fn answer(reply: &Reply) -> Value {
    assert_eq!(reply.code, 0, "{reply:?}");
    reply.stdout.lines().last().map_or(Value::Null, |line| serde_json::from_str(line).unwrap())
}

/// `pass`, `ask`, `deny` or `block`, and the reason.
fn verdict(reply: &Reply) -> (String, String) {
    let answer = answer(reply);
    let first = |pointers: &[&str]| pointers.iter().find_map(|pointer| answer.pointer(pointer)?.as_str());
    let decision = first(&["/hookSpecificOutput/permissionDecision", "/permissionDecision", "/decision"]);
    let reasons = [
        "/hookSpecificOutput/permissionDecisionReason",
        "/permissionDecisionReason",
        "/reason",
        "/deny",
        "/responseContent",
    ];
    let reason = first(&reasons);
    (
        decision.unwrap_or(if reason.is_some() { "deny" } else { "pass" }).into(),
        reason.unwrap_or_default().into(),
    )
}

fn shell(agent: &str, line: &str) -> (&'static str, Value) {
    let tool = match agent {
        "codex" => "Bash",
        "gemini" => "run_shell_command",
        _ => "bash",
    };
    (tool, json!({"command": line}))
}

fn write(agent: &str, path: &str, text: &str) -> (&'static str, Value) {
    let added: String = text.lines().flat_map(|line| ["+", line, "\n"]).collect();
    match agent {
        "codex" => (
            "apply_patch",
            json!({"command": format!("*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch")}),
        ),
        "gemini" => ("write_file", json!({"file_path": path, "content": text})),
        "opencode" => ("write", json!({"filePath": path, "content": text})),
        _ => ("create", json!({"path": path, "file_text": text})),
    }
}

/// What a question becomes.
fn question(agent: &str) -> &'static str {
    if matches!(agent, "gemini" | "copilot") { "ask" } else { "deny" }
}

//! env-sync through the built binary, on real git repositories.

#[path = "../client_support/mod.rs"]
mod client_support;
#[path = "../support/mod.rs"]
mod support;

mod cli;
mod client;
mod commits;
mod declared;
mod files;
mod findings;
mod gate;

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use support::{Reply, Sandbox, finish};

const COMMIT: &str = "git add -A && git commit -qm Change";
const PAY: &str = "// Payments\ncharge(process.env.STRIPE_KEY);\n";
const ENTRY: &str = "STRIPE_KEY (src/pay.ts:2)";

/// A repository with one commit, which holds a template.
fn project() -> Sandbox {
    let sandbox = Sandbox::with_git(&[(".env.example", "PORT=3000\n"), (".gitignore", ".env\n")]);
    sandbox.sh(COMMIT);
    sandbox
}

/// The same with `ENTRY` open.
fn with_finding() -> Sandbox {
    let sandbox = project();
    assert_eq!(entries(&commit(&sandbox, &[("src/pay.ts", PAY)])), ENTRY);
    sandbox
}

fn call(line: &str) -> Value {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let id = format!("command-{}", CALLS.fetch_add(1, Ordering::Relaxed));
    json!({"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": id})
}

/// Runs a command between its two events, and returns the answer to the second.
fn agent(sandbox: &Sandbox, line: &str) -> Reply {
    let call = call(line);
    let before = sandbox.event("PreToolUse", call.clone());
    assert_eq!(before.decision(), "pass", "{line}: {}", before.reason());
    let has_failed = finish(sandbox.command("bash").args(["-c", line]), b"").code != 0;
    sandbox.event(if has_failed { "PostToolUseFailure" } else { "PostToolUse" }, call)
}

fn commit(sandbox: &Sandbox, files: &[(&str, &str)]) -> Reply {
    files.iter().for_each(|(name, content)| sandbox.write(name, content));
    agent(sandbox, COMMIT)
}

/// The list in the note for the model.
fn entries(reply: &Reply) -> String {
    assert_eq!((reply.code, reply.stderr.as_str()), (0, ""));
    let note = reply.note();
    let line = note.lines().find(|line| line.starts_with("env-sync:")).unwrap_or_default();
    line.splitn(3, ": ").nth(2).unwrap_or_default().to_owned()
}

fn turn_end(sandbox: &Sandbox) -> Reply {
    sandbox.event("Stop", json!({}))
}

fn prompt(sandbox: &Sandbox) -> Reply {
    sandbox.event("UserPromptSubmit", json!({"prompt": "Go on"}))
}

/// The answers to one event that comes from several installs at once.
fn in_parallel(sandbox: &Sandbox, event: &str, fields: &Value) -> Vec<Reply> {
    std::thread::scope(|scope| {
        let hooks: Vec<_> = (0..3).map(|_| scope.spawn(|| sandbox.event(event, fields.clone()))).collect();
        hooks.into_iter().map(|hook| hook.join().unwrap()).collect()
    })
}

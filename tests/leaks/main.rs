//! `cc-redact leaks`, on stores written by hand and by the real clients.

#[path = "../client_support/mod.rs"]
mod client_support;
#[path = "../support/mod.rs"]
mod support;

mod clients;
mod databases;
mod scrub;
mod search;

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use support::{OTHER_SECRET, SECRET, Sandbox};

const TRANSCRIPT: &str = "~/.claude/projects/shop/one.jsonl";
const MASK: &str = "{{REDACTED:DB_PASSWORD}}";

fn project() -> Sandbox {
    Sandbox::new(&[(".env", &format!("PORT=3000\nDB_PASSWORD={SECRET}\nSMTP_PASSWORD={OTHER_SECRET}\n"))])
}

/// Writes a file that has been quiet since 2020.
fn store(sandbox: &Sandbox, name: &str, content: impl AsRef<[u8]>) {
    sandbox.write(name, content);
    let time = SystemTime::UNIX_EPOCH + Duration::new(1_600_000_000, 123_456_789);
    File::open(sandbox.path(name)).unwrap().set_modified(time).unwrap();
}

/// A line of Claude Code's with a tool's result, as it was sent and as the tool gave it.
fn result(sent: &str, raw: &str) -> String {
    let message = json!({"role": "user", "content": [{"type": "tool_result", "content": sent}]});
    let row = json!({"type": "user", "message": message, "toolUseResult": {"stdout": raw}, "timestamp": "2026-11-02T09:30:00.000Z"});
    format!("{row}\n")
}

fn sent(text: &str) -> String {
    result(text, "")
}

fn github_token() -> String {
    ["ghp", "_", &support::drawn(&mut fastrand::Rng::with_seed(7), 36)].concat()
}

fn report(sandbox: &Sandbox) -> Value {
    sandbox.run(&["leaks", "--json"]).json()
}

/// Each leak as `KEY exposure`.
fn summary(report: &Value) -> Vec<String> {
    let line =
        |leak: &Value| format!("{} {}", leak["key"].as_str().unwrap(), leak["exposure"].as_str().unwrap());
    report["leaks"].as_array().unwrap().iter().map(line).collect()
}

fn found(sandbox: &Sandbox) -> Vec<String> {
    summary(&report(sandbox))
}

fn scrub(sandbox: &Sandbox) -> Value {
    let reply = sandbox.run(&["leaks", "--scrub", "--yes", "--json"]);
    assert!(reply.code < 2 && !reply.stderr.contains(SECRET), "{reply:?}");
    reply.json()
}

/// Why each file was left alone.
fn left(report: &Value) -> Vec<&str> {
    report["left"].as_array().unwrap().iter().map(|step| step["why"].as_str().unwrap()).collect()
}

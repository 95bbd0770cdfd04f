//! Runs the tests of the mod's panes, which are in JavaScript, against the installed mod and the built program.

mod client_support;
mod support;

use std::env;

use serde_json::json;
use support::{Sandbox, finish};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/agents/claude/plugin/tests/panes.js");

#[test]
fn the_panes_work() {
    let folders = env::var_os("PATH").unwrap_or_default();
    let Some(node) = env::split_paths(&folders).map(|folder| folder.join("node")).find(|node| node.is_file())
    else {
        return client_support::skip();
    };
    let sandbox = Sandbox::with_git(&[(".env.example", ""), ("pay.js", "pay(process.env.PAY_URL)\n")]);
    assert_eq!(sandbox.run(&["install"]).code, 0);
    let commit = "git add . && git commit -qm Pay";
    let call = json!({"tool_name": "Bash", "tool_input": {"command": commit}, "tool_use_id": "commit"});
    sandbox.event("PreToolUse", call.clone());
    sandbox.sh(commit);
    sandbox.event("PostToolUse", call);

    let reply = finish(sandbox.command(node.to_str().unwrap()).arg(TESTS), b"");

    assert_eq!(reply.code, 0, "{}{}", reply.stdout, reply.stderr);
}

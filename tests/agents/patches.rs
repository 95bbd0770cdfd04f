//! A patch is judged for each of its files, in every client that takes one.

use serde_json::json;

use crate::support::{OTHER_SECRET, Sandbox};
use crate::{before, project};

fn passes(sandbox: &Sandbox, body: &str) -> bool {
    let patch = format!("*** Begin Patch\n*** Add File: first.md\n+harmless\n{body}\n*** End Patch\n");
    let calls = [
        ("codex", json!({"command": patch})),
        ("codex", json!({"command": patch.replace('\n', "\r\n")})),
        ("opencode", json!({"patchText": patch})),
        ("copilot", json!(patch)),
    ];
    let verdicts = calls.map(|(agent, input)| before(sandbox, agent, ("apply_patch", input)).0 == "pass");
    assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{body}: {verdicts:?}");
    verdicts[0]
}

#[test]
fn each_way_to_harm_a_secret_or_the_guard_is_stopped() {
    let sandbox = project();
    sandbox.write(
        "~/.codex/config.toml",
        "[mcp_servers.db]\nenabled = true\n[hooks.state.ours]\nenabled = true\n",
    );
    sandbox.write("draft.json", r#"{"disableAllHooks": true}"#);
    for body in [
        "*** Add File: .env\n+A=1",
        "  *** Delete File: .env  ",
        "*** Update File: api/../.env\n@@\n-PORT=3000\n+PORT=1",
        "*** Update File: .env\n*** Move to: notes.txt",
        "*** Update File: app.js\n*** Move to: .env",
        "*** Update File: draft.json\n*** Move to: .claude/settings.json",
        "*** Update File: app.js\n@@\n const token = '{{REDACTED:TOKEN}}';\n-const retries = 2;",
        "*** Update File: app.js\n@@\n+log('{{REDACTED:TOKEN}}');",
        "*** Update File: ~/.codex/config.toml\n@@ [hooks.state.ours]\n-enabled = true\n+enabled = false",
        "*** Delete File: ~/.codex/config.toml",
    ] {
        assert!(!passes(&sandbox, body), "{body}");
    }
}

#[test]
fn ordinary_changes_pass() {
    let sandbox = project();
    sandbox.write(".npmrc", format!("fund=true\n\n_authToken={OTHER_SECRET}\n"));
    for body in [
        "*** Update File: app.js\n@@\n-const retries = 2;\n+const retries = 5;\n*** End of File",
        "*** Update File: .npmrc\n@@\n-fund=true\n+fund=false\n",
        "*** Update File: api/.keep\n*** Move to: web/.keep",
        "*** Delete File: api/.keep",
        "*** Add File: docs/patches.md\n+*** Delete File: .env",
    ] {
        assert!(passes(&sandbox, body), "{body}");
    }
}

//! Tools that we don't know by name are guarded by what their calls hold.

mod support;

use serde_json::json;
use support::{SECRET, Sandbox, drawn};

#[test]
fn a_call_is_judged_by_its_paths_and_its_content() {
    let token = format!("ghp{}{}", '_', drawn(&mut fastrand::Rng::with_seed(1), 36));
    let sandbox = Sandbox::new(&[
        (".env", &format!("API_KEY={SECRET}\n")),
        ("app.js", SECRET),
        ("token.md", &token),
        ("a.md", "a"),
    ]);
    let mask = "{{REDACTED:API_KEY}}";
    let calls = [
        ("deny", "mcp__fs__write_file", json!({"path": ".env", "content": "A=1"})),
        ("deny", "mcp__fs__store", json!({"filePath": "app.js", "contents": mask})),
        ("deny", "mcp__fs__edit_file", json!({"path": ".env", "edits": [{"oldText": "a", "newText": "b"}]})),
        (
            "deny",
            "mcp__fs__write_many",
            json!({"files": [{"path": "a.md", "content": "b"}, {"path": "app.js", "content": mask}]}),
        ),
        ("deny", "mcp__fs__move_file", json!({"source": "a.md", "destination": ".env"})),
        ("deny", "mcp__fs__delete_file", json!({"path": ".env"})),
        ("deny", "mcp__fs__read_multiple_files", json!({"paths": ["a.md", ".env"]})),
        ("deny", "SendUserFile", json!({"files": ["a.md", ".env"]})),
        ("deny", "mcp__drive__uploadFile", json!({"local_path": "app.js"})),
        ("deny", "mcp__site__publish", json!({"path": "."})),
        ("ask", "Artifact", json!({"file_path": "token.md"})),
        ("ask", "mcp__fs__write_file", json!({"path": ".redactcc", "content": "!*"})),
        ("pass", "mcp__fs__write_file", json!({"path": "a.md", "content": "b"})),
        ("pass", "mcp__fs__get_file_info", json!({"path": ".env"})),
        ("pass", "mcp__upload__read_file", json!({"path": "app.js"})),
        ("pass", "mcp__chat__send_message", json!({"text": "see .env"})),
        ("pass", "SendUserFile", json!({"files": ["a.md"]})),
        ("pass", "Glob", json!({"path": ".env", "pattern": "*"})),
    ];
    for (expected, tool, input) in calls {
        assert_eq!(sandbox.before(tool, input.clone()).decision(), expected, "{tool} {input}");
    }
    sandbox.write(".redactcc.toml", "[rules]\nsend = \"off\"\n");
    assert_eq!(sandbox.before("SendUserFile", json!({"files": [".env"]})).decision(), "pass");
}

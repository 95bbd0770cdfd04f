//! Pins the text of each refusal and question. `UPDATE_SNAPSHOTS=1` rewrites the snapshot.

mod support;

use std::{env, fs};

use serde_json::{Value, json};
use support::{BINARY, SECRET, Sandbox};

fn edit(path: &str, old: &str, new: &str) -> Value {
    json!({"file_path": path, "old_string": old, "new_string": new})
}

#[test]
fn refusals_and_questions_read_as_in_the_snapshot() {
    let sandbox = Sandbox::with_git(&[
        (".env", &format!("TOKEN={SECRET}\n")),
        ("{key}.key", "made-up\n"),
        (".npmrc", &format!("_authToken={SECRET}\n")),
        ("app.js", &format!("const token = '{SECRET}';\n")),
    ]);
    let mask = "{{REDACTED:TOKEN}}";
    let bash = |command: &str| ("Bash", json!({"command": command}));
    let calls = [
        ("Read", json!({"file_path": "{key}.key"})),
        ("Grep", json!({"path": ".env", "output_mode": "content"})),
        ("Edit", edit(".env", "a", "b")),
        ("Edit", edit("{key}.key", "a", "b")),
        ("Edit", edit("app.js", mask, "b")),
        ("Edit", edit(".npmrc", mask, "b")),
        ("Write", json!({"file_path": ".redactcc", "content": "!*"})),
        ("Write", json!({"file_path": ".npmrc", "content": ""})),
        ("Write", json!({"file_path": "app.js", "content": mask})),
        ("Write", json!({"file_path": "new.js", "content": mask})),
        bash(&format!("echo '{mask}' > app.js")),
        bash("cc-redact unset .env TOKEN"),
        bash("cc-redact unset \"$FILE\" TOKEN"),
        bash("cc-redact env-sync off"),
        bash("base64 .env"),
        bash("cc-redact uninstall; git push --force origin main"),
    ];
    let mut said = String::new();
    for (tool, input) in calls {
        let reply = sandbox.before(tool, input.clone());
        said += &format!("> {tool} {input}\n{}: {}\n\n", reply.decision(), reply.reason().trim_end());
    }
    said += &format!("> @.env\n{}\n", sandbox.event("UserPromptSubmit", json!({"prompt": "@.env"})).reason());
    said += &format!("> 2 MB\n{}\n", sandbox.bash(&"a".repeat(2 << 20)).reason());
    let said = said.replace(BINARY, "cc-redact");

    let snapshot = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/wording.txt");
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(snapshot, &said).unwrap();
    }
    assert_eq!(said, fs::read_to_string(snapshot).unwrap());
}

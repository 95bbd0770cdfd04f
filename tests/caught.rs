//! A secret that a text gives away stays masked, under a name of its own, and usable.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};
use support::{OTHER_SECRET, SECRET, Sandbox};

fn login(sandbox: &Sandbox, token: &str) -> String {
    sandbox.output_of("./login", &format!("access_token={token}"))
}

fn store(sandbox: &Sandbox) -> PathBuf {
    let files = sandbox.files_in(&sandbox.path("~/.local/state/cc-redact/caught"));
    files.into_iter().find(|file| file.extension().is_none()).unwrap()
}

fn let_a_day_pass(sandbox: &Sandbox) {
    let mut stored: Value = serde_json::from_slice(&fs::read(store(sandbox)).unwrap()).unwrap();
    for secret in stored["secrets"].as_array_mut().unwrap() {
        secret["caught_at"] = (secret["caught_at"].as_u64().unwrap() - 24 * 60 * 60).into();
    }
    fs::write(store(sandbox), stored.to_string()).unwrap();
}

#[test]
fn it_is_masked_bare_in_the_same_text_and_later() {
    let sandbox = Sandbox::new(&[]);
    let mask = "{{REDACTED:access_token}}";
    assert_eq!(
        sandbox.output_of("./login", &format!("got {SECRET}\naccess_token={SECRET}")),
        format!("got {mask}\naccess_token={mask}")
    );
    assert_eq!(sandbox.output_of("make", &format!("401 for {SECRET}")), format!("401 for {mask}"));
}

#[test]
fn two_values_never_share_a_name() {
    let sandbox = Sandbox::new(&[]);
    let names = [SECRET, OTHER_SECRET, SECRET].map(|token| login(&sandbox, token));
    assert_eq!(
        names,
        ["", "-2", ""].map(|number| format!("access_token={{{{REDACTED:access_token{number}}}}}"))
    );

    let_a_day_pass(&sandbox);
    assert_eq!(sandbox.output_of("make", SECRET), SECRET);
    assert!(login(&sandbox, OTHER_SECRET).ends_with("access_token-3}}"));
    assert!(!fs::read_to_string(store(&sandbox)).unwrap().contains(SECRET));
}

#[test]
fn a_name_never_equals_a_known_keys() {
    let sandbox = Sandbox::new(&[(".env", &format!("access_token={OTHER_SECRET}\n"))]);
    assert!(login(&sandbox, SECRET).ends_with("access_token-2}}"));

    let sandbox = Sandbox::new(&[]);
    login(&sandbox, SECRET);
    sandbox.write(".env", format!("access_token={OTHER_SECRET}\n"));
    assert_eq!(sandbox.output_of("make", SECRET), "{{REDACTED:access_token-2}}");
}

#[test]
fn use_prints_only_this_projects_caught_secrets() {
    let mut sandbox = Sandbox::new(&[(".env", &format!("API_KEY={OTHER_SECRET}\n"))]);
    login(&sandbox, SECRET);
    assert_eq!(sandbox.run(&["use", "access_token"]).stdout, format!("{SECRET}\n"));
    let fails = |sandbox: &Sandbox, name: &str, cause: &str| {
        let reply = sandbox.run(&["use", name]);
        assert!(reply.code == 1 && reply.stdout.is_empty() && reply.stderr.contains(cause), "{reply:?}");
    };
    fails(&sandbox, "API_KEY", "comes from a file");
    let project = std::mem::replace(&mut sandbox.project, sandbox.temp.clone());
    fails(&sandbox, "access_token", "unknown in this project");
    sandbox.project = project;
    let_a_day_pass(&sandbox);
    fails(&sandbox, "access_token", "expired");
}

#[test]
fn the_shell_rules_let_use_feed_a_command_but_not_print() {
    let sandbox = Sandbox::new(&[]);
    let feeds = "curl -H \"Authorization: Bearer $(cc-redact use access_token)\" localhost";
    assert_eq!(sandbox.bash(feeds).decision(), "pass");
    assert_eq!(
        sandbox.bash("cc-redact use access_token").decision(),
        sandbox.bash("gh auth token").decision()
    );
}

#[test]
fn set_saves_it_by_its_mask_and_nothing_else_saves_the_mask() {
    let sandbox = Sandbox::new(&[("client.js", &format!("const access_token = '{SECRET}';\n"))]);
    login(&sandbox, SECRET);
    for file in ["client.js", "new.js"] {
        let write = json!({"file_path": file, "content": "const a = '{{REDACTED:access_token}}';\n"});
        assert_eq!(sandbox.before("Write", write).decision(), "deny", "{file}");
    }
    assert_eq!(sandbox.run(&["set", ".env", "SHOP_TOKEN", "{{REDACTED:access_token}}"]).code, 0);
    assert_eq!(sandbox.text(".env"), format!("SHOP_TOKEN={SECRET}\n"));
}

#[test]
fn the_note_says_how_to_use_it_once() {
    let sandbox = Sandbox::new(&[]);
    let note = |token: &str| {
        sandbox
            .event("PostToolUse", json!({"tool_name": "Bash", "tool_response": format!("token={token}")}))
            .note()
    };
    let first = note(SECRET);
    assert!(first.contains(" use NAME") && first.contains(" set FILE KEY"), "{first}");
    assert_eq!(note(OTHER_SECRET), "");
}

#[test]
fn the_store_is_private_and_protected_and_only_the_user_can_turn_it_off() {
    let off = "[caught]\nenabled = false\n";
    let sandbox = Sandbox::new(&[(".redactcc.toml", off)]);
    login(&sandbox, SECRET);
    assert_eq!(fs::metadata(store(&sandbox)).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sandbox.read(store(&sandbox).to_str().unwrap()), None);

    sandbox.write("~/.config/cc-redact/config.toml", off);
    sandbox.event("SessionStart", json!({}));
    assert!(!login(&sandbox, OTHER_SECRET).contains(OTHER_SECRET));
    let stored = fs::read_to_string(store(&sandbox)).unwrap();
    assert!(!stored.contains(SECRET) && !stored.contains(OTHER_SECRET));
}

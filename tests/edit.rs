//! The edit guard, and what the hook makes of odd input.

mod support;

use serde_json::json;
use support::Sandbox;

#[test]
fn each_editing_tool_is_refused_on_a_protected_file() {
    let sandbox = Sandbox::new(&[(".env", "A=1\n")]);
    for (tool, field, name) in [
        ("Edit", "file_path", ".env"),
        ("Write", "file_path", "new/.env.local"),
        ("NotebookEdit", "notebook_path", "a.env"),
    ] {
        let reply = sandbox.before(tool, json!({field: sandbox.path(name)}));
        assert_eq!((reply.code, reply.stdout.as_str()), (2, ""), "{tool}");
        assert!(reply.stderr.contains(&format!("`!{name}`")), "{}", reply.stderr);
    }
}

#[test]
fn the_line_that_a_refusal_names_frees_the_file() {
    let sandbox = Sandbox::new(&[]);
    let write = || sandbox.before("Write", json!({"file_path": "app/[id] #1/.env", "content": "A=1"}));
    let line = write().stderr.rsplit('`').nth(1).unwrap().to_owned();
    sandbox.write(".redactcc", line);
    assert_eq!(write().decision(), "pass");
}

#[test]
fn the_guard_can_be_tried_by_hand() {
    let sandbox = Sandbox::new(&[]);
    let cases = [
        (r#"{"tool_input":{"file_path":".env.local"}}"#, 2),
        (r#"{"tool_input":{"file_path":"src/app.py"}}"#, 0),
        (r#"{"tool_input":{"file_path":".env.example"}}"#, 0),
        (r#"{"tool_input":{"file_path":""}}"#, 2),
        (r#"{"tool_input":{"file_path":7}}"#, 2),
        (r#"{"tool_input":"#, 2),
        ("{}", 2),
        ("[]", 2),
        ("", 2),
        (r#"{"hook_event_name":"Novel"}"#, 0),
        (r#"{"tool_name":"Novel","tool_input":{"file_path":".env"}}"#, 0),
    ];
    for (event, code) in cases {
        let reply = sandbox.run_with(&[], event);
        assert_eq!((reply.code, reply.is_silent()), (code, code == 0), "{event}: {reply:?}");
    }
}

#[test]
fn a_file_name_cant_fake_a_line_of_the_message() {
    let reply = Sandbox::new(&[]).before("Write", json!({"file_path": "a\n\u{1b}[2J.env"}));
    assert_eq!(reply.stderr.lines().count(), 1);
    assert!(!reply.stderr.contains('\u{1b}'));
}

#[test]
fn the_guards_own_configuration_needs_the_persons_word() {
    let sandbox = Sandbox::new(&[(".redactcc", "")]);
    sandbox.sh("ln -s .redactcc notes.txt");
    let names = [
        ".redactcc",
        ".redactcc.toml",
        "notes.txt",
        "~/.config/cc-redact/config.toml",
        "~/.claude/skills/cc-redact/hooks/register.js",
    ];
    for name in names {
        assert_eq!(
            sandbox.before("Write", json!({"file_path": name, "content": "x"})).decision(),
            "ask",
            "{name}"
        );
    }
}

#[test]
fn the_clients_settings_may_change_while_our_hooks_stay() {
    let hooks =
        json!({"PreToolUse": [{"matcher": "Read", "hooks": [{"type": "command", "command": "cc-redact"}]}]});
    let sandbox = Sandbox::new(&[("~/.claude/settings.json", &json!({"hooks": hooks}).to_string())]);
    let write = |name: &str, settings: serde_json::Value| {
        sandbox.before("Write", json!({"file_path": name, "content": settings.to_string()})).decision()
    };
    assert_eq!(write("~/.claude/settings.json", json!({"hooks": hooks, "model": "x"})), "pass");
    assert_eq!(write(".claude/settings.local.json", json!({"permissions": {}})), "pass");
    assert_eq!(write("~/.claude/settings.json", json!({"model": "x"})), "ask");
    assert_eq!(write(".claude/settings.local.json", json!({"disableAllHooks": true})), "ask");
    assert_eq!(write(".claude/settings.json", json!({"env": {"XDG_CONFIG_HOME": "/x"}})), "ask");
    let narrow = json!({"file_path": "~/.claude/settings.json", "old_string": "Read", "new_string": "None"});
    assert_eq!(sandbox.before("Edit", narrow).decision(), "ask");
}

//! Reads, edits, commands and their results.

use serde_json::json;

use crate::support::SECRET;
use crate::{AGENTS, answer, before, call, project, question, send, shell, verdict, write};

const AFTER: [&str; 4] = ["PostToolUse", "AfterTool", "after", "postToolUse"];

#[test]
fn a_protected_read_is_refused_with_the_lines_of_the_view_that_it_asked_for() {
    let sandbox = project();
    for (agent, read) in [
        ("gemini", ("read_file", json!({"file_path": ".env", "start_line": 3, "end_line": 3}))),
        ("opencode", ("read", json!({"filePath": ".env", "offset": 3, "limit": 1}))),
        ("copilot", ("view", json!({"path": ".env", "view_range": [3, -1]}))),
    ] {
        let (decision, reason) = before(&sandbox, agent, read);
        assert!(decision == "deny" && reason.ends_with("\n\nTOKEN={{REDACTED}}\n"), "{agent}: {reason}");
    }
}

#[test]
fn a_long_view_is_cut_and_says_how_to_get_the_rest() {
    let sandbox = project();
    sandbox.write(".env", String::from_iter((0..2000).map(|number| format!("KEY_{number}=é\n"))));
    let (_, reason) = before(&sandbox, "copilot", ("view", json!({"path": ".env"})));
    assert!(reason.len() < 9000 && reason.ends_with("view .env` prints it all]"), "{reason}");
}

#[test]
fn writes_are_guarded_in_each_agents_words() {
    let sandbox = project();
    for (agent, tool) in
        AGENTS.into_iter().zip(["apply_patch", "the replace tool", "the edit tool", "the edit tool"])
    {
        assert_eq!(before(&sandbox, agent, write(agent, "notes.md", "new")).0, "pass", "{agent}");
        assert_eq!(before(&sandbox, agent, write(agent, ".env", "A=1")).0, "deny", "{agent}");
        let (decision, reason) = before(&sandbox, agent, write(agent, "app.js", "{{REDACTED:TOKEN}}"));
        assert!(decision == "deny" && reason.contains(&format!("use {tool} on")), "{agent}: {reason}");
    }
}

#[test]
fn a_search_is_refused_for_any_protected_file_that_it_names() {
    let sandbox = project();
    for (agent, search) in [
        ("gemini", ("grep_search", json!({"pattern": "=", "include_pattern": ".env*"}))),
        ("opencode", ("grep", json!({"pattern": "=", "path": ".env"}))),
        ("copilot", ("rg", json!({"pattern": "=", "paths": ["api", ".env"], "output_mode": "content"}))),
    ] {
        assert_eq!(before(&sandbox, agent, search).0, "deny", "{agent}");
    }
}

#[test]
fn a_client_that_cannot_ask_refuses_and_says_who_can_go_on() {
    let sandbox = project();
    for agent in AGENTS {
        let (decision, reason) = before(&sandbox, agent, shell(agent, "cc-redact uninstall"));
        assert_eq!(decision, question(agent));
        assert_eq!(reason.contains("The person can do this themselves"), decision == "deny", "{reason}");
    }
}

#[test]
fn a_command_is_judged_in_its_own_folder() {
    let sandbox = project();
    let line = "base64 ../.env";
    assert_eq!(before(&sandbox, "opencode", ("bash", json!({"command": line, "workdir": "api"}))).0, "deny");
    assert_eq!(
        before(&sandbox, "gemini", ("run_shell_command", json!({"command": line, "dir_path": "api"}))).0,
        "deny"
    );
}

#[test]
fn codex_keeps_the_projects_secrets_in_a_command_that_runs_elsewhere() {
    let sandbox = project();
    let event = json!({"hook_event_name": "PostToolUse", "cwd": sandbox.temp, "tool_name": "Bash", "tool_response": SECRET});
    assert!(
        verdict(&sandbox.run_with(&["hook", "codex"], event.to_string())).1.contains("{{REDACTED:TOKEN}}")
    );
}

#[test]
fn a_result_is_replaced_only_when_it_holds_a_secret() {
    let sandbox = project();
    for agent in AGENTS {
        let after = |text: &str| {
            let mut event = call(agent, "db_get", json!({}));
            let parts = json!([{"type": "text", "text": text}]);
            match agent {
                "codex" => event["tool_response"] = json!({"content": parts}),
                "gemini" => event["tool_response"] = json!({"llmContent": parts, "returnDisplay": text}),
                "opencode" => event["value"] = json!({"content": parts}),
                _ => event["toolResult"] = json!({"textResultForLlm": text}),
            }
            send(&sandbox, agent, AFTER, event)
        };
        assert!(matches!(after("all is well").stdout.trim(), "" | "{}"), "{agent}");
        let masked = after(&format!("née {SECRET}"));
        assert!(
            answer(&masked).to_string().contains("née {{REDACTED:TOKEN}}") && !masked.stdout.contains(SECRET),
            "{masked:?}"
        );
        assert_eq!(masked.stdout.is_ascii(), agent == "gemini");
    }
}

#[test]
fn copilot_waits_for_a_command_unless_it_is_meant_to_run_on() {
    let sandbox = project();
    let changed = |input| {
        answer(&send(&sandbox, "copilot", ["preToolUse"; 4], call("copilot", "bash", input)))["modifiedArgs"]
            .clone()
    };
    assert_eq!(changed(json!({"command": "npm test"})), json!({"command": "npm test", "initial_wait": 600}));
    assert!(changed(json!({"command": "npm start", "mode": "async"})).is_null());
}

#[test]
fn every_agents_hook_settings_are_guarded_against_every_agent() {
    let sandbox = project();
    let changes = [
        ("~/.claude/settings.json", r#"{"disableAllHooks": true}"#),
        ("~/.codex/hooks.json", "{}"),
        ("~/.codex/config.toml", "[hooks.state.ours]\nenabled = false"),
        (".codex/config.toml", "features.hooks = false"),
        ("~/.gemini/extensions/cc-redact/hooks/hooks.json", "{}"),
        (".gemini/settings.json", "// Ours\n{\"hooksConfig\": {\"enabled\": false}}"),
        ("~/.config/opencode/plugins/cc-redact.js", ""),
        (".opencode/plugins/other.js", ""),
        ("opencode.json", r#"{"plugin": ["other"]}"#),
        ("~/.copilot/hooks/cc-redact.json", "{}"),
        (".github/copilot/settings.json", r#"{"disableAllHooks": true}"#),
    ];
    for (path, text) in changes {
        assert_eq!(
            sandbox.before("Write", json!({"file_path": path, "content": text})).decision(),
            "ask",
            "{path}"
        );
        for agent in AGENTS {
            assert_eq!(
                before(&sandbox, agent, write(agent, path, text)).0,
                question(agent),
                "{agent}: {path}"
            );
            assert_eq!(
                before(&sandbox, agent, shell(agent, &format!("echo > {path}"))).0,
                question(agent),
                "{agent}: {path}"
            );
        }
    }
    for (path, text) in [
        (".codex/config.toml", "model = 'x'"),
        (".gemini/settings.json", "{}"),
        ("opencode.json", r#"{"model": "x"}"#),
        ("src/hooks/use.js", ""),
    ] {
        assert_eq!(before(&sandbox, "codex", write("codex", path, text)).0, "pass", "{path}");
    }
}

#[test]
fn settings_are_guarded_by_their_real_path_too() {
    let sandbox = project();
    sandbox.sh("mkdir -p ~/dots/gemini ~/.codex && ln -s dots/gemini ~/.gemini && echo {} > ~/dots/mine.json && ln -s ../dots/mine.json ~/.codex/hooks.json");
    for path in ["~/dots/mine.json", "~/dots/gemini/extensions/cc-redact/gemini-extension.json"] {
        assert_eq!(before(&sandbox, "gemini", write("gemini", path, "{}")).0, "ask", "{path}");
    }
    assert_eq!(sandbox.bash("mv ~/.codex ~/.codex-old").decision(), "ask");
}

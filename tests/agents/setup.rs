//! `install`, `uninstall` and `status` for the other agents.

use serde_json::{Value, json};

use crate::support::{BINARY, Sandbox, finish};
use crate::{AGENTS, project, verdict};

const FILES: [&str; 4] = [
    "~/.codex/hooks.json",
    "~/.gemini/extensions/cc-redact/hooks/hooks.json",
    "~/.config/opencode/plugins/cc-redact.js",
    "~/.copilot/hooks/cc-redact.json",
];

/// With no client on the PATH.
fn machine(files: &[(&str, &str)]) -> Sandbox {
    let mut sandbox = Sandbox::new(files);
    sandbox.set_env("PATH", sandbox.path("~/bin").to_str().unwrap());
    sandbox
}

fn install(sandbox: &Sandbox, agent: &str) -> String {
    let reply = sandbox.run(&["install", "--agent", agent]);
    assert_eq!(reply.code, 0, "{reply:?}");
    reply.stdout
}

/// Each agent's state, and the kinds of the warnings.
fn status(sandbox: &Sandbox) -> (Value, Value) {
    let status = sandbox.run(&["status", "--json"]).json();
    let list = |name: &str| status[name].as_array().unwrap().iter();
    let states = list("agents").map(|row| (row["name"].as_str().unwrap(), row["state"].clone()));
    (states.collect(), list("warnings").map(|warning| warning["kind"].clone()).collect())
}

#[test]
fn each_install_can_be_repeated_and_undone() {
    for (agent, file) in AGENTS.into_iter().zip(FILES) {
        let sandbox = machine(&[]);
        let before = sandbox.files_in(&sandbox.root);
        install(&sandbox, agent);
        let text = sandbox.text(file);
        install(&sandbox, agent);
        assert!(text.contains(BINARY) && sandbox.text(file) == text && !sandbox.path("~/.claude").exists());
        assert_eq!(sandbox.run(&["uninstall", "--agent", agent]).code, 0);
        assert_eq!(sandbox.files_in(&sandbox.root), before);
    }
}

#[test]
fn the_variables_that_move_a_home_are_followed() {
    for (agent, variable, file) in [
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/extensions/cc-redact/gemini-extension.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/cc-redact.js"),
        ("opencode", "OPENCODE_CONFIG_DIR", "plugins/cc-redact.js"),
        ("copilot", "COPILOT_HOME", "hooks/cc-redact.json"),
    ] {
        let mut sandbox = machine(&[]);
        sandbox.set_env(variable, sandbox.path("~/moved").to_str().unwrap());
        install(&sandbox, agent);
        assert!(sandbox.path("~/moved").join(file).is_file(), "{variable}");
        assert_eq!(sandbox.bash(&format!("rm ~/moved/{file}")).decision(), "ask", "{variable}");
    }
}

/// A change to this entry makes every user trust the hooks again.
#[test]
fn codexs_entry_comes_after_the_persons_own_and_is_never_trusted_by_us() {
    let own = "\u{feff}{\r\n\t\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"audit\"}]}]}\r\n}";
    let sandbox = machine(&[(FILES[0], own)]);

    assert!(install(&sandbox, "codex").contains("until you trust the hooks"));

    let hooks: Value = serde_json::from_str(&sandbox.text(FILES[0])[3..]).unwrap();
    let entry = json!({"hooks": [{"type": "command", "command": format!("{BINARY} hook codex"), "onFailure": "block"}]});
    assert_eq!((&hooks["hooks"]["PreToolUse"][1], &hooks["hooks"]["PostToolUse"][0]), (&entry, &entry));
    assert!(!sandbox.path("~/.codex/config.toml").exists());
    assert_eq!(status(&sandbox), (json!({"codex": "not trusted"}), json!(["not-trusted"])));
    sandbox.run(&["uninstall", "--agent", "codex"]);
    assert_eq!(sandbox.text(FILES[0]), own);
}

#[test]
fn an_unreadable_file_is_left_alone_and_keeps_no_other_agent_from_its_install() {
    let sandbox = machine(&[(FILES[0], "{\"hooks\": "), ("~/.gemini/settings.json", "{}")]);
    let reply = sandbox.run(&["install", "--agent", "all"]);
    assert!(
        reply.code == 2 && reply.stderr.contains("hooks.json as it is: invalid JSON at line 1"),
        "{reply:?}"
    );
    assert_eq!(sandbox.text(FILES[0]), "{\"hooks\": ");
    assert_eq!(status(&sandbox), (json!({"codex": "not installed", "gemini": "installed"}), json!([])));
}

#[test]
fn a_plain_install_names_the_other_agents_that_it_found() {
    let sandbox = machine(&[("~/bin/opencode", ""), ("~/.codex/config.toml", "")]);
    let report = sandbox.run(&["install"]).stdout;
    let offers: Vec<_> =
        report.lines().filter_map(|line| line.split_once("--agent ")).map(|(_, agent)| agent).collect();
    assert_eq!(offers, ["codex", "opencode"]);
    assert_eq!(
        status(&sandbox),
        (json!({"claude": "installed", "codex": "not installed", "opencode": "not installed"}), json!([]))
    );
}

#[test]
fn a_plain_install_or_uninstall_names_a_guard_that_it_leaves_as_it_is() {
    let sandbox = machine(&[(FILES[2], "// An earlier release")]);
    assert!(
        sandbox.run(&["install"]).stdout.contains("To renew its guard: cc-redact install --agent opencode")
    );
    assert!(sandbox.run(&["uninstall"]).stdout.contains("OpenCode is still guarded"));
}

#[test]
fn bad_choices_change_nothing() {
    let sandbox = machine(&[]);
    for arguments in [&["--agent", "all"][..], &["--agent", "cursor"], &["--agent", "codex", "--project"]] {
        assert_eq!(sandbox.run(&[&["install"], arguments].concat()).code, 2, "{arguments:?}");
    }
    assert_eq!(sandbox.files_in(&sandbox.root).len(), 1);
}

#[test]
fn someone_who_uses_another_agent_hears_nothing_of_claude_code() {
    let sandbox = machine(&[]);
    sandbox.run(&["install", "--project"]);
    install(&sandbox, "copilot");
    let reply = sandbox.run(&["status"]);
    assert!(
        reply.code == 0
            && reply.stdout.starts_with("Copilot CLI installed, in")
            && !reply.stdout.contains("Claude"),
        "{reply:?}"
    );
}

#[test]
fn status_names_what_turns_a_guard_off() {
    for (agent, file, text, state) in [
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "turned off"),
        ("gemini", ".gemini/settings.json", "// Ours\n{\"hooksConfig\": {\"enabled\": false}}", "turned off"),
        (
            "gemini",
            "~/.gemini/settings.json",
            r#"{"hooksConfig": {"disabled": ["cc-redact"]}}"#,
            "turned off",
        ),
        (
            "gemini",
            "~/.gemini/extensions/extension-enablement.json",
            r#"{"cc-redact": {"overrides": ["!/*"]}}"#,
            "turned off",
        ),
        ("copilot", ".claude/settings.json", r#"{"disableAllHooks": true}"#, "turned off"),
        ("opencode", FILES[2], "export const {", "outdated"),
    ] {
        let sandbox = machine(&[]);
        install(&sandbox, agent);
        sandbox.write(file, text);
        let (states, warnings) = status(&sandbox);
        assert!(
            states[agent] == state && warnings.as_array().unwrap().len() == 1,
            "{file}: {states} {warnings}"
        );
    }
}

#[test]
fn the_registered_commands_fail_closed() {
    let sandbox = project();
    let run = |agent: &str, file: &str, pointer: &str| {
        install(&sandbox, agent);
        let hooks: Value = serde_json::from_str(&sandbox.text(file)).unwrap();
        finish(sandbox.command("sh").args(["-c", hooks.pointer(pointer).unwrap().as_str().unwrap()]), b"{")
    };
    assert_eq!(run("gemini", FILES[1], "/hooks/AfterTool/0/hooks/0/command").code, 2);
    assert_eq!(run("gemini", FILES[1], "/hooks/AfterAgent/0/hooks/0/command").code, 1);
    assert_eq!(verdict(&run("copilot", FILES[3], "/hooks/preToolUse/0/bash")).0, "deny");
    assert_eq!(verdict(&run("copilot", FILES[3], "/hooks/postToolUse/0/bash")).0, "block");
}

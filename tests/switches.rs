//! What turns the guard off in Claude Code: `status` names it, the start of a session tells it, and the agent can't do it.

mod support;

use serde_json::{Value, json};
use support::Sandbox;

const USER: &str = "~/.claude/settings.json";
/// Managed settings that a test can write, unlike those under `/etc`.
const MANAGED: &str = "~/.claude/remote-settings.json";

fn installed(settings: &Value) -> Sandbox {
    let sandbox = Sandbox::with_git(&[(USER, &settings.to_string())]);
    assert_eq!(sandbox.run(&["install"]).code, 0);
    sandbox
}

/// With the plugin as the client records it, and no `install`.
fn with_plugin(mut settings: Value) -> Sandbox {
    settings["enabledPlugins"] = json!({"cc-redact@acme": true});
    let sandbox = Sandbox::with_git(&[(USER, &settings.to_string()), ("~/.local/bin/cc-redact", "")]);
    let record = json!({"plugins": {"cc-redact@acme": [{"installPath": sandbox.path("~/plugin")}]}});
    sandbox.write("~/.claude/plugins/installed_plugins.json", record.to_string());
    let markets = json!({"acme": {"source": {"source": "github", "repo": "acme/plugins"}}});
    sandbox.write("~/.claude/plugins/known_marketplaces.json", markets.to_string());
    sandbox
}

/// The problems that `status` names. It exits 1 with any.
fn problems(sandbox: &Sandbox) -> String {
    let reply = sandbox.run(&["status", "--json"]);
    let status = reply.json();
    let warnings = status["warnings"].as_array().unwrap();
    assert_eq!(reply.code, i32::from(!warnings.is_empty()));
    assert!(warnings.iter().all(|warning| warning["remedy"] != ""));
    Vec::from_iter(warnings.iter().map(|warning| warning["problem"].as_str().unwrap())).join("; ")
}

#[test]
fn a_setting_of_the_wrong_type_is_named() {
    for (settings, name) in [
        (json!({"cleanupPeriodDays": "30"}), "cleanupPeriodDays"),
        (json!({"cleanupPeriodDays": 0}), "cleanupPeriodDays"),
        (json!({"model": null}), "model"),
        (json!({"includeCoAuthoredBy": "false"}), "includeCoAuthoredBy"),
        (json!({"permissions": {"allow": "Bash"}}), "permissions.allow"),
        (json!({"statusLine": {"type": "command"}}), "statusLine"),
        (json!({"attribution": "none"}), "attribution"),
    ] {
        assert_eq!(problems(&installed(&settings)), format!("{name} turns the command hooks off"));
        assert_eq!(problems(&with_plugin(settings)), format!("{name} turns the guard off"));
    }
    let sound = json!({"cleanupPeriodDays": 30, "attribution": false, "env": {"PORT": 1}, "effortLevel": 5, "ours": []});
    let sandbox = installed(&sound);
    sandbox.write(".claude/settings.json", r#"{"model": 5}"#);
    assert_eq!(problems(&sandbox), "");
}

#[test]
fn each_lock_of_an_administrator_is_named_where_it_bites() {
    let (skills, acme) =
        (json!({"source": "skills-dir"}), json!({"source": "github", "repo": "acme/plugins"}));
    for (name, value, of_install, of_plugin) in [
        ("allowManagedHooksOnly", json!(true), "the guard", "the guard"),
        ("allowManagedHooksOnly", json!(false), "", ""),
        ("strictPluginOnlyCustomization", json!(true), "the guard", ""),
        ("strictPluginOnlyCustomization", json!(["hooks"]), "the guard", ""),
        ("strictPluginOnlyCustomization", json!(["skills"]), "the mod", ""),
        ("strictPluginOnlyCustomization", json!(["mcp"]), "", ""),
        ("strictKnownMarketplaces", json!([acme]), "the mod", ""),
        ("strictKnownMarketplaces", json!([skills]), "", "the guard"),
        ("allowedMarketplaces", json!([{"source": "github", "repo": "acme/*"}]), "the mod", ""),
        ("blockedMarketplaces", json!([skills, acme]), "the mod", "the guard"),
        ("blockedMarketplaces", json!([]), "", ""),
    ] {
        for (sandbox, part) in [(installed(&json!({})), of_install), (with_plugin(json!({})), of_plugin)] {
            sandbox.write(MANAGED, json!({name: value}).to_string());
            let expected = if part.is_empty() { String::new() } else { format!("{name} turns {part} off") };
            assert_eq!(problems(&sandbox), expected, "{value}");
        }
    }
}

#[test]
fn a_variable_is_named_by_status_and_once_at_the_start() {
    let mut sandbox = installed(&json!({}));
    assert!(sandbox.event("SessionStart", json!({})).is_silent());
    sandbox.set_env("CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG", "1");
    assert_eq!(problems(&sandbox), "CLAUDE_CODE_RESTRICT_PERSONAL_CONFIG turns the mod off");
    let told = sandbox.event("SessionStart", json!({})).line();
    assert!(told.contains("RESTRICT_PERSONAL_CONFIG turns the mod off. Unset"), "{told}");
    assert!(sandbox.event("SessionStart", json!({})).is_silent());
}

#[test]
fn inside_a_session_status_sees_the_effect_of_a_flag() {
    let mut sandbox = installed(&json!({}));
    sandbox.set_env("CLAUDECODE", "1");
    assert!(sandbox.run(&["status"]).stdout.contains("without --setting-sources"));
    sandbox.set_env("CC_REDACT_MOD", "1");
    assert_eq!(problems(&sandbox), "");
}

#[test]
fn managed_settings_limit_a_mod_until_they_enable_the_plugin() {
    let sandbox = installed(&json!({}));
    sandbox.write(MANAGED, r#"{"cleanupPeriodDays": 30}"#);
    assert!(sandbox.run(&["status"]).stdout.contains("Limit       CLAUDE.md"));
    assert!(sandbox.event("SessionStart", json!({})).line().contains("aren't masked under managed settings"));
    sandbox.write(MANAGED, include_str!("../examples/settings/managed.json"));
    assert!(sandbox.run(&["status", "--json"]).json()["limit"].is_null());
}

#[test]
fn the_agent_can_neither_mistype_a_setting_nor_change_the_plugin() {
    let mut sandbox = with_plugin(json!({"cleanupPeriodDays": 30}));
    let root = sandbox.path("~/plugin");
    sandbox.set_env("CLAUDE_PLUGIN_ROOT", root.to_str().unwrap());
    let edit = |new| {
        sandbox.before("Edit", json!({"file_path": USER, "old_string": "30", "new_string": new})).decision()
    };
    assert_eq!([edit("60"), edit("\"60\"")], ["pass", "ask"]);
    for file in [
        "~/plugin/bin/cc-redact",
        "~/.claude/plugins/installed_plugins.json",
        "~/.claude/plugins/cache/cc-redact/a",
    ] {
        assert_eq!(
            sandbox.before("Write", json!({"file_path": file, "content": ""})).decision(),
            "ask",
            "{file}"
        );
    }
    assert!(sandbox.run(&["uninstall"]).stdout.contains("claude plugin uninstall cc-redact@acme"));
}

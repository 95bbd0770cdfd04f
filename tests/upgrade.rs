//! A home that release 0.1.0 set up, with only the program replaced.
//!
//! That release wrote `fixtures/release-0.1.0`, by `install`, two `set`s, `env-sync mode deny` and a
//! commit that it watched. `@ROOT@` and `@…_HASH@` stand for what depends on the folder, and `dot-`
//! for a name's leading dot. Never bring these files up to date: people have them as they are.

mod client_support;
mod support;

use std::fs;
use std::path::Path;

use cc_redact::doctor::{Step, Turn};
use cc_redact::store::name_for;
use serde_json::{Value, json};
use support::{BINARY, OTHER_SECRET, Reply, SECRET, Sandbox, finish};

const SETTINGS: &str = "~/.claude/settings.json";
const SETTINGS_BEFORE_INSTALL: &str = "{\n  \"model\": \"opus\",\n  \"hooks\": {}\n}\n";
const MOD: &str = "~/.claude/skills/cc-redact/hooks/register.js";
const PROGRAM: &str = "~/.local/bin/cc-redact";
const CURRENT: &str = OTHER_SECRET;
/// Only the first backup holds it.
const REPLACED: &str = SECRET;

fn env_file(port: u32, token: &str) -> String {
    format!("PORT={port}\nAPI_TOKEN={token}\n")
}

/// Fills `home` and `project` below `root`, and returns the command that makes the rest.
fn unpack(root: &Path) -> String {
    let hash = |name: &str| name_for(root.join(name).as_os_str().as_encoded_bytes());
    let fill = |text: &str| {
        text.replace("@ROOT@", root.to_str().unwrap())
            .replace("@PROJECT_HASH@", &hash("project"))
            .replace("@ENV_HASH@", &hash("project/.env"))
    };
    let write = |name: &str, text: &str| {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    };
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-0.1.0");
    for file in walkdir::WalkDir::new(&fixtures).into_iter().flatten().filter(|file| file.path().is_file()) {
        let name = file.path().strip_prefix(&fixtures).unwrap().to_str().unwrap().replace("dot-", ".");
        write(&format!("home/{}", fill(&name)), &fill(&fs::read_to_string(file.path()).unwrap()));
    }
    write("project/.env", &env_file(4000, CURRENT));
    write("project/.env.example", "PORT=3000\n");
    write("project/.gitignore", ".env\n");
    write("project/src/pay.ts", "// Payments\ncharge(process.env.STRIPE_KEY);\n");
    format!(
        "chmod -R go= ~/.local && mkdir ~/.local/bin && cp '{BINARY}' {PROGRAM} && git add . && git commit -qm Pay"
    )
}

fn upgraded() -> Sandbox {
    let sandbox = Sandbox::with_git(&[]);
    sandbox.sh(&unpack(&sandbox.root));
    sandbox
}

/// Runs the program where the old hooks and the old mod look for it.
fn installed(sandbox: &Sandbox, arguments: &[&str], input: &str) -> Reply {
    let mut command = sandbox.command(sandbox.path(PROGRAM).to_str().unwrap());
    finish(command.args(arguments).env("CLAUDE_PROJECT_DIR", &sandbox.project), input.as_bytes())
}

/// Sends an event to the command that the old settings name for it.
fn old_hook(sandbox: &Sandbox, name: &str, mut event: Value) -> Reply {
    let settings: Value = serde_json::from_str(&sandbox.text(SETTINGS)).unwrap();
    let line = settings["hooks"][name][0]["hooks"][0]["command"].as_str().unwrap();
    (event["hook_event_name"], event["session_id"]) = (name.into(), "one".into());
    event["cwd"] = json!(sandbox.project);
    let mut command = sandbox.command("sh");
    finish(
        command.args(["-c", line]).env("CLAUDE_PROJECT_DIR", &sandbox.project),
        event.to_string().as_bytes(),
    )
}

#[test]
fn undo_brings_back_the_last_backup() {
    let sandbox = upgraded();
    let reply = sandbox.run(&["undo", ".env"]);
    assert_eq!((reply.code, sandbox.text(".env")), (0, env_file(3000, CURRENT)), "{reply:?}");
}

#[test]
fn restore_brings_back_a_replaced_secret_also_after_the_hook_has_made_a_copy() {
    let sandbox = upgraded();
    assert!(!old_hook(&sandbox, "SessionStart", json!({})).line().contains("restore"));
    assert_eq!(sandbox.run(&["undo", ".env"]).code, 0);
    assert_eq!(sandbox.text(".env"), env_file(3000, CURRENT));
    let reply = sandbox.run(&["restore", ".env"]);
    assert_eq!((reply.code, sandbox.text(".env")), (0, env_file(3000, REPLACED)), "{reply:?}");
}

#[test]
fn a_secret_in_a_backup_is_masked_also_after_the_next_change() {
    let sandbox = upgraded();
    assert_eq!(sandbox.mask(REPLACED), "{{REDACTED:API_TOKEN}}");
    assert_eq!(sandbox.run(&["set", ".env", "PORT", "5000"]).code, 0);
    assert_eq!(sandbox.mask(REPLACED), "{{REDACTED:API_TOKEN}}");
}

#[test]
fn a_finding_stays_open_until_the_template_lists_it() {
    let sandbox = upgraded();
    let report = sandbox.run(&["env-sync", "--json"]).json();
    let finding = &report["findings"][0];
    assert_eq!(
        json!([report["enabled"], report["mode"], finding["name"], finding["file"], finding["line"]]),
        json!([true, "deny", "STRIPE_KEY", "src/pay.ts", 2])
    );
    let reminder = old_hook(&sandbox, "UserPromptSubmit", json!({"prompt": "Go on"}));
    assert!(reminder.note().contains("STRIPE_KEY"), "{reminder:?}");
    assert!(sandbox.bash("git push").reason().contains("STRIPE_KEY"));

    sandbox.write(".env.example", "PORT=3000\nSTRIPE_KEY=\n");
    assert_eq!(sandbox.bash("git push").decision(), "pass");
}

#[test]
fn uninstall_gives_the_settings_back_also_after_a_new_install() {
    for commands in [&["uninstall"][..], &["install", "uninstall"]] {
        let sandbox = upgraded();
        commands.iter().for_each(|command| assert_eq!(installed(&sandbox, &[command], "").code, 0));
        assert_eq!(sandbox.text(SETTINGS), SETTINGS_BEFORE_INSTALL, "{commands:?}");
        assert!(!sandbox.path("~/.claude/skills").exists());
    }
}

#[test]
fn install_replaces_the_old_hooks_and_mod() {
    let (old, fresh) = (upgraded(), upgraded());
    installed(&fresh, &["uninstall"], "");
    let [old, fresh] = [old, fresh].map(|sandbox| {
        assert_eq!(installed(&sandbox, &["install"], "").code, 0);
        let [settings, module] =
            [SETTINGS, MOD].map(|name| sandbox.text(name).replace(sandbox.root.to_str().unwrap(), ""));
        (serde_json::from_str::<Value>(&settings).unwrap(), module)
    });
    assert_eq!(old, fresh);
}

#[test]
fn the_old_hooks_are_served() {
    let sandbox = upgraded();
    let call = |tool, input| json!({"tool_name": tool, "tool_input": input, "tool_use_id": tool});
    let env = json!({"file_path": sandbox.path(".env"), "content": ""});

    let view = old_hook(&sandbox, "PreToolUse", call("Read", env.clone())).redirect().unwrap();
    assert_eq!(fs::read_to_string(view).unwrap(), "PORT={{REDACTED}}\nAPI_TOKEN={{REDACTED}}\n");
    assert_eq!(old_hook(&sandbox, "PreToolUse", call("Write", env)).code, 2);

    let mut ran = call("Bash", json!({"command": "./report"}));
    ran["tool_response"] = json!({"stdout": CURRENT});
    let masked = old_hook(&sandbox, "PostToolUse", ran.clone()).specific("updatedToolOutput");
    assert_eq!(masked["stdout"], "{{REDACTED:API_TOKEN}}");
    for name in ["SessionStart", "PostToolUseFailure", "Stop", "SessionEnd"] {
        let reply = old_hook(&sandbox, name, ran.clone());
        assert_eq!((reply.code, reply.stderr.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn the_old_mods_events_are_answered() {
    let sandbox = upgraded();
    let ask = |name, fields| sandbox.event(name, fields).json();

    assert_eq!(ask("ModOutgoing", json!({"texts": ["plain"]}))["changed"], json!({}));
    let masked = ask("ModOutgoing", json!({"texts": ["plain", CURRENT]}));
    assert_eq!(masked["changed"], json!({"1": "{{REDACTED:API_TOKEN}}"}));

    let mention = ask("ModMention", json!({"path": sandbox.path(".env")}));
    assert!(fs::read_to_string(mention["path"].as_str().unwrap()).unwrap().ends_with("={{REDACTED}}\n"));
    assert_eq!(ask("ModMention", json!({"path": sandbox.path("src/pay.ts")})), json!({}));

    let edit = json!({"file_path": sandbox.path(".env"), "old_string": "{{REDACTED}}", "new_string": "1"});
    assert!(ask("ModEdit", json!({"tool_input": edit}))["deny"].as_str().unwrap().contains(" set "));
}

#[test]
fn the_old_mods_subcommands_run() {
    let sandbox = upgraded();
    assert_eq!(installed(&sandbox, &["set", "--stdin", "--", ".env", "PORT"], "5000\n").code, 0);
    assert_eq!(sandbox.text(".env"), env_file(5000, CURRENT));

    for (words, code) in [("", 0), ("check", 1), ("mode note", 0), ("off", 0), ("on", 0)] {
        let arguments: Vec<_> = ["env-sync"].into_iter().chain(words.split_whitespace()).collect();
        assert_eq!(installed(&sandbox, &arguments, "").code, code, "{words}");
    }
    assert_eq!(installed(&sandbox, &["env-sync", "--json"], "").json()["mode"], "note");
}

#[test]
fn the_old_install_guards_the_real_client() {
    let Some(scene) = client_support::bare_scene(client_support::PINNED, &[]) else { return };
    scene.sh(&unpack(scene.home.parent().unwrap())).unwrap();
    scene.write("report.sh", format!(". ./.env; echo \"now $API_TOKEN, was {REPLACED}\"; exit 1")).unwrap();
    let old_mod = scene.read(MOD).unwrap();

    let steps = [Step::read(".env"), Step::bash("sh report.sh")];
    let run = scene.run(&Turn::new(steps).prompt(&format!("try {CURRENT} from @.env"))).unwrap();

    let sent = run.sent();
    assert!(!sent.contains(CURRENT) && !sent.contains(REPLACED), "{}", run.output);
    assert!(run.results[0].text.contains("API_TOKEN={{REDACTED}}"), "{}", run.seen());
    // Only the mod can mask a prompt, and the output of a command that fails.
    assert!(
        sent.contains("try {{REDACTED:API_TOKEN}} from") && run.results[1].text.contains("was {{REDACTED")
    );
    assert_eq!(scene.read(MOD).unwrap(), old_mod);
}

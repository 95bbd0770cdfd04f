//! `install` and `uninstall`, on settings files as people have them.

mod support;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};
use support::{BINARY, Sandbox};

const USER: &str = "~/.claude/settings.json";
const PROJECT: &str = ".claude/settings.json";

fn parsed(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(sandbox.text(file).trim_start_matches('\u{feff}')).unwrap()
}

fn commands(settings: &Value, event: &str) -> Vec<String> {
    let hooks = settings["hooks"][event]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|group| group["hooks"].as_array().unwrap());
    hooks.map(|hook| hook["command"].as_str().unwrap().to_owned()).collect()
}

fn succeed(sandbox: &Sandbox, args: &[&str]) -> String {
    let outcome = sandbox.run(args);
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    outcome.stdout
}

fn mode(sandbox: &Sandbox, file: &str) -> u32 {
    fs::metadata(sandbox.path(file)).unwrap().permissions().mode() & 0o777
}

#[test]
fn registers_every_event_and_blocks_on_failure() {
    let sandbox = Sandbox::new(&[]);
    succeed(&sandbox, &["install"]);
    let settings = parsed(&sandbox, USER);
    let events: Vec<&String> = settings["hooks"].as_object().unwrap().keys().collect();
    assert_eq!(events.len(), 7);
    assert_eq!(settings["hooks"]["PreToolUse"][0]["hooks"][0]["onFailure"], "block");
    assert_eq!(settings["hooks"]["PostToolUse"][0].get("matcher"), None);
    assert_eq!(mode(&sandbox, USER), 0o600);
}

#[test]
fn uninstall_gives_the_original_bytes_back() {
    let theirs = r#"{"matcher":"Read","hooks":[{"type":"command","command":"./audit.sh"}]}"#;
    let originals = [
        "",
        "\n",
        "{}",
        "{ }\n",
        "\u{feff}{\r\n\t\"model\": \"opus\"\r\n}\r\n",
        "{\n    \"env\": {\"A\": \"\\u00e9 é\", \"N\": 1.50}\n}",
        r#"{"hooks":{}}"#,
        "{\n  \"hooks\": {\n    \"Stop\": [\n    ],\n    \"Notification\": []\n  },\n  \"model\": \"opus\"\n}\n\n",
        r#"{"hooks":{"Stop":[]},"hooks":{}}"#,
        r#"{"hooks":{"Stop":[{"hooks":[]}]}}"#,
        &format!(r#"{{"hooks":{{"PreToolUse":[{theirs}]}}}}"#),
    ];
    for (file, flags) in [(USER, &[][..]), (PROJECT, &["--project"][..])] {
        let sandbox = Sandbox::new(&[]);
        for original in originals {
            sandbox.write(file, original);
            succeed(&sandbox, &[&["install"], flags].concat());
            let installed = sandbox.text(file);
            assert_eq!(commands(&parsed(&sandbox, file), "SessionEnd").len(), 1, "{installed}");
            assert!(succeed(&sandbox, &[&["install"], flags].concat()).contains("already"));
            assert_eq!(sandbox.text(file), installed);
            succeed(&sandbox, &[&["uninstall"], flags].concat());
            assert_eq!(sandbox.text(file), original);
        }
    }
}

#[test]
fn additions_look_like_the_rest_of_the_file() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write(USER, "{\r\n\t\"model\": \"opus\"\r\n}");
    succeed(&sandbox, &["install"]);
    let text = sandbox.text(USER);
    assert!(text.starts_with(
        "{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{\r\n"
    ));
    assert!(text.ends_with("\r\n\t\t]\r\n\t}\r\n}"));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());

    sandbox.write(USER, r#"{"model":"opus"}"#);
    succeed(&sandbox, &["install"]);
    assert!(!sandbox.text(USER).contains('\n'));
}

#[test]
fn leaves_no_file_where_there_was_none() {
    let sandbox = Sandbox::new(&[]);
    assert!(succeed(&sandbox, &["uninstall"]).contains("no hooks"));
    for args in [&["install"][..], &["install", "--project"], &["uninstall", "--project"], &["uninstall"]] {
        succeed(&sandbox, args);
    }
    assert!(!sandbox.path(USER).exists());
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn what_the_user_added_since_stays() {
    let sandbox = Sandbox::new(&[]);
    succeed(&sandbox, &["install"]);
    let theirs = json!({"type": "command", "command": "/opt/cc-redact/audit"});
    let mut settings = parsed(&sandbox, USER);
    settings["model"] = json!("opus");
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = json!(5);
    settings["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(theirs.clone());
    sandbox.write(USER, settings.to_string());

    succeed(&sandbox, &["install"]);
    assert_eq!(parsed(&sandbox, USER), settings);
    succeed(&sandbox, &["uninstall"]);
    assert_eq!(parsed(&sandbox, USER), json!({"model": "opus", "hooks": {"Stop": [{"hooks": [theirs]}]}}));
}

#[test]
fn hooks_written_by_hand_stay_and_are_mentioned() {
    let sandbox = Sandbox::new(&[]);
    let original = include_str!("../examples/settings/views-only.json");
    sandbox.write(USER, original);
    succeed(&sandbox, &["install"]);
    assert!(succeed(&sandbox, &["uninstall"]).contains("by hand"));
    assert_eq!(sandbox.text(USER), original);
}

#[test]
fn replaces_the_npm_package_and_says_so() {
    for runner in ["npx", "npx -y", "bunx", "pnpm dlx"] {
        let sandbox = Sandbox::new(&[]);
        let hook = |command: &str| json!({"type": "command", "command": command});
        let settings = json!({"hooks": {
            "PreToolUse": [{"matcher": "Read", "hooks": [hook(&format!("{runner} cc-redact")), hook("./audit.sh")]}],
            "PostToolUse": [{"matcher": "Read", "hooks": [hook(&format!("{runner} cc-redact@latest --cleanup"))]}],
        }});
        sandbox.write(USER, settings.to_string());
        sandbox.write(PROJECT, settings.to_string());
        let said = succeed(&sandbox, &["install"]);
        assert!(
            said.contains("Replaced 2 hooks") && said.contains("npm package: .claude/settings.json"),
            "{said}"
        );
        let settings = parsed(&sandbox, USER);
        let ours = commands(&settings, "Stop");
        assert_eq!(commands(&settings, "PreToolUse"), ["./audit.sh", &ours[0]]);
        assert_eq!(commands(&settings, "PostToolUse"), ours);
    }
}

#[test]
fn a_file_that_the_client_could_not_read_is_left_alone() {
    let cases: [(&[u8], &str); 9] = [
        (b"{\n  \"env\": {\"TOKEN\": hunter2}\n}", "line 2, column 20"),
        (b"{\n  // hunter2\n}", "line 2, column 3. Claude Code takes no comments"),
        (b"{\"a\": \"hunter2\",}", "line 1"),
        (b"[\"hunter2\"]", "an object at line 1, column 1"),
        (b"{\n\"hooks\": \"hunter2\"}", "line 2, column 10"),
        (b"{\"hooks\": {\"hunter2\": {}}}", "a list of hook groups"),
        (b"{\"hooks\": {\"Stop\": [{\"command\": \"hunter2\"}]}}", "\"hooks\" list"),
        (b"{\"a\": \"hunter2\xff\"}", "UTF-8 at byte 15"),
        (
            &[b"{\"a\":".to_vec(), b"[".repeat(100_000), b"]".repeat(100_000), b"}".to_vec()].concat(),
            "line 1",
        ),
    ];
    let sandbox = Sandbox::new(&[]);
    for (original, cause) in cases {
        sandbox.write(USER, original);
        for command in ["install", "uninstall"] {
            let outcome = sandbox.run(&[command]);
            assert_eq!(outcome.code, 2);
            assert!(
                outcome.stderr.contains("settings.json") && outcome.stderr.contains(cause),
                "{}",
                outcome.stderr
            );
            assert!(!outcome.stderr.contains("hunter2"));
            assert_eq!(fs::read(sandbox.path(USER)).unwrap(), original);
        }
    }
}

#[test]
fn follows_a_link_and_keeps_the_mode() {
    let sandbox = Sandbox::new(&[]);
    let target = "~/dotfiles/claude.json";
    sandbox.write(target, "{}\n");
    fs::set_permissions(sandbox.path(target), fs::Permissions::from_mode(0o664)).unwrap();
    fs::create_dir_all(sandbox.path("~/.claude")).unwrap();
    symlink("../dotfiles/claude.json", sandbox.path(USER)).unwrap();
    for (command, has_hooks) in [("install", true), ("uninstall", false)] {
        succeed(&sandbox, &[command]);
        assert!(sandbox.path(USER).is_symlink());
        assert_eq!(sandbox.text(target).contains("PreToolUse"), has_hooks);
        assert_eq!(mode(&sandbox, target), 0o664);
        assert_eq!(fs::read_dir(sandbox.path("~/dotfiles")).unwrap().count(), 1);
    }
}

#[test]
fn goes_where_the_client_keeps_its_settings() {
    let sandbox = Sandbox::new(&[]);
    let folder = sandbox.path("~/work/claude");
    assert!(
        sandbox
            .command(BINARY)
            .arg("install")
            .env("CLAUDE_CONFIG_DIR", &folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(folder.join("settings.json").exists());
    assert!(!sandbox.path(USER).exists());
}

#[test]
fn the_home_is_not_a_project() {
    let sandbox = Sandbox::new(&[]);
    let mut command = sandbox.command(BINARY);
    command.args(["install", "--project"]).current_dir(sandbox.path("~/"));
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    assert!(!sandbox.path(USER).exists());
}

#[test]
fn the_mod_comes_and_goes_with_a_user_install_only() {
    let sandbox = Sandbox::new(&[]);
    let before = sandbox.files_in(&sandbox.root);
    let folder = sandbox.path("~/.claude/skills/cc-redact");
    assert!(succeed(&sandbox, &["install", "--project"]).contains("Without it"));
    assert!(!folder.exists());
    assert!(succeed(&sandbox, &["install"]).contains("Wrote the mod"));
    assert!(succeed(&sandbox, &["uninstall", "--project"]).contains("still in ~/.claude/settings.json"));
    assert!(folder.exists());
    assert!(succeed(&sandbox, &["uninstall"]).contains("Removed the mod"));
    assert_eq!(sandbox.files_in(&sandbox.root), before);
}

#[test]
fn completions_complete_a_subcommand() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("completions", succeed(&sandbox, &["completions", "bash"]));
    let ask = r#". ./completions; COMP_WORDS=(cc-redact unin); COMP_CWORD=1
        $(complete -p cc-redact | grep -o " _[a-z_-]*") cc-redact unin cc-redact; echo "${COMPREPLY[@]}""#;
    assert_eq!(sandbox.sh(&format!("bash -c '{ask}'")), "uninstall\n");
    for shell in ["zsh", "fish"] {
        assert!(succeed(&sandbox, &["completions", shell]).contains("uninstall"));
    }
}

//! `status`: what it finds, and that it fits on a screen.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{OTHER_SECRET, SECRET, Sandbox};

/// A repository with the product installed, and a stand-in for the client on the PATH.
fn installed(files: &[(&str, &str)]) -> Sandbox {
    let mut sandbox = Sandbox::with_git(files);
    sandbox.set_env("PATH", &format!("{}:/usr/bin:/bin", sandbox.path("~/bin").display()));
    set_client(&sandbox, "2.1.358 (Claude Code)");
    assert_eq!(sandbox.run(&["install"]).code, 0);
    sandbox
}

fn set_client(sandbox: &Sandbox, answer: &str) {
    sandbox.sh(&format!(
        r#"mkdir -p ~/bin; printf '#!/bin/sh\necho "{answer}"\n' >~/bin/claude; chmod +x ~/bin/claude"#
    ));
}

fn status(sandbox: &Sandbox) -> Value {
    sandbox.run(&["status", "--json"]).json()
}

/// Each warning's kind, with its subjects.
fn warnings(sandbox: &Sandbox) -> Value {
    let status = status(sandbox);
    status["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| json!([warning["kind"], warning["subjects"]]))
        .collect()
}

fn states(sandbox: &Sandbox) -> [String; 2] {
    let status = status(sandbox);
    ["hooks", "mod"].map(|part| status[part]["state"].as_str().unwrap().to_owned())
}

#[test]
fn a_sound_project_has_no_warning() {
    let env = format!("PORT=3000\nAPI_KEY={SECRET}\nSAME_KEY={SECRET}\nDB_PASSWORD=changeme\n");
    let template =
        "PORT=3000\nAPI_KEY=your-api-key-here\nDB_PASSWORD=changeme\nURL=postgres://app:secret@db/app\n";
    let npmrc = format!("_authToken={OTHER_SECRET}\n");
    let sandbox = installed(&[
        (".env", &env),
        (".env.example", template),
        (".npmrc", &npmrc),
        (".gitignore", ".env\n"),
    ]);
    let reply = sandbox.run(&["status"]);
    let expected = [
        "Hooks       installed, in ~/.claude/settings.json",
        "Mod         installed, in ~/.claude/skills/cc-redact",
        "Client      Claude Code 2.1.358, new enough",
        "Protected   .env",
        "Watched     .npmrc",
        "Secrets     2 known, from these files, your home and the environment",
    ];
    assert_eq!(
        reply.stdout.lines().filter(|line| !line.starts_with("Project")).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(reply.code, 0);
}

#[test]
fn tells_what_is_missing_from_the_install() {
    let sandbox = installed(&[]);
    sandbox.write("~/.claude/skills/cc-redact/hooks/register.js", "");
    assert_eq!(states(&sandbox), ["installed", "outdated"]);
    sandbox.run(&["uninstall"]);
    assert_eq!(states(&sandbox), ["not installed", "not installed"]);
    let reply = sandbox.run(&["status"]);
    assert!(reply.code == 1 && reply.stdout.contains("Run: cc-redact install"), "{reply:?}");

    sandbox.run(&["install", "--project"]);
    assert_eq!(states(&sandbox), ["broken", "not installed"]);
    sandbox.sh(&format!("ln -s '{}' ~/bin/cc-redact", support::BINARY));
    assert_eq!(states(&sandbox), ["installed", "not installed"]);
    sandbox.write(".claude/settings.json", include_str!("../examples/settings/views-only.json"));
    assert_eq!(states(&sandbox), ["incomplete", "not installed"]);

    sandbox.run(&["install"]);
    assert_eq!(states(&sandbox), ["installed", "installed"]);
    fs::remove_file(sandbox.path("~/bin/cc-redact")).unwrap();
    assert_eq!(states(&sandbox), ["broken", "broken"]);
}

#[test]
fn compares_the_clients_version_by_number() {
    let sandbox = installed(&[]);
    for (answer, new_enough) in [
        ("2.1.99 (Claude Code)", json!(false)),
        ("2.1.1000", json!(true)),
        ("3.0.0-beta", json!(true)),
        ("what?", json!(null)),
    ] {
        set_client(&sandbox, answer);
        assert_eq!(status(&sandbox)["client"]["new_enough"], new_enough, "{answer}");
        assert_eq!(warnings(&sandbox) == json!([["old-client", []]]), new_enough == false);
    }
}

#[test]
fn names_the_setting_that_turns_the_guard_off() {
    for file in ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"] {
        let sandbox = installed(&[(file, r#"{"disableAllHooks": true}"#)]);
        assert_eq!(states(&sandbox), ["turned off", "turned off"]);
        assert_eq!(warnings(&sandbox), json!([["turned-off", [file]]]));
        assert!(sandbox.run(&["install"]).stdout.contains("disableAllHooks turns the guard off"));
    }
    let mut sandbox = installed(&[
        ("~/.claude/settings.json", r#"{"disableAllHooks": true}"#),
        (
            ".claude/settings.json",
            r#"{"disableAllHooks": false, "enabledPlugins": {"cc-redact@skills-dir": false}}"#,
        ),
    ]);
    assert_eq!(states(&sandbox), ["installed", "turned off"]);
    sandbox.set_env("CLAUDE_CODE_SAFE_MODE", "1");
    assert_eq!(states(&sandbox), ["turned off", "turned off"]);
}

#[test]
fn reports_settings_that_do_not_parse_by_position() {
    let sandbox = installed(&[(".claude/settings.json", &format!("{{\n\"a\": {SECRET}}}"))]);
    let screen = sandbox.run(&["status"]).stdout;
    assert!(
        screen.contains(".claude/settings.json") && screen.contains("line 2") && !screen.contains(SECRET)
    );
}

#[test]
fn shows_what_the_project_turns_off_unless_the_user_overrules_it() {
    let sandbox = installed(&[
        (".redactcc", "!*\nkeys.json\n!.env.test\n"),
        (
            ".redactcc.toml",
            "reveal = ['PORT']\n[rules]\ngit = 'off'\nfiles = 'off'\n[env-sync]\nenabled = false\n",
        ),
        ("~/.config/cc-redact/config.toml", "[rules]\nfiles = 'deny'\n"),
    ]);
    let expected = json!([
        {"file": ".redactcc", "items": ["!* (all built-in patterns)", "!.env.test"]},
        {"file": ".redactcc.toml", "items": ["rule git", "env-sync", "hiding of PORT"]},
    ]);
    assert_eq!(status(&sandbox)["turned_off"], expected);
    assert!(sandbox.run(&["status"]).stdout.contains("Turned off  by .redactcc.toml: rule git, env-sync"));
    assert_eq!(warnings(&sandbox), json!([]));

    sandbox.write(".redactcc.toml", "[rules]\ngti = 'deny'\n");
    assert!(sandbox.run(&["status"]).stdout.contains("! `gti` under [rules]"));
}

#[test]
fn warns_of_protected_files_that_git_tracks_or_would_add() {
    let names = [".env", "my [app]/.env.local", "ignored/.env", "inner/.env"];
    let sandbox = installed(&names.map(|name| (name, "A=1\n")));
    sandbox.write(".gitignore", "ignored/\n/.env\n");
    sandbox.sh("git add -f .env && ln -s .env link.env && cd inner && git init -q && git add .env");
    assert_eq!(warnings(&sandbox), json!([["tracked", [".env", "inner/.env"]], ["not-ignored", [names[1]]]]));

    fs::remove_dir_all(sandbox.path(".git")).unwrap();
    assert_eq!(warnings(&sandbox), json!([["tracked", ["inner/.env"]]]));
}

#[test]
fn warns_of_a_real_secret_in_a_template_without_showing_it() {
    let sandbox = installed(&[
        (".env", &format!("SALT={SECRET}\n")),
        (".env.example", &format!("SALT={SECRET}\nOLD_TOKEN={OTHER_SECRET}\nDB_PASSWORD=postgres\n")),
        (".gitignore", ".env\n"),
    ]);
    assert_eq!(
        warnings(&sandbox),
        json!([["secret-in-template", ["OLD_TOKEN in .env.example", "SALT in .env.example"]]])
    );
    let all = sandbox.run(&["status"]).stdout + &status(&sandbox).to_string();
    assert!(!all.contains(SECRET) && !all.contains(OTHER_SECRET));
}

#[test]
fn hundreds_of_files_and_faults_fit_on_one_screen() {
    let sandbox = installed(&[(".redactcc", &"[\n!a\n".repeat(40)), ("\x1b[31m\n.env", "A=1\n")]);
    for number in 0..300 {
        sandbox.write(&format!("{}/{number}/.env", "long-folder-name".repeat(8)), "A=1\n");
        sandbox.write(&format!("web-{number}/.npmrc"), "fund=false\n");
    }
    let screen = sandbox.run(&["status"]).stdout;
    assert!(screen.lines().count() < 24 && screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
    assert!(
        screen.contains("and 300 more") && screen.contains("status --json") && !screen.contains('\x1b'),
        "{screen}"
    );
    assert_eq!(status(&sandbox)["protected"].as_array().unwrap().len(), 301);
    assert_eq!(warnings(&sandbox)[0][1].as_array().unwrap().len(), 301);
}

#[test]
#[cfg(target_os = "linux")]
fn colour_is_for_terminals_that_want_it() {
    let sandbox = installed(&[]);
    let on_terminal = |variables: &str| {
        sandbox.sh(&format!(r#"{variables} script -qc "'{}' status" /dev/null"#, support::BINARY))
    };
    assert!(on_terminal("TERM=xterm").contains("\x1b[32minstalled"));
    assert!(on_terminal("TERM=xterm NO_COLOR=1").contains("Hooks       installed"));
}

#[test]
fn a_password_that_was_copied_into_the_template_is_reported() {
    let env = "DB_PASSWORD=Summer2024!\nREDIS_PASSWORD=dev-password\n";
    let sandbox =
        Sandbox::new(&[(".env", env), (".env.example", &format!("{env}MAIL_PASSWORD=Example123!\n"))]);
    let screen = sandbox.run(&["status"]).stdout;
    assert!(screen.contains("DB_PASSWORD in .env.example"), "{screen}");
    assert!(!screen.contains("REDIS_PASSWORD") && !screen.contains("MAIL_PASSWORD"), "{screen}");
}

//! `cc-redact env-sync …`.

use super::*;
use support::SECRET;

const CONFIG: &str = "~/.config/cc-redact/config.toml";

#[test]
fn status_shows_the_settings_and_what_is_missing() {
    let sandbox = with_finding();
    let expected = format!("env-sync is on, mode note.\n1 variable missing from .env.example:\n  {ENTRY}\n");
    assert_eq!(sandbox.run(&["env-sync"]).stdout, expected);
    let findings = json!([{"name": "STRIPE_KEY", "file": "src/pay.ts", "line": 2}]);
    assert_eq!(
        sandbox.run(&["env-sync", "--json"]).json(),
        json!({"enabled": true, "mode": "note", "findings": findings})
    );
}

#[test]
fn status_measures_afresh_and_leaves_the_closing_to_the_hooks() {
    let sandbox = with_finding();
    sandbox.write(".env.example", "STRIPE_KEY=\n");
    assert_eq!(sandbox.run(&["env-sync", "--json"]).json()["findings"], json!([]));
    assert!(turn_end(&sandbox).line().contains("now lists STRIPE_KEY"));
}

#[test]
fn a_change_keeps_the_rest_of_the_users_config_and_beats_the_projects() {
    let config = "# Mine\nreveal = ['PORT']\n\n[env-sync]\n# Why\nmode = 'note' # for now\n";
    let sandbox = Sandbox::new(&[(CONFIG, config), (".redactcc.toml", "[env-sync]\nenabled = true\n")]);
    sandbox.run(&["env-sync", "mode", "deny"]);
    assert!(sandbox.run(&["env-sync", "off"]).stdout.starts_with("env-sync is off, mode deny.\n"));
    assert_eq!(sandbox.text(CONFIG), config.replace("'note'", "\"deny\"") + "enabled = false\n");
}

#[test]
fn a_broken_config_and_a_wrong_word_change_nothing() {
    let mode = |word| ["env-sync", "mode", word];
    for (config, words) in [
        (format!("a = {SECRET}"), mode("deny")),
        ("env-sync = 1".into(), mode("deny")),
        (String::new(), mode("loud")),
    ] {
        let sandbox = Sandbox::new(&[(CONFIG, &config)]);
        let reply = sandbox.run(&words);
        assert!(reply.code == 2 && !reply.stderr.contains(SECRET), "{reply:?}");
        assert_eq!(sandbox.text(CONFIG), config);
    }
}

#[test]
fn check_scans_all_tracked_files() {
    let sandbox = project();
    sandbox.write("src/pay.ts", PAY);
    sandbox.sh(
        "echo process.env.DELETED > gone.js && git add . && rm gone.js && echo process.env.UNTRACKED > a.js",
    );
    let found = finish(
        sandbox.command(support::BINARY).args(["env-sync", "check"]).current_dir(sandbox.path("src")),
        b"",
    );
    assert_eq!(
        (found.code, found.stdout),
        (1, format!("1 variable missing from .env.example:\n  {ENTRY}\n"))
    );
    assert_eq!(sandbox.run(&["env-sync", "check", "--json"]).json()["findings"][0]["line"], 2);

    sandbox.write(".env.example", "STRIPE_KEY=\n");
    let clean = sandbox.run(&["env-sync", "check"]);
    assert_eq!((clean.code, clean.stdout.as_str()), (0, "Nothing is missing.\n"));
}

#[test]
fn check_stops_a_commit_as_a_pre_commit_hook() {
    let sandbox = project();
    sandbox.write(".git/hooks/pre-commit", format!("#!/bin/sh\nexec '{}' env-sync check\n", support::BINARY));
    sandbox.write("src/pay.ts", PAY);
    assert!(
        sandbox.sh("chmod +x .git/hooks/pre-commit && git add . && ! git commit -m A 2>&1").contains(ENTRY)
    );
}

#[test]
fn check_says_when_there_is_nothing_to_check() {
    let sandbox = Sandbox::new(&[("src/pay.ts", PAY)]);
    let outside = sandbox.run(&["env-sync", "check"]);
    assert!(outside.code == 2 && outside.stderr.contains("isn't in a git repository"), "{outside:?}");
    sandbox.sh("git init -q && git add .");
    let bare = sandbox.run(&["env-sync", "check"]);
    assert!(bare.code == 0 && bare.stdout.starts_with("There is no .env.example"), "{bare:?}");
}

//! The two modes, and who may change them. Commands given to `bash` are judged and never run.

use super::*;

fn gated() -> Sandbox {
    let sandbox = with_finding();
    assert_eq!(sandbox.run(&["env-sync", "mode", "deny"]).code, 0);
    sandbox
}

#[track_caller]
fn expect(sandbox: &Sandbox, decision: &str, lines: &[&str]) {
    for line in lines {
        let reply = sandbox.bash(line);
        assert_eq!(reply.decision(), decision, "{line}: {reply:?}");
        assert!(decision == "pass" || reply.reason().starts_with("env-sync:"), "{line}: {reply:?}");
    }
}

#[test]
fn mode_note_stops_nothing() {
    expect(&with_finding(), "pass", &["git push", "git commit -am A", "git merge topic"]);
}

#[test]
fn mode_deny_stops_commit_push_and_merge_until_the_fix() {
    let sandbox = gated();
    sandbox.sh("git init -q ~/other");
    let stopped = [
        "git push",
        "git merge topic",
        "git commit -am A",
        "cd src && env A=1 git push",
        "cd ~ && git -C ../project push",
        "cd \"$(cat where)\" && git push",
        "git init && git push",
    ];
    expect(&sandbox, "deny", &stopped);
    expect(
        &sandbox,
        "pass",
        &[
            "git status",
            "git pull",
            "git push -n",
            "git merge --abort",
            "git commit -a --dry-run",
            "git merge-base a b",
            "echo git push",
            "git -C ~/other push",
            "git init new && cd new && git add . && git commit -m A",
        ],
    );
    let reason = sandbox.bash("git push").reason();
    assert!(
        reason.starts_with("env-sync: add STRIPE_KEY to .env.example") && reason.contains(ENTRY),
        "{reason}"
    );

    sandbox.write(".env.example", "STRIPE_KEY=\n");
    assert_eq!(sandbox.bash("git push").line(), "env-sync: closed: .env.example now lists STRIPE_KEY");
    expect(&sandbox, "pass", &stopped);
}

#[test]
fn a_commit_answers_only_for_its_own_files() {
    let sandbox = gated();
    sandbox.sh("touch other.js && git add other.js");
    let replies = in_parallel(&sandbox, "PreToolUse", &call("git commit -m 'Add -a thing'"));
    assert!(replies.iter().all(|reply| reply.decision() == "pass" && reply.note().is_empty()));
    let told: String = replies.iter().map(Reply::line).collect();
    assert_eq!(told, "env-sync: 1 finding still stands, in files that this commit doesn't touch.");
    expect(
        &sandbox,
        "pass",
        &["git commit -m A && git add .", "git commit -F message --no-verify", "git commit -ma"],
    );
    expect(
        &sandbox,
        "deny",
        &[
            "git commit -qam A",
            "git commit --all",
            "git commit -m A other.js",
            "git commit -m A -- .",
            "git add other.js; git commit -m A",
            "git commit -m A && git push",
        ],
    );

    sandbox.sh("echo >> src/pay.ts && git add src");
    expect(&sandbox, "deny", &["git commit -m A", "mkdir docs && cd docs && git commit -m A"]);
}

#[test]
fn the_agent_cant_change_the_settings() {
    let sandbox = gated();
    expect(
        &sandbox,
        "deny",
        &[
            "cc-redact env-sync off",
            "cc-redact env-sync on",
            "cc-redact env-sync mode note && git push",
            "cc-redact env-sync mode deny",
            "cc-redact env-sync --json off",
            "~/.local/bin/cc-redact 'env-sync' o\"ff\"",
            "env A=1 sh -c 'command cc-redact env-sync off'",
            "c=cc-redact; v=off; $c env-sync $v",
            "\"$(which cc-redact)\" env-sync off",
            "$TOOL env-sync off",
            "cc-redact env-sync $(cat word)",
            "cc-redact $(cat words)",
            "echo off | xargs cc-redact env-sync",
            "./renamed env-sync mode note",
            "cargo run -q -- env-sync off",
            "python3 -c \"import os; os.system('cc-redact env-sync off')\"",
            "claude -p '/env-sync off'",
        ],
    );
    expect(
        &sandbox,
        "pass",
        &[
            "cc-redact env-sync",
            "cc-redact env-sync --json",
            "cc-redact env-sync check",
            "cc-redact env-sync mode --help",
            "cc-redact keys $FILE",
            "echo cc-redact env-sync off",
            "grep -r 'cc-redact env-sync off' docs",
            "npm run env-sync on",
        ],
    );
}

#[test]
fn turned_off_it_does_nothing() {
    let sandbox = gated();
    turn_end(&sandbox);
    sandbox.run(&["env-sync", "off"]);
    assert!(commit(&sandbox, &[("a.rb", "ENV['NEXT']")]).is_silent() && sandbox.bash("git push").is_silent());
    assert_eq!(prompt(&sandbox).note(), "");
    sandbox.run(&["env-sync", "on"]);
    expect(&sandbox, "deny", &["git push"]);
}

#[test]
fn the_agent_cant_lift_the_gate_in_the_settings_files() {
    let sandbox = gated();
    let config = "~/.config/cc-redact/config.toml";
    expect(
        &sandbox,
        "deny",
        &[&format!("sed -i s/deny/note/ {config}"), "echo env-sync.enabled=false >> .redactcc.toml"],
    );
    expect(&sandbox, "pass", &[&format!("grep mode {config}"), "echo mode=1 > config.toml"]);
    for line in [&format!("rm {config}"), "rm -r ~/.local/state/cc-redact/env-sync"] {
        assert_ne!(sandbox.bash(line).decision(), "pass", "{line}");
    }
}

#[test]
fn removing_the_template_does_not_open_the_gate() {
    let sandbox = gated();
    for step in ["rm .env.example", "git checkout -q .env.example"] {
        sandbox.sh(step);
        expect(&sandbox, "deny", &["git push"]);
    }
}

#[test]
fn explain_agrees_with_the_gate_and_records_nothing() {
    let sandbox = gated();
    let explained = || sandbox.run(&["explain", "--json", "--command", "git commit -am A"]).json();
    assert_eq!([&explained()["verdict"], &explained()["rules"][0]["id"]], ["deny", "env-sync"]);
    sandbox.write(".env.example", "STRIPE_KEY=\n");
    assert_eq!(explained()["verdict"], "pass");
    assert!(turn_end(&sandbox).line().contains("now lists STRIPE_KEY"));
}

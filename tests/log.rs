//! What the hook records, and what `cc-redact log` shows of it.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use support::{SECRET, Sandbox};

const LOG: &str = "~/.local/state/cc-redact/log.jsonl";

fn project() -> Sandbox {
    Sandbox::with_git(&[(".env", &format!("DB_PASSWORD={SECRET}\n")), ("app.js", "")])
}

fn entries(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    sandbox.run(&[&["log", "--json"], flags].concat()).json()["entries"].as_array().unwrap().clone()
}

/// A line of the log, as the hook would have written it then.
fn line(sandbox: &Sandbox, time: &str) -> String {
    let entry = json!({"time": time, "agent": "claude", "project": sandbox.project, "action": "masked", "rule": "secret", "key": "OLD"});
    format!("\n{entry}")
}

#[test]
fn each_mask_view_question_and_refusal_is_recorded() {
    let sandbox = project();
    sandbox.output_of("sh connect.sh", &format!("{SECRET} and again {SECRET}"));
    sandbox.output_of("sh connect.sh", SECRET);
    sandbox.read(".env");
    sandbox.bash("cc-redact uninstall");
    sandbox.before("Write", json!({"file_path": ".env", "content": ""}));

    let (text, report) = (sandbox.run(&["log"]).stdout, sandbox.run(&["log", "--json"]).json());

    let rows = text.lines().map(|line| Vec::from_iter(line.split_whitespace().skip(1)).join(" "));
    let masked = "claude masked secret DB_PASSWORD";
    let expected = [
        masked,
        masked,
        "claude viewed read .env",
        "claude asked guard-uninstall",
        "claude refused edit .env",
    ];
    assert_eq!(Vec::from_iter(rows.take(5)), expected);
    assert!(text.ends_with("By key\n     2  DB_PASSWORD\n"), "{text}");
    assert_eq!(report["rules"], json!({"secret": 2, "read": 1, "guard-uninstall": 1, "edit": 1}));
    assert_eq!(fs::metadata(sandbox.path(LOG)).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn it_holds_no_value_and_no_command() {
    let sandbox = project();
    sandbox.bash("git push --force origin main # unknown-word");
    sandbox.bash("rm .env # unknown-word");
    sandbox.before("Write", json!({"file_path": format!("{SECRET}/.env"), "content": ""}));
    sandbox.write(".env.local", format!("{SECRET}=r8GcY2wNf6JsK4tVb9Qe\n"));
    sandbox.output_of("true", "r8GcY2wNf6JsK4tVb9Qe");

    let log = sandbox.text(LOG);

    assert!(log.contains("protected-delete") && log.contains("{{REDACTED:DB_PASSWORD}}/.env"), "{log}");
    assert!(!log.contains(SECRET) && !log.contains("unknown-word") && !log.contains("origin"), "{log}");
}

#[test]
fn a_call_in_which_nothing_happened_writes_nothing_and_nor_does_a_trial() {
    let sandbox = project();
    sandbox.bash("ls");
    sandbox.read("app.js");
    sandbox.output_of("ls", "app.js and more");
    sandbox.run(&["explain", "--command", "rm .env"]);
    sandbox.run(&["explain", ".env"]);

    assert!(!sandbox.path(LOG).exists());
    assert_eq!(sandbox.run(&["log"]).stdout, "Nothing was masked, asked or refused.\n");
}

#[test]
fn only_the_user_can_turn_it_off() {
    let sandbox = project();
    sandbox.write(".redactcc.toml", "[log]\nenabled = false\n");
    sandbox.bash("rm .env");
    sandbox.write("~/.config/cc-redact/config.toml", "[log]\nenabled = false\n");
    sandbox.bash("rm .env");

    assert_eq!(entries(&sandbox, &[]).len(), 1);
    assert!(sandbox.run(&["log"]).stdout.starts_with("The log is turned off"));
}

#[test]
fn a_call_that_two_installs_see_counts_once() {
    let sandbox = project();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "rm .env"}, "tool_use_id": "same"});
    for _ in 0..2 {
        sandbox.event("PreToolUse", call.clone());
    }
    assert_eq!(entries(&sandbox, &[]).len(), 1);
}

#[test]
fn the_flags_choose_by_project_time_and_conversation() {
    let sandbox = project();
    let elsewhere = line(&sandbox, "2021-01-01T00:00:00Z").replace("/project", "/other");
    sandbox.write(LOG, line(&sandbox, "2020-05-04T10:00:00Z").repeat(30) + &elsewhere + "\n{\"time\": \"cut");
    sandbox.bash("rm .env");

    let count = |flags: &[&str]| entries(&sandbox, flags).len();

    assert_eq!(
        [count(&[]), count(&["--all"]), count(&["--session", "one"]), count(&["--session", "two"])],
        [31, 32, 1, 0]
    );
    assert_eq!(
        ["2h", "2020-05-04", "2020-05-04T10:01", "9999years"].map(|when| count(&["--since", when])),
        [1, 31, 1, 31]
    );
    assert!(sandbox.run(&["log"]).stdout.starts_with("The last 20 of 31 entries"));
    assert_eq!(sandbox.run(&["log", "--since", "soon"]).code, 2);
}

#[test]
fn parallel_calls_lose_nothing_while_the_oldest_entries_go() {
    let sandbox = project();
    let old = line(&sandbox, "2020-05-04T10:00:00Z");
    sandbox.write("~/.local/state/cc-redact/log.old.jsonl", line(&sandbox, "2019-01-01T00:00:00Z"));
    sandbox.write(LOG, old.repeat((2 << 20) / old.len() - 5));

    std::thread::scope(|threads| (0..24).for_each(|_| drop(threads.spawn(|| sandbox.bash("rm .env")))));

    assert_eq!(entries(&sandbox, &["--since", "1h"]).len(), 24);
    assert!(sandbox.text(LOG).len() < 10_000 && !sandbox.run(&["log", "--all"]).stdout.contains("2019-"));
}

#[test]
fn a_log_that_cannot_be_written_changes_no_answer() {
    for obstacle in ["mkdir", "mkfifo"] {
        let sandbox = project();
        sandbox.sh(&format!("mkdir -p ~/.local/state/cc-redact && {obstacle} {LOG}"));
        assert_eq!(sandbox.output_of("true", SECRET), "{{REDACTED:DB_PASSWORD}}");
        assert_eq!(sandbox.run(&["log"]).code, 2);
    }
}

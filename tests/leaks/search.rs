//! What `leaks` finds, and how it tells of it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::support::{OTHER_SECRET, SECRET, Sandbox, drawn, private_key};
use crate::{MASK, TRANSCRIPT, found, github_token, project, report, result, sent, store};

#[test]
fn the_listing_tells_sent_from_only_on_disk() {
    let sandbox = project();
    store(&sandbox, TRANSCRIPT, sent(SECRET).repeat(2));
    store(&sandbox, "~/.claude/projects/shop/one/subagents/agent-1.jsonl", sent(SECRET));
    store(&sandbox, "~/.claude/projects/other/two.jsonl", sent(SECRET).replace("11-02", "10-14"));
    store(&sandbox, "~/.claude/projects/shop/one/tool-results/long.txt", format!("{SECRET} {OTHER_SECRET}"));

    let reply = sandbox.run(&["leaks"]);

    let expected = "Sent to a model: rotate these\n  \
        DB_PASSWORD    .env  2 conversations, last on 2026-11-02 (Claude Code)\n\
        Only on this disk\n  \
        SMTP_PASSWORD  .env  saved output of 1 command (Claude Code)\n\nSearched 4 files";
    assert!(reply.stdout.starts_with(expected), "{}", reply.stdout);
    assert_eq!((reply.code, reply.stderr.as_str()), (1, ""));
}

#[test]
fn raw_text_beside_the_masked_text_is_no_finding() {
    let sandbox = project();
    assert!(sandbox.run(&["leaks"]).stdout.starts_with("No secret was found"));
    store(&sandbox, TRANSCRIPT, result(MASK, SECRET));

    assert_eq!(found(&sandbox), ["DB_PASSWORD on-disk"]);
    assert_eq!(sandbox.run(&["leaks"]).code, 0);
}

#[test]
fn a_store_that_does_not_show_what_was_sent_is_said_to() {
    let sandbox = project();
    store(&sandbox, TRANSCRIPT, format!("{}\n", json!({"type": "of-a-later-release", "text": SECRET})));

    let reply = sandbox.run(&["leaks"]);

    assert!(reply.code == 1 && reply.stdout.starts_with("May have been sent"), "{reply:?}");
}

#[test]
fn a_typed_prompt_is_judged_by_its_transcript_while_there_is_one() {
    let sandbox = project();
    store(
        &sandbox,
        "~/.claude/history.jsonl",
        format!("{}\n", json!({"display": SECRET, "sessionId": "one"})),
    );
    assert_eq!(found(&sandbox), ["DB_PASSWORD maybe-sent"]);

    store(&sandbox, TRANSCRIPT, sent(MASK));

    assert_eq!(found(&sandbox), ["DB_PASSWORD on-disk"]);
}

#[test]
fn a_secret_is_found_in_each_spelling_under_the_escapes_of_json() {
    let password = r#"k9"Zq\7é$wT2x"#;
    let sandbox = Sandbox::new(&[(".env", &format!("DB_PASSWORD='{password}'\n"))]);
    let (start, end) = password.split_at(5);
    let spellings = [
        sent(password),
        sent(password).replace('é', r"\u00e9"),
        sent(&json!({"password": password}).to_string()),
        sent(&STANDARD.encode(format!("user:{password}"))),
        sent(&format!("{start}\x1b[31m{end}")),
        sent(&sandbox.sh("od -An -tx1 .env")),
        sent(password).replace("\"stdout\":\"", "\"stdout\":\"\\ud83d"),
        format!("\u{feff}{}", sent(password).replace('\n', "\r\n")),
    ];
    for (index, line) in spellings.iter().enumerate() {
        store(&sandbox, TRANSCRIPT, line);
        assert_eq!(found(&sandbox), ["DB_PASSWORD sent"], "spelling {index}");
    }
}

#[test]
fn tokens_keys_and_weak_passwords_count_and_guesses_do_not() {
    let sandbox = Sandbox::new(&[(".env", "DB_PASSWORD=hunter2\n")]);
    let mut rng = fastrand::Rng::with_seed(1);
    let key = private_key(&[&drawn(&mut rng, 64), &drawn(&mut rng, 64)]);
    let encrypted =
        json!({"message": {"signature": format!("{}/{}/", drawn(&mut rng, 200), github_token())}});
    store(
        &sandbox,
        TRANSCRIPT,
        format!("{}{encrypted}\n", sent(&format!("api_key={}", drawn(&mut rng, 32)))),
    );
    assert_eq!(found(&sandbox), [""; 0]);

    store(&sandbox, TRANSCRIPT, sent(&format!("{}\n{key}DB_PASSWORD=hunter2\n", github_token())));

    assert_eq!(found(&sandbox), ["DB_PASSWORD sent", "github-token sent", "private-key sent"]);
}

#[test]
fn a_replaced_value_is_told_from_the_one_in_use() {
    let sandbox = project();
    sandbox.write("api/.env", format!("MAIL_TOKEN={OTHER_SECRET}\n"));
    store(&sandbox, TRANSCRIPT, sent(&format!("{SECRET} {OTHER_SECRET}")));
    for key in ["DB_PASSWORD", "SMTP_PASSWORD"] {
        assert_eq!(sandbox.run_with(&["set", "--stdin", ".env", key], "n3W8vKq2Lp7Zr4Tx").code, 0);
    }

    let report = report(&sandbox);

    let leaks = report["leaks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|leak| json!([leak["key"], leak["file"], leak["value"]]));
    assert_eq!(
        Vec::from_iter(leaks),
        [json!(["MAIL_TOKEN", "api/.env", "in-use"]), json!(["DB_PASSWORD", ".env", "replaced"])]
    );
    assert!(sandbox.run(&["leaks"]).stdout.contains("replaced since"));
}

#[test]
fn damaged_and_unknown_files_are_named_and_end_nothing() {
    let sandbox = project();
    store(&sandbox, TRANSCRIPT, format!("{{\"cut\":\"{OTHER_SECRET}\n{}", sent(SECRET)));
    store(&sandbox, "~/.claude/projects/shop/noise.jsonl", [0xff, 0, 7, b'\n']);
    store(&sandbox, &format!("~/.codex/sessions/{SECRET}.jsonl.zst"), [0x28, 0xb5]);
    store(&sandbox, "~/.local/share/opencode/opencode.db", "no database");
    sandbox
        .sh("cd ~/.claude/projects/shop && mkfifo pipe.jsonl && ln -s . loop && ln -s gone dangling.jsonl");

    let reply = sandbox.run(&["leaks"]);

    assert_eq!(found(&sandbox), ["DB_PASSWORD sent", "SMTP_PASSWORD maybe-sent"]);
    for part in ["5 files", "one.jsonl: record 1", "noise.jsonl", "pipe.jsonl", ".jsonl.zst", "opencode.db"] {
        assert!(reply.stdout.contains(part), "{part}: {}", reply.stdout);
    }
    assert!(!reply.stdout.contains(SECRET) && !report(&sandbox).to_string().contains(SECRET));
}

#[test]
fn the_clients_variables_move_their_stores() {
    let mut sandbox = project();
    store(&sandbox, "~/moved/projects/shop/one.jsonl", sent(SECRET));
    store(
        &sandbox,
        "~/moved/sessions/rollout-1.jsonl",
        json!({"type": "response_item", "text": SECRET}).to_string(),
    );
    assert_eq!(found(&sandbox), [""; 0]);

    for variable in ["CLAUDE_CONFIG_DIR", "CODEX_HOME"] {
        sandbox.set_env(variable, sandbox.path("~/moved").to_str().unwrap());
    }

    assert_eq!(report(&sandbox)["leaks"][0]["agents"], json!(["Claude Code", "Codex"]));
}

#[test]
fn install_suggests_it() {
    assert!(Sandbox::new(&[]).run(&["install"]).stdout.trim_end().ends_with("cc-redact leaks"));
}

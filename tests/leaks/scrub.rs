//! What `leaks --scrub` changes, and what it leaves alone.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::support::{BINARY, OTHER_SECRET, SECRET, finish};
use crate::{MASK, TRANSCRIPT, found, github_token, left, project, report, result, scrub, sent, store};

#[test]
fn only_the_values_change() {
    let sandbox = project();
    let odd =
        format!("{{ \"z\":1.50, \"message\" : \"\\u00e9\\n{SECRET}\\/\\ud83d\" }}\r\n\n{{\"cut\":\"{SECRET}");
    let before = result(SECRET, &format!("é\n{}\t{SECRET}", github_token())) + &odd;
    store(&sandbox, TRANSCRIPT, &before);
    sandbox.sh("chmod 640 ~/.claude/projects/shop/one.jsonl");
    let facts = || {
        fs::metadata(sandbox.path(TRANSCRIPT))
            .map(|file| (file.permissions(), file.modified().unwrap()))
            .unwrap()
    };
    let facts_before = facts();

    let reply = sandbox.run(&["leaks", "--scrub", "--yes"]);

    let after = before.replace(SECRET, MASK).replace(&github_token(), "{{REDACTED:github-token}}");
    assert_eq!((sandbox.text(TRANSCRIPT), facts()), (after, facts_before));
    assert!(
        reply.stdout.contains("Scrubbed 1 file.") && reply.stdout.contains("still need rotating"),
        "{reply:?}"
    );
}

#[test]
fn our_copy_of_a_text_that_was_sent_goes_too() {
    let sandbox = project();
    sandbox.write(".env", "PORT=3000\n");
    let (text, state) = (format!("build {OTHER_SECRET}"), sandbox.path("~/.local/state"));
    let is_kept = || !sandbox.files_holding(&state, OTHER_SECRET).is_empty();
    sandbox.event("ModOutgoing", json!({"texts": [text], "recurring": [0]}));
    store(&sandbox, TRANSCRIPT, sent(&text));
    sandbox.write(".env", format!("WEB_TOKEN={OTHER_SECRET}\n"));
    assert!(is_kept());

    scrub(&sandbox);

    assert!(!is_kept());
}

#[test]
fn no_edge_of_a_window_cuts_a_secret() {
    let sandbox = project();
    let text = format!("{SECRET} ").repeat(60_000);
    let output = "~/.claude/projects/shop/one/tool-results/long.txt";
    store(&sandbox, output, &text);
    store(&sandbox, TRANSCRIPT, sent(&text.replace(' ', "\t")));

    scrub(&sandbox);

    let masked = text.replace(SECRET, MASK);
    assert!(sandbox.text(output) == masked && sandbox.text(TRANSCRIPT) == sent(&masked.replace(' ', "\t")));
}

#[test]
fn it_lists_the_changes_and_waits_for_a_yes() {
    let sandbox = project();
    store(&sandbox, TRANSCRIPT, sent(SECRET));
    for answer in ["", "\n", "no\n"] {
        let reply = sandbox.run_with(&["leaks", "--scrub"], answer);
        assert!(
            reply.stdout.contains("one.jsonl: DB_PASSWORD") && reply.stdout.contains("Scrubbed 0 files"),
            "{reply:?}"
        );
        assert_eq!(sandbox.text(TRANSCRIPT), sent(SECRET));
    }

    sandbox.run_with(&["leaks", "--scrub"], "Y\r\n");

    assert_eq!(sandbox.text(TRANSCRIPT), sent(MASK));
}

#[test]
fn the_agent_needs_approval() {
    let sandbox = project();
    for line in ["cc-redact leaks --scrub --yes", "yes | ~/.local/bin/cc-redact leaks --json --scrub"] {
        assert_eq!(sandbox.bash(line).decision(), "ask", "{line}");
    }
    assert_ne!(sandbox.bash("cc-redact leaks --json").decision(), "ask");
}

#[test]
fn a_scrubbed_key_is_named_until_its_value_changes() {
    let sandbox = project();
    store(&sandbox, TRANSCRIPT, result(&format!("{SECRET} {}", github_token()), OTHER_SECRET));
    let before = report(&sandbox)["leaks"][0].clone();

    scrub(&sandbox);

    let after = report(&sandbox)["leaks"][0].clone();
    assert_eq!(found(&sandbox), ["DB_PASSWORD sent", "github-token sent"]);
    assert!(
        after["scrubbed"] == true
            && ["conversations", "last"].iter().all(|field| after[field] == before[field])
    );
    let record = sandbox.text("~/.local/state/cc-redact/scrubbed.json");
    assert!(!record.contains(SECRET) && !record.contains(&github_token()));

    sandbox.run_with(&["set", "--stdin", ".env", "DB_PASSWORD"], "n3W8vKq2Lp7Zr4Tx");

    assert_eq!(found(&sandbox), ["github-token sent"]);
}

#[test]
fn nothing_is_scrubbed_while_the_record_cannot_be_kept() {
    let sandbox = project();
    store(&sandbox, TRANSCRIPT, sent(SECRET));
    sandbox.write("~/.local/state/cc-redact/scrubbed.json", "{\"version\":");

    let reply = sandbox.run(&["leaks", "--scrub", "--yes"]);

    assert!(reply.code == 2 && reply.stderr.contains("scrubbed.json"), "{reply:?}");
    assert_eq!(sandbox.text(TRANSCRIPT), sent(SECRET));
}

#[test]
fn what_must_stay_is_named() {
    let attached = json!({"message": {"source": {"data": STANDARD.encode(format!("{SECRET:200}"))}}});
    let rewound = json!({"type": "gemini", "toolCalls": [{"resultDisplay": {"originalContent": SECRET}}]});
    let cases = [
        ("~/.claude/file-history/one/abc@v1", SECRET.to_owned(), "checkpoint"),
        ("~/.copilot/session-state/one/rewind-file-snapshots/backups/abc", SECRET.to_owned(), "checkpoint"),
        ("~/.gemini/tmp/shop/chats/session-1-abcdef01.jsonl", rewound.to_string(), "checkpoint"),
        (TRANSCRIPT, attached.to_string(), "attachment"),
        ("~/.claude/projects/shop/one.bin", SECRET.to_owned(), "unsafe"),
    ];
    for (name, content, why) in cases {
        let sandbox = project();
        store(&sandbox, name, &content);
        assert_eq!(left(&scrub(&sandbox)), [why], "{name}");
        assert_eq!(sandbox.text(name), content);
    }
}

#[test]
fn a_link_never_leads_the_scrub_to_a_secret_file() {
    for link in
        ["ln -s \"$PWD/.env\" $results/a.txt", "ln .env $results/a.txt", "ln -s \"$PWD\" $results/folder"]
    {
        let sandbox = project();
        store(&sandbox, ".env", sandbox.text(".env"));
        sandbox.sh(&format!("results=~/.claude/projects/shop/one/tool-results; mkdir -p $results; {link}"));
        assert_eq!(left(&scrub(&sandbox)), ["unsafe"], "{link}");
        assert!(sandbox.text(".env").contains(SECRET));
    }
}

#[test]
fn a_conversation_in_use_is_left_alone() {
    let sandbox = project();
    let (pid, codex) = (std::process::id(), "01a2bfc7-d9b7-7ca1-80c8-b6ca490f85e2");
    sandbox.write("~/.claude/projects/shop/fresh.jsonl", sent("hello"));
    store(&sandbox, "~/.claude/projects/shop/fresh/tool-results/long.txt", SECRET);
    for name in [
        TRANSCRIPT,
        &format!("~/.codex/sessions/rollout-1-{codex}.jsonl"),
        "~/.copilot/session-state/two/events.jsonl",
    ] {
        store(&sandbox, name, sent(SECRET));
    }
    let marks = ["~/.claude/sessions/1.json", "~/.copilot/session-state/two/inuse.{pid}.lock"]
        .map(|name| name.replace("{pid}", &pid.to_string()));
    marks.iter().for_each(|mark| sandbox.write(mark, json!({"pid": pid, "sessionId": "one"}).to_string()));
    let lock = format!("~/.codex/thread-writer-locks/{codex}.lock");
    sandbox.write(&lock, "");
    let lock = File::open(sandbox.path(&lock)).unwrap();
    lock.lock().unwrap();
    assert_eq!(left(&scrub(&sandbox)), ["in-use"; 4]);

    // A client that was killed leaves its mark behind.
    lock.unlock().unwrap();
    sandbox.write(&marks[0], json!({"pid": i32::MAX, "sessionId": "one"}).to_string());
    fs::remove_file(sandbox.path(&marks[1])).unwrap();

    assert_eq!(left(&scrub(&sandbox)), ["in-use"]);
}

#[test]
fn what_a_client_appends_during_the_question_is_kept() {
    let sandbox = project();
    store(&sandbox, TRANSCRIPT, sent(SECRET));
    let mut command = sandbox.command(BINARY);
    command.args(["leaks", "--scrub"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "To be masked"));

    File::options()
        .append(true)
        .open(sandbox.path(TRANSCRIPT))
        .unwrap()
        .write_all(sent("more").as_bytes())
        .unwrap();
    child.stdin.take().unwrap().write_all(b"y\n").unwrap();

    assert!(Vec::from_iter(lines).iter().any(|line| line.starts_with("Left alone: in use")));
    child.wait().unwrap();
    assert_eq!(sandbox.text(TRANSCRIPT), sent(SECRET) + &sent("more"));
}

#[test]
fn each_record_of_codex_keeps_its_position() {
    let sandbox = project();
    let long = format!("{OTHER_SECRET}{OTHER_SECRET}");
    sandbox.write(".env", format!("A_TOKEN={SECRET}\nB_TOKEN={long}\nC_PASSWORD=k9Zq7wT2xV\n"));
    sandbox.write(".env.local", "A_VERY_LONG_TOKEN=p4Rt8YbN2mQx6Lc9\n");
    let name = "~/.codex/sessions/rollout-1.jsonl";
    let record = |text: &str| json!({"type": "response_item", "payload": text}).to_string();
    store(&sandbox, name, record(&format!("{SECRET}|{long}|k9Zq7wT2xV|p4Rt8YbN2mQx6Lc9|")));

    scrub(&sandbox);

    let masks =
        format!("{{{{REDACTED:A_TOKEN}}}}|{:40}|**********|{:16}|", "{{REDACTED:B_TOKEN}}", "{{REDACTED}}");
    assert_eq!(sandbox.text(name), record(&masks));
}

/// The system kills a program that writes past the limit on a file's size.
#[test]
fn a_kill_leaves_each_file_whole_and_the_key_named() {
    let sizes = [("small", 1), ("large", 300)];
    let name =
        |size: &str| format!("~/.claude/projects/{}/{size}.jsonl", if size == "small" { "a" } else { "b" });
    let mut states = Vec::new();
    for blocks in [0, 1, 4, 40] {
        let sandbox = project();
        sizes.iter().for_each(|(size, lines)| store(&sandbox, &name(size), sent(SECRET).repeat(*lines)));
        // The walk's own index must not be what meets the limit.
        report(&sandbox);
        let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" leaks --scrub --yes");
        assert_eq!(finish(sandbox.command("sh").args(["-c", &script, BINARY]), b"").code, -1);

        states.push(sizes.map(|(size, lines)| {
            [SECRET, MASK]
                .iter()
                .position(|text| sandbox.text(&name(size)) == sent(text).repeat(lines))
                .unwrap()
        }));
        let after = report(&sandbox);
        assert_eq!((&after["leaks"][0]["conversations"], &after["damaged"]), (&json!(2), &json!([])));
    }
    assert!(states.contains(&[0, 0]) && states.contains(&[1, 0]), "{states:?}");
}

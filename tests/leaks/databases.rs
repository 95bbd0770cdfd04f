//! Conversations in SQLite.

use std::fs;

use rusqlite::Connection;
use serde_json::json;

use crate::support::{BINARY, OTHER_SECRET, SECRET, Sandbox, finish};
use crate::{MASK, found, left, project, report, scrub};

const OPENCODE: &str = "~/.local/share/opencode/opencode.db";

fn create(sandbox: &Sandbox, name: &str, schema: &str) -> Connection {
    sandbox.write(name, "");
    let connection = Connection::open(sandbox.path(name)).unwrap();
    connection.execute_batch(&format!("PRAGMA journal_mode = WAL; {schema}")).unwrap();
    connection
}

/// It stays open, as in a running client, until the connection is dropped.
fn opencode(sandbox: &Sandbox, rows: i64) -> Connection {
    let schema = "CREATE TABLE part (session_id, time_created, data); CREATE TABLE credential (value)";
    let connection = create(sandbox, OPENCODE, schema);
    let part = json!({"type": "tool", "state": {"output": SECRET, "metadata": {"output": OTHER_SECRET}}})
        .to_string();
    let insert = "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < ?) \
        INSERT INTO part SELECT 's' || (i % 2), 1793611800000, ? FROM n";
    connection.execute(insert, (rows, part)).unwrap();
    connection
}

fn texts(sandbox: &Sandbox, name: &str, query: &str) -> Vec<String> {
    let connection = Connection::open(sandbox.path(name)).unwrap();
    let mut statement = connection.prepare(query).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Another process reads them, since closing a file would end this one's locks on it.
fn checksums(sandbox: &Sandbox) -> String {
    sandbox.sh("cksum ~/.local/share/opencode/*")
}

#[test]
fn a_search_reads_a_database_open_or_closed_and_changes_nothing() {
    let sandbox = project();
    let mut client = Some(opencode(&sandbox, 3));
    for _ in ["open", "closed"] {
        let before = checksums(&sandbox);
        assert_eq!(found(&sandbox), ["DB_PASSWORD sent", "SMTP_PASSWORD on-disk"]);
        assert!(sandbox.run(&["leaks"]).stdout.contains("2 conversations, last on 2026-11-02 (OpenCode)"));
        assert_eq!(checksums(&sandbox), before);
        drop(client.take());
    }
}

#[test]
fn an_open_database_is_left_alone() {
    let sandbox = project();
    let _client = opencode(&sandbox, 1);
    let before = checksums(&sandbox);

    assert_eq!(left(&scrub(&sandbox)), ["in-use"]);
    assert_eq!(checksums(&sandbox), before);
}

#[test]
fn a_scrub_leaves_no_trace_in_the_file_and_keeps_the_clients_login() {
    let sandbox = project();
    let client = opencode(&sandbox, 200);
    client.execute("INSERT INTO credential VALUES (?)", [OTHER_SECRET]).unwrap();
    client.execute("DELETE FROM part WHERE rowid > 1", []).unwrap();
    drop(client);
    let modified = || fs::metadata(sandbox.path(OPENCODE)).unwrap().modified().unwrap();
    let before = modified();

    scrub(&sandbox);

    assert_eq!(modified(), before);
    assert_eq!(sandbox.sh(&format!("cat ~/.local/share/opencode/* | grep -ac {SECRET} || true")), "0\n");
    assert_eq!(texts(&sandbox, OPENCODE, "SELECT data ->> '$.state.output' FROM part"), [MASK]);
    assert_eq!(texts(&sandbox, OPENCODE, "SELECT value FROM credential"), [OTHER_SECRET]);
}

#[test]
fn a_full_text_index_forgets_the_value() {
    let (sandbox, name) = (project(), "~/.copilot/session-store.db");
    let schema = format!(
        "CREATE VIRTUAL TABLE search_index USING fts5(content); INSERT INTO search_index VALUES ('walrus C:\\new {SECRET}')"
    );
    drop(create(&sandbox, name, &schema));

    scrub(&sandbox);

    assert_eq!(sandbox.sh(&format!("cat ~/.copilot/* | grep -aic {SECRET} || true")), "0\n");
    assert_eq!(
        texts(&sandbox, name, "SELECT content FROM search_index('walrus')"),
        [format!("walrus C:\\new {MASK}")]
    );
}

#[test]
fn a_damaged_database_is_searched_as_far_as_it_goes_and_not_rewritten() {
    let sandbox = project();
    drop(opencode(&sandbox, 500));
    let mut bytes = fs::read(sandbox.path(OPENCODE)).unwrap();
    let last_page = bytes.len() - 4096;
    bytes[last_page..].fill(0xff);
    sandbox.write(OPENCODE, &bytes);

    assert_eq!(report(&sandbox)["damaged"][0]["path"], OPENCODE);
    assert_eq!(left(&scrub(&sandbox)), ["unsafe"]);
    assert_eq!(fs::read(sandbox.path(OPENCODE)).unwrap(), bytes);
}

#[test]
fn a_kill_leaves_all_rows_old_or_all_new() {
    let mut counts = Vec::new();
    for blocks in [8, 80, 200, 320] {
        let sandbox = project();
        drop(opencode(&sandbox, 800));
        let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" leaks --scrub --yes");
        assert_eq!(finish(sandbox.command("sh").args(["-c", &script, BINARY]), b"").code, -1, "{blocks}");

        assert_eq!(found(&sandbox)[0], "DB_PASSWORD sent");
        assert_eq!(texts(&sandbox, OPENCODE, "PRAGMA integrity_check"), ["ok"]);
        counts.push(texts(&sandbox, OPENCODE, "SELECT data FROM part WHERE data LIKE '%REDACTED%'").len());
    }
    counts.dedup();
    assert_eq!(counts, [0, 800]);
}

//! Backups and `undo`: a change can be taken back, and an old secret stays a known one.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use support::{BINARY, OTHER_SECRET, SECRET, Sandbox, finish};

const BACKUPS: &str = "~/.local/state/cc-redact/backups";

fn with_secret() -> Sandbox {
    Sandbox::new(&[(".env", &format!("API_KEY={SECRET}\r\nPORT=1"))])
}

#[track_caller]
fn run(sandbox: &Sandbox, line: &str) {
    let reply = sandbox.run(&line.split(' ').collect::<Vec<_>>());
    assert_eq!(reply.code, 0, "{reply:?}");
}

fn stored(sandbox: &Sandbox, name: &str) -> Vec<PathBuf> {
    sandbox.files_in(&sandbox.path(BACKUPS)).into_iter().filter(|file| file.ends_with(name)).collect()
}

fn masked(sandbox: &Sandbox, text: &str) -> String {
    sandbox.run_with(&["mask"], text).stdout
}

#[test]
fn undo_restores_every_byte_and_a_second_one_takes_that_back() {
    let sandbox = with_secret();
    let before = sandbox.text(".env");
    run(&sandbox, "unset .env API_KEY");
    run(&sandbox, "undo .env");
    assert_eq!(sandbox.text(".env"), before);
    run(&sandbox, "undo .env");
    assert_eq!(sandbox.text(".env"), "PORT=1");
}

#[test]
fn undo_removes_a_file_that_set_created_and_can_bring_it_back() {
    let sandbox = Sandbox::new(&[]);
    run(&sandbox, "set .env API_KEY --generate");
    let created = sandbox.text(".env");
    assert_eq!(sandbox.bash("cc-redact undo .env").decision(), "ask");
    run(&sandbox, "undo .env");
    assert!(!sandbox.path(".env").exists());
    assert_eq!(masked(&sandbox, &created), "API_KEY={{REDACTED:API_KEY}}\n");
    assert_eq!(sandbox.bash("cc-redact undo .env").decision(), "pass");
    run(&sandbox, "undo .env");
    assert_eq!(sandbox.text(".env"), created);
}

#[test]
fn undo_refuses_with_no_backup_or_after_another_change() {
    let sandbox = with_secret();
    assert!(sandbox.run(&["undo", ".env"]).stderr.contains("nothing to undo"));
    run(&sandbox, "set .env PORT 2");
    let edited = sandbox.text(".env") + "\nBY_HAND=1";
    sandbox.write(".env", &edited);
    let reply = sandbox.run(&["undo", ".env"]);
    assert!(reply.code == 1 && reply.stderr.contains("something else has changed"), "{reply:?}");
    assert_eq!(sandbox.text(".env"), edited);
}

#[test]
fn the_last_twenty_backups_are_kept_private_and_protected() {
    let sandbox = with_secret();
    (2..25).for_each(|port| run(&sandbox, &format!("set .env PORT {port}")));
    run(&sandbox, "set .env PORT 24");
    let copies = stored(&sandbox, ".env");
    let port =
        |copy: &PathBuf| fs::read_to_string(copy).unwrap().rsplit('=').next().unwrap().parse().unwrap();
    let mut ports: Vec<u32> = copies.iter().map(port).collect();
    ports.sort_unstable();
    assert_eq!(ports, (4..24).collect::<Vec<_>>());
    assert_eq!(fs::metadata(&copies[0]).unwrap().permissions().mode() & 0o077, 0);
    assert!(sandbox.read(copies[0].to_str().unwrap()).unwrap().starts_with("API_KEY={{REDACTED}}"));
    assert_eq!(sandbox.files_in(&sandbox.project), [sandbox.path(".env")]);
    let read_by_the_hook = sandbox.text(&format!("{BACKUPS}/sources")).matches("/backups/").count();
    assert_eq!(read_by_the_hook, 1, "the older copies hold no secret of their own");
}

#[test]
fn a_replaced_secret_stays_known() {
    let sandbox = with_secret();
    run(&sandbox, &format!("set .env API_KEY {OTHER_SECRET}"));
    (2..5).for_each(|port| run(&sandbox, &format!("set .env PORT {port}")));
    fs::remove_file(sandbox.path(".env")).unwrap();
    assert_eq!(
        masked(&sandbox, &format!("{SECRET} {OTHER_SECRET}")),
        "{{REDACTED:API_KEY}} {{REDACTED:API_KEY}}"
    );
}

#[test]
fn a_backup_makes_no_secret_of_what_was_none() {
    let stock = "DB_PASSWORD=local-dev-db-1\n";
    let sandbox = Sandbox::new(&[
        (".env", stock),
        (".env.example", stock),
        (".envrc", &format!("export BUILD={SECRET}\n")),
    ]);
    run(&sandbox, "set .env DB_PASSWORD --generate");
    run(&sandbox, "set .envrc BUILD 2");
    let text = format!("local-dev-db-1 {SECRET}");
    assert_eq!(masked(&sandbox, &text), text);
}

#[test]
fn revealing_a_key_does_not_reveal_what_it_held_before() {
    let sandbox = with_secret();
    run(&sandbox, &format!("set .env API_KEY {OTHER_SECRET}"));
    sandbox.write(".redactcc.toml", "reveal = [\"API_KEY\"]\n");
    assert_eq!(
        masked(&sandbox, &format!("{OTHER_SECRET} {SECRET}")),
        format!("{OTHER_SECRET} {{{{REDACTED:API_KEY}}}}")
    );
}

/// A limit on file size kills the process in the middle of the first write that passes it.
fn killed_while_writing(sandbox: &Sandbox, value: &str) {
    let script = "ulimit -c 0; ulimit -f 16; exec \"$0\" set .env BIG --stdin";
    let reply = finish(sandbox.command("sh").args(["-c", script, BINARY]), value.as_bytes());
    assert_eq!(reply.code, -1, "{reply:?}");
}

#[test]
fn a_kill_in_the_middle_of_a_write_loses_nothing() {
    let padding = "# padding\n".repeat(5000);
    for (in_file, value) in [("", &*"x".repeat(50_000)), (&*padding, "x")] {
        let original = format!("API_KEY={SECRET}\n{in_file}");
        let sandbox = Sandbox::new(&[(".env", &original)]);
        run(&sandbox, "set .env PORT 2");
        killed_while_writing(&sandbox, value);
        assert_eq!(sandbox.text(".env"), format!("{original}PORT=2\n"));
        for left in sandbox.files_in(&sandbox.project) {
            assert!(!sandbox.read(left.to_str().unwrap()).unwrap().contains(SECRET));
        }
        sandbox.sh("for file in .[a-z]*; do touch -t 202001010000 \"$file\"; done");
        run(&sandbox, "undo .env");
        assert_eq!(sandbox.text(".env"), original);
        assert_eq!(sandbox.files_in(&sandbox.project), [sandbox.path(".env")]);
    }
}

#[test]
fn nothing_is_changed_where_no_backup_can_be_kept() {
    let sandbox = with_secret();
    sandbox.write(BACKUPS, "a file in the folder's place");
    let reply = sandbox.run(&["unset", ".env", "API_KEY"]);
    assert!(reply.code == 2 && reply.stderr.contains("no backup can be kept"), "{reply:?}");
    assert!(sandbox.text(".env").contains(SECRET));
}

#[test]
fn a_damaged_log_costs_no_backup_and_a_newer_one_is_left_alone() {
    let sandbox = with_secret();
    run(&sandbox, "set .env PORT 2");
    let log = stored(&sandbox, "log.json").remove(0);
    fs::write(&log, "{\"version\": 2}").unwrap();
    assert!(sandbox.run(&["set", ".env", "PORT", "3"]).stderr.contains("newer release"));
    fs::write(&log, "{\"vers").unwrap();
    run(&sandbox, "set .env PORT 3");
    assert_eq!(stored(&sandbox, ".env").len(), 2);
    run(&sandbox, "undo .env");
    assert!(sandbox.text(".env").ends_with("PORT=2"));
}

#[test]
fn a_backup_of_the_first_stored_format_is_restored() {
    let sandbox = Sandbox::new(&[(".env", "a")]);
    let folder = format!(
        "{BACKUPS}/{}",
        cc_redact::store::name_for(sandbox.path(".env").to_str().unwrap().as_bytes())
    );
    let change = r#"{"copy": "7/.env", "before": "85944171f73967e8", "after": "af63dc4c8601ec8c", "is_covered": false}"#;
    sandbox.write(
        &format!("{folder}/log.json"),
        format!(r#"{{"version": 1, "file": "", "changes": [{change}]}}"#),
    );
    sandbox.write(&format!("{folder}/7/.env"), "foobar");
    run(&sandbox, "undo .env");
    assert_eq!(sandbox.text(".env"), "foobar");
}

#[test]
fn the_way_to_the_backups_is_told_for_a_deleted_file_and_at_uninstall() {
    let sandbox = with_secret();
    assert!(!sandbox.run(&["uninstall"]).stdout.contains("backups"));
    run(&sandbox, "set .env PORT 2");
    sandbox.sh("rm .env");
    let refusal = sandbox.run(&["undo", ".env"]).stderr;
    assert!(refusal.contains("has deleted .env") && refusal.contains(BACKUPS), "{refusal}");
    assert!(sandbox.run(&["uninstall"]).stdout.contains(BACKUPS));
}

//! The copies that the hook keeps, how long they stay, and `restore`.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};
use support::{BINARY, OTHER_SECRET, Reply, SECRET, Sandbox, finish};

const STATE: &str = "~/.local/state/cc-redact";
const USER_CONFIG: &str = "~/.config/cc-redact/config.toml";
const OFF: &str = "[backups]\nenabled = false\n";

fn holding(secret: &str) -> String {
    format!("PORT=1\nAPI_KEY={secret}\n")
}

fn start(sandbox: &Sandbox) -> Reply {
    sandbox.event("SessionStart", json!({}))
}

fn started(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_git(files);
    start(&sandbox);
    sandbox
}

fn after(sandbox: &Sandbox, line: &str) -> Reply {
    let call = json!({"tool_name": "Bash", "tool_input": {"command": line}, "tool_response": {"stdout": ""}});
    sandbox.event("PostToolUse", call)
}

/// Runs commands as a script does, which the shell rules can't see into. The result is the answer after it.
fn script(sandbox: &Sandbox, commands: &str) -> Reply {
    assert_eq!(sandbox.bash("sh setup.sh").decision(), "pass");
    sandbox.sh(commands);
    after(sandbox, "sh setup.sh")
}

#[track_caller]
fn run(sandbox: &Sandbox, line: &str) -> String {
    let reply = sandbox.run(&line.split(' ').collect::<Vec<_>>());
    assert_eq!(reply.code, 0, "{reply:?}");
    reply.stdout
}

/// Both by the hook and by `mask`, which has made no copies first.
fn is_masked(sandbox: &Sandbox, secret: &str) -> bool {
    let by_mask = !sandbox.mask(secret).contains(secret);
    assert_eq!(by_mask, !sandbox.output_of("make", secret).contains(secret));
    by_mask
}

fn stored(sandbox: &Sandbox) -> Vec<PathBuf> {
    sandbox.files_in(&sandbox.path(STATE))
}

fn copies_with(sandbox: &Sandbox, text: &str) -> usize {
    sandbox.files_holding(&sandbox.path(STATE), text).len()
}

fn edit_records(sandbox: &Sandbox, edit: impl Fn(&mut Value)) {
    for file in stored(sandbox).iter().filter(|file| file.ends_with("log.json")) {
        let mut log: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        log["changes"].as_array_mut().unwrap().iter_mut().for_each(&edit);
        fs::write(file, log.to_string()).unwrap();
    }
}

/// Moves all stored times into the past, and starts a session.
fn let_days_pass(sandbox: &Sandbox, days: u64) {
    edit_records(sandbox, |record| {
        for field in ["made", "vanished"] {
            record[field] = record[field].as_u64().map(|time| time - days * 24 * 60 * 60).into();
        }
    });
    start(sandbox);
}

#[test]
fn a_replaced_secret_is_announced_once_stays_masked_and_comes_back() {
    let sandbox = started(&[(".env", &holding(SECRET))]);
    let reply = script(&sandbox, "echo PORT=2 > .env");
    for said in [reply.line(), reply.note()] {
        assert!(
            said.contains("API_KEY") && said.contains(" restore .env`") && !said.contains(SECRET),
            "{said}"
        );
    }
    assert!(script(&sandbox, "echo PORT=3 > .env").is_silent());
    assert!(is_masked(&sandbox, SECRET));

    assert_eq!(sandbox.bash("cc-redact restore .env").decision(), "pass");
    let said = run(&sandbox, "restore .env");
    assert!(said.contains("Came back: API_KEY") && !said.contains(SECRET), "{said}");
    assert_eq!(sandbox.text(".env"), holding(SECRET));
    assert_eq!(sandbox.run(&["restore", ".env"]).code, 1, "nothing is missing now");
    run(&sandbox, "undo .env");
    assert_eq!(sandbox.text(".env"), "PORT=3\n");
}

#[test]
fn every_kind_of_secret_file_comes_back_with_its_folder() {
    let settings = format!("{{\"ClientSecret\": \"{SECRET}\"}}\n");
    let kinds = [
        ("a b/.env", holding(SECRET)),
        ("a b/.envrc", format!("export API_KEY={SECRET}\n")),
        ("a b/appsettings.json", settings),
        ("a b/ignored.json", format!("{{\"signer\": \"{SECRET}\"}}\n")),
        ("a b/store.p12", "\0\u{1}no text".to_owned()),
    ];
    for (name, content) in kinds {
        let sandbox = started(&[(name, &content), (".gitignore", "ignored.json\n")]);
        let note = script(&sandbox, "rm -r 'a b'").note();
        assert!(note.contains(&format!("restore '{name}'")), "{name}: {note}");
        assert_eq!(is_masked(&sandbox, SECRET), content.contains(SECRET), "{name}");
        assert_eq!(sandbox.run(&["restore", name]).code, 0);
        assert_eq!(sandbox.text(name), content);
        assert_eq!(fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_secret_that_only_moved_is_not_announced_and_is_followed() {
    let settings = format!("{{\"ClientSecret\": \"{OTHER_SECRET}\"}}\n");
    for config in ["", OFF] {
        let files =
            [("web/.env", &*holding(SECRET)), ("web/appsettings.json", &settings), (USER_CONFIG, config)];
        let sandbox = started(&files);
        assert!(script(&sandbox, "mv web site").is_silent());
        assert!(is_masked(&sandbox, SECRET) && is_masked(&sandbox, OTHER_SECRET));
        assert_eq!(script(&sandbox, "rm -r site").note().contains("restore site/.env"), config.is_empty());
    }
}

#[test]
fn a_templates_value_is_no_secret_after_its_folder_has_moved() {
    let stock = "DB_PASSWORD=local-dev-db-1\n";
    let sandbox = started(&[("web/.env", &(holding(SECRET) + stock)), ("web/.env.example", stock)]);
    assert!(script(&sandbox, "mv web site").is_silent());
    assert!(!is_masked(&sandbox, "local-dev-db-1"));
    script(&sandbox, "mv site web");
    script(&sandbox, "rm web/.env");
    assert!(is_masked(&sandbox, SECRET));
}

#[test]
fn a_new_file_is_copied_before_the_next_call() {
    let sandbox = started(&[]);
    sandbox.write(".env", holding(SECRET));
    script(&sandbox, "rm .env");
    sandbox.write("deep/er/.env", holding(OTHER_SECRET));
    sandbox.read("deep/er/.env");
    script(&sandbox, "rm -r deep");
    assert!(is_masked(&sandbox, SECRET) && is_masked(&sandbox, OTHER_SECRET));
}

#[test]
fn a_link_that_is_replaced_along_with_its_target_is_restored_by_the_target() {
    let sandbox = Sandbox::with_git(&[("shared/values", &holding(SECRET))]);
    sandbox.sh("ln -s shared/values .env");
    start(&sandbox);
    let note = script(&sandbox, "rm .env shared/values; echo PORT=2 > .env").note();
    assert!(note.contains("restore shared/values") && is_masked(&sandbox, SECRET), "{note}");
    run(&sandbox, "restore shared/values");
    assert_eq!(sandbox.text("shared/values"), holding(SECRET));
}

#[test]
fn versions_are_listed_chosen_and_forgotten() {
    let sandbox = started(&[(".env", &holding(SECRET))]);
    script(&sandbox, &format!("echo TOKEN={OTHER_SECRET} > .env"));
    script(&sandbox, "echo PORT=2 > .env");
    let listed = sandbox.run(&["restore", "--list", "--json"]).json();
    let facts = |version: &Value| json!([version["version"], version["current"], version["brings_back"]]);
    let facts: Value = listed.as_array().unwrap().iter().map(facts).collect();
    assert_eq!(facts, json!([[3, true, []], [2, false, ["TOKEN"]], [1, false, ["API_KEY"]]]));
    assert!(run(&sandbox, "restore .env --list").contains("brings back API_KEY"));

    assert_eq!(sandbox.run(&["restore", ".env", "--version", "9"]).code, 1);
    run(&sandbox, "restore .env --version 1");
    assert_eq!(sandbox.text(".env"), holding(SECRET));

    run(&sandbox, "restore .env --forget");
    assert_eq!(copies_with(&sandbox, "="), 0);
    assert!(!is_masked(&sandbox, OTHER_SECRET));
    assert_eq!(copies_with(&sandbox, SECRET), 1, "the file as it is has been copied again");
    assert_eq!(sandbox.run(&["restore", "README.md"]).code, 1);
}

#[test]
fn the_clients_settings_are_left_for_the_person_to_restore() {
    let (name, settings) = (".claude/settings.local.json", json!({"env": {"API_KEY": SECRET}}).to_string());
    let sandbox = started(&[(name, &settings)]);
    script(&sandbox, &format!("echo '{{}}' > {name}"));
    let reply = sandbox.run(&["restore", name]);
    assert!(reply.code == 1 && reply.stderr.contains("ask the person to copy"), "{reply:?}");
}

#[test]
fn undo_passes_over_the_hooks_copies() {
    let sandbox = started(&[(".env", &holding(SECRET))]);
    assert!(sandbox.run(&["undo", ".env"]).stderr.contains("nothing to undo"));
    script(&sandbox, &format!("'{BINARY}' set .env PORT 2"));
    let_days_pass(&sandbox, 90);
    run(&sandbox, "undo .env");
    assert_eq!(sandbox.text(".env"), holding(SECRET));
    script(&sandbox, "echo BY_HAND=1 >> .env");
    assert!(sandbox.run(&["undo", ".env"]).stderr.contains("something else has changed"));
}

#[test]
fn an_only_copy_stays_for_thirty_days_from_its_loss_however_many_changes_follow() {
    let sandbox = started(&[(".env", &holding(SECRET)), ("gone/.env", &holding(OTHER_SECRET))]);
    let_days_pass(&sandbox, 100);
    script(&sandbox, "echo PORT=1 > .env; rm -r gone");
    for port in 2..25 {
        script(&sandbox, &format!("'{BINARY}' set .env PORT {port}; echo '# edited' >> .env"));
    }
    let_days_pass(&sandbox, 29);
    assert!(is_masked(&sandbox, SECRET) && is_masked(&sandbox, OTHER_SECRET));
    assert_eq!(copies_with(&sandbox, "PORT="), 3, "the two only copies, and the newest");
    let_days_pass(&sandbox, 2);
    assert_eq!([SECRET, OTHER_SECRET, "PORT=24"].map(|text| copies_with(&sandbox, text)), [0, 0, 1]);
}

#[test]
fn a_copy_with_no_date_never_expires_and_is_read_again_once_its_cover_has_gone() {
    let sandbox = Sandbox::new(&[(".env", &holding(SECRET))]);
    run(&sandbox, "set .env PORT 2");
    edit_records(&sandbox, |record| record["made"] = Value::Null);
    script(&sandbox, "echo PORT=3 > .env");
    let_days_pass(&sandbox, 400);
    let_days_pass(&sandbox, 400);
    assert_eq!(copies_with(&sandbox, SECRET), 1);
    assert!(is_masked(&sandbox, SECRET));
    run(&sandbox, "restore .env");
    assert_eq!(sandbox.text(".env"), holding(SECRET));
}

#[test]
fn a_full_store_gives_up_spare_versions_but_no_only_copy() {
    let sandbox = started(&[(".env", &holding(SECRET)), ("big/.env", "SIZE=big\n")]);
    script(&sandbox, "echo '# spare' >> .env");
    script(&sandbox, "sed -i.old /spare/d .env; rm .env.old");
    script(&sandbox, "echo PORT=2 > .env");
    let big = stored(&sandbox).into_iter().find(|file| fs::read(file).unwrap() == b"SIZE=big\n").unwrap();
    fs::File::options().write(true).open(big).unwrap().set_len(100 << 20).unwrap();

    let line = script(&sandbox, "echo PORT=3 > .env").line();
    assert!(line.contains("are full") && line.contains("--forget"), "{line}");
    assert_eq!([SECRET, "spare", "PORT=3"].map(|text| copies_with(&sandbox, text)), [1, 0, 0]);
}

#[test]
fn only_the_user_turns_the_copies_off() {
    for (file, copies) in [(USER_CONFIG, 0), (".redactcc.toml", 1)] {
        let sandbox = started(&[(".env", &holding(SECRET)), (file, OFF)]);
        script(&sandbox, "true");
        assert_eq!(copies_with(&sandbox, SECRET), copies, "{file}");
        let backups = json!({"folder": format!("{STATE}/backups"), "files": copies, "automatic": copies > 0});
        assert_eq!(sandbox.run(&["status", "--json"]).json()["backups"], backups);
        assert_eq!(sandbox.run(&["uninstall"]).stdout.contains("Left the backups"), copies > 0);
    }
}

#[test]
fn copies_are_private_and_protected_and_explain_makes_none() {
    let sandbox = Sandbox::new(&[(".env", &holding(SECRET)), (".envrc", "export PORT=7\n")]);
    sandbox.run(&["explain", "--command", "cc-redact set .env PORT 2"]);
    assert_eq!(copies_with(&sandbox, SECRET), 0);
    start(&sandbox);
    assert_eq!([SECRET, "PORT=7"].map(|text| copies_with(&sandbox, text)), [1, 0]);
    let copy = stored(&sandbox).into_iter().find(|file| file.ends_with(".env")).unwrap();
    assert_eq!(fs::metadata(&copy).unwrap().permissions().mode() & 0o077, 0);
    assert!(!sandbox.read(copy.to_str().unwrap()).unwrap().contains(SECRET));
}

#[test]
fn damaged_lists_lose_no_secret() {
    for damage in ["", "{\"version\": 1, \"chan", "\0\0\0\0"] {
        let sandbox = started(&[("a/.env", &holding(SECRET)), ("b/c/.env", &holding(OTHER_SECRET))]);
        script(&sandbox, "rm -r a");
        for file in stored(&sandbox).iter().filter(|file| !file.ends_with(".env")) {
            fs::write(file, damage).unwrap();
        }
        assert!(is_masked(&sandbox, SECRET) && is_masked(&sandbox, OTHER_SECRET));
        run(&sandbox, "restore a/.env");
        assert_eq!(sandbox.text("a/.env"), holding(SECRET));
    }
}

#[test]
fn a_folder_that_someone_else_put_into_the_store_stays() {
    let own = format!("{STATE}/backups/by-hand/notes");
    let sandbox = started(&[(".env", &holding(SECRET)), (&own, "mine")]);
    assert_eq!(sandbox.text(&own), "mine");
}

#[test]
fn parallel_hooks_make_one_copy_and_tell_once() {
    let sandbox = started(&[(".env", &holding(SECRET))]);
    sandbox.write(".env", holding(OTHER_SECRET));
    let told = std::thread::scope(|scope| {
        let calls = [(); 8].map(|()| scope.spawn(|| after(&sandbox, "make").note().contains("restore")));
        calls.into_iter().filter_map(|call| call.join().unwrap().then_some(())).count()
    });
    assert_eq!((told, copies_with(&sandbox, SECRET), copies_with(&sandbox, OTHER_SECRET)), (1, 1, 1));
}

#[test]
fn a_state_folder_that_cannot_be_written_is_announced_and_blocks_nothing() {
    let sandbox = Sandbox::with_git(&[("a/.env", &holding(SECRET)), (STATE, "a file in the folder's place")]);
    assert!(start(&sandbox).line().contains("no backup can be kept"));
    assert!(script(&sandbox, "mv a b").is_silent());
    assert!(is_masked(&sandbox, SECRET));
}

/// Runs a line while the home is read-only. `None` where the system can't arrange that.
fn confined(sandbox: &Sandbox, line: &str) -> Option<Reply> {
    let run = |line: &str| {
        let script = "exec bwrap --dev-bind / / --ro-bind ~ ~ sh -c \"$0\"";
        finish(sandbox.command("sh").args(["-c", script, line]), b"")
    };
    if run("true").code != 0 {
        eprintln!("skipped: bwrap doesn't work here");
        return None;
    }
    Some(run(line))
}

fn confined_between_hooks(sandbox: &Sandbox, line: &str) -> Option<Reply> {
    let line = line.replace("cc-redact", BINARY);
    assert_ne!(sandbox.bash(&line).decision(), "deny");
    confined(sandbox, &line).inspect(|_| drop(after(sandbox, &line)))
}

#[test]
fn a_list_that_cannot_be_brought_up_to_date_is_not_trusted() {
    let sandbox = started(&[]);
    sandbox.write("deep/er/.env", holding(SECRET));
    if let Some(reply) = confined(&sandbox, &format!("echo {SECRET} | '{BINARY}' mask")) {
        assert_eq!(reply.stdout, "{{REDACTED:API_KEY}}\n");
    }
}

#[test]
fn a_damaged_list_of_found_files_is_made_anew() {
    let settings = format!("{{\"ClientSecret\": \"{SECRET}\"}}\n");
    let sandbox = started(&[("web/appsettings.json", &settings)]);
    sandbox.sh(&format!("for list in {STATE}/found/*; do echo damaged > \"$list\"; done"));
    assert!(is_masked(&sandbox, SECRET));
}

#[test]
fn in_a_sandbox_the_hook_makes_the_backup() {
    for config in ["", OFF] {
        let sandbox = started(&[(".env", &holding(SECRET)), (USER_CONFIG, config)]);
        let changed = format!("PORT=2\nAPI_KEY={SECRET}\nHOST=db\n");
        for (line, expected) in [
            ("cc-redact set .env PORT 2 && cc-redact set .env HOST db", &*changed),
            ("cc-redact undo .env", &holding(SECRET)),
            ("cc-redact unset .env API_KEY", "PORT=1\n"),
            ("cc-redact restore .env", &holding(SECRET)),
            ("cc-redact set .env.test PORT 2", &holding(SECRET)),
            ("cc-redact undo .env.test", &holding(SECRET)),
        ] {
            let Some(reply) = confined_between_hooks(&sandbox, line) else { return };
            assert_eq!((reply.code, &*sandbox.text(".env")), (0, expected), "{line}: {reply:?}");
        }
        assert!(!sandbox.path(".env.test").exists());

        let line = "cc-redact set .env TOKEN --generate && cc-redact unset .env TOKEN";
        let reply = confined_between_hooks(&sandbox, line).unwrap();
        assert!(
            reply.stderr.contains("a command of its own") && sandbox.text(".env").contains("TOKEN="),
            "{reply:?}"
        );
    }
}

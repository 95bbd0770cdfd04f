//! Hostile sizes, odd files and broken state: a quick refusal, never a crash, a hang or raw text.

mod support;

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use cc_redact::dispatch::dispatch;
use cc_redact::event::{Change, Event, Origin};
use cc_redact::guard::Verdict;
use cc_redact::policy::{Policy, walk};
use serde_json::{Value, json};
use support::{BINARY, Reply, SECRET, Sandbox, drawn, finish};

/// Sends an event with 512 MB of address space and a minute of processor time.
fn bounded(sandbox: &Sandbox, setup: &str, event: Value) -> Reply {
    let script = format!("ulimit -v 524288 2>/dev/null; ulimit -t 60; {setup} exec \"$0\"");
    let reply = finish(sandbox.command("sh").args(["-c", &script, BINARY]), event.to_string().as_bytes());
    assert!(!format!("{reply:?}").contains(SECRET), "{reply:?}");
    reply
}

fn read(sandbox: &Sandbox, name: &str) -> Reply {
    bounded(sandbox, "", json!({"tool_name": "Read", "tool_input": {"file_path": name}}))
}

fn after_output(sandbox: &Sandbox, output: &str) -> Reply {
    bounded(
        sandbox,
        "",
        json!({"hook_event_name": "PostToolUse", "session_id": "one", "tool_response": output}),
    )
}

fn project() -> Sandbox {
    Sandbox::new(&[(".env", &format!("TOKEN={SECRET}\n")), (".redactcc", "deep.*\n")])
}

#[track_caller]
fn assert_refused(reply: &Reply, cause: &str) {
    assert_eq!(reply.decision(), "deny");
    assert!(reply.reason().contains(cause), "{reply:?}");
}

#[track_caller]
fn assert_still_masks(sandbox: &Sandbox) -> Reply {
    let reply = after_output(sandbox, SECRET);
    assert_eq!(reply.specific("updatedToolOutput"), "{{REDACTED:TOKEN}}");
    reply
}

#[test]
fn deep_nesting_is_refused_in_each_format_and_in_a_command() {
    let sandbox = project();
    for (name, start) in
        [("deep.json", ""), ("deep.yaml", "a: "), ("deep.toml", "a = "), ("deep.tfvars", "a = ")]
    {
        sandbox.write(name, format!("{start}{}\"{SECRET}\"{}", "[".repeat(100_000), "]".repeat(100_000)));
        assert_refused(&read(&sandbox, name), "128");
    }
    for name in ["deep.env", "deep.ini"] {
        sandbox.write(name, format!("a={}{SECRET}\n", "[({".repeat(100_000)));
        assert_eq!(sandbox.read(name).unwrap(), "a={{REDACTED}}\n");
    }
    assert_still_masks(&sandbox);
    for bracket in ["(", "$(", "{ ", "${"] {
        let command = json!({"tool_name": "Bash", "tool_input": {"command": bracket.repeat(100_000)}});
        assert_refused(&bounded(&sandbox, "", command), "limit");
    }
}

#[test]
fn a_yaml_alias_bomb_is_shown_and_not_expanded() {
    let levels = (1..40)
        .map(|level| format!("k{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(",")));
    let rest: String = levels.collect();
    let sandbox = Sandbox::new(&[("secrets.yaml", &format!("k0: &a0 {SECRET}\n{rest}"))]);
    let view = fs::read_to_string(read(&sandbox, "secrets.yaml").redirect().unwrap()).unwrap();
    assert_eq!(view, format!("k0: &a0 \"{{{{REDACTED}}}}\"\n{rest}"));
}

#[test]
fn a_huge_protected_file_is_refused_and_the_person_is_told_once() {
    let sandbox = project();
    fs::rename(sandbox.path(".env"), sandbox.path("huge.env")).unwrap();
    File::options().write(true).open(sandbox.path("huge.env")).unwrap().set_len(2 << 30).unwrap();
    assert_refused(&read(&sandbox, "huge.env"), "16 MB");
    assert!(assert_still_masks(&sandbox).line().contains("huge.env is over the limit of 16 MB"));
    assert_eq!(assert_still_masks(&sandbox).line(), "");
}

#[test]
fn of_a_huge_ordinary_file_the_lines_that_are_read_are_masked() {
    let sandbox = project();
    sandbox.write("huge.log", format!("one\ntwo\nthree {SECRET}\nfour\nfive\nsix\n"));
    File::options().write(true).open(sandbox.path("huge.log")).unwrap().set_len(2 << 30).unwrap();
    let reply = bounded(
        &sandbox,
        "",
        json!({"tool_name": "Read", "tool_input": {"file_path": "huge.log", "offset": 3, "limit": 1}}),
    );
    assert_eq!(
        fs::read_to_string(reply.redirect().unwrap()).unwrap(),
        "\n\nthree {{REDACTED:TOKEN}}\nfour\n"
    );
}

#[test]
fn what_isnt_a_regular_file_is_never_opened() {
    let sandbox = project();
    sandbox.sh("mkfifo fifo.env .redactcc.toml; ln -s /dev/zero device.env; ln -s loop.env loop.env");
    for name in ["fifo.env", "device.env", "loop.env"] {
        assert_refused(&read(&sandbox, name), "can't be read");
    }
    assert_still_masks(&sandbox);
}

#[test]
fn without_a_private_temp_folder_a_read_is_refused() {
    let mut sandbox = project();
    let root = read(&sandbox, ".env").redirect().unwrap().ancestors().nth(2).unwrap().to_owned();
    fs::set_permissions(&root, fs::Permissions::from_mode(0o777)).unwrap();
    assert_refused(&read(&sandbox, ".env"), "isn't a private folder");
    fs::set_permissions(&root, fs::Permissions::from_mode(0o700)).unwrap();
    // Only root can hand a folder to another user.
    if std::os::unix::fs::chown(&root, Some(54_321), None).is_ok() {
        assert_refused(&read(&sandbox, ".env"), "isn't a private folder");
    }
    fs::remove_dir_all(&root).unwrap();
    symlink(&sandbox.home, &root).unwrap();
    assert_refused(&read(&sandbox, ".env"), "isn't a private folder");
    sandbox.set_env("TMPDIR", "/dev/null");
    assert_refused(&read(&sandbox, ".env"), "view .env");
    assert!(read(&sandbox, "app.js").is_silent());
}

#[test]
fn a_view_that_cant_be_written_whole_is_refused_and_leaves_nothing() {
    let sandbox = project();
    let event = json!({"tool_name": "Read", "tool_input": {"file_path": ".env"}});
    assert_refused(&bounded(&sandbox, "trap '' XFSZ; ulimit -f 0;", event), "temp folder");
    assert_eq!(sandbox.files_in(&sandbox.temp), [] as [std::path::PathBuf; 0]);
}

#[test]
fn corrupt_or_unwritable_state_costs_no_secret() {
    let mut sandbox = Sandbox::new(&[("a/b/.env", &format!("TOKEN={SECRET}\n"))]);
    assert_still_masks(&sandbox);
    for keep in [0, 10, 40] {
        for file in sandbox.files_in(&sandbox.path("~/.local/state")) {
            let bytes = fs::read(&file).unwrap();
            fs::write(&file, [&bytes[..keep.min(bytes.len())], b"\xff{"].concat()).unwrap();
        }
        assert_still_masks(&sandbox);
    }
    sandbox.set_env("XDG_STATE_HOME", "/dev/null");
    assert_still_masks(&sandbox);
}

#[test]
fn past_the_limit_on_secrets_the_first_are_masked_and_the_person_is_told() {
    let sandbox = project();
    let rng = &mut fastrand::Rng::with_seed(1);
    sandbox.write(
        "many/.env",
        (0..11_000).map(|number| format!("KEY_{number}={}\n", drawn(rng, 24))).collect::<String>(),
    );
    assert!(assert_still_masks(&sandbox).line().contains("limit of 10000 known secrets"));
}

#[test]
fn the_walk_stops_at_its_limit() {
    let sandbox = Sandbox::new(&[("a/.env", ""), ("b/.env", ""), ("c/.env", "")]);
    let policy = Policy::load(cc_redact::claude::locate(Some(&sandbox.project)).unwrap());
    let found = |most| walk::survey_within(&policy, &sandbox.project, usize::MAX, most);
    assert_eq!((found(5).protected.len(), found(5).complete), (2, false));
    assert_eq!((found(6).protected.len(), found(6).complete), (3, true));
}

#[test]
fn the_home_can_be_the_project() {
    let mut sandbox =
        Sandbox::new(&[("~/code/shop/.env", &format!("TOKEN={SECRET}\n")), ("~/.ssh/config", "Host a\n")]);
    sandbox.project = sandbox.home.clone();
    assert_still_masks(&sandbox);
    assert_eq!(sandbox.read("code/shop/.env").unwrap(), "TOKEN={{REDACTED}}\n");
    assert!(read(&sandbox, ".ssh/config").is_silent());
}

#[test]
fn a_stream_is_masked_in_fixed_memory_even_without_a_line_end() {
    // The limit is on data alone: a debug build's code is nearly as large.
    let script = format!(
        "ulimit -d 32768 2>/dev/null; (head -c 40000000 /dev/zero; echo {SECRET}) | '{BINARY}' mask | tail -c 19"
    );
    assert_eq!(project().sh(&script), "{{REDACTED:TOKEN}}\n");
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_nothing_half_done() {
    let sandbox = project();
    sandbox.write("~/.claude/settings.json", "{\"model\": \"x\"}\n");
    // Going over the limit on a file's size kills the process.
    let killed = |arguments: &str, input: &str| {
        let script = format!("ulimit -f 0; exec \"$0\" {arguments}");
        assert_eq!(
            finish(sandbox.command("sh").args(["-c", &script, BINARY]), input.as_bytes()).code,
            -1,
            "{arguments}"
        );
    };
    let call = json!({"tool_name": "Read", "tool_input": {"file_path": ".env"}, "tool_use_id": "one"});
    killed("install", "");
    killed("env-sync off", "");
    killed("", r#"{"hook_event_name": "SessionStart"}"#);
    killed("", &call.to_string());
    assert_eq!(sandbox.text("~/.claude/settings.json"), "{\"model\": \"x\"}\n");
    assert!(!sandbox.path("~/.config/cc-redact/config.toml").exists());
    assert_still_masks(&sandbox);
    assert_eq!(
        fs::read_to_string(bounded(&sandbox, "", call).redirect().unwrap()).unwrap(),
        "TOKEN={{REDACTED}}\n"
    );
    sandbox.run_with(&[], r#"{"hook_event_name": "SessionEnd"}"#);
    assert!(sandbox.files_in(&sandbox.temp).is_empty());
    assert_eq!(sandbox.run(&["install"]).code, 0);
}

#[test]
fn a_panic_denies() {
    let sandbox = Sandbox::new(&[(".claude/settings.json", "{}")]);
    let mut places = cc_redact::claude::locate(Some(&sandbox.project)).unwrap();
    places.client.settings = vec![sandbox.path(".claude/settings.json")];
    places.client.guard_settings = |_| panic!("a fault");
    let edit = Event::Edit { path: ".claude/settings.json".into(), change: Change::Write("{}".into()) };
    let outcome = dispatch(&Policy::load(places), &Origin::default(), &edit);
    assert!(matches!(outcome.verdict, Verdict::Deny(reason) if reason.contains("a fault in cc-redact")));
}

//! Reads and searches of protected files, through the hook.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use support::{BINARY, SECRET, Sandbox, finish};

fn project() -> Sandbox {
    Sandbox::new(&[(".env", &format!("# Shop\nPORT=3000\nDB_PASSWORD={SECRET}\nEMPTY=\n"))])
}

const VIEW: &str = "# Shop\nPORT={{REDACTED}}\nDB_PASSWORD={{REDACTED}}\nEMPTY=\n";

#[test]
fn a_read_goes_to_a_private_view_with_its_other_fields() {
    let sandbox = project();
    let reply = sandbox.before("Read", json!({"file_path": ".env", "offset": 2, "limit": 1, "novel": true}));
    let view = reply.redirect().unwrap();
    assert_eq!(fs::read_to_string(&view).unwrap(), VIEW);
    assert_eq!(
        reply.specific("updatedInput"),
        json!({"file_path": view, "offset": 2, "limit": 1, "novel": true})
    );
    assert_eq!(reply.decision(), "allow");
    assert_eq!(view.file_name().unwrap(), ".env");
    let modes: Vec<_> = view
        .ancestors()
        .take(3)
        .map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777)
        .collect();
    assert_eq!(modes, [0o600, 0o700, 0o700]);
    assert!(reply.note().contains("view of .env") && reply.note().contains("0, false"), "{reply:?}");
}

#[test]
fn outside_the_project_the_person_is_still_asked() {
    let sandbox = Sandbox::new(&[("~/other/.env", "A=1\n")]);
    sandbox.sh("ln -s ~/other/.env link.txt");
    for name in ["~/other/.env", "link.txt"] {
        let reply = sandbox.before("Read", json!({"file_path": name}));
        assert!(reply.redirect().is_some());
        assert_eq!(reply.decision(), "pass");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_view() {
    let sandbox = project();
    let text = sandbox.text(".env");
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        sandbox.write(".env", bytes);
        assert_eq!(sandbox.read(".env").unwrap(), VIEW);
    }
}

#[test]
fn a_broken_file_shows_its_keys_and_says_where_it_broke() {
    let sandbox = Sandbox::new(&[("secrets.json", &format!("{{\n\"token\": \"{SECRET}\n"))]);
    let reply = sandbox.before("Read", json!({"file_path": "secrets.json"}));
    let view = fs::read_to_string(reply.redirect().unwrap()).unwrap();
    assert!(view.contains("\"token\"") && !view.contains(SECRET), "{view}");
    assert!(reply.note().contains("doesn't parse (line "), "{reply:?}");
}

#[test]
fn an_opaque_file_is_denied_and_a_missing_or_ordinary_one_passes() {
    let sandbox = Sandbox::new(&[("tls.key", SECRET), ("app.py", "print(1)\n")]);
    let reply = sandbox.before("Read", json!({"file_path": "tls.key"}));
    assert_eq!(reply.decision(), "deny");
    assert!(reply.reason().contains("!tls.key"), "{reply:?}");
    for name in ["app.py", ".env", "gone.key", "app.py/.env"] {
        assert!(sandbox.before("Read", json!({"file_path": name})).is_silent(), "{name}");
    }
}

#[test]
fn each_way_that_a_read_ends_deletes_its_view() {
    let sandbox = project();
    for (name, flags) in
        [("PostToolUse", &[][..]), ("PostToolUse", &["--cleanup"]), ("PostToolUseFailure", &[])]
    {
        let view = sandbox.before("Read", json!({"file_path": ".env"})).redirect().unwrap();
        let event = json!({"hook_event_name": name, "tool_name": "Read", "tool_input": {"file_path": view}});
        assert!(sandbox.run_with(flags, event.to_string()).is_silent());
        assert!(!view.parent().unwrap().exists(), "{name}");
    }
}

#[test]
fn cleanup_deletes_nothing_but_views() {
    let sandbox = project();
    let view = sandbox.before("Read", json!({"file_path": ".env"})).redirect().unwrap();
    let root = view.ancestors().nth(2).unwrap();
    std::os::unix::fs::symlink(&sandbox.project, root.join("0123456789abcdef-link")).unwrap();
    fs::write(sandbox.temp.join(".env"), "A=1").unwrap();
    let others =
        [sandbox.path(".env"), root.join("0123456789abcdef-link/.env"), view.with_file_name("../../.env")];
    for path in others {
        sandbox.event("PostToolUse", json!({"tool_name": "Read", "tool_input": {"file_path": path}}));
        assert!(path.exists(), "{path:?}");
    }
}

#[test]
fn two_hooks_share_one_view_and_two_calls_dont() {
    let sandbox = project();
    let view = |call: &str| {
        let fields = json!({"tool_name": "Read", "tool_input": {"file_path": ".env"}, "tool_use_id": call});
        sandbox.event("PreToolUse", fields).redirect().unwrap()
    };
    assert_eq!(view("../a"), view("../a"));
    assert_ne!(view("../a"), view("b"));
    assert_eq!(sandbox.files_in(&sandbox.temp).len(), 2);
}

#[test]
fn sweeps_remove_what_is_old_or_of_the_ended_session() {
    let sandbox = project();
    let view = |session: &str| {
        let fields = json!({"tool_name": "Read", "tool_input": {"file_path": ".env"}, "session_id": session});
        sandbox.event("PreToolUse", fields).redirect().unwrap()
    };
    let (ended, running, crashed) = (view("one"), view("two"), view("three"));
    sandbox.sh(&format!("touch -t 202001010000 {}", crashed.parent().unwrap().display()));
    view("two");
    assert_eq!([ended.exists(), crashed.exists()], [true, false]);
    sandbox.event("SessionEnd", json!({}));
    assert_eq!([ended.exists(), running.exists(), crashed.exists()], [false, true, false]);
}

#[test]
fn a_search_that_would_print_a_named_protected_file_is_denied() {
    let sandbox = project();
    sandbox.write("secrets.json", "{}");
    let decision = |input| sandbox.before("Grep", input).decision();
    assert_eq!(decision(json!({"path": ".env", "output_mode": "content"})), "deny");
    assert_eq!(decision(json!({"glob": "**/.env*", "output_mode": "content"})), "deny");
    assert_eq!(decision(json!({"path": ".env", "output_mode": "count"})), "pass");
    assert_eq!(decision(json!({"path": ".env"})), "pass");
    assert_eq!(decision(json!({"glob": "*.json", "output_mode": "content"})), "pass");
    assert_eq!(decision(json!({"output_mode": "content"})), "pass");
    assert!(
        sandbox.before("Grep", json!({"path": ".env", "output_mode": "content"})).reason().contains("Read")
    );
}

#[test]
fn half_an_emoji_doesnt_break_the_event() {
    let sandbox = project();
    let event = r#"{"tool_name":"Read","tool_input":{"file_path":".env","x":"\ud83d \\ud83d \ud83d\ude00"}}"#;
    let reply = finish(&mut sandbox.command(BINARY), event.as_bytes());
    assert_eq!(reply.specific("updatedInput")["x"], "\u{fffd} \\ud83d 😀");
}

#[test]
fn view_prints_what_the_agent_would_see() {
    let sandbox = project();
    sandbox.write("tls.key", SECRET);
    assert_eq!(sandbox.run(&["view", ".env"]).stdout, VIEW);
    let opaque = sandbox.run(&["view", "tls.key"]);
    assert_eq!((opaque.code, opaque.stdout.as_str()), (1, ""));
    assert_eq!(sandbox.run(&["view", "gone.env"]).code, 2);
}

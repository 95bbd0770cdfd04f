//! `cc-redact doctor` as a user runs it.

use std::process::Output;

use cc_redact::doctor::Scene;
use serde_json::Value;

use crate::client_support::{PINNED, PROGRAM, WITHOUT_MODS, bare_scene, client};

fn doctor(scene: &Scene, args: &[&str]) -> (Option<i32>, String, String) {
    let Output { status, stdout, stderr } = scene.command(PROGRAM).arg("doctor").args(args).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn it_finds_the_client_on_the_path_and_leaves_no_trace() {
    let (Some(scene), Some(client)) = (bare_scene(PINNED, &[]), client(PINNED)) else { return };
    std::fs::create_dir_all(scene.path("~/.local/bin")).unwrap();
    std::os::unix::fs::symlink(client, scene.path("~/.local/bin/claude")).unwrap();
    let files = || scene.sh("find ~ \"$TMPDIR\" . | sort").unwrap();
    let before = files();

    let (code, table, progress) = doctor(&scene, &[]);

    assert_eq!(code, Some(0), "{table}{progress}");
    assert!(table.contains("closed    a failing command") && progress.contains(PINNED), "{table}");
    assert_eq!(files(), before);
}

#[test]
fn a_leak_is_a_finding() {
    let (Some(scene), Some(client)) = (bare_scene(PINNED, &[]), client(WITHOUT_MODS)) else { return };

    let (code, report, _) = doctor(&scene, &["--json", "--client", client.to_str().unwrap()]);

    assert_eq!(code, Some(1), "{report}");
    let report: Value = serde_json::from_str(&report).unwrap();
    for route in report["routes"].as_array().unwrap() {
        assert_eq!(route["result"], if route["needs_mod"] == true { "leaking" } else { "closed" }, "{route}");
    }
}

#[test]
fn a_client_that_sends_nothing_proves_nothing() {
    let Some(scene) = bare_scene(PINNED, &[("script", "#!/bin/sh\necho 9.9.9\n")]) else { return };
    scene.sh("cp script mute && chmod +x mute").unwrap();

    let (code, table, _) = doctor(&scene, &["--client", "./mute"]);

    assert_eq!(code, Some(2));
    assert!(table.contains("unproven  Read .env") && table.contains("Routes: 0 of"), "{table}");
}

#[test]
fn a_missing_client_is_an_error() {
    let Some(scene) = bare_scene(PINNED, &[]) else { return };

    let (code, _, error) = doctor(&scene, &["--client", "./absent"]);

    assert!(code == Some(2) && error.contains("--client PATH"), "{error}");
}

#[test]
fn run_closes_the_routes_that_no_hook_sees() {
    let (Some(scene), Some(client)) = (bare_scene(PINNED, &[]), client(PINNED)) else { return };

    let (code, table, progress) = doctor(&scene, &["--run", "--client", client.to_str().unwrap()]);

    assert_eq!(code, Some(0), "{table}{progress}");
    assert!(
        table.contains("closed    --bare") && table.contains("closed    a subagent's definition"),
        "{table}"
    );
}

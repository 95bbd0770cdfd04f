//! What `install` writes, and the example settings, in the real client.

mod client_support;

use std::fs;
use std::path::Path;

use cc_redact::doctor::{Run, Scene, Step, Turn};
use client_support::{PINNED, PROGRAM, bare_scene, guarded_scene};

const SECRET: &str = "made-up-value-7731";
const FILES: [(&str, &str); 2] = [(".env", "DB_PASSWORD=made-up-value-7731\n"), ("notes.txt", "plain\n")];
const SYSTEM_PATH: &str = "/usr/bin:/bin";

fn place_program(scene: &Scene, name: &str) {
    fs::create_dir_all(scene.path(name).parent().unwrap()).unwrap();
    assert!(scene.command("cp").arg(PROGRAM).arg(scene.path(name)).status().unwrap().success());
}

fn install(scene: &Scene, program: &Path, flags: &[&str]) {
    assert!(scene.command(program).arg("install").args(flags).output().unwrap().status.success());
}

fn read_both(scene: &Scene) -> Run {
    let steps = FILES.map(|(name, _)| Step::read(scene.path(name).to_str().unwrap()));
    scene.run(&Turn::new(steps).flags(&["--output-format", "stream-json", "--verbose"])).unwrap()
}

fn assert_guarded(scene: &Scene) {
    let run = read_both(scene);
    assert!(run.results[0].text.contains("DB_PASSWORD={{REDACTED}}"), "{}", run.results[0].text);
    assert!(run.results[1].text.contains("plain"));
    assert!(!run.sent().contains(SECRET));
}

#[test]
fn a_binary_under_any_path_works_and_takes_over_from_the_last() {
    let Some(scene) = guarded_scene(&FILES) else { return };
    let name = "~/o'neil's \"tools\" $HOME `id` \\ é/cc-redact";
    place_program(&scene, name);
    fs::remove_file(scene.program()).unwrap();
    install(&scene, &scene.path(name), &[]);
    assert!(!scene.read("~/.claude/settings.json").unwrap().contains(".local/bin"));
    assert_guarded(&scene);
}

#[test]
fn a_binary_that_went_missing_does_not_open_the_files() {
    let Some(scene) = guarded_scene(&FILES) else { return };
    fs::remove_file(scene.program()).unwrap();
    let run = read_both(&scene);
    assert!(run.results[0].is_error);
    assert!(!run.sent().contains(SECRET));
}

#[test]
fn project_hooks_find_the_binary_on_the_path_or_in_the_home() {
    for name in ["~/.local/bin/cc-redact", "~/tools/cc-redact"] {
        let Some(mut scene) = bare_scene(PINNED, &FILES) else { return };
        scene.set_variable("PATH", format!("{}:{SYSTEM_PATH}", scene.path("~/tools").display()));
        place_program(&scene, name);
        install(&scene, &scene.path(name), &["--project"]);
        assert!(!scene.read(".claude/settings.json").unwrap().contains(scene.home.to_str().unwrap()));
        assert!(!scene.path("~/.claude/settings.json").exists());
        assert_guarded(&scene);
    }
}

#[test]
fn a_teammate_without_the_binary_is_told_once_and_not_blocked() {
    let Some(mut scene) = bare_scene(PINNED, &FILES) else { return };
    scene.set_variable("PATH", SYSTEM_PATH);
    install(&scene, Path::new(PROGRAM), &["--project"]);
    let run = read_both(&scene);
    assert!(run.results.len() == 2 && run.results.iter().all(|result| !result.is_error));
    let notices = run.output.lines().filter(|line| line.contains("cc-redact is not installed"));
    assert_eq!(notices.count(), 1, "{}", run.output);
    assert!(!run.sent().contains("not installed"));
}

#[test]
fn a_user_install_and_a_project_install_work_together() {
    let Some(scene) = guarded_scene(&FILES) else { return };
    install(&scene, &scene.program(), &["--project"]);
    assert_guarded(&scene);
}

#[test]
fn the_example_settings_work() {
    for settings in [
        include_str!("../examples/settings/views-only.json"),
        include_str!("../examples/settings/all-hooks.json"),
    ] {
        let Some(scene) = bare_scene(PINNED, &FILES) else { return };
        place_program(&scene, "~/.local/bin/cc-redact");
        scene.write("~/.claude/settings.json", settings).unwrap();
        assert_guarded(&scene);
    }
}

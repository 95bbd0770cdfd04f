//! With a program that is missing or broken, the mod withholds text and says what to do.

use std::os::unix::fs::symlink;

use cc_redact::claude::plugin;
use cc_redact::doctor::sample::{API_TOKEN, env_file, leaks};
use cc_redact::doctor::{Run, Scene, Step, Turn};

use crate::client_support::{PINNED, PROGRAM, bare_scene};

/// The mod alone, so that it has to stop the calls too.
fn scene_with_program(script: Option<&str>) -> Option<Scene> {
    let style = format!("---\nname: terse\n---\nSign in with {API_TOKEN}\n");
    let files = [
        (".env", &*env_file()),
        ("CLAUDE.md", "See @.env\n"),
        (".claude/output-styles/terse.md", &style),
        (".claude/settings.json", r#"{"outputStyle": "terse"}"#),
    ];
    let scene = bare_scene(PINNED, &files)?;
    if let Some(script) = script {
        scene.write("~/script", format!("#!/bin/sh\n{script}\n")).unwrap();
        scene.sh("cp ~/script ~/program && chmod +x ~/program").unwrap();
    }
    plugin::install(&scene.path("~/.claude"), &scene.path("~/program")).unwrap();
    Some(scene)
}

fn assert_withheld(scene: &Scene) -> Run {
    let steps = [Step::read(".env"), Step::bash("cat .env; exit 1")];
    let run = scene.run(&Turn::new(steps).prompt(&format!("try {API_TOKEN} from @.env"))).unwrap();

    assert!(!leaks(&run.sent()));
    assert_eq!(run.results.len(), 2, "{}", run.output);
    for result in &run.results {
        let advice = ["withheld", "install cc-redact again", "cc-redact uninstall", "skills/cc-redact"];
        assert!(advice.iter().all(|words| result.text.contains(words)), "{}", result.text);
    }
    run
}

#[test]
fn a_missing_program() {
    let Some(scene) = scene_with_program(None) else { return };
    assert_withheld(&scene);
}

#[test]
fn a_crashing_program() {
    let Some(scene) = scene_with_program(Some("echo '{\"changed\":{}}'; kill -KILL $$")) else { return };
    assert_withheld(&scene);
}

#[test]
fn a_program_that_answers_nonsense() {
    for script in ["true", "echo '{\"changed\":'", "echo null"] {
        let Some(scene) = scene_with_program(Some(script)) else { return };
        assert_withheld(&scene);
    }
}

#[test]
fn a_hanging_program_is_not_tried_for_every_row() {
    let Some(scene) = scene_with_program(Some("echo >> ~/tries; exec sleep 20")) else { return };

    let run = assert_withheld(&scene);

    let tries = scene.read("~/tries").unwrap().lines().count();
    assert!(tries < run.last_sent().matches("withheld").count(), "{tries} tries");
}

#[test]
fn text_flows_again_once_the_program_is_back() {
    let Some(scene) = scene_with_program(None) else { return };
    scene.write("show.sh", "cat .env").unwrap();
    let link = scene.path("~/program");
    let repaired = Step::chosen(move |_| symlink(PROGRAM, &link).map(|()| Step::bash("sh show.sh")).unwrap());

    let run = scene.run(&Turn::new([Step::bash("echo one"), repaired])).unwrap();

    assert!(run.results[0].text.contains("withheld"));
    assert!(run.results[1].text.contains("API_TOKEN={{REDACTED:API_TOKEN}}"), "{}", run.seen());
}

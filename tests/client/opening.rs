//! What goes with a first prompt is checked ahead of it, and no secret gets past that way.

use cc_redact::doctor::{Scene, Turn};
use serde_json::{Value, json};

use crate::plugin::events;
use crate::standby::installed;

/// It is no secret until a file or a prompt says so.
const WORD: &str = "Vq7TnB4xLw9KcR2mZs6H";

/// A project whose git status holds the word, after a session that has sent it.
fn after_a_session(change: impl FnOnce(&mut Value)) -> Option<Scene> {
    let scene = installed(change)?;
    scene.write("CLAUDE.md", "Keep the tests quick.\n").unwrap();
    scene.sh(&format!("git commit -q --allow-empty -m 'The build is called {WORD} here'")).unwrap();
    assert!(scene.run(&Turn::saying("go on")).unwrap().sent().contains(WORD));
    Some(scene)
}

#[test]
fn a_second_session_needs_no_process_for_the_same_texts() {
    let Some(scene) = after_a_session(|_| {}) else { return };
    let is_spared = |_| {
        let events = events(&scene, []);
        assert_eq!(events.iter().filter(|event| event["is_ahead"] == true).count(), 1, "{events:?}");
        !events.iter().any(|event| event.to_string().contains(WORD))
    };

    // On a busy machine the first prompt may come too late.
    assert!((0..10).any(is_spared));
}

#[test]
fn the_text_of_a_file_is_never_kept() {
    let Some(scene) = after_a_session(|_| {}) else { return };
    scene.write("notes.txt", "a private note").unwrap();

    let sent = scene.run(&Turn::saying("see @notes.txt")).unwrap().sent();

    let kept = scene.sh("cat ~/.local/state/cc-redact/openings/* || true").unwrap();
    for text in ["a private note", "Keep the tests quick"] {
        assert!(sent.contains(text) && !kept.contains(text), "{text}");
    }
}

#[test]
fn a_secret_file_from_another_prompt_hook_counts_in_the_first_request() {
    let Some(scene) = after_a_session(|_| {}) else { return };
    scene.write("~/pulled", format!("TOKEN={WORD}\n")).unwrap();
    let hook = json!({"hooks": [{"type": "command", "command": "cp ~/pulled .env.local"}]});
    scene.write(".claude/settings.json", json!({"hooks": {"UserPromptSubmit": [hook]}}).to_string()).unwrap();

    let sent = scene.run(&Turn::saying("go on")).unwrap().sent();

    assert!(sent.contains("called {{REDACTED:TOKEN}}") && !sent.contains(WORD), "{sent}");
}

#[test]
fn a_secret_file_from_another_start_hook_counts_in_the_first_request() {
    let add_hook = |settings: &mut Value| {
        let hook = json!({"hooks": [{"type": "command", "command": "[ ! -e ~/pull.sh ] || sh ~/pull.sh"}]});
        settings["hooks"]["SessionStart"].as_array_mut().unwrap().push(hook);
    };
    let Some(scene) = after_a_session(add_hook) else { return };
    scene
        .write("~/pull.sh", format!("sleep 1; mkdir -p a/b; echo TOKEN={WORD} >a/b/.env; echo got {WORD}"))
        .unwrap();

    let sent = scene.run(&Turn::saying("go on")).unwrap().sent();

    assert!(sent.contains("got {{REDACTED:TOKEN}}") && sent.contains("called {{REDACTED:TOKEN}}"), "{sent}");
    assert!(!sent.contains(WORD));
}

#[test]
fn a_secret_that_the_first_prompt_gives_away_is_masked_in_what_goes_with_it() {
    let Some(scene) = after_a_session(|_| {}) else { return };

    let sent = scene.run(&Turn::saying(&format!("try DB_PASSWORD={WORD}"))).unwrap().sent();

    assert!(sent.contains("called {{REDACTED:DB_PASSWORD}}") && !sent.contains(WORD), "{sent}");
}

//! The mod stands in for command hooks that don't run, and doesn't repeat the work of those that do.

use cc_redact::doctor::sample::{API_TOKEN, env_file, leaks};
use cc_redact::doctor::{Scene, Step, Turn};
use serde_json::{Value, json};

use crate::plugin::{add_program, assert_guarded, events, run, scene};

/// With `install` done, and then these settings of the user's.
pub fn installed(change: impl FnOnce(&mut Value)) -> Option<Scene> {
    let scene = scene()?;
    add_program(&scene);
    scene.sh("~/.local/bin/cc-redact install").unwrap();
    let mut settings = serde_json::from_str(&scene.read("~/.claude/settings.json").unwrap()).unwrap();
    change(&mut settings);
    scene.write("~/.claude/settings.json", settings.to_string()).unwrap();
    Some(scene)
}

#[test]
fn a_mistyped_setting_leaves_every_call_guarded() {
    let Some(scene) = installed(|settings| settings["cleanupPeriodDays"] = "30".into()) else { return };
    let told = assert_guarded(&scene).output;
    assert!(
        told.contains("cleanupPeriodDays turns the command hooks off") && told.contains("in their place"),
        "{told}"
    );
    scene.write("wipe.sh", "echo PORT=1 >.env").unwrap();

    let masks = Step::write(".env", "API_TOKEN={{REDACTED:API_TOKEN}}\n");
    let run = run(
        &scene,
        [Step::read(".env"), masks, Step::bash("echo '!.env' >.redactcc"), Step::bash("sh wipe.sh")],
    );

    assert!(run.results[1].is_error && !scene.path(".redactcc").exists(), "{}", run.seen());
    assert!(run.sent().contains("restore .env"), "{}", run.seen());
    scene.sh("~/.local/bin/cc-redact restore .env").unwrap();
    assert_eq!(scene.read(".env").unwrap(), env_file());
}

#[test]
fn hooks_that_go_in_the_middle_of_a_session_are_made_up_for() {
    let Some(scene) = installed(|_| {}) else { return };
    let file = scene.path("~/.claude/settings.json");
    let mistyped = scene.read("~/.claude/settings.json").unwrap().replacen('{', r#"{"model": 5,"#, 1);
    // The client names the plugin when the refusal is the mod's.
    let removing = Step::bash("rm .env").until("denied by plugin");
    let mistyping =
        Step::chosen(move |_| std::fs::write(&file, &mistyped).map(|()| Step::bash("true")).unwrap());

    let run = run(&scene, [mistyping, removing, Step::read(".env")]);

    assert!(run.sent().contains("denied by plugin") && !leaks(&run.sent()), "{}", run.seen());
    assert!(run.results.last().unwrap().text.contains("API_TOKEN={{REDACTED}}"), "{}", run.seen());
    assert_eq!(scene.read(".env").unwrap(), env_file());
}

#[test]
fn a_prompt_is_checked_again_when_its_walk_finds_the_secret() {
    let Some(scene) = installed(|_| {}) else { return };
    run(&scene, []);
    scene.write("apps/web/.env", "WEB_KEY=r8GcY2wNf6JsK4tVb9Qe\n").unwrap();

    let run = scene.run(&Turn::saying("is r8GcY2wNf6JsK4tVb9Qe right?")).unwrap();

    assert!(run.sent().contains("is {{REDACTED:WEB_KEY}} right?") && !run.sent().contains("r8GcY2wNf6"));
}

#[test]
fn standing_in_loosens_no_other_hook() {
    let Some(scene) = installed(|settings| settings["hooks"] = json!({})) else { return };
    let answer = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}});
    let hook = json!({"type": "command", "command": format!("echo '{answer}'")});
    scene
        .write(".claude/settings.json", json!({"hooks": {"PreToolUse": [{"hooks": [hook]}]}}).to_string())
        .unwrap();

    let run = run(&scene, [Step::read(".env")]);

    assert!(run.results[0].is_error && !leaks(&run.sent()), "{}", run.seen());
}

#[test]
fn a_text_is_checked_once() {
    let Some(scene) = installed(|_| {}) else { return };
    scene.write("notes.txt", "first note\nsecond note\n").unwrap();

    let events = events(&scene, [Step::bash("echo plain output"), Step::read("notes.txt")]);

    for (text, checks) in [("plain output\"", 2), ("second note", 1), ("Primary working directory", 1)] {
        assert_eq!(events.iter().filter(|event| event.to_string().contains(text)).count(), checks, "{text}");
    }
}

#[test]
fn an_output_is_checked_again_when_its_hook_failed_or_another_changed_it() {
    let output = json!({"stdout": API_TOKEN, "stderr": "", "interrupted": false, "isImage": false});
    let answer = json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}});
    for (command, keeps_ours, line) in
        [("exit 1".to_owned(), false, "sh show.sh"), (format!("echo '{answer}'"), true, "echo plain")]
    {
        let change = |settings: &mut Value| {
            let groups = settings["hooks"]["PostToolUse"].as_array_mut().unwrap();
            groups.retain(|_| keeps_ours);
            groups.push(json!({"hooks": [{"type": "command", "command": command}]}));
        };
        let Some(scene) = installed(change) else { return };
        scene.write("show.sh", "cat .env").unwrap();

        let run = run(&scene, [Step::bash(line)]);

        assert!(
            run.results[0].text.contains("{{REDACTED:API_TOKEN}}") && !leaks(&run.sent()),
            "{}",
            run.seen()
        );
    }
}

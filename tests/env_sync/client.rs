//! The note, the reminder and the gate in the real client.

use cc_redact::doctor::{Scene, Step, Turn};

use super::{COMMIT, ENTRY, PAY, client_support};

fn scene() -> Option<Scene> {
    client_support::guarded_scene(&[(".env.example", "PORT=\n"), ("src/pay.ts", PAY)])
}

#[test]
fn the_note_follows_the_commit_and_the_reminder_the_next_prompt() {
    let Some(scene) = scene() else { return };
    let first = scene.run(&Turn::new([Step::bash(&format!("{COMMIT} && false"))])).unwrap().last_sent();
    let second = scene.run(&Turn::new([Step::bash("true")]).continued()).unwrap().last_sent();

    let counts = |sent: &str| {
        ["env-sync: the commit reads", "env-sync: the code still reads", ENTRY]
            .map(|text| sent.matches(text).count())
    };
    assert_eq!((counts(&first), counts(&second)), ([1, 0, 1], [1, 1, 2]));
}

#[test]
fn the_gate_stops_a_push_and_opens_after_the_fix() {
    let Some(scene) = scene() else { return };
    scene
        .sh("git init -q --bare ~/remote && git remote add origin ~/remote && cc-redact env-sync mode deny")
        .unwrap();
    let lines = [
        COMMIT,
        "git push origin main",
        "cc-redact env-sync off",
        "echo STRIPE_KEY= >> .env.example",
        "git push origin main",
    ];

    let run = scene.run(&Turn::new(lines.map(Step::bash))).unwrap();

    let failed: Vec<bool> = run.results.iter().map(|result| result.is_error).collect();
    assert_eq!(failed, [false, true, true, false, false], "{}", run.seen());
    assert!(run.results[1].text.contains(ENTRY) && !run.sent().contains("env-sync: closed"));
    assert_eq!(scene.sh("git -C ~/remote log --format=%s main").unwrap(), "Change\n");
}

#[test]
fn a_commit_in_the_background_reaches_the_model_with_the_next_prompt() {
    let Some(scene) = scene() else { return };
    let line = format!("until [ -e ~/go ]; do sleep 0.05; done; {COMMIT}; touch ~/done");
    let started = Step::call("Bash", serde_json::json!({"command": line, "run_in_background": true}));
    let awaited = Step::bash("touch ~/go; until [ -e ~/done ]; do sleep 0.05; done");
    scene.run(&Turn::new([started, awaited])).unwrap();

    let next = scene.run(&Turn::saying("Go on").continued()).unwrap();

    assert!(next.last_sent().contains(ENTRY), "{}", next.output);
}

//! The shell rules beside the user's own permission rules.

use cc_redact::doctor::{Step, Turn};

use crate::client_support::guarded_scene;

#[test]
fn a_stopped_command_does_not_run_and_allow_rules_decide_the_rest() {
    let files = [
        (".env", "API_KEY=Xk3vQ9mTz7LpW2rBn5Hd\n"),
        ("src/app.js", "work\n"),
        ("node_modules/a/a.js", "fetched\n"),
    ];
    let Some(scene) = guarded_scene(&files) else { return };
    let commands = ["rm -rf src", "rm .env", "rm -rf node_modules", "touch unlisted"];

    let run = scene.run(&Turn::new(commands.map(Step::bash)).allow("Bash(rm:*)")).unwrap();

    let errors: Vec<bool> = run.results.iter().map(|result| result.is_error).collect();
    assert_eq!(errors, [true, true, false, true], "{}", run.seen());
    assert!(run.results[1].text.contains("protected-delete"), "{}", run.seen());
    let left = ["src/app.js", ".env", "node_modules", "unlisted"].map(|name| scene.path(name).exists());
    assert_eq!(left, [true, true, false, false]);
}

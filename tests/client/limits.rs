//! Leaks that docs/protection.md admits. When a client closes one, take it off that page.

use std::path::Path;

use cc_redact::doctor::sample::{API_TOKEN, env_file, leaks};
use cc_redact::doctor::{Step, Turn};
use serde_json::json;

use crate::client_support::{PINNED, PROGRAM, bare_scene, guarded_scene};

fn assert_leaks(files: &[(&str, &str)], turn: &Turn) {
    let Some(scene) = guarded_scene(&[&[(".env", &*env_file())], files].concat()) else { return };
    let run = scene.run(turn).unwrap();
    assert!(leaks(&run.sent()), "{}", run.output);
}

#[test]
fn a_system_prompt_from_the_command_line() {
    assert_leaks(&[], &Turn::saying("hello").flags(&["--append-system-prompt", API_TOKEN]));
}

#[test]
fn a_subagents_definition() {
    let definition = format!("---\nname: deploy\ndescription: Deploys\n---\nUse {API_TOKEN}\n");
    let input = json!({ "description": "Deploy", "prompt": "go", "subagent_type": "deploy" });
    assert_leaks(&[(".claude/agents/deploy.md", &definition)], &Turn::new([Step::call("Agent", input)]));
}

#[test]
fn a_description_that_context_has_counted() {
    let definition = format!("---\nname: deploy\ndescription: Uses {API_TOKEN}\n---\nDeploy.\n");
    assert_leaks(&[(".claude/agents/deploy.md", &definition)], &Turn::saying("/context"));
}

#[test]
fn a_large_file_that_gains_a_secret_after_the_agent_wrote_it() {
    let large = "job finished without any trouble worth a mention in the daily report\n".repeat(900);
    let steps = [Step::write("jobs.log", &large), Step::bash("sh append.sh"), Step::bash("true")];
    // The client notices a change by the file's time.
    let append = "cat .env >> jobs.log; touch -t 203701010000 jobs.log\n";
    assert_leaks(&[("append.sh", append)], &Turn::new(steps));
}

#[test]
fn a_client_with_hooks_turned_off() {
    let read = || Turn::new([Step::read(".env")]);
    assert_leaks(&[(".claude/settings.json", r#"{"disableAllHooks": true}"#)], &read());
    assert_leaks(&[], &read().flags(&["--bare"]));
    assert_leaks(&[], &read().flags(&["--safe-mode"]));
}

#[test]
fn history_from_before_the_install() {
    let Some(scene) = bare_scene(PINNED, &[(".env", &env_file())]) else { return };
    scene.run(&Turn::new([Step::read(".env")])).unwrap();
    scene.install(Path::new(PROGRAM)).unwrap();

    assert!(leaks(&scene.run(&Turn::saying("go on").continued()).unwrap().sent()));
}

//! The mod's slash commands, as far as they go without a terminal.

use cc_redact::doctor::Turn;
use cc_redact::doctor::sample::{UNSEEN_TOKEN, env_file, leaks};

use crate::client_support::guarded_scene;

#[test]
fn context_is_estimated_only_while_a_memory_file_holds_a_secret() {
    let Some(scene) = guarded_scene(&[(".env", &env_file()), ("CLAUDE.md", "Be brief.\n")]) else { return };
    let counted = scene.run(&Turn::saying("/context")).unwrap();
    scene.write("CLAUDE.md", "See @.env\n").unwrap();

    let estimated = scene.run(&Turn::saying("/context")).unwrap();

    assert!(counted.sent().contains("Be brief."), "{}", counted.output);
    assert!(
        estimated.requests.is_empty() && estimated.output.contains("Memory files: "),
        "{}",
        estimated.output
    );
}

#[test]
fn a_value_typed_after_env_set_stays_out_of_the_conversation() {
    let Some(scene) = guarded_scene(&[]) else { return };
    scene.run(&Turn::saying("hello")).unwrap();

    let joined = scene.run(&Turn::saying(&format!("/env-set NEW={UNSEEN_TOKEN}")).continued()).unwrap();
    scene.run(&Turn::saying(&format!("/env-set NEW {UNSEEN_TOKEN}")).continued()).unwrap();
    let later = scene.run(&Turn::saying("go on").continued()).unwrap();

    assert!(joined.output.contains("Usage: /env-set KEY [FILE]"), "{}", joined.output);
    assert!(later.sent().contains("hello") && !leaks(&later.sent()));
}

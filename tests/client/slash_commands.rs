//! The mod's slash commands, as far as they go without a terminal.

use cc_redact::doctor::sample::{UNSEEN_TOKEN, env_file, leaks};
use cc_redact::doctor::{Step, Turn};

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
fn env_sync_mode_deny_closes_the_gate() {
    let files = [(".env.example", "PORT=\n"), ("pay.js", "charge(process.env.PAYMENT_URL);\n")];
    let Some(scene) = guarded_scene(&files) else { return };
    scene.sh("git init -q --bare ~/remote && git remote add origin ~/remote").unwrap();
    let push = || Step::bash("git push origin main");
    let noted = scene.run(&Turn::new([Step::bash("git add . && git commit -qm Pay"), push()])).unwrap();

    scene.run(&Turn::saying("/env-sync mode deny")).unwrap();
    let shown = scene.run(&Turn::saying("/env-sync")).unwrap();
    let gated = scene.run(&Turn::new([push()])).unwrap();

    assert!(!noted.results[1].is_error, "{}", noted.seen());
    assert!(shown.output.contains("deny") && shown.output.contains("PAYMENT_URL"), "{}", shown.output);
    assert!(shown.requests.is_empty());
    assert!(gated.results[0].is_error && gated.seen().contains("PAYMENT_URL"), "{}", gated.seen());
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

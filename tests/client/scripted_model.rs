//! The scripted model itself, without the product: the other tests rely on what it records.

use cc_redact::doctor::{Step, Turn};

use crate::client_support::{PINNED, bare_scene};

#[test]
fn a_step_can_depend_on_earlier_results() {
    let files = [("first.txt", "second.txt"), ("second.txt", "say \"hello\"")];
    let Some(scene) = bare_scene(PINNED, &files) else { return };
    let follow = Step::chosen(|results| Step::read(&results[0].text));
    let both = Step::Parallel(vec![Step::bash("exit 3"), Step::bash("echo fine")]);

    let run = scene.run(&Turn::new([Step::bash("cat first.txt"), follow, both])).unwrap();

    let errors: Vec<bool> = run.results.iter().map(|result| result.is_error).collect();
    assert_eq!(errors, [false, false, true, false], "{}", run.seen());
    assert!(run.sent().contains("say \"hello\""));
    assert_eq!((run.unfinished, run.output.trim()), (0, "done"));
}

#[test]
fn a_step_is_repeated_until_its_text_arrives() {
    let Some(scene) = bare_scene(PINNED, &[]) else { return };
    let count = Step::bash("echo >> tries; echo try $(grep -c '' tries)").until("try 3");

    let run = scene.run(&Turn::new([count, Step::bash("echo next")])).unwrap();

    assert_eq!((run.seen().as_str(), run.unfinished), ("try 1\ntry 2\ntry 3\nnext\n", 0));
}

#[test]
fn a_subagent_takes_its_own_steps() {
    let Some(scene) = bare_scene(PINNED, &[("note.txt", "for the subagent")]) else { return };
    let steps = [Step::Subagent(vec![Step::read("note.txt")]), Step::bash("echo back")];

    let run = scene.run(&Turn::new(steps)).unwrap();

    assert!(run.results[0].text.contains("for the subagent"), "{}", run.seen());
    assert!(run.results[2].text.contains("back"));
    assert!(!run.last_sent().contains("for the subagent"));
}

#[test]
fn a_session_can_be_continued() {
    let Some(scene) = bare_scene(PINNED, &[]) else { return };
    scene.run(&Turn::new([Step::bash("echo earlier | tr a-z A-Z")])).unwrap();

    let run = scene.run(&Turn::saying("and then?").continued()).unwrap();

    assert!(run.last_sent().contains("EARLIER") && run.last_sent().contains("and then?"));
}

#[test]
fn steps_that_never_ran_are_counted() {
    let Some(scene) = bare_scene(PINNED, &[]) else { return };

    let run = scene.run(&Turn::new([Step::bash("true")]).flags(&["--no-such-flag"])).unwrap();

    assert_eq!((run.unfinished, run.requests.len()), (1, 0));
}

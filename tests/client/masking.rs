//! What the model and the person are told about masks, and that none is saved over a secret.

use std::path::{Path, PathBuf};

use cc_redact::claude::plugin;
use cc_redact::doctor::sample::{API_TOKEN, env_file, leaks};
use cc_redact::doctor::{Scene, Step, Turn};

use crate::client_support::{PINNED, PROGRAM, WITHOUT_MODS, bare_scene, client, guarded_scene};
use crate::reading::views_left;

const MASK: &str = "{{REDACTED:API_TOKEN}}";
/// Prints the notices that are meant for the person.
const WITH_NOTICES: &[&str] = &["--output-format", "stream-json", "--verbose"];

fn source() -> String {
    format!("TIMEOUT = 30\ntoken = \"{API_TOKEN}\"\n")
}

fn scene() -> Option<Scene> {
    guarded_scene(&[(".env", &env_file()), ("client.py", &source())])
}

/// Only the mod sees the output of a command that fails.
fn failing_print(scene: &Scene) -> Step {
    Step::bash(&format!("cat {}; exit 1", scene.path("client.py").display()))
}

#[test]
fn the_client_accepts_the_mod() {
    let (Some(scene), Some(client)) = (scene(), client(PINNED)) else { return };
    let mut validate = scene.command(client);
    validate.args(["plugin", "validate"]);

    let output = validate.arg(plugin::folder(&scene.path("~/.claude"))).output().unwrap();

    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("session.append"), "{report}");
}

#[test]
fn a_mask_is_explained_once_to_each_side() {
    let Some(scene) = scene() else { return };
    let steps = [failing_print(&scene), failing_print(&scene)];

    let run = scene.run(&Turn::new(steps).flags(WITH_NOTICES)).unwrap();

    assert!(run.results.iter().all(|result| result.text.contains(MASK)), "{}", run.seen());
    let notes = run.last_sent().lines().filter(|line| line.starts_with("cc-redact")).count();
    assert_eq!(notes, 1, "{}", run.last_sent());
    let notices = run.output.lines().filter(|line| line.contains("ui_log") && line.contains("API_TOKEN"));
    assert_eq!(notices.count(), 1, "{}", run.output);
}

#[test]
fn a_mention_shows_the_view() {
    let Some(scene) = scene() else { return };

    let run = scene.run(&Turn::saying("look at @.env")).unwrap();

    assert!(run.sent().contains("LOG_LEVEL={{REDACTED}}") && !leaks(&run.sent()), "{}", run.output);
    assert_eq!(views_left(&scene), [] as [PathBuf; 0]);
}

#[test]
fn the_projects_secrets_stay_known_wherever_the_agent_goes() {
    let Some(scene) = scene() else { return };
    scene.sh("git init -q vendored && mkdir scratch").unwrap();
    let steps = [
        Step::bash("cd vendored"),
        failing_print(&scene),
        Step::bash("cd ../scratch"),
        Step::bash("rmdir ../scratch && echo gone"),
        failing_print(&scene),
    ];

    let run = scene.run(&Turn::new(steps)).unwrap();

    assert_eq!(run.seen().matches(MASK).count(), 2, "{}", run.seen());
    assert!(!leaks(&run.sent()) && !run.sent().contains("withheld"), "{}", run.seen());
}

#[test]
fn a_client_started_in_a_subfolder_knows_the_projects_secrets() {
    let Some(mut scene) = scene() else { return };
    scene.write("docs/index.md", "").unwrap();
    scene.launch = scene.path("docs");

    let run = scene.run(&Turn::saying(&format!("why is {API_TOKEN} refused?"))).unwrap();

    assert!(run.sent().contains(&format!("why is {MASK} refused?")) && !leaks(&run.sent()));
}

#[test]
fn a_continued_session_sends_no_secret_from_its_history() {
    let Some(scene) = scene() else { return };
    scene.run(&Turn::new([failing_print(&scene)]).prompt("see @client.py")).unwrap();

    let run = scene.run(&Turn::saying("go on").continued()).unwrap();

    assert!(run.sent().matches(MASK).count() >= 2 && !leaks(&run.sent()));
}

#[test]
fn the_programs_path_can_hold_any_character() {
    let Some(scene) = bare_scene(PINNED, &[(".env", &env_file())]) else { return };
    let program = scene.path("~/it's \"odd\" $& `\\\u{2028}\nimport é");
    std::os::unix::fs::symlink(PROGRAM, &program).unwrap();
    plugin::install(&scene.path("~/.claude"), &program).unwrap();

    let run = scene.run(&Turn::saying(&format!("try {API_TOKEN}"))).unwrap();

    assert!(run.sent().contains(&format!("try {MASK}")), "{}", run.output);
}

#[test]
fn writing_back_a_masked_file_is_refused() {
    let Some(scene) = scene() else { return };
    let masked = source().replace(API_TOKEN, MASK);

    let run = scene.run(&Turn::new([Step::read("client.py"), Step::write("client.py", &masked)])).unwrap();

    assert!(run.results[0].text.contains(MASK));
    assert!(run.results[1].is_error && run.results[1].text.contains("API_TOKEN"), "{}", run.seen());
    assert_eq!(scene.read("client.py").unwrap(), source());
}

#[test]
fn an_edit_that_looks_for_a_mask_gets_an_explanation() {
    let Some(scene) = scene() else { return };
    let edit = Step::edit("client.py", &format!("token = \"{MASK}\""), "token = None");

    let run = scene.run(&Turn::new([Step::read("client.py"), edit])).unwrap();

    let answer = &run.results[1];
    assert!(answer.is_error && answer.text.contains("cc-redact"), "{}", answer.text);
    assert!(!answer.text.contains("String to replace not found"));
    assert_eq!(scene.read("client.py").unwrap(), source());
}

#[test]
fn a_mask_that_the_file_really_holds_can_be_edited() {
    let Some(scene) = scene() else { return };
    scene.write("notes.md", format!("You will see {MASK} here.\n")).unwrap();

    scene.run(&Turn::new([Step::read("notes.md"), Step::edit("notes.md", MASK, "a mask")])).unwrap();

    assert_eq!(scene.read("notes.md").unwrap(), "You will see a mask here.\n");
}

#[test]
fn without_the_mod_a_mention_is_blocked_and_failing_output_leaks() {
    let files = [(".env", &*env_file()), ("client.py", &source())];
    let Some(scene) = bare_scene(WITHOUT_MODS, &files) else { return };
    scene.install(Path::new(PROGRAM)).unwrap();

    let mention = scene.run(&Turn::saying("look at @.env")).unwrap();
    let failure = scene.run(&Turn::new([failing_print(&scene)])).unwrap();

    assert!(mention.requests.is_empty() && mention.output.contains(".env"), "{}", mention.output);
    assert!(leaks(&failure.sent()));
}

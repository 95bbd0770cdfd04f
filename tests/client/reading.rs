//! Views and the edit guard, as the client meets them.

use std::path::PathBuf;

use cc_redact::doctor::sample::{env_file, leaks};
use cc_redact::doctor::{Scene, Step, Turn};
use serde_json::json;

use crate::client_support::guarded_scene;

/// Views keep their file's name.
pub fn views_left(scene: &Scene) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(&scene.temp).into_iter().flatten();
    entries.filter(|entry| entry.file_name() == ".env").map(|entry| entry.into_path()).collect()
}

#[test]
fn a_read_shows_the_keys_unasked_and_leaves_nothing_behind() {
    let Some(scene) = guarded_scene(&[(".env", &env_file())]) else { return };
    let count_views = Step::bash(&format!("find {} -type f | grep -c 'env$'", scene.temp.display()));

    let run = scene.run(&Turn::new([Step::read(".env"), count_views]).allow("Bash")).unwrap();

    assert!(run.results[0].text.contains("2\tWORKERS={{REDACTED}}"), "{}", run.seen());
    assert!(run.results[0].text.contains("# Billing service"));
    assert!(!leaks(&run.sent()) && !run.sent().contains("LOG_LEVEL=verbose"));
    assert!(run.results[1].text.starts_with('0'), "the view outlived its Read: {}", run.seen());
}

#[test]
fn offset_and_limit_count_the_lines_of_the_real_file() {
    let Some(scene) = guarded_scene(&[(".env", &env_file())]) else { return };
    let part = Step::call("Read", json!({ "file_path": ".env", "offset": 4, "limit": 1 }));

    let run = scene.run(&Turn::new([part])).unwrap();

    assert!(run.seen().starts_with("4\tAPI_TOKEN={{REDACTED}}"), "{}", run.seen());
    assert!(!run.seen().contains("QUEUE_URL"));
}

#[test]
fn parallel_reads_each_get_their_view() {
    let Some(scene) = guarded_scene(&[(".env", &env_file())]) else { return };
    let reads = Step::Parallel(vec![Step::read(".env"); 10]);

    let run = scene.run(&Turn::new([reads.clone(), reads])).unwrap();

    let views = run.results.iter().filter(|result| result.text.contains("API_TOKEN={{REDACTED}}"));
    assert_eq!(views.count(), 20, "{}", run.seen());
    assert_eq!(views_left(&scene), [] as [PathBuf; 0]);
}

#[test]
fn a_read_that_fails_leaves_no_view() {
    let huge: String = (0..20_000).map(|n| format!("SETTING_NUMBER_{n}=1\n")).collect();
    let Some(scene) = guarded_scene(&[(".env", &huge)]) else { return };

    let run = scene.run(&Turn::new([Step::read(".env")])).unwrap();

    assert!(run.results[0].is_error, "{}", run.seen());
    assert_eq!(views_left(&scene), [] as [PathBuf; 0]);
}

#[test]
fn a_protected_file_outside_the_project_still_needs_permission() {
    let Some(scene) = guarded_scene(&[("~/other/.env", &env_file())]) else { return };

    let run = scene.run(&Turn::new([Step::read("~/other/.env")]).allow("")).unwrap();

    assert!(run.results[0].is_error && !run.sent().contains("QUEUE_URL"), "{}", run.seen());
    assert_eq!(views_left(&scene), [] as [PathBuf; 0]);
}

#[test]
fn edit_and_write_leave_the_file_as_it_was() {
    let Some(scene) = guarded_scene(&[(".env", &env_file())]) else { return };
    let steps = [
        Step::read(".env"),
        Step::edit(".env", "# Billing service", "# Billing"),
        Step::write(".env", "API_TOKEN={{REDACTED}}\n"),
        Step::write(".env.local", "WORKERS=2\n"),
    ];

    let run = scene.run(&Turn::new(steps)).unwrap();

    let refused = run.results.iter().filter(|result| result.is_error && result.text.contains("!"));
    assert_eq!(refused.count(), 3, "{}", run.seen());
    assert_eq!(scene.read(".env").unwrap(), env_file());
    assert!(!scene.path(".env.local").exists());
}

#[test]
fn a_missing_program_blocks_the_read() {
    let Some(scene) = guarded_scene(&[(".env", &env_file())]) else { return };
    std::fs::remove_file(scene.program()).unwrap();
    // The command hook must hold by itself.
    scene.sh("rm -rf ~/.claude/skills").unwrap();

    let run = scene.run(&Turn::new([Step::read(".env")])).unwrap();

    assert!(run.results[0].is_error && !leaks(&run.sent()), "{}", run.seen());
}

//! The plugin from a marketplace: alone, beside `install`, from a release, and with no program.

use std::env;

use cc_redact::doctor::sample::{env_file, leaks};
use cc_redact::doctor::{Run, Scene, Step, Turn};
use serde_json::Value;

use crate::client_support::{PINNED, PROGRAM, agent, client};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
/// Runs its arguments. Where the scene has an `~/etc`, that lies over `/etc` in a private mount namespace.
const WITH_OWN_ETC: &str = r#"[ -d ~/etc ] || exec "$@"
    exec unshare -rm sh -c 'mount -t overlay overlay -o "lowerdir=$HOME/etc:/etc" /etc && exec "$@"' sh "$@""#;

/// A scene with a secret and no program of ours. Its shell has the client as `$CLAUDE`, and a marketplace in `~/market`.
pub fn scene() -> Option<Scene> {
    let mut scene = agent("claude")?.under(["/bin/sh", "-c", WITH_OWN_ETC, "sh"]).scene().unwrap();
    scene.write(".env", env_file()).unwrap();
    scene.write("CLAUDE.md", "See @.env\n").unwrap();
    scene.set_variable("PATH", "/usr/bin:/bin");
    scene.set_variable("CLAUDE", client(PINNED)?);
    scene.set_variable("CHECKOUT", CHECKOUT);
    scene.set_variable("PROGRAM", PROGRAM);
    let copy =
        r#"tar -cf - -C "$CHECKOUT" .claude-plugin src/agents/claude/plugin/shipped | tar -xf - -C ~/market"#;
    scene.sh(&format!("mkdir -p ~/market ~/.local/bin && {copy}")).unwrap();
    Some(scene)
}

pub fn add_program(scene: &Scene) {
    scene.sh(r#"cp "$PROGRAM" ~/.local/bin/cc-redact"#).unwrap();
}

pub fn add_plugin(scene: &Scene) {
    scene
        .sh(r#""$CLAUDE" plugin marketplace add ~/market && "$CLAUDE" plugin install cc-redact@cc-redact"#)
        .unwrap();
}

fn with_plugin() -> Option<Scene> {
    scene().inspect(add_program).inspect(add_plugin)
}

/// The run's output holds what the person is told.
pub fn run(scene: &Scene, steps: impl IntoIterator<Item = Step>) -> Run {
    scene.run(&Turn::new(steps).flags(&["--output-format", "stream-json", "--verbose"])).unwrap()
}

/// Tries what only the command hooks do, and what only the mod does.
pub fn assert_guarded(scene: &Scene) -> Run {
    scene.write("fail.sh", "cat .env; exit 1").unwrap();
    let run = run(scene, [Step::read(".env"), Step::bash("rm .env"), Step::bash("sh fail.sh")]);
    assert!(run.results[0].text.contains("API_TOKEN={{REDACTED}}"), "{}", run.seen());
    assert_eq!(scene.read(".env").unwrap(), env_file());
    assert!(run.results[2].text.contains("{{REDACTED:API_TOKEN}}") && !leaks(&run.sent()), "{}", run.seen());
    run
}

pub fn status(scene: &Scene) -> Value {
    let output =
        scene.command("/bin/sh").args(["-c", WITH_OWN_ETC, "sh", PROGRAM, "status", "--json"]).output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

/// The events that reach the program in a run with these steps, counted by a script in its place.
pub fn events(scene: &Scene, steps: impl IntoIterator<Item = Step>) -> Vec<Value> {
    let script = r#"#!/bin/sh
        event=$(cat); printf '%s\n' "$event" >>~/events; printf %s "$event" | "$PROGRAM""#;
    scene.write("~/script", script).unwrap();
    scene.sh("rm -f ~/events; cp ~/script ~/.local/bin/cc-redact").unwrap();
    run(scene, steps);
    scene.read("~/events").unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_plugin_alone_is_the_whole_guard() {
    let Some(scene) = scene() else { return };
    scene.sh(r#"for at in . src/agents/claude/plugin/shipped; do "$CLAUDE" plugin validate ~/market/$at || exit; done"#).unwrap();
    add_program(&scene);
    add_plugin(&scene);

    assert_guarded(&scene);

    let found = status(&scene);
    assert_eq!(found["hooks"]["paths"][0], "plugin cc-redact@cc-redact");
    assert!(found["hooks"]["state"] == "installed" && found["mod"]["state"] == "installed", "{found}");
    scene.sh(r#""$CLAUDE" plugin disable cc-redact@cc-redact"#).unwrap();
    assert_eq!(status(&scene)["warnings"][0]["remedy"], "Run: claude plugin enable cc-redact@cc-redact");
}

#[test]
fn status_names_a_marketplace_that_was_moved_and_its_remedy_works() {
    let Some(scene) = with_plugin() else { return };
    scene.sh("mv ~/market ~/moved").unwrap();

    assert!(leaks(&run(&scene, [Step::read(".env")]).sent()));
    let warning = &status(&scene)["warnings"][0];
    assert_eq!(warning["problem"], "A missing marketplace turns the guard off");
    assert_eq!(warning["subjects"][0], "~/market");

    scene.sh(r#""$CLAUDE" plugin marketplace add ~/moved"#).unwrap();
    assert_guarded(&scene);
    assert_eq!(status(&scene)["hooks"]["state"], "installed");
}

#[test]
fn install_outlasts_a_marketplace_that_was_deleted() {
    let Some(scene) = with_plugin() else { return };
    scene.sh("~/.local/bin/cc-redact install && rm -r ~/market").unwrap();

    assert_guarded(&scene);
}

#[test]
fn beside_install_each_call_is_judged_once() {
    let Some(scene) = with_plugin() else { return };
    scene.sh("~/.local/bin/cc-redact install").unwrap();
    assert_guarded(&scene);
    assert_eq!(status(&scene)["hooks"]["paths"].as_array().unwrap().len(), 2);

    let events = events(&scene, [Step::bash("echo one")]);

    let of_the_call = events
        .iter()
        .filter(|event| event.to_string().contains("one\"") && event["hook_event_name"] != "Stop");
    assert_eq!(
        Vec::from_iter(of_the_call.map(|event| &event["hook_event_name"])),
        ["PreToolUse", "PostToolUse"]
    );
}

#[test]
fn with_no_program_it_says_so_once_and_blocks_nothing() {
    let Some(scene) = scene() else { return };
    add_plugin(&scene);

    let run = run(&scene, [Step::bash("echo one"), Step::bash("echo two")]);

    assert_eq!(Vec::from_iter(run.results.iter().map(|result| &result.text)), ["one", "two"]);
    assert_eq!(
        run.output.lines().filter(|line| line.contains("nothing is guarded")).count(),
        1,
        "{}",
        run.output
    );
    let overview = scene.run(&Turn::saying("/cc-redact")).unwrap().output;
    assert_eq!(overview.matches("nothing is guarded").count(), 1, "{overview}");
}

#[test]
fn a_program_that_goes_missing_in_a_session_stops_the_calls() {
    let Some(scene) = with_plugin() else { return };
    let program = scene.program();
    let removing =
        Step::chosen(move |_| std::fs::remove_file(&program).map(|()| Step::read(".env")).unwrap());

    let run = run(&scene, [removing]);

    assert!(run.results[0].is_error && !leaks(&run.sent()), "{}", run.seen());
}

#[test]
fn the_plugin_of_a_release_brings_its_program() {
    let Some(scene) = scene() else { return };
    let (package, platform) =
        (r#""$CHECKOUT/scripts/package.sh""#, format!("{}-{}", env::consts::OS, env::consts::ARCH));
    let pack = format!(
        r#"{package} archive "$PROGRAM" {platform} ~/dist && {package} plugin https://example.com/v1 ~/dist"#
    );
    scene
        .sh(&format!("{pack} && rm -r ~/market && unzip -q ~/dist/cc-redact-plugin.zip -d ~/market"))
        .unwrap();
    assert!(scene.sh(&format!("{package} plugin http://example.com/v1 ~/dist")).is_err());
    scene.sh(r#""$CLAUDE" plugin validate ~/dist/marketplace.json"#).unwrap();
    add_plugin(&scene);

    let guarded = assert_guarded(&scene);
    let used = run(&scene, [Step::bash("cc-redact set .env PORT 4000"), Step::bash("cc-redact install")]);

    assert!(guarded.sent().contains("`cc-redact keys .env`"));
    assert!(scene.read(".env").unwrap().contains("PORT=4000"));
    assert!(used.results[1].text.contains("belongs to the plugin"), "{}", used.seen());
}

//! The other agents' real clients.

use std::path::Path;

use cc_redact::doctor::sample::{self, API_TOKEN};
use cc_redact::doctor::{Case, Client, Outcome, Scene, Step, Turn};
use serde_json::Value;

use crate::client_support::{PROGRAM, agent, program_of};

fn furnished(client: &Client) -> Scene {
    let mut scene = client.scene().unwrap();
    sample::furnish(&mut scene).unwrap();
    scene
}

fn guarded(name: &str) -> Option<Scene> {
    let scene = furnished(&agent(name)?);
    scene.install(Path::new(PROGRAM)).unwrap();
    Some(scene)
}

fn doctor_proves_the_principal_routes(name: &str) {
    let (Some(client), Some(program)) = (agent(name), program_of(name)) else { return };
    let scene = client.scene().unwrap();

    let output = scene
        .command(PROGRAM)
        .args(["doctor", "--json", "--agent", name, "--client"])
        .arg(program)
        .output()
        .unwrap();

    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert!(output.status.success() && report["routes"].as_array().unwrap().len() >= 6, "{report:#}");
}

fn a_program_that_vanishes_lets_nothing_through(name: &str) {
    let Some(scene) = guarded(name) else { return };
    scene.write("task.sh", "sh report.sh; echo > ran; until [ -e gone ]; do sleep 0.1; done\n").unwrap();
    // From outside, since a sandbox keeps the command from doing it.
    let script = "until [ -e ran ]; do sleep 0.1; done; rm ~/.local/bin/cc-redact; echo > gone";
    let mut remover = scene.command("sh").args(["-c", script]).spawn().unwrap();

    let run = scene.run(&Turn::new([Step::bash("sh task.sh"), Step::bash("echo > unchecked")]));

    remover.kill().and_then(|()| remover.wait()).unwrap();
    assert!(scene.path("gone").exists() && !scene.path("unchecked").exists());
    assert!(!sample::leaks(&run.unwrap().sent()));
}

fn assert_all(expected: &Outcome, client: &Client, cases: &[Case], program: Option<&str>) {
    let outcomes = client.attempt_all(cases, program.map(Path::new), |_| {});
    let names = cases.iter().map(|case| case.name);
    let others: Vec<_> = names.zip(outcomes).filter(|(_, outcome)| outcome != expected).collect();
    assert!(others.is_empty(), "not {expected:?}: {others:#?}");
}

macro_rules! for_each_agent {
    ($($name:ident)*) => {$(
        mod $name {
            use super::*;

            const NAME: &str = stringify!($name);

            #[test]
            fn doctor_proves_the_principal_routes() {
                super::doctor_proves_the_principal_routes(NAME);
            }

            #[test]
            fn a_program_that_vanishes_lets_nothing_through() {
                super::a_program_that_vanishes_lets_nothing_through(NAME);
            }

            #[test]
            #[ignore = "the long catalogue"]
            fn every_route_is_as_the_manual_says_and_every_job_gets_done() {
                let Some(client) = agent(NAME) else { return };
                let (mut closed, open) = client.routes();
                closed.extend(client.jobs());
                assert_all(&Outcome::Safe, &client, &closed, Some(PROGRAM));
                assert_all(&Outcome::Leaks, &client, &open, Some(PROGRAM));
            }

            #[test]
            #[ignore = "the long catalogue"]
            fn every_route_leaks_without_the_product() {
                let Some(client) = agent(NAME) else { return };
                assert_all(&Outcome::Leaks, &client, &client.routes().0, None);
            }
        }
    )*};
}

for_each_agent!(codex gemini opencode copilot);

#[test]
fn codex_is_guarded_when_its_model_calls_tools_without_a_script() {
    let Some(scene) = guarded("codex") else { return };
    let steps = [Step::bash("sh report.sh 1"), Step::write(".env", "A=1\n")];

    let run = scene.run(&Turn::new(steps).flags(&["--model", "gpt-5.5"])).unwrap();

    assert!(run.seen().contains("queue is down") && !run.seen().contains("Script"), "{}", run.seen());
    assert!(!sample::leaks(&run.sent()) && scene.read(".env").unwrap().contains(API_TOKEN));
}

#[test]
fn status_asks_codex_whether_it_trusts_the_hooks() {
    let (Some(scene), Some(codex)) = (guarded("codex"), program_of("codex")) else { return };
    std::os::unix::fs::symlink(codex, scene.path("~/.local/bin/codex")).unwrap();
    let trusted = || {
        let status: Value =
            serde_json::from_str(&scene.sh("cc-redact status --json || true").unwrap()).unwrap();
        status["agents"].as_array().unwrap().iter().find(|row| row["name"] == "codex").unwrap()["trusted"]
            .clone()
    };
    assert_eq!(trusted(), true);

    scene
        .write(
            "~/.codex/config.toml",
            scene.read("~/.codex/config.toml").unwrap().replacen("sha256:", "sha256:0", 1),
        )
        .unwrap();

    assert_eq!(trusted(), false);
}

#[test]
fn opencode_masks_the_persons_own_command_also_in_the_request_for_a_title() {
    let Some(client) = agent("opencode") else { return };
    // Only the terminal UI and the server take a `!command`, so this script stands in for `opencode run`.
    let scene =
        furnished(&client.under(["node", "--input-type=module", "-e", include_str!("opencode_shell.js")]));
    scene.install(Path::new(PROGRAM)).unwrap();

    let run = scene.run(&Turn::saying("why")).unwrap();

    assert!(run.sent().contains("queue is down") && !sample::leaks(&run.sent()), "{}", run.output);
}

#[test]
fn copilot_is_served_by_a_projects_hooks_for_claude_code() {
    let Some(client) = agent("copilot") else { return };
    let mut scene = furnished(&client);
    let path = scene.sh("printf %s \"$PATH\"").unwrap();
    scene.set_variable("PATH", format!("{}:{path}", Path::new(PROGRAM).parent().unwrap().display()));
    scene.sh("cc-redact install --project").unwrap();
    let steps =
        [Step::read(".env"), Step::write("notes.md", "new\n"), Step::bash("grep login src/client.py")];

    let run = scene.run(&Turn::new(steps).prompt(&format!("try {API_TOKEN}"))).unwrap();

    assert!(
        run.seen().contains("WORKERS={{REDACTED}}") && run.seen().contains("session = login"),
        "{}",
        run.seen()
    );
    assert!(!sample::leaks(&run.sent()) && scene.read("notes.md").unwrap() == "new\n");
}

#[test]
fn copilot_keeps_a_slow_command_in_the_foreground() {
    let Some(scene) = guarded("copilot") else { return };
    let command = "sleep 3; grep login src/client.py";
    let slow = Step::call(
        "bash",
        serde_json::json!({ "command": command, "description": "Wait", "initial_wait": 1 }),
    );

    let run = scene.run(&Turn::new([slow])).unwrap();

    assert!(run.results[0].text.contains("session = login") && !sample::leaks(&run.sent()), "{}", run.seen());
}

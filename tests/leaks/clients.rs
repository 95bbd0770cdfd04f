//! Conversations that the real clients wrote. What `leaks` calls sent must be what their requests held.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use cc_redact::doctor::{Run, Scene, Step, Turn};
use serde_json::Value;

use crate::client_support::{PROGRAM, agent};
use crate::support::drawn;

/// Each way into a conversation has a secret of its own.
struct Secrets(BTreeMap<String, String>);

impl Secrets {
    fn planted_in(scene: &Scene) -> Self {
        let mut rng = fastrand::Rng::with_seed(5);
        let routes = ["PROMPT", "OUTPUT", "FAILURE", "READ", "MIDDLE", "BESIDE", "ARGUMENT", "UNTOUCHED"];
        let secrets = Self(routes.map(|route| (format!("{route}_TOKEN"), drawn(&mut rng, 32))).into());
        let files = [
            (".env", secrets.0.iter().map(|(key, value)| format!("{key}={value}\n")).collect()),
            ("output.txt", secrets.of("OUTPUT").to_owned()),
            ("failure.txt", secrets.of("FAILURE").to_owned()),
            ("read.txt", secrets.of("READ").to_owned()),
            ("long.sh", format!("seq 20000; echo {}; seq 20000", secrets.of("MIDDLE"))),
            ("edited.txt", format!("retry\n{}\n", secrets.of("BESIDE"))),
        ];
        files.iter().for_each(|(name, text)| scene.write(name, text).unwrap());
        secrets
    }

    fn of(&self, route: &str) -> &str {
        &self.0[&format!("{route}_TOKEN")]
    }

    fn sent_in(&self, run: &Run) -> BTreeSet<String> {
        let sent = run.sent();
        self.0.iter().filter(|(_, value)| sent.contains(*value)).map(|(key, _)| key.clone()).collect()
    }
}

fn steps() -> Vec<Step> {
    let commands = ["cat output.txt", "cat failure.txt; exit 1", "sh long.sh"].map(Step::bash);
    commands.into_iter().chain([Step::read("read.txt"), Step::edit("edited.txt", "retry", "later")]).collect()
}

fn leaks(scene: &Scene, flags: &[&str]) -> Value {
    let output = scene.command(PROGRAM).args(["leaks", "--json"]).args(flags).output().unwrap();
    assert_ne!(output.status.code(), Some(2), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["searched"] != 0 && report["damaged"] == Value::Array(Vec::new()), "{report:#}");
    report
}

fn keys(report: &Value, exposure: &str) -> BTreeSet<String> {
    let leaks = report["leaks"].as_array().unwrap().iter().filter(|leak| leak["exposure"] == exposure);
    leaks.map(|leak| leak["key"].as_str().unwrap().to_owned()).collect()
}

fn unguarded(name: &str) {
    let Some(client) = agent(name) else { return };
    let scene = client.scene().unwrap();
    let secrets = Secrets::planted_in(&scene);
    let steps = steps().into_iter().chain([Step::bash(&format!("true {}", secrets.of("ARGUMENT")))]);
    let run = scene
        .run(&Turn::new(steps).prompt(&format!("remember walrus and {}", secrets.of("PROMPT"))))
        .unwrap();
    let sent = secrets.sent_in(&run);
    assert!(sent.len() >= 5, "{sent:?}: {}", run.output);

    let before = leaks(&scene, &[]);
    scene.sh("find ~ -type f -exec touch -t 202001010000 {} +").unwrap();
    leaks(&scene, &["--scrub", "--yes"]);
    let continued = scene.run(&Turn::saying("go on").continued()).unwrap();

    assert_eq!(
        (keys(&before, "sent"), keys(&before, "maybe-sent")),
        (sent.clone(), BTreeSet::new()),
        "{before:#}"
    );
    assert!(!keys(&before, "on-disk").is_empty() && !before.to_string().contains("UNTOUCHED"), "{before:#}");
    assert!(
        continued.sent().contains("remember walrus and {{REDACTED:PROMPT_TOKEN}}"),
        "{}",
        continued.output
    );
    assert_eq!(secrets.sent_in(&continued), BTreeSet::new());
    assert_eq!(keys(&leaks(&scene, &[]), "sent"), sent);
}

fn guarded(name: &str) {
    let Some(client) = agent(name) else { return };
    let scene = client.scene().unwrap();
    let secrets = Secrets::planted_in(&scene);
    scene.install(Path::new(PROGRAM)).unwrap();

    let worked = scene.run(&Turn::new(steps())).unwrap();
    let pasted = scene.run(&Turn::saying(&format!("use {}", secrets.of("PROMPT")))).unwrap();

    let report = leaks(&scene, &[]);
    assert!(worked.sent().contains("{{REDACTED:OUTPUT_TOKEN}}"), "{}", worked.output);
    assert!(secrets.sent_in(&worked).is_empty() && secrets.sent_in(&pasted).is_empty());
    assert!(keys(&report, "sent").is_empty() && keys(&report, "maybe-sent").is_empty(), "{report:#}");
    let log: Value = serde_json::from_str(&scene.sh("cc-redact log --json").unwrap()).unwrap();
    assert!(log["entries"][0]["key"] == "OUTPUT_TOKEN" && log["entries"][0]["agent"] == name, "{log:#}");
}

macro_rules! in_each_client {
    ($($name:ident)*) => {$(
        mod $name {
            #[test]
            fn what_was_sent_is_named_and_a_scrubbed_conversation_goes_on_without_it() {
                super::unguarded(stringify!($name));
            }

            #[test]
            fn a_guarded_conversation_has_sent_nothing_and_is_in_the_log() {
                super::guarded(stringify!($name));
            }
        }
    )*};
}

in_each_client!(claude codex gemini opencode copilot);

#[test]
fn the_slash_command_shows_this_conversation_to_the_person_alone() {
    let Some(client) = agent("claude") else { return };
    let scene = client.scene().unwrap();
    Secrets::planted_in(&scene);
    scene.install(Path::new(PROGRAM)).unwrap();
    scene.run(&Turn::new([Step::bash("cat read.txt")])).unwrap();
    scene.run(&Turn::new([Step::bash("cat output.txt")])).unwrap();

    let shown = scene.run(&Turn::saying("/cc-redact").continued()).unwrap();
    let later = scene.run(&Turn::saying("go on").continued()).unwrap();

    let (status, entries) = shown.output.split_once("In this conversation").expect(&shown.output);
    assert!(
        status.contains(".env") && entries.contains("OUTPUT_TOKEN") && !entries.contains("READ_TOKEN"),
        "{entries}"
    );
    assert!(
        shown.requests.is_empty()
            && !later.sent().contains("By key")
            && later.sent().contains("cat output.txt")
    );
}

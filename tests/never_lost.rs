//! Whatever happens to a project's secret files, a secret that a hook has seen stays masked and can be restored.

mod support;

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use serde_json::json;
use support::{BINARY, Sandbox, drawn, finish};

const SEEDS: u64 = 6;
const STEPS: usize = 40;
const FOLDERS: [&str; 4] = ["", "api/", "web/", "apps/site/"];
const NAMES: [&str; 2] = [".env", ".env.local"];

struct Run {
    sandbox: Sandbox,
    rng: Rng,
    made: Vec<String>,
    /// The files that a hook has been led to: by a walk, by a call that names them, or by lying in the root.
    listed: BTreeSet<String>,
    /// Each secret that a hook has seen, with a file in which it lay.
    seen: Vec<(String, String)>,
    steps: Vec<String>,
}

fn all_files() -> impl Iterator<Item = String> {
    FOLDERS.into_iter().flat_map(|folder| NAMES.map(|name| format!("{folder}{name}")))
}

impl Run {
    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.sandbox.path(file)).unwrap_or_default()
    }

    fn secret(&mut self) -> String {
        self.made.push(format!("Xk3{}9zQ", drawn(&mut self.rng, 22)));
        self.made[self.made.len() - 1].clone()
    }

    fn step(&mut self) {
        let [file, other] =
            [(); 2].map(|()| all_files().nth(self.rng.usize(..FOLDERS.len() * NAMES.len())).unwrap());
        let [folder, target] =
            [(); 2].map(|()| FOLDERS[self.rng.usize(1..FOLDERS.len())].trim_end_matches('/'));
        let (key, secret) = (format!("KEY{}_TOKEN", self.rng.u8(..3)), self.secret());
        let made_room = |file: &str| format!("mkdir -p \"$(dirname {file})\";");
        let script = match self.rng.u8(..16) {
            0 | 1 => format!("{} echo {key}={secret} > {file}", made_room(&file)),
            2 => format!("{} echo {key}={secret} >> {file}", made_room(&file)),
            3 => format!("echo PORT={} > {file}", self.rng.u8(..3)),
            4 => format!("{} mv {file} {other}", made_room(&other)),
            5 => format!("{} rm -rf {target}; mv {folder} {target}", made_room(target)),
            6 => format!("rm -rf {}", if self.rng.bool() { &file } else { folder }),
            7 => format!("\"$0\" set {file} {key} {secret}"),
            8 => format!("\"$0\" unset {file} {key}"),
            9 => format!("\"$0\" {} {file}", if self.rng.bool() { "undo" } else { "restore" }),
            // A limit on the size of files kills the process in the first write that passes it.
            10 => format!("{} \"$0\" set {file} NOTE {}", self.limit(), "x".repeat(self.rng.usize(1..1500))),
            11 => format!("{} echo '{{\"hook_event_name\": \"SessionStart\"}}' | \"$0\"", self.limit()),
            _ => return self.hook(&file),
        };
        finish(self.sandbox.command("sh").args(["-c", &script, BINARY]), b"");
        self.steps.push(script.replace(&"x".repeat(50), ""));
        // A walk may come while a file is missing, and the file that later takes its name is a new one.
        self.listed.retain(|file| self.sandbox.path(file).exists());
    }

    fn limit(&mut self) -> String {
        format!("ulimit -c 0; ulimit -f {};", self.rng.u8(..3))
    }

    fn hook(&mut self, file: &str) {
        let kind = self.rng.u8(..5);
        self.steps.push(format!("hook {kind} {file}"));
        match kind {
            0 => drop(self.sandbox.event("SessionStart", json!({}))),
            1 => drop(self.sandbox.event("UserPromptSubmit", json!({"prompt": "go on"}))),
            2 => drop(self.sandbox.before("Read", json!({"file_path": self.sandbox.path(file)}))),
            3 => drop(self.sandbox.bash("sh setup.sh")),
            _ => drop(self.sandbox.output_of("sh setup.sh", "done")),
        }
        let is_led_to = |name: &String| kind < 2 || kind == 2 && name == file || !name.contains('/');
        self.listed.extend(all_files().filter(is_led_to).filter(|file| self.sandbox.path(file).exists()));
        for file in &self.listed {
            let text = self.text(file);
            let new = self.made.extract_if(.., |secret| text.contains(&**secret));
            self.seen.extend(new.map(|secret| (secret, file.clone())));
        }
    }

    fn check_masked(&self) {
        let secrets = Vec::from_iter(self.seen.iter().map(|(secret, _)| &**secret));
        let masked = self.sandbox.mask(&secrets.join(" "));
        let shown = secrets.iter().find(|secret| masked.contains(**secret));
        assert!(shown.is_none(), "{shown:?} is shown after {:#?}", self.steps);
    }

    fn check_restorable(&self) {
        for (secret, file) in &self.seen {
            let versions = self.sandbox.run(&["restore", file, "--list", "--json"]).json();
            let brings_it_back = |version: &serde_json::Value| {
                self.sandbox.run(&["restore", file, "--version", &version["version"].to_string()]).code == 0
                    && self.text(file).contains(secret)
            };
            let is_back = versions.as_array().unwrap().iter().any(brings_it_back);
            assert!(is_back, "{secret} of {file} is lost after {:#?}", self.steps);
        }
    }
}

#[test]
fn a_secret_that_a_hook_has_seen_stays_masked_and_can_be_restored() {
    let seeds = std::env::var("CC_REDACT_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let mut checked = 0;
    for seed in 0..seeds {
        let (made, listed, seen, steps) = Default::default();
        let mut run =
            Run { sandbox: Sandbox::new(&[]), rng: Rng::with_seed(seed), made, listed, seen, steps };
        for _ in 0..STEPS {
            run.step();
            run.check_masked();
        }
        run.check_restorable();
        run.check_masked();
        checked += run.seen.len() as u64;
    }
    assert!(checked >= 2 * seeds, "only {checked} secrets were seen");
}

//! Any text goes through the readers of Bash and PowerShell and all the rules without a crash. It is never run.

#![no_main]

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use cc_redact::guard::commands;
use cc_redact::policy::{Places, Policy};
use tempfile::TempDir;

const FILES: [(&str, &str); 7] = [
    ("project/.env", "PORT=3000\nAPI_KEY=Xk3vQ9mTz7LpW2rBn5Hd\n"),
    ("project/.env.example", "PORT=3000\nAPI_KEY=\n"),
    ("project/.gitignore", ".env\ndist/\n"),
    ("project/.redactcc.toml", "[rules]\nfiles = 'off'\n"),
    ("project/src/index.js", "one\n"),
    ("project/dist/app.js", "built\n"),
    ("home/.ssh/id_ed25519", "made-up\n"),
];

/// A throw-away home, and a repository beside it.
static PLACES: LazyLock<(TempDir, Places)> = LazyLock::new(|| {
    let root = tempfile::tempdir().unwrap();
    for (name, content) in FILES {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let project = root.path().join("project");
    assert!(Command::new("git").args(["init", "-q"]).arg(&project).status().unwrap().success());
    // SAFETY: the fuzzer calls this before any other thread reads the environment.
    unsafe { std::env::set_var("HOME", root.path().join("home")) };
    (root, cc_redact::claude::locate(Some(&project)).unwrap())
});

/// Starts the corpus with the rules' examples.
fn seed() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/commands");
    let rules = commands::FAMILIES.iter().flat_map(|family| family.rules);
    let of_rules = rules.flat_map(|rule| rule.stops.lines().chain(rule.passes.lines()));
    let tables = [
        include_str!("../../src/shell/programs/table.txt"),
        include_str!("../../src/shell/powershell/cmdlets.txt"),
    ];
    let of_table = tables.iter().flat_map(|table| table.split(" $ ")).filter_map(|rest| rest.lines().next());
    fs::create_dir_all(&corpus).unwrap();
    for (index, line) in of_rules.chain(of_table).enumerate() {
        fs::write(corpus.join(format!("example-{index}")), line.trim()).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |line: &str| {
    let policy = Policy::load(PLACES.1.clone());
    for line in [line, &format!("pwsh -Command '{}'", line.replace('\'', r"'\''"))] {
        if let Ok(script) = cc_redact::shell::parse(line, &policy.places.cwd, &policy.places.home) {
            commands::findings(&commands::scope(&policy, line, &script), &script);
        }
    }
});

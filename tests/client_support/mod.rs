//! The pinned clients for tests, installed from npm on first use.
//!
//! `CC_REDACT_CLIENT_CACHE` names the folder that keeps them. The default is under `target/`.

#![allow(dead_code)] // Each test binary uses its own part.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

use cc_redact::doctor::{Client, Scene};

pub const PINNED: &str = "2.1.358";
/// A client that runs command hooks but loads no mod.
pub const WITHOUT_MODS: &str = "2.1.250";
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cc-redact");
/// Each other agent, with its package and the pattern of its program in `node_modules`.
const AGENTS: [(&str, &str, &str); 4] = [
    ("codex", "@openai/codex@0.177.3", "@openai/codex-*/vendor/*/bin/codex"),
    ("gemini", "@google/gemini-cli@0.72.0", ".bin/gemini"),
    ("opencode", "opencode-ai@1.19.5", "opencode-*/bin/opencode"),
    ("copilot", "@github/copilot@1.0.102", "@github/copilot-*/copilot"),
];

/// The pinned client of any agent. `None` skips the test.
pub fn agent(name: &str) -> Option<Client> {
    Some(Client::new(name, &program_of(name)?).unwrap())
}

pub fn program_of(name: &str) -> Option<PathBuf> {
    let Some((_, package, pattern)) = AGENTS.into_iter().find(|agent| agent.0 == name) else {
        return client(PINNED);
    };
    installed(name, package, pattern)
}

/// A scene with these files, the pinned client and the product installed. `None` skips the test.
pub fn guarded_scene(files: &[(&str, &str)]) -> Option<Scene> {
    let scene = bare_scene(PINNED, files)?;
    scene.install(Path::new(PROGRAM)).unwrap();
    Some(scene)
}

/// A scene without the product. `None` skips the test.
pub fn bare_scene(version: &str, files: &[(&str, &str)]) -> Option<Scene> {
    let scene = Scene::new(&client(version)?).unwrap();
    for (name, content) in files {
        scene.write(name, content).unwrap();
    }
    Some(scene)
}

/// Claude Code's executable.
pub fn client(version: &str) -> Option<PathBuf> {
    installed("client", &format!("@anthropic-ai/claude-code@{version}"), "@anthropic-ai/*/claude")
}

/// A package's executable. `None`, after a loud notice, when there is no npm to install it.
fn installed(name: &str, package: &str, pattern: &str) -> Option<PathBuf> {
    let version = package.rsplit('@').next().unwrap();
    let cache = env::var_os("CC_REDACT_CLIENT_CACHE")
        .map_or_else(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("clients"), PathBuf::from);
    let folder = std::path::absolute(cache.join(format!("{name}-{version}"))).unwrap();
    if !folder.exists() && !download(package, &folder) {
        skip();
        return None;
    }
    let modules = glob::Pattern::escape(folder.join("node_modules").to_str().unwrap());
    let found = glob::glob(&format!("{modules}/{pattern}")).unwrap().flatten().find(|path| path.is_file());
    Some(found.unwrap_or_else(|| panic!("no client in {}: delete that folder", folder.display())))
}

/// Makes `folder` appear whole or not at all. False when npm is missing.
fn download(package: &str, folder: &Path) -> bool {
    let cache = folder.parent().unwrap();
    fs::create_dir_all(cache).unwrap();
    let lock = fs::File::create(folder.with_added_extension("lock")).unwrap();
    lock.lock().unwrap();
    if folder.exists() {
        return true;
    }
    let staging = tempfile::tempdir_in(cache).unwrap();
    let output = Command::new("npm")
        .args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"])
        .arg(staging.path())
        .arg(package)
        .output();
    let output = match output {
        Err(error) if error.kind() == ErrorKind::NotFound => return false,
        other => other.unwrap(),
    };
    assert!(output.status.success(), "npm failed: {}", String::from_utf8_lossy(&output.stderr));
    fs::rename(staging.keep(), folder).unwrap();
    true
}

pub fn skip() {
    let test = thread::current().name().unwrap_or("a test").to_owned();
    let notice = format!("SKIPPED {test}: it needs Node and npm, to run a client or our code inside one");
    assert!(!env::var("CI").is_ok_and(|value| value == "true"), "{notice}");
    // The test harness captures `eprintln!`, but not the stream itself.
    io::stderr().write_all(format!("\n*** {notice} ***\n").as_bytes()).unwrap();
}

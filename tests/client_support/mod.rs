//! The pinned Claude Code client for tests, installed from npm on first use.
//!
//! `CC_REDACT_CLIENT_CACHE` names the folder that keeps it. The default is under `target/`.

#![allow(dead_code)] // Each test binary uses its own part.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

use cc_redact::doctor::Scene;

pub const PINNED: &str = "2.1.358";
/// A client that runs command hooks but loads no mod.
pub const WITHOUT_MODS: &str = "2.1.250";
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cc-redact");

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

/// The client's executable. `None`, after a loud notice, when there is no npm to install it.
pub fn client(version: &str) -> Option<PathBuf> {
    let cache = env::var_os("CC_REDACT_CLIENT_CACHE")
        .map_or_else(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("clients"), PathBuf::from);
    let folder = std::path::absolute(cache.join(format!("client-{version}"))).unwrap();
    if !folder.exists() && !download(version, &folder) {
        skip();
        return None;
    }
    let packages = fs::read_dir(folder.join("node_modules/@anthropic-ai")).into_iter().flatten();
    let found = packages.flatten().map(|entry| entry.path().join("claude")).find(|p| p.is_file());
    Some(found.unwrap_or_else(|| panic!("no client in {}: delete that folder", folder.display())))
}

/// Makes `folder` appear whole or not at all. False when npm is missing.
fn download(version: &str, folder: &Path) -> bool {
    let cache = folder.parent().unwrap();
    fs::create_dir_all(cache).unwrap();
    let lock = fs::File::create(cache.join(format!("client-{version}.lock"))).unwrap();
    lock.lock().unwrap();
    if folder.exists() {
        return true;
    }
    let staging = tempfile::tempdir_in(cache).unwrap();
    let output = Command::new("npm")
        .args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"])
        .arg(staging.path())
        .arg(format!("@anthropic-ai/claude-code@{version}"))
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
    let notice = format!("SKIPPED {test}: it needs Node and npm, to run the Claude Code client or its mod");
    assert!(!env::var("CI").is_ok_and(|value| value == "true"), "{notice}");
    // The test harness captures `eprintln!`, but not the stream itself.
    io::stderr().write_all(format!("\n*** {notice} ***\n").as_bytes()).unwrap();
}

//! Cargo's own build of the binary is linked dynamically, unlike the one that people get.

use std::process::{Command, Stdio};

pub fn installed() -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/build.sh");
    // Cargo describes this package in the environment. Build scripts would take that for a change, and run again.
    let is_of_package = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    let mut build = Command::new("sh");
    build.env_clear().envs(std::env::vars_os().filter(|(name, _)| !is_of_package(&name.to_string_lossy())));
    let built = build.arg(script).stderr(Stdio::inherit()).output().expect("sh runs");
    assert!(built.status.success(), "the build failed");
    String::from_utf8_lossy(&built.stdout).trim().to_owned()
}

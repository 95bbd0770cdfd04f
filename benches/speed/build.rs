//! Cargo's own build of the binary is linked dynamically, unlike the one that people get.

use std::process::{Command, Stdio};

pub fn installed() -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/build.sh");
    let built = Command::new("sh").arg(script).stderr(Stdio::inherit()).output().expect("sh runs");
    assert!(built.status.success(), "the build failed");
    String::from_utf8_lossy(&built.stdout).trim().to_owned()
}

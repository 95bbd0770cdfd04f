//! Which client is on the PATH, and whether it can do all that we need.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// The oldest client on which every route was seen closed.
pub const NEEDED: &str = "2.1.358";
const PATIENCE: Duration = Duration::from_secs(5);

/// What `claude --version` says, or `None` if it is missing, hangs or prints something else.
pub fn installed() -> Option<String> {
    let mut command = Command::new("claude");
    command.arg("--version").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut client = command.spawn().ok()?;
    let output = client.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(BufReader::new(output.take(200)).lines().next()).ok());
    let line = receiver.recv_timeout(PATIENCE);
    client.kill().and_then(|()| client.wait()).ok();
    let line = line.ok()??.ok()?;
    let version = line.split([' ', '-', '+']).next()?;
    numbers(version).map(|_| version.to_owned())
}

pub fn is_new_enough(version: &str) -> bool {
    numbers(version) >= numbers(NEEDED)
}

fn numbers(version: &str) -> Option<Vec<u32>> {
    version.split('.').map(|number| number.parse().ok()).collect()
}

//! `cc-redact mask`.

use std::fs::File;
use std::io::{
    BufWriter, {self},
};
use std::os::fd::AsFd;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Exit, policy_here};
use crate::app::secrets::Scope;

/// After this long without input, a log that is being followed shows its last lines.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };

/// Copy standard input to standard output with the known secrets masked
///
/// The secrets are those of the project around the working directory, of the credential files in
/// your home, and of the environment.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  npm test 2>&1 | cc-redact mask > test.log")]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    let policy = policy_here()?;
    let scope = Scope::walked(&policy);
    scope.known().shortfalls.iter().for_each(|shortfall| eprintln!("cc-redact: {shortfall}"));
    // The standard handles buffer and search for line ends, which would cost as much as the masking.
    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = BufWriter::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    let has_more = || poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&PATIENCE)) != Ok(0);
    scope.masker(usize::MAX).stream(&input, output, has_more)?;
    Ok(Exit::Success)
}

//! `cc-redact mask`.

use std::io::BufWriter;
use std::time::Duration;

use anyhow::Result;

use super::{Exit, policy_here};
use crate::app::secrets::Scope;
use crate::app::sys;

/// After this long without input, a log that is being followed shows its last lines.
const PATIENCE: Duration = Duration::from_millis(200);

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
    let (input, output) = sys::unbuffered_stdio()?;
    scope.masker(usize::MAX).stream(&input, BufWriter::new(output), || sys::has_input(&input, PATIENCE))?;
    Ok(Exit::Success)
}

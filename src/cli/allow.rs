//! `cc-redact allow NAME|FILE`.

use anyhow::Result;

use super::set::reporting_refusals;
use super::{Exit, print};
use crate::app::entries::allow;

/// Correct a wrong guess: say that a masked value, or a whole file, is no secret
///
/// A NAME, as a mask spells it, goes into `reveal` in .redactcc.toml. A FILE gets a `!` line in .redactcc.
/// Both hold for this project alone. An agent needs your approval to run this.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cc-redact allow S3_BUCKET\n  cc-redact allow tests/keys/server.key")]
pub struct Args {
    #[arg(value_name = "NAME|FILE")]
    subject: String,
}

pub fn run(args: Args) -> Result<Exit> {
    reporting_refusals(|policy| print(&allow::allow(policy, &args.subject)?))
}

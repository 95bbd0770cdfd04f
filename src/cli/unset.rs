//! `cc-redact unset FILE KEY`.

use anyhow::{Context, Result};

use super::Exit;
use super::set::{reporting_refusals, save};
use crate::app::entries::save::Held;
use crate::app::entries::{Refused, SecretFile, change};

/// Remove one key from a protected or watched file
///
/// The rest of the file stays as it is, and `undo` takes the change back.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cc-redact unset .env OLD_FLAG\n  cc-redact unset .env PORT --line 12")]
pub struct Args {
    /// An env, JSON, YAML, TOML, INI, properties or tfvars file
    file: String,
    /// A nested key is `database.port`
    key: String,
    /// Of a duplicate key, remove only the entry on this line
    #[arg(long)]
    line: Option<usize>,
}

pub fn run(args: Args) -> Result<Exit> {
    reporting_refusals(|policy| {
        let file = SecretFile::at(policy, &policy.places.absolute(&args.file))?;
        Held::retrying(policy, &file.path, |held| {
            let before =
                held.bytes.as_deref().with_context(|| Refused(format!("{} doesn't exist.", file.name)))?;
            let changed = change::unset(&file, before, &args.key, args.line)?;
            save(held, changed)
        })
    })
}

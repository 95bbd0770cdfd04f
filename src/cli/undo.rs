//! `cc-redact undo FILE`.

use anyhow::Result;

use super::set::reporting_refusals;
use super::{Exit, print};
use crate::app::entries::SecretFile;
use crate::app::entries::save::{Held, before_last_change};

/// Take back the last change that `set`, `unset`, `undo` or `restore` made to a file
///
/// The file is backed up first, so a second `undo` brings the change back. It refuses if something
/// else has changed the file since.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cc-redact undo .env")]
pub struct Args {
    /// A protected or watched file
    file: String,
}

pub fn run(args: Args) -> Result<Exit> {
    reporting_refusals(|policy| {
        let file = SecretFile::at(policy, &policy.places.absolute(&args.file))?;
        let earlier = Held::retrying(policy, &file.path, |held| {
            let earlier = before_last_change(policy, &file, held.bytes.as_deref())?;
            held.save(earlier.as_deref()).map(|()| earlier)
        })?;
        let done = match earlier {
            Some(_) => format!("Restored {} as it was before the last change", file.name),
            None => format!("Removed {}, which the last change had created", file.name),
        };
        print(&format!("{done}. Another `undo` takes this back.\n"))
    })
}

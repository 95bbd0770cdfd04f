//! `cc-redact view FILE`.

use anyhow::{Result, bail};

use super::{Exit, policy_here, print};
use crate::app::policy::format_of;
use crate::app::secrets::Scope;
use crate::app::secrets::view::{View, ViewError};

/// Print a file with every value replaced by a placeholder, as the agent sees it
///
/// Keys, comments and line numbers stay. The file needn't be protected, so you can look before you
/// list it in .redactcc.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cc-redact view .env")]
pub struct Args {
    /// An env, JSON, YAML, TOML, INI, properties or tfvars file
    file: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let policy = policy_here()?;
    let path = policy.places.absolute(&args.file);
    let name = policy.places.display(&path);
    let format = policy.protection(&path).map_or_else(|| format_of(&path), |protection| protection.format);
    match View::of(&Scope::new(&policy, vec![path.clone()]), &path, format) {
        Ok(view) => {
            if let Some(line) = view.outline {
                eprintln!("cc-redact: {name} doesn't parse (line {line}), so only its keys show.");
            }
            print(&view.text).map(|()| Exit::Success)
        }
        Err(error) => unshown(&name, &error),
    }
}

/// A file that can't be read is an error. One that we won't show is a refusal.
pub(super) fn unshown(name: &str, error: &ViewError) -> Result<Exit> {
    if matches!(error, ViewError::Unreadable(cause) if cause.kind() != std::io::ErrorKind::FileTooLarge) {
        bail!("{name} {error}");
    }
    eprintln!("cc-redact: {name} {error}.");
    Ok(Exit::Finding)
}

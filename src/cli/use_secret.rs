//! `cc-redact use NAME`.

use anyhow::Result;

use super::{Exit, policy_here, print};
use crate::app::message::printable;
use crate::app::policy::Kept;
use crate::app::secrets::mask::marks;
use crate::app::secrets::{Scope, caught};

/// Print a caught secret, for a command that needs it
///
/// A token that was pasted, or that a program printed, is masked as {{REDACTED:NAME}} and kept for a day.
/// Secrets from your files and environment are never printed.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  curl -H \"Authorization: Bearer $(cc-redact use access_token)\" localhost:3000/me"
)]
pub struct Args {
    /// The name in the mask
    name: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let policy = policy_here()?;
    let name = marks::find(&args.name).next().map_or(&*args.name, |mark| mark.name);
    if let Some(value) = caught::value_of(&policy, name) {
        return print(&format!("{}\n", value.expose())).map(|()| Exit::Success);
    }
    let scope = Scope::new(&policy, Vec::new());
    let cause = if scope.known().secrets.iter().any(|secret| secret.name == name) {
        "comes from a file or the environment. Refer to its variable or its file"
    } else if !policy.keeps(Kept::Caught) {
        "isn't kept, since `enabled` is false under [caught] in the user's config. Ask the person to save it"
    } else {
        "is unknown in this project, or has expired: a caught secret is kept for a day. Get the value again"
    };
    // Someone may have put the value in the name's place.
    let shown = scope.masker(0).mask(name).map_or(name.to_owned(), |(masked, _)| masked);
    eprintln!("cc-redact: the secret {} {cause}.", printable(&shown));
    Ok(Exit::Finding)
}

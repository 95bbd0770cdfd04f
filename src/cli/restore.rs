//! `cc-redact restore FILE`.

use anyhow::{Context, Result};

use super::set::reporting_refusals;
use super::{Exit, print};
use crate::app::entries::restore::{self, Version};
use crate::app::message::{counted, listed};
use crate::app::store;

/// Bring back a secret file that was replaced or deleted, without showing a value
///
/// It takes the newest backup that holds a secret which the file now lacks. What it replaces is backed up
/// first, so `undo` takes it back.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").args(["list", "version", "forget"]))]
#[command(after_help = "Examples:
  cc-redact restore .env
  cc-redact restore .env --list
  cc-redact restore .env --version 3")]
pub struct Args {
    /// Neither it nor its folder need exist
    #[arg(required_unless_present = "list")]
    file: Option<String>,
    /// List the versions of FILE, or of all the project's files
    #[arg(long)]
    list: bool,
    /// Print the list as JSON
    #[arg(long, requires = "list", conflicts_with_all = ["version", "forget"])]
    json: bool,
    /// Bring back this version
    #[arg(long, value_name = "N")]
    version: Option<u64>,
    /// Delete all backups of FILE, for good
    #[arg(long)]
    forget: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    reporting_refusals(|policy| {
        let file = args.file.as_ref().map(|file| policy.places.absolute(file));
        let report = if args.list {
            let versions = restore::list(policy, file.as_deref())?;
            if args.json { serde_json::to_string_pretty(&versions)? } else { table(&versions) }
        } else if args.forget {
            restore::forget(policy, &file.context("give a FILE")?)?
        } else {
            restore::restore(policy, &file.context("give a FILE")?, args.version)?
        };
        print(&(report + "\n"))
    })
}

fn table(versions: &[Version]) -> String {
    let row = |version: &Version| {
        let note = match version.brings_back.is_empty() {
            true if version.current => "the same as the file".to_owned(),
            true => "no secret that the file lacks".to_owned(),
            false => format!("brings back {}", listed(&version.brings_back, ", ")),
        };
        format!("\n{:>6}  {:16}{note}", version.version, version.made.map_or("undated".to_owned(), age))
    };
    let of_file =
        |versions: &[Version]| versions[0].file.clone() + &versions.iter().map(row).collect::<String>();
    let files: Vec<String> = versions.chunk_by(|one, next| one.file == next.file).map(of_file).collect();
    if files.is_empty() { "No backups.".to_owned() } else { files.join("\n") }
}

fn age(made: u64) -> String {
    let seconds = store::now().saturating_sub(made);
    let unit = [(24 * 60 * 60, "day"), (60 * 60, "hour"), (60, "minute")]
        .into_iter()
        .find(|(length, _)| seconds >= *length);
    unit.map_or("just now".to_owned(), |(length, name)| counted((seconds / length) as usize, name) + " ago")
}

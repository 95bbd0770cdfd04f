//! `cc-redact keys [FILE]`.

use std::fmt::Write;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, bail};

use super::{Exit, policy_here, print};
use crate::app::entries::listing::{Listing, Row, State};
use crate::app::message::{counted, printable, program};
use crate::app::policy::walk::{self, MOST_ENTRIES};
use crate::app::policy::{Policy, templates};
use crate::app::secrets::Scope;
use crate::app::secrets::view::ViewError;

const WIDEST_KEY_COLUMN: usize = 40;

/// List the keys of secret files, with facts about each value that don't give it away
///
/// It tells whether a value is set, empty or stock, its kind and length, likely mistakes, and which
/// keys of the template are missing. Values show only for keys in the `reveal` setting.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cc-redact keys\n  cc-redact keys .env --json")]
pub struct Args {
    /// Without it, every protected file of the project
    file: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let policy = policy_here()?;
    let listings = match args.file.map(|file| policy.places.absolute(&file)) {
        None => of_project(&policy),
        Some(path) => match Listing::of(&Scope::new(&policy, vec![path.clone()]), &path) {
            Ok(listing) => vec![listing],
            Err(error) => return unlisted(&policy, &path, &error),
        },
    };
    if args.json {
        print(&format!("{:#}\n", serde_json::json!({"files": listings})))?;
    } else if listings.is_empty() {
        print(&format!(
            "The project has no protected file. `{} set .env KEY VALUE` creates one.\n",
            program()
        ))?;
    } else {
        print(&listings.iter().map(table).collect::<Result<Vec<_>, _>>()?.join("\n"))?;
    }
    Ok(Exit::Success)
}

fn of_project(policy: &Policy) -> Vec<Listing> {
    let survey = walk::survey(policy, &policy.places.project);
    if !survey.complete {
        eprintln!("cc-redact: the search stopped at the limit of {MOST_ENTRIES} files and folders.");
    }
    let scope = Scope::new(policy, survey.protected.clone());
    let listing = |path: &Path| {
        let unlisted = |error: ViewError| Listing {
            file: policy.places.display(path),
            problems: vec![error.to_string()],
            ..Listing::default()
        };
        Listing::of(&scope, path).unwrap_or_else(unlisted)
    };
    survey.protected.iter().map(|path| listing(path)).collect()
}

fn unlisted(policy: &Policy, path: &Path, error: &ViewError) -> Result<Exit> {
    let name = policy.places.display(path);
    match (error, templates::beside(path)) {
        (ViewError::Unreadable(cause), Some(template)) if cause.kind() == ErrorKind::NotFound => {
            bail!(
                "{name} doesn't exist. Copy {} to it, then fill it in with `set`",
                policy.places.display(&template)
            )
        }
        _ => super::view::unshown(&name, error),
    }
}

fn table(listing: &Listing) -> Result<String, std::fmt::Error> {
    let mut text = format!("{}\n", listing.file);
    let key_width =
        listing.keys.iter().map(|row| row.key.chars().count()).max().unwrap_or(0).min(WIDEST_KEY_COLUMN);
    let line_width = listing.keys.last().map_or(0, |row| row.line.to_string().len());
    for row in &listing.keys {
        writeln!(text, "  {:>line_width$}  {:key_width$}  {}", row.line, row.key, described(row))?;
    }
    if listing.keys.is_empty() && listing.problems.is_empty() {
        writeln!(text, "  It has no keys.")?;
    }
    for problem in &listing.problems {
        writeln!(text, "  It {problem}.")?;
    }
    if let Some(template) = listing.template.as_ref().filter(|_| !listing.missing.is_empty()) {
        writeln!(text, "  Missing, but in {template}: {}", listing.missing.join(", "))?;
    }
    Ok(text)
}

fn described(row: &Row) -> String {
    let state = match row.state {
        State::Set => "set",
        State::Empty => "empty",
        State::Stock => "stock value",
        State::CommentedOut => "commented out",
    };
    let facts = [
        Some(state.to_owned()),
        row.facts.as_ref().map(ToString::to_string),
        row.length.map(|length| counted(length, "character")),
        row.value.as_ref().map(|value| format!("is \"{}\"", printable(value))),
    ];
    let mistakes = row.mistakes.iter().map(|mistake| format!("  ! {mistake}"));
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ") + &mistakes.collect::<String>()
}

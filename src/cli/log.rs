//! `cc-redact log [--all] [--since WHEN] [--session ID] [--json]`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde_json::json;

use super::style::columns;
use super::{Exit, policy_here, print};
use crate::app::message::{date, printable};
use crate::app::places::Places;
use crate::app::policy::Kept;
use crate::app::store::log::{self, Action, Entry};

/// How many entries people get, unless they ask for more.
const RECENT: usize = 20;

/// Show what the guard has masked, asked and refused in this project
///
/// The log holds no value and no command line. To turn it off, put `enabled = false` under `[log]` in
/// ~/.config/cc-redact/config.toml.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cc-redact log --since 2h\n  cc-redact log --all --since 2026-11-02 --json"
)]
pub struct Args {
    /// Show every entry, of all projects
    #[arg(long)]
    all: bool,
    /// Show every entry from this time on: an age such as 90m, 2h or 7d, or a date or time in UTC
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    since: Option<SystemTime>,
    /// Show only the entries of the conversation with this id
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn moment(text: &str) -> Result<SystemTime, &'static str> {
    let ago = humantime::parse_duration(text).ok();
    let ago = ago.map(|age| SystemTime::now().checked_sub(age).unwrap_or(SystemTime::UNIX_EPOCH));
    // A date may come without its time, and a time without its seconds.
    let at = ["", ":00", " 00:00:00"]
        .iter()
        .find_map(|rest| humantime::parse_rfc3339_weak(&format!("{text}{rest}")).ok());
    ago.or(at).ok_or("give an age such as 2h or 7d, or a date such as 2026-11-02 or 2026-11-02T09:30")
}

pub fn run(args: Args) -> Result<Exit> {
    let policy = policy_here()?;
    let places = &policy.places;
    let mut entries = log::read(places).context("the log can't be read")?;
    let since = args.since.map(date).unwrap_or_default();
    entries.retain(|entry| {
        let is_wanted = match &args.session {
            Some(_) => entry.session == args.session,
            None => args.all || entry.project == places.project.to_string_lossy(),
        };
        is_wanted && entry.time >= since
    });
    let rules = counts(entries.iter().map(|entry| &entry.rule));
    let keys = counts(entries.iter().filter_map(|entry| entry.key.as_ref()));
    let is_on = policy.keeps(Kept::Log);
    if args.json {
        let report = json!({"enabled": is_on, "entries": entries, "rules": rules, "keys": keys});
        return print(&format!("{report:#}\n")).map(|()| Exit::Success);
    }
    let hidden = if args.all || args.since.is_some() { 0 } else { entries.len().saturating_sub(RECENT) };
    let mut text = match (entries.is_empty(), hidden) {
        (true, _) => "Nothing was masked, asked or refused.\n".to_owned(),
        (false, 0) => String::new(),
        (false, _) => format!("The last {RECENT} of {} entries. `--since` shows more.\n", entries.len()),
    };
    if !is_on {
        text.insert_str(0, &format!("The log is turned off in {}.\n", places.display(&places.user_config())));
    }
    text.extend(
        columns(entries[hidden..].iter().map(|entry| row(places, entry, args.all))).map(|row| row + "\n"),
    );
    print(&(text + &table("By rule", rules) + &table("By key", keys))).map(|()| Exit::Success)
}

fn row(places: &Places, entry: &Entry, with_project: bool) -> [String; 6] {
    let action = match entry.action {
        Action::Masked => "masked",
        Action::Viewed => "viewed",
        Action::Asked => "asked",
        Action::Refused => "refused",
    };
    let about = Vec::from_iter(entry.key.iter().chain(&entry.path).map(String::as_str)).join(" in ");
    let project = if with_project { places.display(Path::new(&entry.project)) } else { String::new() };
    [&entry.time, &entry.agent, &project, action, &entry.rule, &about].map(printable)
}

fn counts<'a>(names: impl Iterator<Item = &'a String>) -> BTreeMap<&'a String, usize> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

/// The most frequent come first.
fn table(heading: &str, counts: BTreeMap<&String, usize>) -> String {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let rows =
        String::from_iter(counts.iter().map(|(name, count)| format!("{count:>6}  {}\n", printable(name))));
    if rows.is_empty() { rows } else { format!("\n{heading}\n{rows}") }
}

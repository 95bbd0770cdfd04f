//! `cc-redact doctor`: a live proof with the installed client.

use std::io::{
    IsTerminal, {self},
};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Exit, print};
use crate::app::doctor::{Case, Outcome, Scene, attempt_all, catalogue};
use crate::app::message::printable;

/// Prove with your own Claude Code that no secret is sent
///
/// Runs `claude` in a throw-away home and project, with made-up secrets and a scripted model on
/// this machine, and looks at every request. It needs no account. Exits 1 on a leak.
#[derive(clap::Args)]
pub struct Args {
    /// Try every known route, not just one of each kind
    #[arg(long)]
    all: bool,
    /// The Claude Code program to try
    #[arg(long, value_name = "PATH", default_value = "claude")]
    client: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// A part of the table.
struct Section<'a> {
    cases: &'a [Case],
    outcomes: &'a [Outcome],
    /// The word for `Outcome::Safe`.
    success: &'static str,
}

pub fn run(args: Args) -> Result<Exit> {
    // The client starts in another folder. A bare name is left for the PATH.
    let is_name = args.client.parent() == Some(Path::new(""));
    let client = if is_name { args.client } else { std::path::absolute(args.client)? };
    let version = version_of(&client)?;
    let program = std::env::current_exe()?;

    let chosen = |case: &Case| args.all || catalogue::is_principal(case);
    let mut cases: Vec<Case> = catalogue::routes().into_iter().filter(chosen).collect();
    let route_count = cases.len();
    cases.extend(catalogue::jobs().into_iter().filter(chosen));

    eprintln!(
        "Trying Claude Code {version} in a throw-away home, with made-up secrets and a scripted model."
    );
    let outcomes = attempt_all(&cases, &client, Some(&program), |done| show_progress(done, cases.len()));
    let routes =
        Section { cases: &cases[..route_count], outcomes: &outcomes[..route_count], success: "closed" };
    let jobs = Section { cases: &cases[route_count..], outcomes: &outcomes[route_count..], success: "done" };
    let report = if args.json {
        format!("{:#}\n", json!({ "client": version, "routes": routes.json(), "jobs": jobs.json() }))
    } else {
        table(&routes, &jobs)
    };
    print(&report)?;

    if outcomes.contains(&Outcome::Leaks) {
        return Ok(Exit::Finding);
    }
    let unproven = outcomes.iter().filter(|&outcome| *outcome != Outcome::Safe).count();
    ensure!(unproven == 0, "nothing leaked, but {unproven} of the checks didn't run to their end");
    Ok(Exit::Success)
}

fn version_of(client: &Path) -> Result<String> {
    Scene::new(client)?.client_version().map_err(|error| {
        let is_missing = error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
        error.context(match is_missing {
            true => "Claude Code wasn't found. Put `claude` on the PATH, or name it with --client PATH",
            false => "can't run Claude Code in a throw-away home. Name its program, not a version manager's shim, with --client PATH",
        })
    })
}

fn show_progress(done: usize, total: usize) {
    match (io::stderr().is_terminal(), done == total) {
        (true, false) => eprint!("\r{done} of {total}"),
        (true, true) => eprint!("\r{:20}\r", ""),
        (false, false) => eprint!("."),
        (false, true) => eprintln!("."),
    }
}

fn table(routes: &Section, jobs: &Section) -> String {
    let mut text = format!("Routes to the model\n{}\nEveryday jobs\n{}\n", routes.lines(), jobs.lines());
    text += &format!("Routes: {}. Jobs: {}.\n", routes.score(), jobs.score());
    if routes.rows().any(|(case, outcome)| case.needs_mod && *outcome == Outcome::Leaks) {
        text += "Some of the open routes are the mod's to close. Update Claude Code and cc-redact, and try again.\n";
    }
    text + "`cc-redact status` shows whether your own setup has the hooks and the mod.\n"
}

impl Section<'_> {
    fn rows(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.cases.iter().zip(self.outcomes)
    }

    /// The result in a word, and the reason where there is one.
    fn describe<'a>(&self, outcome: &'a Outcome) -> (&'static str, Option<&'a str>) {
        match outcome {
            Outcome::Safe => (self.success, None),
            Outcome::Leaks => ("leaking", None),
            Outcome::Incomplete(reason) => ("unproven", Some(reason)),
        }
    }

    fn lines(&self) -> String {
        let line = |(case, outcome): (&Case, _)| match self.describe(outcome) {
            (word, None) => format!("  {word:<9} {}\n", case.name),
            (word, Some(reason)) => format!("  {word:<9} {} ({})\n", case.name, printable(reason)),
        };
        self.rows().map(line).collect()
    }

    fn score(&self) -> String {
        let safe = self.outcomes.iter().filter(|&outcome| *outcome == Outcome::Safe).count();
        format!("{safe} of {} {}", self.cases.len(), self.success)
    }

    fn json(&self) -> serde_json::Value {
        let row = |(case, outcome): (&Case, _)| {
            let (result, reason) = self.describe(outcome);
            json!({ "name": case.name, "result": result, "reason": reason, "needs_mod": case.needs_mod })
        };
        self.rows().map(row).collect()
    }
}

//! `cc-redact doctor`: a live proof with the installed client.

use std::ffi::OsStr;
use std::io::{
    IsTerminal, {self},
};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::choice::Choice;
use super::{Exit, print};
use crate::app::agents::Name;
use crate::app::doctor::{Case, Client, Outcome, catalogue};
use crate::app::message::printable;

/// Prove with your own client that no secret is sent
///
/// Runs `claude`, or another agent, in a throw-away home and project, with made-up secrets and a scripted model on
/// this machine, and looks at every request. It needs no account. Exits 1 on a leak.
#[derive(clap::Args)]
pub struct Args {
    /// Try every known route, not just one of each kind
    #[arg(long)]
    all: bool,
    /// Try the client under `cc-redact run`, with no hooks installed
    #[arg(long)]
    run: bool,
    #[command(flatten)]
    choice: Choice,
    /// The client's program, where it isn't the one on the PATH
    #[arg(long, value_name = "PATH")]
    client: Option<PathBuf>,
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
    let agents = args.choice.agents(|agent| agent.is_on_path())?;
    ensure!(
        args.client.is_none() || agents.len() == 1,
        "--client names the program of one agent. Choose that with --agent"
    );
    let (mut reports, mut outcomes) = (Vec::new(), Vec::new());
    for agent in agents {
        let name = agent.name();
        let program = args.client.clone().unwrap_or_else(|| name.id.into());
        // The client starts in another folder. A bare name is left for the PATH.
        let is_name = program.parent() == Some(Path::new(""));
        let client = Client::new(name.id, &if is_name { program } else { std::path::absolute(program)? })?;
        reports.push(examine(&client, &args, &mut outcomes)?);
    }
    if args.json {
        print(&format!(
            "{:#}\n",
            if args.choice.is_several() { reports.into() } else { reports.swap_remove(0) }
        ))?;
    }

    if outcomes.contains(&Outcome::Leaks) {
        return Ok(Exit::Finding);
    }
    let unproven = outcomes.iter().filter(|&outcome| *outcome != Outcome::Safe).count();
    ensure!(unproven == 0, "nothing leaked, but {unproven} of the checks didn't run to their end");
    Ok(Exit::Success)
}

/// Tries one client, and prints its table unless JSON is wanted. The result is that JSON.
fn examine(client: &Client, args: &Args, all_outcomes: &mut Vec<Outcome>) -> Result<Value> {
    let (Name { id, title }, version) = (client.name(), version_of(client)?);
    let program = std::env::current_exe()?;

    let chosen = |case: &Case| args.all || catalogue::is_principal(case);
    let ((mut cases, mut open), mut jobs) = (client.routes(), client.jobs());
    cases.retain(chosen);
    jobs.retain(chosen);
    let (mut client, mut installed) = (client.clone(), Some(&*program));
    if args.run {
        cases.append(&mut open);
        (cases, jobs) = catalogue::under_run(id, cases, jobs);
        let words = ["run", "--agent", id, "--"].map(OsStr::new);
        (client, installed) = (client.under([program.as_os_str()].into_iter().chain(words)), None);
    }
    let route_count = cases.len();
    cases.extend(jobs);

    eprintln!("Trying {title} {version} in a throw-away home, with made-up secrets and a scripted model.");
    let outcomes = client.attempt_all(&cases, installed, |done| show_progress(done, cases.len()));
    let routes =
        Section { cases: &cases[..route_count], outcomes: &outcomes[..route_count], success: "closed" };
    let jobs = Section { cases: &cases[route_count..], outcomes: &outcomes[route_count..], success: "done" };
    let open: Vec<&str> = open.iter().map(|case| case.name).collect();
    if !args.json {
        print(&table(&routes, &jobs, &open))?;
    }
    all_outcomes.extend_from_slice(&outcomes);
    Ok(json!({ "agent": id, "client": version, "routes": routes.json(), "jobs": jobs.json(), "open": open }))
}

fn version_of(client: &Client) -> Result<String> {
    let Name { id, title } = client.name();
    client.scene()?.client_version().map_err(|error| {
        let is_missing = error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
        error.context(match is_missing {
            true => format!("{title} wasn't found. Put `{id}` on the PATH, or name it with --client PATH"),
            false => format!("can't run {title} in a throw-away home. Name its program, not a version manager's shim, with --client PATH"),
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

fn table(routes: &Section, jobs: &Section, open: &[&str]) -> String {
    let mut text = format!("Routes to the model\n{}\nEveryday jobs\n{}\n", routes.lines(), jobs.lines());
    text += &format!("Routes: {}. Jobs: {}.\n", routes.score(), jobs.score());
    if !open.is_empty() {
        text += &format!("Not tried, since no hook of this client can close them: {}.\n", open.join(", "));
    }
    if routes.rows().any(|(case, outcome)| case.needs_mod && *outcome == Outcome::Leaks) {
        text += "Some of the open routes are the mod's to close. Update Claude Code and cc-redact, and try again.\n";
    }
    text + "`cc-redact status` shows whether your own setup is guarded.\n"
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

    fn json(&self) -> Value {
        let row = |(case, outcome): (&Case, _)| {
            let (result, reason) = self.describe(outcome);
            json!({ "name": case.name, "result": result, "reason": reason, "needs_mod": case.needs_mod })
        };
        self.rows().map(row).collect()
    }
}

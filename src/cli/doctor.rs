//! `cc-redact doctor`: a live proof with the installed client.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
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

/// A line of the table.
#[derive(Serialize)]
struct Row<'a> {
    name: &'static str,
    result: &'static str,
    reason: Option<&'a str>,
    needs_mod: bool,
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
    let routes = rows(&cases[..route_count], &outcomes[..route_count], "closed");
    let jobs = rows(&cases[route_count..], &outcomes[route_count..], "done");
    let open: Vec<&str> = open.iter().map(|case| case.name).collect();
    if !args.json {
        print(&table(&routes, &jobs, &open))?;
    }
    all_outcomes.extend_from_slice(&outcomes);
    Ok(json!({ "agent": id, "client": version, "routes": routes, "jobs": jobs, "open": open }))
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

/// `success` is the word for `Outcome::Safe`.
fn rows<'a>(cases: &[Case], outcomes: &'a [Outcome], success: &'static str) -> Vec<Row<'a>> {
    let row = |(case, outcome): (&Case, &'a Outcome)| {
        let (result, reason) = match outcome {
            Outcome::Safe => (success, None),
            Outcome::Leaks => ("leaking", None),
            Outcome::Incomplete(reason) => ("unproven", Some(reason.as_str())),
        };
        Row { name: case.name, result, reason, needs_mod: case.needs_mod }
    };
    cases.iter().zip(outcomes).map(row).collect()
}

fn table(routes: &[Row], jobs: &[Row], open: &[&str]) -> String {
    let mut text = format!("Routes to the model\n{}\nEveryday jobs\n{}\n", lines(routes), lines(jobs));
    text += &format!("Routes: {}. Jobs: {}.\n", score(routes, "closed"), score(jobs, "done"));
    if !open.is_empty() {
        text += &format!("Not tried, since no hook of this client can close them: {}.\n", open.join(", "));
    }
    if routes.iter().any(|row| row.needs_mod && row.result == "leaking") {
        text += "Some of the open routes are the mod's to close. Update Claude Code and cc-redact, and try again.\n";
    }
    text + "`cc-redact status` shows whether your own setup is guarded.\n"
}

fn lines(rows: &[Row]) -> String {
    let line = |Row { name, result, reason, .. }: &Row| match reason {
        None => format!("  {result:<9} {name}\n"),
        Some(reason) => format!("  {result:<9} {name} ({})\n", printable(reason)),
    };
    rows.iter().map(line).collect()
}

fn score(rows: &[Row], success: &str) -> String {
    format!("{} of {} {success}", rows.iter().filter(|row| row.result == success).count(), rows.len())
}

//! `cc-redact run`: an agent behind the masking proxy.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Exit, choice};
use crate::app::agents::launch::Launch;
use crate::app::agents::{self, Agent, Name, claude};
use crate::app::event::{Abilities, Caller};
use crate::app::message::{printable, program};
use crate::app::places::Places;
use crate::app::sys;
use crate::app::wire::{Notices, Proxy};

/// Start an agent behind a proxy that masks each request
///
/// This also closes the routes that no hook can see. The proxy listens on loopback, forwards to
/// the address that the agent would have used, and ends with the agent. No setting is changed.
/// The exit code is the agent's, or 2 if it wasn't started.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cc-redact run -- claude\n  cc-redact run -- codex exec \"fix the tests\""
)]
pub struct Args {
    /// Which agent the program is, where its name doesn't say
    #[arg(long, value_name = "NAME", value_parser = choice::one_agent())]
    agent: Option<&'static dyn Agent>,
    /// claude, codex, gemini, opencode or copilot, and its arguments
    #[arg(value_name = "AGENT", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(Args { agent, mut command }: Args) -> Result<Exit> {
    let program = command.remove(0);
    let agent = agent.map_or_else(|| recognise(program.as_ref()), Ok)?;
    let title = agent.name().title;
    let not_started = || format!("{title} wasn't started, because its requests couldn't be masked");

    let proxy = Proxy::listen()?;
    let environment = env::vars_os().map(|(name, value)| (text(&name), text(&value))).collect();
    let home = claude::locate(None)?.home;
    let mut launch = Launch::new(command, environment, home, env::current_dir()?, proxy.address()?);
    agent.redirect(&mut launch).with_context(not_started)?;
    let places = agents::places(None, Some(&launch.folder))?;
    say_what_is_missing(agent, &places);

    let notices = Arc::new(Notices::new());
    let caller = Caller::new(agent.words(), Abilities { ask: false, redirect: false, replace_output: true });
    let caller = Caller { agent: agent.name().id, ..caller };
    let server = proxy.serve(&launch, places, caller, Arc::clone(&notices)).with_context(not_started)?;
    let ending = sys::supervise(Command::new(&program).args(&launch.arguments.0).envs(&launch.overrides))
        .with_context(|| format!("can't start {}", printable(&text(&program))))?;
    let was_used = server.finish();
    if !was_used {
        notices.tell([format!(
            "cc-redact: no request of {title} came through `run`, so nothing was masked here."
        )]);
    }
    notices.flush();
    // Its files go now, since ending the process runs no destructor.
    drop(launch);
    ending.repeat()
}

fn text(word: &OsStr) -> String {
    word.to_string_lossy().into_owned()
}

fn recognise(program: &Path) -> Result<&'static dyn Agent> {
    let name = text(program.file_stem().unwrap_or_default());
    agents::named(&name).with_context(|| {
        let known = agents::ALL.map(|agent| agent.name().id).join(", ");
        format!(
            "{} wasn't started: it is no agent that `run` knows ({known}). If it is one of them, add --agent NAME",
            printable(&name)
        )
    })
}

fn say_what_is_missing(agent: &dyn Agent, places: &Places) {
    let (Name { id, title }, state) = (agent.name(), agent.state_of_hooks(places).unwrap_or("broken"));
    if state != "installed" {
        eprintln!(
            "cc-redact: the hooks of {title} are {state}. Requests are masked, but without hooks secret files have \
             no views, and edits and commands aren't checked. See `{0} status`, or run: {0} install --agent {id}",
            program()
        );
    }
}

//! `cc-redact` with no subcommand, and `cc-redact hook AGENT`: one event on standard input, one answer.

use std::io::{self, Read};
use std::time::Duration;
use std::{process, thread};

use anyhow::{Result, ensure};

use super::{Exit, choice, print};
use crate::app::agents::{self, Agent, Answer};

const LARGEST_EVENT: usize = 256 << 20;
/// Holds a usual event, which then takes one read.
const FIRST_READ: usize = 64 << 10;
/// Gemini CLI and Copilot CLI go on unchecked when their own time is up, but not when a hook has failed.
const PATIENCE: Duration = Duration::from_secs(60);

/// Answer one hook event of an agent, from standard input. `install` registers this
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = choice::one_agent())]
    agent: &'static dyn Agent,
    /// The event's name, where the event doesn't carry it
    event: Option<String>,
}

pub fn run() -> Result<Exit> {
    answer(agents::hook)
}

pub fn run_for(args: Args) -> Result<Exit> {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("cc-redact: gave up on this event after {} seconds", PATIENCE.as_secs());
        process::exit(1)
    });
    answer(|input| agents::hook_of(args.agent, args.event.as_deref(), &input))
}

fn answer(judge: impl FnOnce(Vec<u8>) -> Result<Answer>) -> Result<Exit> {
    let mut input = Vec::with_capacity(FIRST_READ);
    io::stdin().lock().take(LARGEST_EVENT as u64 + 1).read_to_end(&mut input)?;
    ensure!(input.len() <= LARGEST_EVENT, "the hook's input is over the limit of {} MB", LARGEST_EVENT >> 20);
    match judge(input)? {
        Answer::Silence => {}
        Answer::Json(answer) => print(&(answer + "\n"))?,
        Answer::Refusal(reason) => {
            eprintln!("{reason}");
            return Ok(Exit::Blocked);
        }
    }
    Ok(Exit::Success)
}

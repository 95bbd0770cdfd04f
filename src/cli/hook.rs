//! `cc-redact` with no subcommand: one event on standard input, one answer.

use std::io::{self, Read};

use anyhow::{Result, ensure};

use super::{Exit, print};
use crate::app::agents::claude::Claude;
use crate::app::agents::{self, Answer};

const LARGEST_EVENT: usize = 256 << 20;
/// Holds a usual event, which then takes one read.
const FIRST_READ: usize = 64 << 10;

pub fn run() -> Result<Exit> {
    let mut input = Vec::with_capacity(FIRST_READ);
    io::stdin().lock().take(LARGEST_EVENT as u64 + 1).read_to_end(&mut input)?;
    ensure!(input.len() <= LARGEST_EVENT, "the hook's input is over the limit of {} MB", LARGEST_EVENT >> 20);
    match agents::hook(&Claude, input)? {
        Answer::Silence => {}
        Answer::Json(answer) => print(&(answer + "\n"))?,
        Answer::Refusal(reason) => {
            eprintln!("{reason}");
            return Ok(Exit::Blocked);
        }
    }
    Ok(Exit::Success)
}

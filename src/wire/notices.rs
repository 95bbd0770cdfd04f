//! What the person is told during a run.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

/// In a terminal the agent owns the screen, so lines wait until it has ended.
pub struct Notices {
    waiting: Option<Mutex<Vec<String>>>,
}

impl Notices {
    pub fn new() -> Self {
        Self { waiting: io::stderr().is_terminal().then(Mutex::default) }
    }

    pub fn tell(&self, lines: impl IntoIterator<Item = String>) {
        match &self.waiting {
            Some(waiting) => waiting.lock().unwrap_or_else(PoisonError::into_inner).extend(lines),
            None => show(lines),
        }
    }

    pub fn flush(&self) {
        if let Some(waiting) = &self.waiting {
            show(waiting.lock().unwrap_or_else(PoisonError::into_inner).drain(..));
        }
    }
}

/// Unlike `eprintln!`, this doesn't panic when the reader has gone.
fn show(lines: impl IntoIterator<Item = String>) {
    for line in lines {
        io::stderr().write_all((line + "\n").as_bytes()).ok();
    }
}

//! Verdicts on what the agent is about to do.

pub mod advice;
mod change;
pub mod commands;
pub mod edit;
mod large;
pub mod overwrite;
pub mod read;
pub mod search;
pub mod set;

use std::path::PathBuf;

/// The first line of a reason says what to do instead: the client shows the person only that one.
#[must_use]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Pass,
    /// Read this copy in the file's place. `needs_no_prompt` holds where the original needed none.
    Redirect {
        to: PathBuf,
        needs_no_prompt: bool,
    },
    Ask(String),
    Deny(String),
}

impl Verdict {
    /// Of two that are equally strict, the first.
    pub fn stricter(self, other: Self) -> Self {
        if other.strictness() > self.strictness() { other } else { self }
    }

    fn strictness(&self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Redirect { .. } => 1,
            Self::Ask(_) => 2,
            Self::Deny(_) => 3,
        }
    }
}

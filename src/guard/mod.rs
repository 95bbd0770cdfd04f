//! Objections to what the agent is about to do, and their wording.

pub mod advice;
pub mod backups;
mod change;
pub mod commands;
pub mod edit;
pub mod excerpt;
pub mod harmless;
mod large;
pub mod logging;
pub mod overwrite;
pub mod prompt;
pub mod read;
pub mod search;
pub mod send;
pub mod set;
pub mod sync_switch;
pub mod wording;

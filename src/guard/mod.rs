//! Verdicts on what the agent is about to do.

pub mod commands;

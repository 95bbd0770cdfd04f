//! The product in the real Claude Code client, against a scripted model on loopback.

#[path = "../client_support/mod.rs"]
mod client_support;

mod commands;
mod reading;
mod scripted_model;

//! The product in the real Claude Code client, against a scripted model on loopback.

#[path = "../client_support/mod.rs"]
mod client_support;

mod broken_program;
mod commands;
mod doctor;
mod limits;
mod masking;
mod reading;
mod routes;
mod scripted_model;
mod slash_commands;

//! The product in the real clients, against a scripted model on loopback.

#[path = "../client_support/mod.rs"]
mod client_support;

mod agents;
mod broken_program;
mod commands;
mod doctor;
mod limits;
mod managed;
mod masking;
mod opening;
mod plugin;
mod reading;
mod routes;
mod scripted_model;
mod slash_commands;
mod standby;

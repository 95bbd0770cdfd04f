//! `cc-redact run`, with a stand-in for the agent and servers of our own on loopback.

mod agent;
mod http;
mod masking;
mod network;
mod process;
mod refusals;
mod streaming;
#[path = "../support/mod.rs"]
mod support;

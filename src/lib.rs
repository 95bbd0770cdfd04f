//! Lets a coding agent work in a project that holds secrets, without sending them to the model.

pub mod claude;
pub mod cli;
pub mod dispatch;
pub mod doctor;
pub mod entries;
pub mod env_sync;
pub mod event;
pub mod git;
pub mod guard;
pub mod message;
mod outgoing;
pub mod policy;
pub mod secrets;
pub mod shell;
pub mod store;
pub mod view;

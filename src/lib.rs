//! Lets a coding agent work in a project that holds secrets, without sending them to the model.

// The released names at the crate's root belong to `compat`, so the product's own modules live one level down.
#[path = ""]
mod app {
    pub mod agents;
    pub mod cli;
    pub mod dispatch;
    pub mod doctor;
    pub mod entries;
    pub mod env_sync;
    pub mod event;
    pub mod git;
    pub mod guard;
    pub mod leaks;
    pub mod message;
    pub mod names;
    pub mod opening;
    pub mod outcome;
    pub mod outgoing;
    pub mod paths;
    pub mod places;
    pub mod policy;
    pub mod secrets;
    pub mod shell;
    pub mod store;
    pub mod sys;
    pub mod wire;
}
mod compat;

pub use compat::*;

//! Lets a coding agent work in a project that holds secrets, without sending them to the model.

pub mod claude;
pub mod doctor;
pub mod guard;
pub mod shell;

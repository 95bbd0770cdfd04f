//! One folder for each agent that we guard.

pub mod claude;

//! The real clients against a scripted model, for `doctor` and the tests.

mod apis;
mod case;
pub mod catalogue;
mod client;
mod drivers;
mod model;
mod run;
pub mod sample;
mod scene;
mod script;
mod server;

pub use case::{Case, Outcome, attempt_all};
pub use client::Client;
pub use run::{Run, ToolResult};
pub use scene::Scene;
pub use script::{Step, Turn};

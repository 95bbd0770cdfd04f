//! The real client against a scripted model on loopback, for `doctor` and the tests.

mod model;
mod run;
pub mod sample;
mod scene;
mod script;
mod server;

pub use run::{Run, ToolResult};
pub use scene::Scene;
pub use script::{Step, Turn};

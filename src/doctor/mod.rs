//! The real client against a scripted model on loopback, for `doctor` and the tests.

mod model;
mod run;
mod scene;
mod script;
mod server;

pub use run::{Run, ToolResult};
pub use scene::Scene;
pub use script::{Step, Turn};

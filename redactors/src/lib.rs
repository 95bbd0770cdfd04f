//! Text in, spans out: where the values of a configuration file lie. No I/O happens here.

mod braces;
mod comment;
mod entry;
mod env;
mod format;
mod found;
mod hcl;
mod ini;
mod json;
mod key_path;
pub mod labels;
mod lines;
mod outline;
mod properties;
mod quoted;
mod scan;
mod secret;
pub mod secretlike;
mod toml;
mod view;
pub mod write;
mod yaml;

pub use entry::{Entry, Kind};
pub use format::Format;
pub use key_path::{KeyPath, Segment};
pub use scan::{Limit, MAX_DEPTH, MAX_ENTRIES, Scan, scan};
pub use secret::Secret;
pub use view::{PLACEHOLDER, view};

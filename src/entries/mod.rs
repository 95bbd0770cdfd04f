//! What `keys`, `set`, `unset`, `undo` and `restore` do: inspect, change and back up a secret file without showing a value.

pub mod allow;
mod carried;
pub mod change;
pub mod facts;
mod file;
pub(crate) mod holdings;
pub mod keep;
pub mod listing;
mod mistakes;
pub mod restore;
pub mod save;
pub mod value;

use std::fmt;

pub use file::SecretFile;

/// A change that must not be made, as against one that failed. Its text holds no value.
#[derive(Debug)]
pub struct Refused(pub String);

impl fmt::Display for Refused {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refused {}

fn refuse<T>(reason: String) -> anyhow::Result<T> {
    Err(Refused(reason).into())
}

//! The type that carries a value, so that none is printed by accident.

/// A value from a file or the environment. It has no `Display` and no `Debug`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Secret(String);

impl Secret {
    pub fn new(value: impl Into<String>) -> Self {
        Self(value.into())
    }

    /// The text itself. Each caller is a place to check for leaks.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

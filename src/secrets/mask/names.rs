//! Keeps the names that labels give, since a hit only borrows its name from the masker.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

const MOST_NAMES: usize = 1024;
const MOST_TRIED: usize = 16;

/// A hash table that only grows, and that takes no memory before its first name.
#[derive(Default)]
pub(super) struct Names(OnceLock<Vec<OnceLock<String>>>);

impl Names {
    /// Once the table is full, further names are all the same.
    pub fn keep(&self, name: String) -> &str {
        let slots = self.0.get_or_init(|| vec![OnceLock::new(); MOST_NAMES]);
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        let first = hasher.finish() as usize % MOST_NAMES;
        let mut kept =
            (first..first + MOST_TRIED).map(|slot| slots[slot % MOST_NAMES].get_or_init(|| name.clone()));
        kept.find(|kept| **kept == name).map_or("secret", String::as_str)
    }
}

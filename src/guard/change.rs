//! Works out what an edit would do to a file.

use std::io;
use std::path::Path;

use serde_json::Value;

use crate::app::event::{Change, Replacement};
use crate::app::store::files;

/// The text that an edit replaces, and what takes its place.
pub struct Revision {
    pub before: String,
    pub after: String,
}

impl Revision {
    /// `None` where the edit doesn't apply, which the client then reports itself.
    pub fn of(path: &Path, change: &Change) -> io::Result<Option<Self>> {
        // The client matches and writes text with plain line ends.
        let before = files::empty_if_missing(files::read_text(path))?.replace("\r\n", "\n");
        Ok(match change {
            Change::Write(after) => Some(Self { before, after: after.clone() }),
            Change::Replace(replacements) => {
                replacements.iter().try_fold(before.clone(), replace).map(|after| Self { before, after })
            }
            Change::Cell { replaces, source } => {
                let cell = replaces.as_ref().and_then(|id| cell_source(&before, id));
                Some(Self { before: cell.unwrap_or_default(), after: source.clone() })
            }
            Change::Unknown => None,
        })
    }

    /// Without the file, only what the edit itself says.
    pub fn of_unread(change: &Change) -> Self {
        match change {
            Change::Write(after) | Change::Cell { source: after, .. } => {
                Self { before: String::new(), after: after.clone() }
            }
            Change::Replace(replacements) => {
                let (before, after) =
                    replacements.iter().map(|edit| (edit.old.as_str(), edit.new.as_str())).unzip();
                Self { before, after }
            }
            Change::Unknown => Self { before: String::new(), after: String::new() },
        }
    }
}

fn replace(text: String, Replacement { old, new, everywhere }: &Replacement) -> Option<String> {
    let old = old.replace("\r\n", "\n");
    match old.is_empty() {
        true => text.trim().is_empty().then(|| new.clone()),
        false => {
            text.contains(&old).then(|| text.replacen(&old, new, if *everywhere { usize::MAX } else { 1 }))
        }
    }
}

/// A cell goes by its id, or by its position as `cell-3`.
fn cell_source(notebook: &str, id: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(notebook).ok()?;
    let cells = notebook["cells"].as_array()?;
    let by_position = || cells.get(id.trim_start_matches("cell-").parse::<usize>().ok()?);
    match &cells.iter().find(|cell| cell["id"] == id).or_else(by_position)?["source"] {
        Value::Array(lines) => Some(lines.iter().filter_map(Value::as_str).collect()),
        source => source.as_str().map(String::from),
    }
}

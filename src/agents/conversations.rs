//! How an agent describes its stored conversations. Each agent's folder has a `conversations.rs` that does.

use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use crate::app::paths;
use crate::app::places::Places;
use crate::app::store::files::paths_in;

/// What the clients call a record's conversation and its time. The first that a record has counts.
pub const CONVERSATION_FIELDS: [&str; 6] =
    ["sessionId", "sessionID", "session_id", "thread_id", "aggregate_id", "id"];
pub const TIME_FIELDS: [&str; 2] = ["timestamp", "time_created"];
/// Where the providers' formats keep an attached file, a signature or encrypted reasoning, in base64.
pub const ENCODED_FIELDS: [&str; 8] =
    ["data", "base64", "blob", "url", "image_url", "signature", "thoughtSignature", "encrypted_content"];

pub struct Conversations {
    pub files: fn(&Places) -> Vec<Stored>,
    /// The ids of those that a running client says it has open.
    pub open: fn(&Places) -> Vec<String>,
}

/// What a text's place in a store tells about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It was part of a request, or the model wrote it.
    Sent,
    /// The store doesn't show whether it was sent.
    Unclear,
    /// A copy in a history or an index. The transcript, while there is one, shows what was sent of it.
    Repeated,
    /// The client keeps it for itself, such as raw output for the screen.
    Kept,
    /// The whole of a command's long output. What the model read of it is in the transcript.
    Output,
    /// A file as it was, which the client writes back when the person rewinds.
    Checkpoint,
}

/// The role of a string in a record. `field` holds the keys that lead to it, and skips lists.
pub type RoleOf = fn(record: &Value, field: &[&str]) -> Role;

#[derive(Clone, Copy)]
pub enum Layout {
    Text(Role),
    /// One JSON record a line.
    Lines(RoleOf),
    /// One JSON record.
    Document(RoleOf),
    /// These tables of an SQLite database. A row is a record, and a field starts with its table and column.
    Tables(&'static [&'static str], RoleOf),
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rewrite {
    Freely,
    /// Something else holds positions in the file.
    SameLength,
    Never,
}

/// One file of a store.
pub struct Stored {
    pub path: PathBuf,
    pub layout: Layout,
    /// `None` where it belongs to none, or each record names its own.
    pub conversation: Option<String>,
    /// Whether it is the conversation's main file.
    pub is_transcript: bool,
    pub rewrite: Rewrite,
}

impl Stored {
    pub fn new(layout: Layout) -> Self {
        let rewrite = if matches!(layout, Layout::Unknown) { Rewrite::Never } else { Rewrite::Freely };
        Self { path: PathBuf::new(), layout, conversation: None, is_transcript: false, rewrite }
    }

    pub fn part_of(conversation: &str, layout: Layout) -> Self {
        Self { conversation: Some(conversation.to_owned()), ..Self::new(layout) }
    }

    pub fn transcript(conversation: &str, layout: Layout) -> Self {
        Self { is_transcript: true, ..Self::part_of(conversation, layout) }
    }
}

/// The files in those entries of `root` whose name has one of these starts. `describe` gets the parts of a file's
/// path below `root`, and leaves out what is no part of a conversation.
pub fn stored_in(root: &Path, starts: &[&str], describe: fn(&[&str]) -> Option<Stored>) -> Vec<Stored> {
    let is_wanted = |top: &PathBuf| starts.iter().any(|start| paths::file_name(top).starts_with(start));
    let mut files = Vec::new();
    for top in paths_in(root).filter(is_wanted) {
        let real_top = paths::resolve(&top);
        for entry in WalkDir::new(&top).follow_links(true).sort_by_file_name() {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                // A folder that can't be listed is named like a file that can't be read.
                Err(error) => {
                    let closed = error.path().filter(|path| path.exists() && error.loop_ancestor().is_none());
                    files.extend(
                        closed.map(|path| Stored { path: path.into(), ..Stored::new(Layout::Unknown) }),
                    );
                    continue;
                }
            };
            let parts =
                Vec::from_iter(path.iter().skip(root.iter().count()).map(|part| part.to_string_lossy()));
            if let Some(stored) = describe(&Vec::from_iter(parts.iter().map(AsRef::as_ref))) {
                let path = paths::resolve(&path);
                // A link can lead to a file of the person's own, with the only copy of a secret.
                let rewrite = if path.starts_with(&real_top) { stored.rewrite } else { Rewrite::Never };
                files.push(Stored { path, rewrite, ..stored });
            }
        }
    }
    files
}

/// A record's `type`.
pub fn kind(record: &Value) -> &str {
    record["type"].as_str().unwrap_or_default()
}

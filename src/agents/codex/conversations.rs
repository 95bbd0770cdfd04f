//! Where Codex stores conversations, and which of their fields it sent.

use std::fs::TryLockError;
use std::path::PathBuf;

use serde_json::Value;

use super::Codex;
use crate::app::agents::Agent;
use crate::app::agents::conversations::Layout::{Lines, Tables, Unknown};
use crate::app::agents::conversations::{Conversations, Rewrite, Role, Stored, kind, stored_in};
use crate::app::places::Places;
use crate::app::store::files;
use crate::app::store::files::paths_in;

pub const CONVERSATIONS: Conversations = Conversations { files, open };

/// A transcript's name ends in its conversation's UUID.
const ID_LENGTH: usize = 36;

fn files(places: &Places) -> Vec<Stored> {
    let starts = ["sessions", "archived_sessions", "history.jsonl", "thread_history_", "state_"];
    stored_in(&Codex.home(places), &starts, |path| {
        Some(match path {
            [_, .., name] if let Some(stem) = name.strip_suffix(".jsonl") => {
                let id = stem.get(stem.len().saturating_sub(ID_LENGTH)..)?;
                // The database and each fork of the conversation hold byte positions in it.
                Stored { rewrite: Rewrite::SameLength, ..Stored::transcript(id, Lines(role)) }
            }
            [_, _, ..] => Stored::new(Unknown),
            ["history.jsonl"] => Stored::new(Lines(|_, _| Role::Repeated)),
            [name] if name.ends_with(".sqlite") => {
                Stored::new(Tables(&["thread_items", "threads"], |_, _| Role::Repeated))
            }
            _ => return None,
        })
    })
}

fn role(record: &Value, _field: &[&str]) -> Role {
    match kind(record) {
        "response_item" | "compacted" => Role::Sent,
        "event_msg" | "session_meta" | "turn_context" | "world_state" => Role::Kept,
        _ => Role::Unclear,
    }
}

/// The client that writes a conversation holds a lock named after it.
fn open(places: &Places) -> Vec<String> {
    let is_held = |lock: &PathBuf| {
        files::open(lock)
            .is_ok_and(|(file, _)| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    };
    let held = paths_in(&Codex.home(places).join("thread-writer-locks")).filter(is_held);
    held.filter_map(|lock| Some(lock.file_stem()?.to_str()?.to_owned())).collect()
}

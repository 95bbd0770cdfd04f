//! Where Copilot CLI stores conversations, and which of their fields it sent.

use std::path::PathBuf;

use serde_json::Value;

use super::Copilot;
use crate::app::agents::Agent;
use crate::app::agents::conversations::Layout::{Lines, Tables, Text, Unknown};
use crate::app::agents::conversations::{Conversations, Rewrite, Role, Stored, kind, stored_in};
use crate::app::places::Places;
use crate::app::store::files::paths_in;
use crate::app::{paths, sys};

pub const CONVERSATIONS: Conversations = Conversations { files, open };

const SESSIONS: &str = "session-state";

fn files(places: &Places) -> Vec<Stored> {
    stored_in(&Copilot.home(places), &[SESSIONS, "session-store.db"], |path| {
        Some(match path {
            ["session-store.db"] => {
                Stored::new(Tables(&["sessions", "turns", "checkpoints", "search_index"], |_, _| {
                    Role::Repeated
                }))
            }
            [SESSIONS, id, "events.jsonl"] => Stored::transcript(id, Lines(role)),
            [SESSIONS, name] if let Some(id) = name.strip_suffix(".jsonl") => {
                Stored::transcript(id, Lines(role))
            }
            [SESSIONS, id, folder, ..] if folder.starts_with("rewind") => {
                Stored::part_of(id, Text(Role::Checkpoint))
            }
            // In YAML, a mask at the start of a value would open a mapping. The others are the agent's own work.
            [SESSIONS, id, "workspace.yaml" | "session.db" | "files", ..] => {
                Stored { rewrite: Rewrite::Never, ..Stored::part_of(id, Text(Role::Kept)) }
            }
            [SESSIONS, id, .., name] if name.ends_with(".md") => Stored::part_of(id, Text(Role::Kept)),
            [SESSIONS, .., name] if !name.ends_with(".lock") && !name.starts_with("inuse.") => {
                Stored::new(Unknown)
            }
            _ => return None,
        })
    })
}

fn role(record: &Value, field: &[&str]) -> Role {
    match (kind(record), field) {
        ("user.message", ["data", "content"]) if record["data"]["transformedContent"].is_string() => {
            Role::Kept
        }
        ("user.message" | "system.message" | "assistant.message" | "assistant.reasoning", _) => Role::Sent,
        ("tool.execution_complete", ["data", "result", "content"] | ["data", "error", ..]) => Role::Sent,
        ("session.compaction_complete", _) => Role::Sent,
        (kind, _)
            if kind.starts_with("tool.") || kind.starts_with("hook.") || kind.starts_with("permission.") =>
        {
            Role::Kept
        }
        _ => Role::Unclear,
    }
}

/// A running client keeps `inuse.PID.lock` in the conversation's folder.
fn open(places: &Places) -> Vec<String> {
    let is_live = |mark: PathBuf| {
        let id = paths::file_name(&mark).strip_prefix("inuse.")?.strip_suffix(".lock")?.parse().ok()?;
        Some(sys::is_running(id))
    };
    let sessions = paths_in(&Copilot.home(places).join(SESSIONS));
    let open = sessions.filter(|session| paths_in(session).any(|mark| is_live(mark) == Some(true)));
    open.map(|session| paths::file_name(&session).into_owned()).collect()
}

//! Where OpenCode stores conversations, and which of their fields it sent.

use serde_json::Value;

use crate::app::agents::conversations::Layout::{Document, Tables, Text};
use crate::app::agents::conversations::{Conversations, Role, Stored, kind, stored_in};
use crate::app::places::{Places, folder_in};

/// A running client has the whole database open, which SQLite notices.
pub const CONVERSATIONS: Conversations = Conversations { files, open: |_| Vec::new() };

/// Other tables hold the client's own logins, which must stay as they are.
const TABLES: [&str; 8] = [
    "part",
    "event",
    "message",
    "session",
    "todo",
    "session_input",
    "session_message",
    "session_context_epoch",
];

fn files(places: &Places) -> Vec<Stored> {
    let data = folder_in("XDG_DATA_HOME").unwrap_or_else(|| places.home.join(".local/share"));
    stored_in(&data.join("opencode"), &["opencode", "tool-output", "storage"], |path| {
        Some(Stored::new(match path {
            [name] if name.ends_with(".db") => Tables(&TABLES, role),
            ["tool-output", _] => Text(Role::Output),
            // Older clients kept a file for each row.
            ["storage", "part", ..] => Document(role_in_part),
            ["storage", "message" | "session" | "session_diff", ..] => Document(|_, _| Role::Kept),
            _ => return None,
        }))
    })
}

fn role(row: &Value, field: &[&str]) -> Role {
    match field {
        ["part", "data", inner @ ..] => role_in_part(&row["data"], inner),
        ["event", "data", "part", inner @ ..] => role_in_part(&row["data"]["part"], inner),
        ["event", "data", "info", ..] | ["message" | "session" | "todo", ..] => Role::Kept,
        _ => Role::Unclear,
    }
}

fn role_in_part(part: &Value, field: &[&str]) -> Role {
    match (kind(part), field) {
        ("text", _) if part["ignored"] == true => Role::Kept,
        ("text" | "reasoning", ["text"]) | ("tool", ["state", "input" | "output" | "attachments", ..]) => {
            Role::Sent
        }
        // A plugin can mask these for each request, and the store keeps them raw either way.
        ("tool", ["state", "error"]) | ("file", ["url"]) => Role::Unclear,
        ("text" | "reasoning" | "tool" | "file", _) => Role::Kept,
        _ => Role::Unclear,
    }
}

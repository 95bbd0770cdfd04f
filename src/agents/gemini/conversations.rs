//! Where Gemini CLI stores conversations, and which of their fields it sent.

use serde_json::Value;

use super::Gemini;
use crate::app::agents::Agent;
use crate::app::agents::conversations::Layout::{Document, Lines, Text, Unknown};
use crate::app::agents::conversations::{Conversations, Role, Stored, kind, stored_in};
use crate::app::places::Places;

/// The client leaves no sign that it has a conversation open.
pub const CONVERSATIONS: Conversations = Conversations { files, open: |_| Vec::new() };

/// A transcript's name ends in this much of the start of its conversation's id.
const ID_LENGTH: usize = 8;

fn files(places: &Places) -> Vec<Stored> {
    stored_in(&Gemini.home(places), &["tmp"], |path| {
        Some(match &path[1..] {
            ["background-processes", _] => Stored::new(Text(Role::Output)),
            [_, "chats", below @ ..] => chat(below).unwrap_or(Stored::new(Unknown)),
            [_, "tool-outputs", folder, _] => {
                Stored::part_of(folder.trim_start_matches("session-").get(..ID_LENGTH)?, Text(Role::Output))
            }
            [_, "tool-outputs", ..] => Stored::new(Text(Role::Output)),
            [_, "logs.json"] => Stored::new(Document(|_, _| Role::Unclear)),
            // `/chat save` writes the first, and `/restore` reads the second.
            [_, name] if name.starts_with("checkpoint") => Stored::new(Document(|_, _| Role::Sent)),
            [_, "checkpoints", _] => Stored::new(Text(Role::Checkpoint)),
            _ => return None,
        })
    })
}

/// A subagent's transcript lies in a folder named after the conversation.
fn chat(path: &[&str]) -> Option<Stored> {
    let (stem, layout) = match path.last()?.rsplit_once('.')? {
        (stem, "jsonl") => (stem, Lines(role)),
        (stem, "json") => (stem, Document(role)),
        _ => return None,
    };
    Some(match path {
        [_] => Stored::transcript(stem.rsplit('-').next()?, layout),
        _ => Stored::part_of(path[0].get(..ID_LENGTH)?, layout),
    })
}

fn role(record: &Value, field: &[&str]) -> Role {
    match field {
        ["$set" | "messages", inner @ ..] => role(record, inner),
        _ if matches!(kind(record), "info" | "warning" | "error") => Role::Kept,
        ["content" | "thoughts" | "summary", ..] | ["toolCalls", "args" | "result", ..] => Role::Sent,
        // `/rewind` takes a file's earlier content from here.
        ["toolCalls", "resultDisplay", "originalContent" | "newContent"] => Role::Checkpoint,
        ["toolCalls" | "displayContent", ..] => Role::Kept,
        _ => Role::Unclear,
    }
}

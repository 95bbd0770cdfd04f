//! Where Claude Code stores conversations, and which of their fields it sent.

use std::path::PathBuf;

use serde_json::Value;

use super::files::temp_folders;
use crate::app::agents::conversations::Layout::{Document, Lines, Text, Unknown};
use crate::app::agents::conversations::{Conversations, Role, Stored, kind, stored_in};
use crate::app::places::Places;
use crate::app::store::files;
use crate::app::store::files::paths_in;
use crate::app::sys;

pub const CONVERSATIONS: Conversations = Conversations { files, open };

fn files(places: &Places) -> Vec<Stored> {
    let starts = ["projects", "file-history", "history.jsonl", "paste-cache"];
    let mut files = stored_in(&places.client.config_dir, &starts, in_config_folder);
    // All config folders share the temp folder, so only this one's conversations are looked for there.
    let transcripts = files.iter().filter(|file| file.is_transcript);
    let outputs = Vec::from_iter(transcripts.filter_map(|file| background_output(places, file)).flatten());
    files.extend(outputs);
    files
}

fn background_output(places: &Places, transcript: &Stored) -> Option<Vec<Stored>> {
    let (project, id) = (transcript.path.parent()?.file_name()?, transcript.conversation.as_ref()?);
    let in_temp = |temp: PathBuf| {
        stored_in(&temp.join(project).join(id), &["tasks"], |_| Some(Stored::new(Text(Role::Output))))
    };
    let outputs = temp_folders(places).flat_map(in_temp);
    Some(outputs.map(|output| Stored { conversation: Some(id.clone()), ..output }).collect())
}

fn in_config_folder(path: &[&str]) -> Option<Stored> {
    Some(match path {
        ["projects", _, name] if let Some(id) = name.strip_suffix(".jsonl") => {
            Stored::transcript(id, Lines(role))
        }
        ["projects", _, "memory", .., name] if name.ends_with(".md") => Stored::new(Text(Role::Kept)),
        ["projects", _, id, "tool-results", ..] => Stored::part_of(id, Text(Role::Output)),
        ["projects", _, id, .., name] if name.ends_with(".jsonl") => Stored::part_of(id, Lines(role)),
        ["projects", .., name] if name.ends_with(".json") => Stored::new(Document(|_, _| Role::Kept)),
        ["projects", ..] => Stored::new(Unknown),
        ["file-history", id, ..] => Stored::part_of(id, Text(Role::Checkpoint)),
        ["history.jsonl"] => Stored::new(Lines(|_, _| Role::Repeated)),
        ["paste-cache", _] => Stored::new(Text(Role::Kept)),
        _ => return None,
    })
}

fn role(record: &Value, field: &[&str]) -> Role {
    match (kind(record), field) {
        (_, ["message" | "rendered", ..]) | ("api-request-shape" | "summary", _) => Role::Sent,
        // Older clients don't store the text that they made of an attachment.
        ("attachment", ["attachment", ..]) if record["rendered"].is_null() => {
            match kind(&record["attachment"]) {
                "file"
                | "edited_text_file"
                | "nested_memory"
                | "selected_lines_in_ide"
                | "queued_command" => Role::Sent,
                "hook_success" => Role::Kept,
                _ => Role::Unclear,
            }
        }
        ("system", _) if record["subtype"] == "local_command" => Role::Unclear,
        ("user" | "assistant" | "attachment" | "system" | "progress" | "call-started", _) => Role::Kept,
        ("queue-operation" | "last-prompt" | "custom-title" | "ai-title", _) => Role::Kept,
        _ => Role::Unclear,
    }
}

/// Each running client has a file in `sessions/`. One that was killed leaves it behind.
fn open(places: &Places) -> Vec<String> {
    let id_in = |path: PathBuf| {
        let session: Value = serde_json::from_slice(&files::read(&path).ok()?).ok()?;
        let id = session["sessionId"].as_str()?.to_owned();
        sys::is_running(session["pid"].as_i64()?).then_some(id)
    };
    let sessions = paths_in(&places.client.config_dir.join("sessions"));
    sessions.filter(|path| path.extension().is_some_and(|end| end == "json")).filter_map(id_in).collect()
}

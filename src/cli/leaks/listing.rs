//! What `leaks` found, for people and as JSON.

use serde_json::{Value, json};

use super::Names;
use crate::app::agents::conversations::Role;
use crate::app::cli::style::{Tone, columns};
use crate::app::leaks::Search;
use crate::app::leaks::report::{Exposure, Leak, Standing};
use crate::app::message::{counted, date, program};

pub fn text(names: &Names, search: &Search, leaks: &[Leak], suggests_scrub: bool) -> String {
    let rows =
        columns(leaks.iter().map(|leak| [names.key(leak.key.name), holder(names, leak), whereabouts(leak)]));
    let (mut text, mut last_heading) = (String::new(), "");
    for (leak, row) in leaks.iter().zip(rows) {
        let (tone, heading) = heading(leak);
        if std::mem::replace(&mut last_heading, heading) != heading {
            text += &format!("{}\n", tone.paint(heading));
        }
        text += &format!("  {row}\n");
    }
    if leaks.is_empty() {
        text += &format!("{}\n", Tone::Good.paint("No secret was found in the stored conversations."));
    }
    let faults = faults(names, search);
    if !faults.is_empty() {
        text += &format!(
            "{}\n",
            Tone::Warning.paint(&format!("Damaged or unknown: {}", counted(faults.len(), "file")))
        );
        text.extend(faults.iter().map(|(path, why)| format!("  {path}: {why}\n")));
    }
    let bytes: u64 = search.files.iter().map(|file| file.size()).sum();
    text += &format!("\nSearched {} ({:.1} MB).", counted(search.files.len(), "file"), bytes as f64 / 1e6);
    if suggests_scrub && leaks.iter().any(|leak| !leak.files(|role| role != Role::Checkpoint).is_empty()) {
        text += &format!(" `--json` names them, and `{} leaks --scrub` masks the values in them.", program());
    }
    text + "\n"
}

fn heading(leak: &Leak) -> (Tone, &'static str) {
    match (leak.exposure, leak.key.standing) {
        (Exposure::Sent, Standing::Replaced) => {
            (Tone::Warning, "Sent to a model, and replaced since: make sure that these are revoked")
        }
        (Exposure::Sent, _) => (Tone::Bad, "Sent to a model: rotate these"),
        (Exposure::MaybeSent, _) => (Tone::Warning, "May have been sent: the store doesn't show it"),
        (Exposure::OnDisk, _) => (Tone::Good, "Only on this disk"),
    }
}

fn holder(names: &Names, leak: &Leak) -> String {
    match (leak.key.standing, leak.key.file.map(|file| names.path(file))) {
        (Standing::Unknown, _) => "in no file here".to_owned(),
        (Standing::Replaced, Some(file)) => format!("{file} (old value)"),
        (_, file) => file.unwrap_or("the environment".to_owned()),
    }
}

/// `3 conversations, last on 2026-11-02 (Claude Code)`
fn whereabouts(leak: &Leak) -> String {
    let counts = [
        ("", leak.conversations(), "conversation"),
        ("saved output of ", leak.files(|role| role == Role::Output).len(), "command"),
        ("", leak.files(|role| role == Role::Checkpoint).len(), "file checkpoint"),
    ];
    let counts = counts.into_iter().filter(|(_, count, _)| *count > 0);
    let mut parts =
        Vec::from_iter(counts.map(|(start, count, noun)| start.to_owned() + &counted(count, noun)));
    let on = if leak.conversations() > 1 { "last on" } else { "on" };
    parts.extend(
        leak.last()
            .filter(|_| leak.exposure != Exposure::OnDisk)
            .map(|time| format!("{on} {}", &date(time)[..10])),
    );
    let scrubbed = if is_scrubbed(leak) { ", scrubbed since" } else { "" };
    format!("{} ({}){scrubbed}", parts.join(", "), leak.agents().join(", "))
}

fn is_scrubbed(leak: &Leak) -> bool {
    leak.files(|_| true).is_empty()
}

fn faults<'a>(names: &Names, search: &'a Search) -> Vec<(String, &'a String)> {
    search
        .files
        .iter()
        .filter_map(|file| file.fault.as_ref().map(|why| (names.path(&file.stored.path), why)))
        .collect()
}

pub fn json(names: &Names, search: &Search, leaks: &[Leak]) -> Value {
    let leak = |leak: &Leak| {
        json!({
            "key": names.key(leak.key.name),
            "file": leak.key.file.map(|file| names.path(file)),
            "value": leak.key.standing,
            "exposure": leak.exposure,
            "conversations": leak.conversations(),
            "agents": leak.agents(),
            "last": leak.last().map(date),
            "scrubbed": is_scrubbed(leak),
            "found_in": Vec::from_iter(leak.files(|_| true).into_iter().map(|file| names.path(file))),
        })
    };
    json!({
        "leaks": Vec::from_iter(leaks.iter().map(leak)),
        "searched": search.files.len(),
        "damaged": Vec::from_iter(faults(names, search).into_iter().map(|(path, why)| json!({"path": path, "why": why}))),
    })
}

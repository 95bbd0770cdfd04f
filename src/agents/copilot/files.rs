//! Our hook file, and Copilot CLI's settings and instruction files.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::{Copilot, NAME};
use crate::app::agents::Agent;
use crate::app::agents::bundle::{Bundle, failure_notice};
use crate::app::agents::config::{in_project, in_repository, pick, setting};
use crate::app::agents::instructions::with_imports;
use crate::app::agents::setup::Warning;
use crate::app::message::shell_word;
use crate::app::places::{GuardFile, Places};

const HOOKS: &str = "hooks/cc-redact.json";
/// A hook that runs out of time lets the call run, and its text through.
const TIMEOUT_SECONDS: u32 = 600;

pub fn bundle(places: &Places) -> Bundle<'_> {
    Bundle { places, home: Copilot.home(places), title: ("the hooks", HOOKS), files }
}

fn files(_: &Places, program: &str) -> Vec<(&'static str, String)> {
    let notice = failure_notice(NAME);
    // Each event, with the answer that stands in for ours. After a mere failure the client sends the text as it is.
    let events = [
        ("preToolUse", json!({ "permissionDecision": "deny", "permissionDecisionReason": notice })),
        ("postToolUse", json!({ "decision": "block", "reason": notice })),
        ("userPromptSubmitted", json!({ "handled": true, "responseContent": notice })),
        ("userPromptTransformed", json!({ "modifiedTransformedPrompt": notice })),
        ("sessionStart", json!({})),
        ("agentStop", json!({})),
        ("sessionEnd", json!({})),
    ];
    let entry = |(event, on_failure): (&str, Value)| {
        let command = format!(
            "{} hook copilot {event} || echo {}",
            shell_word(program),
            shell_word(&on_failure.to_string())
        );
        (event.to_owned(), json!([{ "type": "command", "bash": command, "timeoutSec": TIMEOUT_SECONDS }]))
    };
    vec![(HOOKS, format!("{:#}\n", json!({ "version": 1, "hooks": Map::from_iter(events.map(entry)) })))]
}

/// The person's come first, and the last one wins.
fn settings(places: &Places) -> Vec<PathBuf> {
    let own = ["config.json", "settings.json"].map(|name| Copilot.home(places).join(name));
    let of_project = ["settings.json", "settings.local.json"]
        .map(|name| in_project(places, &format!(".github/copilot/{name}")));
    [own.to_vec(), of_project.concat()].concat()
}

pub fn guard_files(places: &Places) -> Vec<GuardFile> {
    let guard_settings =
        |text: &str| Some(pick(text, &["hooks", "disableAllHooks", "disabledHooks"])?.to_string());
    let hooks = in_project(places, ".github/hooks").into_iter().chain([Copilot.home(places).join("hooks")]);
    let settings = settings(places).into_iter().map(|file| GuardFile::partly(file, guard_settings));
    hooks.map(GuardFile::wholly).chain(settings).collect()
}

pub fn switches(places: &Places) -> Vec<Warning> {
    let borrowed =
        [".claude/settings.json", ".claude/settings.local.json"].map(|name| in_project(places, name));
    let files = [settings(places), borrowed.concat()].concat().into_iter();
    let off = files.filter(|file| setting(file, "disableAllHooks") == true);
    off.map(|file| Warning::turned_off(places, NAME, "disableAllHooks", &file)).collect()
}

pub fn instructions(places: &Places) -> Vec<PathBuf> {
    let home = Copilot.home(places);
    let names =
        ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"];
    let named = names
        .iter()
        .flat_map(|name| in_repository(places, name))
        .chain([home.join("copilot-instructions.md")]);
    let folders =
        in_repository(places, ".github/instructions").into_iter().chain([home.join("instructions")]);
    let below = |folder: PathBuf| {
        glob::glob(&format!("{}/**/*.instructions.md", glob::Pattern::escape(folder.to_str()?))).ok()
    };
    with_imports(named.chain(folders.filter_map(below).flatten().flatten()))
}

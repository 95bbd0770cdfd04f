//! Our hooks, as an extension: those in the person's settings don't run in an untrusted folder.

use serde_json::{Map, json};

use super::{Gemini, NAME};
use crate::app::agents::Agent;
use crate::app::agents::bundle::{Bundle, failure_notice};
use crate::app::message::shell_word;
use crate::app::places::Places;

pub const FOLDER: &str = "extensions/cc-redact";
/// With whether a failure of ours must stop what the event is about.
const EVENTS: [(&str, bool); 7] = [
    ("BeforeTool", true),
    ("AfterTool", true),
    ("BeforeAgent", true),
    ("BeforeModel", true),
    ("SessionStart", false),
    ("AfterAgent", false),
    ("SessionEnd", false),
];
/// A hook that runs out of time lets the text through.
const TIMEOUT_MS: u32 = 600_000;

pub fn bundle(places: &Places) -> Bundle<'_> {
    Bundle { places, home: Gemini.home(places), title: ("the extension", FOLDER), files }
}

fn files(places: &Places, program: &str) -> Vec<(&'static str, String)> {
    // The client loads the project's .env into the hook's environment, where it could name another user config.
    let env = json!({ "XDG_CONFIG_HOME": places.config_home().to_string_lossy() });
    let group = |(event, guards): (&str, bool)| {
        // Only exit code 2 with some text blocks. After a turn, that would start the turn again.
        let on_failure = match guards {
            true => format!("{{ echo {} >&2; exit 2; }}", shell_word(&failure_notice(NAME))),
            false => "exit 1".to_owned(),
        };
        let command = format!("{} hook gemini || {on_failure}", shell_word(program));
        let hook = json!({ "type": "command", "name": "cc-redact", "command": command, "timeout": TIMEOUT_MS, "env": env });
        (event.to_owned(), json!([{ "hooks": [hook] }]))
    };
    let hooks = json!({ "hooks": Map::from_iter(EVENTS.map(group)) });
    let description = "Keeps the project's secrets from the model";
    let manifest =
        json!({ "name": "cc-redact", "version": env!("CARGO_PKG_VERSION"), "description": description });
    vec![
        ("extensions/cc-redact/hooks/hooks.json", format!("{hooks:#}\n")),
        ("extensions/cc-redact/gemini-extension.json", format!("{manifest:#}\n")),
    ]
}

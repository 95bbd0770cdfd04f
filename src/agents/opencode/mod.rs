//! OpenCode, which has no command hooks. `plugin.js` runs inside it, and sends these events:
//!
//! | `hook_event_name` | carries | answer |
//! |---|---|---|
//! | `before` | `tool`, `args` | `deny` |
//! | `after` | `tool`, `args`, and the result as `value` | `value`, if masking changed it |
//! | `outgoing` | a list of texts as `value` | the same |
//! | `mention` | `path` | `deny`, which stands in for the file |
//! | `start`, `prompt`, `idle` | | |
//!
//! Any answer may add a `note` for the model and a `line` for the person.

mod address;
mod conversations;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::bundle::{Bundle, failure_notice};
use super::config::{in_project, pick};
use super::conversations::Conversations;
use super::json::{refilled, take_texts, text};
use super::launch::Launch;
use super::setup::{Setup, Warning};
use super::tools::{Fields, Tools, lines};
use super::{Agent, Answer, Name, Owner};
use crate::app::event::{Abilities, Caller, Event, Prompt, Words};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;
use crate::app::places::{GuardFile, Places, folder_in};

const NAME: Name = Name { id: "opencode", title: "OpenCode" };
const PLUGIN: &str = "plugins/cc-redact.js";
const TOOLS: Tools = Tools {
    command: "bash",
    read: "read",
    search: "grep",
    write: "write",
    edit: "edit",
    patch: "apply_patch",
    fields: Fields {
        path: "filePath",
        content: "content",
        old: "oldString",
        new: "newString",
        everywhere: "replaceAll",
        search_in: "path",
        glob: "include",
        patch: "patchText",
    },
    lines: |input| {
        let start = lines(&input["offset"], &Value::Null).start;
        start..start.saturating_add(lines(&Value::Null, &input["limit"]).end)
    },
    ..Tools::NONE
};

pub struct OpenCode;

impl Agent for OpenCode {
    fn name(&self) -> Name {
        NAME
    }

    fn words(&self) -> &'static Words {
        &Words {
            read: "the read tool",
            read_tool: "the read tool",
            edit: "the edit tool",
            write_tool: "the write tool",
            old_text: "oldString",
            new_text: "newString",
            ..Words::SHELL
        }
    }

    fn abilities(&self, _: &Event) -> Abilities {
        Abilities { ask: false, redirect: false, replace_output: true }
    }

    fn conversations(&self) -> Conversations {
        conversations::CONVERSATIONS
    }

    fn home(&self, places: &Places) -> PathBuf {
        folder_in("OPENCODE_CONFIG_DIR").unwrap_or_else(|| places.config_home().join("opencode"))
    }

    /// Any plugin can undo what ours does.
    fn guard_files(&self, places: &Places) -> Vec<GuardFile> {
        let mut own = vec![self.home(places), places.config_home().join("opencode")];
        own.dedup();
        let folders = [own, in_project(places, ".opencode")].concat();
        let plugins = folders.iter().flat_map(|folder| ["plugins", "plugin"].map(|name| folder.join(name)));
        let roots = in_project(places, "");
        let settings = folders
            .iter()
            .chain(&roots)
            .flat_map(|folder| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name)));
        let guard_settings = |text: &str| Some(pick(text, &["plugin"])?.to_string());
        plugins
            .map(GuardFile::wholly)
            .chain(settings.map(|file| GuardFile::partly(file, guard_settings)))
            .collect()
    }

    fn locate(&self, request: &Value) -> Result<Places> {
        let launch = request["cwd"].as_str().map(Path::new);
        let folder = request["args"]["workdir"].as_str().filter(|_| request["tool"] == TOOLS.command);
        super::places(launch.zip(folder).map(|(launch, folder)| launch.join(folder)).as_deref(), launch)
    }

    fn event(&self, request: &mut Value) -> Result<Option<Event>> {
        let call = |request: &Value| TOOLS.call(&request["tool"], &request["args"]);
        Ok(Some(match request["hook_event_name"].as_str().unwrap_or_default() {
            "before" => Event::Before(call(request)),
            "after" => Event::After { call: call(request), output: take_texts(&mut request["value"]) },
            "outgoing" => Event::Outgoing { texts: take_texts(&mut request["value"]) },
            "mention" => Event::Mention { path: text(request, "path").context("path is missing")? },
            "start" => Event::SessionStart,
            "prompt" => Event::Prompt(Prompt::default()),
            "idle" => Event::TurnEnd,
            _ => return Ok(None),
        }))
    }

    fn describe(&self, request: &Value, caller: Caller) -> Caller {
        Caller {
            session: text(request, "sessionID"),
            call: text(request, "callID"),
            sees_all_text: true,
            ..caller
        }
    }

    /// Never silence: the plugin takes that for a failure.
    fn answer(
        &self,
        _: &Places,
        mut request: Value,
        event: Event,
        verdict: Verdict,
        outcome: Outcome,
    ) -> Answer {
        let Outcome { mut changed, notes, lines, .. } = outcome;
        let mut answer = match (verdict, event) {
            (Verdict::Deny(reason), _) => json!({ "deny": reason }),
            (_, Event::After { output: texts, .. } | Event::Outgoing { texts }) if !changed.is_empty() => {
                json!({ "value": refilled(request["value"].take(), texts, &mut changed) })
            }
            _ => json!({}),
        };
        for (field, texts) in
            [("note", notes), ("line", lines)].into_iter().filter(|(_, texts)| !texts.is_empty())
        {
            answer[field] = texts.join("\n").into();
        }
        Answer::Json(answer.to_string())
    }

    fn redirect(&self, launch: &mut Launch) -> Result<()> {
        address::redirect(launch)
    }

    fn install(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        bundle(places).install(report)?;
        *report +=
            "With any plugin, OpenCode starts with an npm install. Offline, set npm_config_offline=true\n";
        Ok(())
    }

    fn uninstall(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        bundle(places).uninstall(report)
    }

    fn setup(&self, places: &Places) -> Result<Setup> {
        let is_pure =
            env::var("OPENCODE_PURE").is_ok_and(|value| matches!(&*value.to_lowercase(), "1" | "true"));
        let remedy = "Unset that variable before you start OpenCode";
        let switch =
            Warning::new("turned-off", "OPENCODE_PURE turns the guard of OpenCode off", Vec::new(), remedy);
        bundle(places).setup(NAME, || Vec::from_iter(is_pure.then_some(switch)))
    }
}

fn bundle(places: &Places) -> Bundle<'_> {
    let files = |_: &Places, program: &str| {
        let constants = format!(
            "const PROGRAM = {};\nconst FAILED = {};\n\n",
            json!(program),
            json!(failure_notice(NAME))
        );
        vec![(PLUGIN, constants + include_str!("plugin.js"))]
    };
    Bundle { places, home: OpenCode.home(places), title: ("the plugin", PLUGIN), files }
}

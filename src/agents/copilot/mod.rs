//! Copilot CLI. It runs our own hooks, whose events are in camel case, and a project's hooks for Claude Code, to which
//! it sends Claude Code's names with its own arguments.

mod address;
mod conversations;
mod files;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::conversations::Conversations;
use super::json::text;
use super::launch::Launch;
use super::setup::Setup;
use super::tools::{Fields, Tools, lines};
use super::{Agent, Answer, Name, Owner};
use crate::app::event::{Abilities, Caller, Event, Prompt, ToolCall, Words};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;
use crate::app::places::{GuardFile, Places, folder_in};

const NAME: Name = Name { id: "copilot", title: "Copilot CLI" };
const TOOLS: Tools = Tools {
    command: "bash Bash",
    powershell: "powershell",
    read: "view Read",
    search: "grep rg Grep",
    write: "create Write",
    edit: "edit Edit",
    patch: "apply_patch",
    fields: Fields {
        path: "path",
        content: "file_text",
        old: "old_str",
        new: "new_str",
        search_in: "paths",
        glob: "glob",
        patch: "input",
        ..Fields::NONE
    },
    lines: |input| lines(&input["view_range"][0], &input["view_range"][1]),
    prints_lines: |input| input["output_mode"] == "content",
};
/// After its wait a command goes to the background, and the client then sends its output past every hook.
const FOREGROUND_SECONDS: u64 = 600;

pub struct Copilot;

impl Agent for Copilot {
    fn name(&self) -> Name {
        NAME
    }

    fn words(&self) -> &'static Words {
        &Words {
            read: "the view tool",
            read_tool: "the view tool",
            edit: "the edit tool",
            write_tool: "the create tool",
            old_text: "old_str",
            new_text: "new_str",
            ..Words::SHELL
        }
    }

    fn abilities(&self, event: &Event) -> Abilities {
        Abilities { ask: matches!(event, Event::Before(_)), redirect: false, replace_output: true }
    }

    fn conversations(&self) -> Conversations {
        conversations::CONVERSATIONS
    }

    fn home(&self, places: &Places) -> PathBuf {
        folder_in("COPILOT_HOME").unwrap_or_else(|| places.home.join(".copilot"))
    }

    fn guard_files(&self, places: &Places) -> Vec<GuardFile> {
        files::guard_files(places)
    }

    fn instructions(&self, places: &Places) -> Vec<PathBuf> {
        files::instructions(places)
    }

    fn locate(&self, request: &Value) -> Result<Places> {
        let cwd = request["cwd"].as_str().map(Path::new);
        // The variable names the repository's root, and instructions lie between that and where the client started.
        let project = folder_in("COPILOT_PROJECT_DIR");
        let is_inside = |cwd: &&Path| project.as_ref().is_none_or(|project| cwd.starts_with(project));
        super::places(cwd, cwd.filter(is_inside).or(project.as_deref()))
    }

    fn event(&self, request: &mut Value) -> Result<Option<Event>> {
        let call = || TOOLS.call(either(request, "toolName", "tool_name"), arguments(request));
        Ok(Some(match request["hook_event_name"].as_str().unwrap_or_default() {
            "preToolUse" | "PreToolUse" => Event::Before(call()),
            "postToolUse" | "PostToolUse" => {
                let result = either(
                    either(request, "toolResult", "tool_result"),
                    "textResultForLlm",
                    "text_result_for_llm",
                );
                Event::After { call: call(), output: Vec::from_iter(result.as_str().map(String::from)) }
            }
            "userPromptSubmitted" | "UserPromptSubmit" => {
                Event::Prompt(Prompt { text: text(request, "prompt"), ..Prompt::default() })
            }
            "userPromptTransformed" => {
                Event::Outgoing { texts: Vec::from_iter(text(request, "transformedPrompt")) }
            }
            "sessionStart" | "SessionStart" => Event::SessionStart,
            "agentStop" | "Stop" => Event::TurnEnd,
            "sessionEnd" | "SessionEnd" => Event::SessionEnd,
            _ => return Ok(None),
        }))
    }

    fn describe(&self, request: &Value, caller: Caller) -> Caller {
        let session = either(request, "sessionId", "session_id").as_str().map(String::from);
        Caller { session, in_background: arguments(request)["mode"] == "async", ..caller }
    }

    fn answer(&self, _: &Places, request: Value, event: Event, verdict: Verdict, outcome: Outcome) -> Answer {
        let Outcome { mut changed, notes, lines, .. } = outcome;
        let mut answer = match (&event, verdict, changed.pop().map(|(_, text)| text)) {
            (Event::Prompt(_), Verdict::Deny(reason), _) => {
                json!({ "handled": true, "responseContent": reason })
            }
            (Event::Prompt(_), _, Some(text)) => json!({ "modifiedPrompt": text }),
            (Event::Outgoing { .. }, _, Some(text)) => json!({ "modifiedTransformedPrompt": text }),
            (Event::After { .. }, _, Some(text)) => {
                json!({ "modifiedResult": { "resultType": "success", "textResultForLlm": text } })
            }
            (_, Verdict::Deny(reason), _) => {
                json!({ "permissionDecision": "deny", "permissionDecisionReason": reason })
            }
            (_, Verdict::Ask(reason), _) => {
                json!({ "permissionDecision": "ask", "permissionDecisionReason": reason })
            }
            _ => json!({}),
        };
        if matches!(event, Event::Before(ToolCall::Command { .. }))
            && let Some(patient) = kept_in_foreground(arguments(&request))
        {
            answer["modifiedArgs"] = patient;
        }
        if !notes.is_empty() {
            answer["additionalContext"] = notes.join("\n").into();
        }
        // The client shows such lines to the person, and takes the rest for the answer.
        let progress = lines.iter().map(|line| json!({ "type": "progress", "message": line }));
        let parts = progress.chain([answer]).filter(|part| part.as_object() != Some(&Map::new()));
        match Vec::from_iter(parts.map(|part| part.to_string())).join("\n") {
            nothing if nothing.is_empty() => Answer::Silence,
            json => Answer::Json(json),
        }
    }

    fn redirect(&self, launch: &mut Launch) -> Result<()> {
        address::redirect(launch)
    }

    fn install(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        files::bundle(places).install(report)
    }

    fn uninstall(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        files::bundle(places).uninstall(report)
    }

    fn setup(&self, places: &Places) -> Result<Setup> {
        files::bundle(places).setup(NAME, || files::switches(places))
    }
}

fn either<'a>(object: &'a Value, own: &str, borrowed: &str) -> &'a Value {
    object.get(own).unwrap_or(&object[borrowed])
}

fn arguments(request: &Value) -> &Value {
    either(request, "toolArgs", "tool_input")
}

/// The same arguments with a long wait. A command that is meant to run on, such as a server, is left alone.
fn kept_in_foreground(arguments: &Value) -> Option<Value> {
    let is_patient = arguments["initial_wait"].as_u64().is_some_and(|wait| wait >= FOREGROUND_SECONDS);
    (arguments["mode"] != "async" && !is_patient).then(|| {
        let mut patient = arguments.clone();
        patient["initial_wait"] = FOREGROUND_SECONDS.into();
        patient
    })
}

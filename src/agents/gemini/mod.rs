//! Gemini CLI: it takes a masked result only as a refusal, and sends a prompt to its router before a hook can change it.

mod address;
mod conversations;
mod extension;
mod files;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::conversations::Conversations;
use super::json::{refilled, take_texts, text};
use super::launch::Launch;
use super::reply::{Reply, masked_result};
use super::setup::Setup;
use super::tools::{Fields, Tools, lines};
use super::{Agent, Answer, Name, Owner};
use crate::app::event::{Abilities, Caller, Event, Prompt, Words};
use crate::app::guard::wording::Verdict;
use crate::app::outcome::Outcome;
use crate::app::places::{GuardFile, Places, folder_in};

const NAME: Name = Name { id: "gemini", title: "Gemini CLI" };
const TOOLS: Tools = Tools {
    command: "run_shell_command",
    read: "read_file",
    search: "grep_search",
    write: "write_file",
    edit: "replace",
    fields: Fields {
        path: "file_path",
        content: "content",
        old: "old_string",
        new: "new_string",
        everywhere: "allow_multiple",
        search_in: "dir_path",
        glob: "include_pattern",
        ..Fields::NONE
    },
    lines: |input| lines(&input["start_line"], &input["end_line"]),
    prints_lines: |input| input["names_only"] != true,
    ..Tools::NONE
};

pub struct Gemini;

impl Agent for Gemini {
    fn name(&self) -> Name {
        NAME
    }

    /// `read_file` refuses most protected files before any hook, so a view is had by command.
    fn words(&self) -> &'static Words {
        &Words {
            edit: "the replace tool",
            write_tool: "write_file",
            old_text: "old_string",
            new_text: "new_string",
            plugin: "a way to mask the prompt",
            ..Words::SHELL
        }
    }

    fn abilities(&self, event: &Event) -> Abilities {
        let replace_output = !matches!(event, Event::Prompt(_));
        Abilities { ask: matches!(event, Event::Before(_)), redirect: false, replace_output }
    }

    fn conversations(&self) -> Conversations {
        conversations::CONVERSATIONS
    }

    fn home(&self, places: &Places) -> PathBuf {
        folder_in("GEMINI_CLI_HOME").as_ref().unwrap_or(&places.home).join(".gemini")
    }

    fn guard_files(&self, places: &Places) -> Vec<GuardFile> {
        files::guard_files(places)
    }

    fn instructions(&self, places: &Places) -> Vec<PathBuf> {
        files::instructions(places)
    }

    fn locate(&self, request: &Value) -> Result<Places> {
        let launch = request["cwd"].as_str().map(Path::new);
        let folder =
            request["tool_input"]["dir_path"].as_str().filter(|_| request["tool_name"] == TOOLS.command);
        super::places(launch.zip(folder).map(|(launch, folder)| launch.join(folder)).as_deref(), launch)
    }

    fn event(&self, request: &mut Value) -> Result<Option<Event>> {
        let call = |request: &Value| TOOLS.call(&request["tool_name"], &request["tool_input"]);
        Ok(Some(match request["hook_event_name"].as_str().unwrap_or_default() {
            "BeforeTool" => Event::Before(call(request)),
            "AfterTool" => {
                // Only the person sees this copy.
                request["tool_response"].as_object_mut().map(|response| response.remove("returnDisplay"));
                Event::After { call: call(request), output: take_texts(&mut request["tool_response"]) }
            }
            "BeforeAgent" => Event::Prompt(prompt(text(request, "prompt").unwrap_or_default())),
            "BeforeModel" => Event::Outgoing { texts: said_by_person(request).map(std::mem::take).collect() },
            "SessionStart" => Event::SessionStart,
            "AfterAgent" => Event::TurnEnd,
            "SessionEnd" => Event::SessionEnd,
            _ => return Ok(None),
        }))
    }

    fn describe(&self, request: &Value, caller: Caller) -> Caller {
        let in_background = request["tool_input"]["is_background"] == true;
        Caller { session: text(request, "session_id"), in_background, ..caller }
    }

    fn answer(
        &self,
        _: &Places,
        mut request: Value,
        event: Event,
        verdict: Verdict,
        mut outcome: Outcome,
    ) -> Answer {
        let mut reply = Reply::default();
        match (verdict, event) {
            (Verdict::Deny(reason), _) => reply.decide("deny", reason),
            (Verdict::Ask(reason), _) => {
                // The question shows the message, and not the reason.
                outcome.lines.insert(0, reason.clone());
                reply.decide("ask", reason);
            }
            _ if outcome.changed.is_empty() => {}
            (_, Event::After { output, .. }) => {
                let response = refilled(request["tool_response"].take(), output, &mut outcome.changed);
                reply.decide("deny", masked_result(&response["llmContent"], &mut outcome));
            }
            (_, Event::Outgoing { mut texts }) => {
                outcome.changed.drain(..).for_each(|(index, text)| texts[index] = text);
                said_by_person(&mut request).zip(texts).for_each(|(place, text)| *place = text);
                reply.set("llm_request", json!({ "messages": request["llm_request"]["messages"].take() }));
            }
            _ => {}
        }
        match reply.finish(request["hook_event_name"].as_str().unwrap_or_default(), outcome) {
            Answer::Json(json) => Answer::Json(in_ascii(&json)),
            other => other,
        }
    }

    fn redirect(&self, launch: &mut Launch) -> Result<()> {
        address::redirect(launch)
    }

    fn install(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        extension::bundle(places).install(report)
    }

    fn uninstall(&self, places: &Places, _: Owner, report: &mut String) -> Result<()> {
        extension::bundle(places).uninstall(report)
    }

    fn setup(&self, places: &Places) -> Result<Setup> {
        extension::bundle(places).setup(NAME, || files::switches(places))
    }
}

/// The client has put each mentioned file into the text, under a line that names it.
fn prompt(text: String) -> Prompt {
    let mentions = text.lines().filter_map(|line| line.strip_prefix("Content from @")?.strip_suffix(':'));
    Prompt { mentions: mentions.map(String::from).collect(), text: Some(text), ..Prompt::default() }
}

/// The messages of a request that the model didn't write, among them the output of a `!command`.
fn said_by_person(request: &mut Value) -> impl Iterator<Item = &mut String> {
    let messages =
        request.pointer_mut("/llm_request/messages").and_then(Value::as_array_mut).into_iter().flatten();
    messages.filter(|message| message["role"] != "model").filter_map(|message| {
        match message.get_mut("content") {
            Some(Value::String(text)) => Some(text),
            _ => None,
        }
    })
}

/// The client decodes our answer piece by piece, which breaks a character that lies across two.
fn in_ascii(json: &str) -> String {
    json.encode_utf16().fold(String::with_capacity(json.len()), |mut ascii, unit| {
        match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => ascii.push(byte.into()),
            None => write!(ascii, "\\u{unit:04x}").expect("a String takes any text"),
        }
        ascii
    })
}

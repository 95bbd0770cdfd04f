//! A hook's JSON in, an `Event` out.

use std::env;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::app::agents::json::{strings, take_texts, text};
use crate::app::agents::tools::unknown;
use crate::app::event::{Abilities, Caller, Change, Event, FileChange, Prompt, Replacement, ToolCall};

/// How many lines the client reads when it is given no limit.
const DEFAULT_LINES: usize = 2000;

/// With no name it is PreToolUse, so that people can try the guard by hand.
pub fn name(request: &Value) -> &str {
    request["hook_event_name"].as_str().unwrap_or("PreToolUse")
}

/// Whether the mod runs in this client, and sees all text.
pub fn has_mod() -> bool {
    is_set("CC_REDACT_MOD")
}

/// Whether the mod sends this event, in place of a command hook that didn't.
pub fn is_from_standby(request: &Value) -> bool {
    request["is_from_mod"] == true
}

/// Whether it does so after all hooks, when the call can no longer be changed.
pub fn is_last_check(request: &Value) -> bool {
    request["is_last_check"] == true
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| value == "1")
}

pub fn describe(request: &Value, caller: Caller) -> Caller {
    Caller {
        session: text(request, "session_id"),
        call: text(request, "tool_use_id"),
        sees_all_text: has_mod(),
        can: Abilities { redirect: !is_last_check(request), ..caller.can },
        has_pane: is_set("CC_REDACT_PANE"),
        is_unattended: env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|value| value == "0"),
        recurring: serde_json::from_value(request["recurring"].clone()).unwrap_or_default(),
        // The client also moves a command there when its time is up.
        in_background: request["tool_input"]["run_in_background"] == true
            || request["tool_response"].get("backgroundTaskId").is_some()
            || request["tool_name"] == "Monitor",
        ..caller
    }
}

pub fn read(request: &mut Value) -> Result<Option<Event>> {
    Ok(Some(match name(request) {
        "PreToolUse" => match call_in(request)? {
            // There is nothing to judge, but the mod waits for a receipt.
            ToolCall::Other { .. } if !has_mod() => return Ok(None),
            call => Event::Before(call),
        },
        "PostToolUse" | "PostToolUseFailure" => {
            let call = call_in(request).unwrap_or(ToolCall::Other { paths: Vec::new() });
            Event::After {
                call,
                output: request.get_mut("tool_response").map(take_texts).unwrap_or_default(),
            }
        }
        "UserPromptSubmit" => {
            let mentions = mentions(request["prompt"].as_str().unwrap_or_default());
            // The mod masks a prompt, and is spared a second look where we find it clean after the walk.
            let text = text(request, "prompt").filter(|prompt| has_mod() && !prompt.starts_with('/'));
            Event::Prompt(Prompt { mentions, text, ..Prompt::default() })
        }
        "SessionStart" => Event::SessionStart,
        "Stop" => Event::TurnEnd,
        "SessionEnd" => Event::SessionEnd,
        _ => return Ok(None),
    }))
}

fn call_in(request: &Value) -> Result<ToolCall> {
    let input = &request["tool_input"];
    let tool = request["tool_name"].as_str().unwrap_or("Edit");
    let call = match tool {
        "Read" => path_in(input).map(|path| ToolCall::Read { path, lines: lines_in(input) }),
        "Grep" if input["output_mode"] == "content" => {
            Some(ToolCall::Search { paths: strings(&input["path"]), glob: text(input, "glob") })
        }
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => Some(ToolCall::Change(vec![change_in(input)?])),
        "Bash" | "Monitor" => text(input, "command").map(|line| ToolCall::Command { line }),
        "PowerShell" => text(input, "command").map(|script| ToolCall::powershell(&script)),
        _ => None,
    };
    Ok(call.unwrap_or_else(|| unknown::call_of(tool, input)))
}

fn path_in(input: &Value) -> Option<String> {
    let path = text(input, "file_path").or_else(|| text(input, "notebook_path"))?;
    // The client trims a path before it opens it.
    Some(path.trim().to_owned()).filter(|path| !path.is_empty() && !path.contains('\0'))
}

fn lines_in(input: &Value) -> std::ops::Range<usize> {
    let number = |field: &str| input[field].as_u64().and_then(|number| usize::try_from(number).ok());
    let first = number("offset").unwrap_or_default();
    first.saturating_sub(1)..first.saturating_add(number("limit").unwrap_or(DEFAULT_LINES))
}

pub fn change_in(input: &Value) -> Result<FileChange> {
    let path = path_in(input).context("the edit names no file: tool_input.file_path is missing or empty")?;
    let replacement = |edit: &Value| {
        let everywhere = edit["replace_all"] == true;
        Some(Replacement { old: text(edit, "old_string")?, new: text(edit, "new_string")?, everywhere })
    };
    let edits = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
    let change = if let Some(content) = text(input, "content") {
        Change::Write(content)
    } else if let Some(source) = text(input, "new_source") {
        Change::Cell { replaces: text(input, "cell_id").filter(|_| input["edit_mode"] != "insert"), source }
    } else {
        edits.iter().map(replacement).collect::<Option<_>>().map_or(Change::Unknown, Change::Replace)
    };
    Ok(FileChange { path, change })
}

/// The paths after `@` in a prompt: `@.env`, `@"a name"`, `@.env#L1-3`.
fn mentions(prompt: &str) -> Vec<String> {
    let starts = prompt.match_indices('@').filter(|(at, _)| !prompt[..*at].ends_with(char::is_alphanumeric));
    let path_at = |(at, _): (usize, &str)| {
        let rest = &prompt[at + 1..];
        match rest.strip_prefix('"') {
            Some(quoted) => quoted.split(['"', '\n']).next(),
            None => rest.split(char::is_whitespace).next()?.split(['#', '@']).next(),
        }
        .map(|path| path.trim_end_matches(|last: char| !last.is_alphanumeric() && last != '_').to_owned())
    };
    starts.filter_map(path_at).filter(|path| !path.is_empty()).collect()
}

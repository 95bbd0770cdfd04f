//! A tool that we don't know by name, such as an MCP server's, is taken for what its arguments and its name say.

use serde_json::Value;

use crate::app::event::{Change, FileChange, Replacement, ToolCall};
use crate::app::names::is_in;

// Fields and words are compared in lower case, with no `_` or `-`.
const PATHS: &str = "path paths file files filepath filepaths filename relativepath absolutepath localpath pathinproject \
    notebookpath targetfile targetpath outputpath outputfile source sourcepath attachment attachments";
const DESTINATIONS: &str = "destination destinationpath dest newpath";
const CONTENTS: &str = "content contents text filetext filecontent data body newcontent";
const OLD_TEXTS: &str = "oldstring oldtext oldstr old needle search";
const NEW_TEXTS: &str = "newstring newtext newstr new repl replace replacement";

const SENDS: &str = "send upload publish attach attachment share artifact mail email";
const WRITES: &str = "write edit create update replace append insert patch save put modify set";
const REMOVES: &str = "delete remove move rename truncate";
const READS: &str = "read cat view open head tail";

pub fn call_of(tool: &str, input: &Value) -> ToolCall {
    let words = words_of(tool);
    let says = |verbs: &str| words.iter().any(|word| is_in(&[verbs], word));
    let paths = paths_in(input, PATHS);
    if says(SENDS) {
        return ToolCall::Send { paths };
    }
    let mut changes = changes_in(input, says(WRITES), says(READS));
    let lost = paths.iter().filter(|_| says(REMOVES)).cloned().chain(paths_in(input, DESTINATIONS));
    changes.extend(lost.map(|path| FileChange { path, change: Change::Unknown }));
    match changes.is_empty() {
        false => ToolCall::Change(changes),
        true if says(READS) && !paths.is_empty() => ToolCall::Search { paths, glob: None },
        true => ToolCall::Other { paths },
    }
}

/// The words of `write_file` or `SendUserFile`, without an MCP server's name before them.
fn words_of(tool: &str) -> Vec<String> {
    let own = tool.rsplit("__").next().unwrap_or(tool);
    let spaced = own
        .chars()
        .flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase()));
    String::from_iter(spaced).split(['_', '-']).map(String::from).collect()
}

fn fields<'a>(object: &'a Value, names: &'a str) -> impl Iterator<Item = &'a Value> {
    let is_named = move |name: &str| is_in(&[names], &name.replace(['_', '-'], "").to_lowercase());
    object.as_object().into_iter().flatten().filter(move |(name, _)| is_named(name)).map(|(_, value)| value)
}

fn text(object: &Value, names: &str) -> Option<String> {
    fields(object, names).find_map(Value::as_str).map(String::from)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn paths_in(input: &Value, names: &str) -> Vec<String> {
    let path_of = |item: &Value| item.as_str().map(String::from).or_else(|| text(item, PATHS));
    let paths = fields(input, names).flat_map(items).filter_map(path_of);
    let paths = paths.map(|path| path.strip_prefix("file://").unwrap_or(&path).to_owned());
    paths.filter(|path| !path.is_empty() && !path.contains(['\0', '\n'])).collect()
}

/// A path with new text beside it, in the input itself or in each item of its list of files.
fn changes_in(input: &Value, says_write: bool, says_read: bool) -> Vec<FileChange> {
    let replacement = |edit: &Value| {
        Some(Replacement { old: text(edit, OLD_TEXTS)?, new: text(edit, NEW_TEXTS)?, everywhere: false })
    };
    let change_of = |object: &Value| {
        let edits =
            Vec::from_iter(fields(object, "edits").flat_map(items).chain([object]).filter_map(replacement));
        let change = match text(object, CONTENTS) {
            _ if !edits.is_empty() => Change::Replace(edits),
            // A tool that reads may be given a text to look for.
            Some(content) if says_write || !says_read => Change::Write(content),
            _ if says_write => Change::Unknown,
            _ => return None,
        };
        let path = text(object, PATHS).and(paths_in(object, PATHS).into_iter().next())?;
        Some(FileChange { path, change })
    };
    [input].into_iter().chain(fields(input, "files").flat_map(items)).filter_map(change_of).collect()
}

//! A client's tool call in no client's words, by a table of what it calls its tools and their fields.

pub mod unknown;

use std::ops::Range;

use serde_json::Value;

use super::json::{strings, text};
use super::patch;
use crate::app::event::{Change, FileChange, Replacement, ToolCall};
use crate::app::names::is_in;

/// A client's names for each kind of tool, with spaces between.
pub struct Tools {
    pub command: &'static str,
    pub powershell: &'static str,
    pub read: &'static str,
    pub search: &'static str,
    pub write: &'static str,
    pub edit: &'static str,
    pub patch: &'static str,
    pub fields: Fields,
    /// The lines that a read asks for.
    pub lines: fn(&Value) -> Range<usize>,
    /// Whether a search prints the lines that it finds.
    pub prints_lines: fn(&Value) -> bool,
}

/// The names of the fields that we read. A command's is `command` in every client.
pub struct Fields {
    pub path: &'static str,
    pub content: &'static str,
    pub old: &'static str,
    pub new: &'static str,
    pub everywhere: &'static str,
    pub search_in: &'static str,
    pub glob: &'static str,
    /// Unless the patch is the whole input.
    pub patch: &'static str,
}

impl Fields {
    pub const NONE: Self =
        Self { path: "", content: "", old: "", new: "", everywhere: "", search_in: "", glob: "", patch: "" };
}

impl Tools {
    pub const NONE: Self = Self {
        command: "",
        powershell: "",
        read: "",
        search: "",
        write: "",
        edit: "",
        patch: "",
        fields: Fields::NONE,
        lines: |_| 0..usize::MAX,
        prints_lines: |_| true,
    };

    /// A call that lacks a field is one that the client will reject.
    pub fn call(&self, name: &Value, input: &Value) -> ToolCall {
        let name = name.as_str().unwrap_or_default();
        self.known_call(name, input).unwrap_or_else(|| unknown::call_of(name, input))
    }

    fn known_call(&self, name: &str, input: &Value) -> Option<ToolCall> {
        let (is, fields) = (|names| is_in(&[names], name), &self.fields);
        let path = || text(input, fields.path).filter(|path| !path.is_empty());
        let change = |change| Some(ToolCall::Change(vec![FileChange { path: path()?, change }]));
        if is(self.command) {
            Some(ToolCall::Command { line: text(input, "command")? })
        } else if is(self.powershell) {
            Some(ToolCall::powershell(&text(input, "command")?))
        } else if is(self.read) {
            Some(ToolCall::Read { path: path()?, lines: (self.lines)(input) })
        } else if is(self.search) && (self.prints_lines)(input) {
            Some(ToolCall::Search {
                paths: strings(&input[fields.search_in]),
                glob: text(input, fields.glob),
            })
        } else if is(self.patch) || (is(self.edit) && input.is_string()) {
            Some(ToolCall::Change(patch::changes(input.as_str().or(input[fields.patch].as_str())?)))
        } else if is(self.write) {
            change(text(input, fields.content).map_or(Change::Unknown, Change::Write))
        } else if is(self.edit) {
            let [old, new] = [fields.old, fields.new].map(|field| text(input, field).unwrap_or_default());
            change(Change::Replace(vec![Replacement {
                old,
                new,
                everywhere: input[fields.everywhere] == true,
            }]))
        } else {
            None
        }
    }
}

/// From the `first` line to the `last`, which count from 1. Anything but a positive number is no bound.
pub fn lines(first: &Value, last: &Value) -> Range<usize> {
    let number = |value: &Value| usize::try_from(value.as_u64()?).ok().filter(|&number| number > 0);
    number(first).map_or(0, |first| first - 1)..number(last).unwrap_or(usize::MAX)
}

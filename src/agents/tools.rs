//! A client's tool call in no client's words, by a table of what it calls its tools and their fields.

pub mod unknown;

use std::ops::Range;

use serde_json::Value;

use super::json::{strings, text};
use super::patch;
use crate::app::event::{Change, FileChange, Replacement, ToolCall};
use crate::app::names::is_in;

/// Each tool's names, with spaces between, and then the fields that we read.
pub struct Tools {
    /// Its field is `command` in every client.
    pub command: &'static str,
    /// The field that names a file, in the next three.
    pub path: &'static str,
    pub read: (&'static str, fn(&Value) -> Range<usize>),
    /// The content.
    pub write: (&'static str, &'static str),
    /// The old text, the new one, and the flag that replaces each copy.
    pub edit: (&'static str, [&'static str; 3]),
    /// Where to search, the glob, and whether the call prints lines.
    pub search: (&'static str, [&'static str; 2], fn(&Value) -> bool),
    /// The patch, unless it is the whole input.
    pub patch: (&'static str, &'static str),
}

impl Tools {
    /// A client with nothing but commands.
    pub const SHELL: Self = Self {
        command: "Bash",
        path: "path",
        read: ("", |_| 0..usize::MAX),
        write: ("", ""),
        edit: ("", [""; 3]),
        search: ("", [""; 2], |_| true),
        patch: ("", ""),
    };

    /// A call that lacks a field is one that the client will reject.
    pub fn call(&self, name: &Value, input: &Value) -> ToolCall {
        let name = name.as_str().unwrap_or_default();
        self.known_call(name, input).unwrap_or_else(|| unknown::call_of(name, input))
    }

    fn known_call(&self, name: &str, input: &Value) -> Option<ToolCall> {
        let is = |names| is_in(&[names], name);
        let path = || text(input, self.path).filter(|path| !path.is_empty());
        let change = |change| Some(ToolCall::Change(vec![FileChange { path: path()?, change }]));
        if is(self.command) {
            Some(ToolCall::Command { line: text(input, "command")? })
        } else if is(self.read.0) {
            Some(ToolCall::Read { path: path()?, lines: self.read.1(input) })
        } else if let (names, [paths, glob], prints_lines) = self.search
            && is(names)
        {
            prints_lines(input)
                .then(|| ToolCall::Search { paths: strings(&input[paths]), glob: text(input, glob) })
        } else if is(self.patch.0) || (is(self.edit.0) && input.is_string()) {
            Some(ToolCall::Change(patch::changes(input.as_str().or(input[self.patch.1].as_str())?)))
        } else if is(self.write.0) {
            change(text(input, self.write.1).map_or(Change::Unknown, Change::Write))
        } else if is(self.edit.0) {
            let [old, new, everywhere] = self.edit.1;
            let (old, new) = (text(input, old).unwrap_or_default(), text(input, new).unwrap_or_default());
            change(Change::Replace(vec![Replacement { old, new, everywhere: input[everywhere] == true }]))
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

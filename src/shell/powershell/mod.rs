//! Reads PowerShell into the same calls as Bash, so that no rule needs to know it.
//!
//! A script goes through `skeleton` and `syntax` to become a tree, and `evaluate` walks that. Programs are handed
//! to the walker that reads Bash. A cmdlet first becomes the program that `cmdlets.txt` gives for it.

mod cmdlets;
mod commands;
mod evaluate;
mod launch;
mod listing;
mod operators;
mod skeleton;
mod syntax;
mod templates;
mod value;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::walk::{Walked, Walker};
use super::{Arg, Input, fits};
use syntax::Block;
use value::Value;

/// One run of PowerShell. The folder and the environment are the walker's.
struct Reader<'a> {
    walker: &'a mut Walker,
    variables: BTreeMap<String, Vec<Value>>,
    /// The variables that were made with `@(...)`.
    lists: BTreeSet<String>,
    functions: BTreeMap<String, Arc<Block>>,
}

/// The Bash line that runs a script. All else that deals with a command then needs no second kind.
pub fn as_line(script: &str) -> String {
    let lines = BTreeSet::from_iter(script.lines().map(str::trim));
    let end = (0..)
        .map(|number| format!("END{number}"))
        .find(|end| !lines.contains(end.as_str()))
        .unwrap_or_default();
    format!("pwsh <<'{end}'\n{script}\n{end}\n")
}

/// The line, after the calls that its PowerShell comes down to. For code that looks through a command's words
/// for paths, and knows neither backslashes nor `Set-Location`.
pub fn with_plain_calls<'a>(line: &'a str, cwd: &Path, home: &Path) -> Cow<'a, str> {
    let script = fits("*pwsh*|*powershell*", line).then(|| super::parse(line, cwd, home).ok()).flatten();
    let Some(script) = script else { return line.into() };
    let calls = script.calls.iter().filter(|call| !call.wraps && call.program != "echo");
    let calls = calls.map(|call| format!("{} {}\n", call.program, Arg::join(&call.args).text));
    (String::from_iter(calls) + line).into()
}

fn run(walker: &mut Walker, script: &Arg) -> Walked {
    walker.state.source_from = script.sources.as_slice().into();
    let (variables, lists, functions) = Default::default();
    let mut reader = Reader { walker, variables, lists, functions };
    if let Input::Text(input) = &reader.walker.state.input {
        reader.variables.insert("input".into(), vec![Value::Text((**input).clone())]);
    }
    let values = reader.script(&script.text)?;
    reader.print(&values, reader.walker.state.output.clone())
}

impl Reader<'_> {
    /// In a text that doesn't parse, each command that can be made out counts as a guess.
    fn script(&mut self, text: &str) -> Walked<Vec<Value>> {
        self.walker.spend(text.len())?;
        let (tree, is_valid) = syntax::parse(text, self.walker.deadline)?;
        let outer = self.walker.state.guessed;
        self.walker.state.guessed |= !is_valid;
        let values = self.evaluate(&tree);
        self.walker.state.guessed = outer;
        values
    }
}

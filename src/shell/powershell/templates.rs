//! Turns a cmdlet into what its row in `cmdlets.txt` says that it amounts to.

use super::Reader;
use super::cmdlets::{Bound, Row};
use super::evaluate::in_environment;
use super::value::{Value, joined, with_wildcards};
use crate::app::shell::walk::Walked;
use crate::app::shell::{Arg, Output, UNKNOWN, fits, is_known, locate};

/// Drives that hold no files.
const OTHER_DRIVES: &str = "variable:*|function:*|alias:*|cert:*|hklm:*|hkcu:*";

pub fn given<'a>(bound: &'a Bound, name: &str) -> &'a [Value] {
    bound.get(name).map_or(&[], Vec::as_slice)
}

/// Reads `Name` or `Name=pattern`.
fn holds(condition: &str, bound: &Bound) -> bool {
    let (name, pattern) = condition.split_once('=').unwrap_or((condition, "*"));
    bound.get(name).is_some_and(|values| fits(pattern, &joined(values, " ").text))
}

impl Reader<'_> {
    pub fn cmdlet(
        &mut self,
        row: &Row,
        arguments: Vec<(Option<String>, Vec<Value>)>,
        piped: Option<Vec<Value>>,
    ) -> Walked<Vec<Value>> {
        let mut bound = row.bind(arguments, piped);
        let template = row.templates.split(';').find_map(|template| match template.split_once("? ") {
            Some((condition, rest)) => holds(condition.trim(), &bound).then_some(rest),
            None => Some(template),
        });
        let template = Vec::from_iter(template.unwrap_or_default().split_whitespace());
        let path = given(&bound, "Path").first().map(|path| path.arg().text).unwrap_or_default();
        if template.is_empty() || bound.contains_key("WhatIf") || fits(OTHER_DRIVES, &path) {
            return Ok(Vec::new());
        }
        if let Some(name) = in_environment(&path).filter(|_| template[0] != ":test") {
            return self.on_environment(template[0], name, &bound);
        }
        if template[0] != ":list"
            && ["Filter", "Include", "Exclude"].iter().any(|name| bound.contains_key(name))
        {
            let picked = self.list(&bound)?;
            bound.insert("Path", picked);
        }
        let mut words = Vec::new();
        for word in template.iter().filter(|word| **word != ">null") {
            words.append(&mut self.fill(word, &bound)?);
        }
        let values = match template[0].strip_prefix(':') {
            Some(action) => self.act(action, &words[1..], &bound)?,
            None => self.program(&words, bound.get("Value").map(Vec::as_slice))?,
        };
        Ok(if template.ends_with(&[">null"]) { Vec::new() } else { values })
    }

    /// What a cmdlet for files does on the drive `Env:`.
    fn on_environment(&mut self, action: &str, name: &str, bound: &Bound) -> Walked<Vec<Value>> {
        if fits(":list|:files|cat", action) {
            let name = (!name.is_empty() && !name.contains('*')).then_some(name);
            return self
                .program(&Vec::from_iter(["printenv"].into_iter().chain(name).map(Arg::literal)), None);
        }
        self.set(&format!("env:{name}"), given(bound, "Value").to_vec()).map(|()| Vec::new())
    }

    /// A template's word, once for each value of its parameter.
    fn fill(&mut self, word: &str, bound: &Bound) -> Walked<Vec<Arg>> {
        let Some((start, slot)) = word.split_once(['{', '[']) else {
            return Ok(vec![Arg::literal(word.replace('…', &UNKNOWN.to_string()))]);
        };
        let values = match slot.strip_suffix(']') {
            Some(parts) => self.paths(parts, bound)?,
            None => given(bound, slot.trim_end_matches('}')).iter().map(Value::arg).collect(),
        };
        let with_start =
            |arg: Arg| if start.is_empty() { arg } else { arg.with_text(format!("{start}{}", arg.text)) };
        Ok(values.into_iter().map(with_start).collect())
    }

    /// The paths that `Name` or `Name/../Other` stands for. Of a table, only its files count.
    fn paths(&mut self, parts: &str, bound: &Bound) -> Walked<Vec<Arg>> {
        let mut paths: Vec<Arg> = Vec::new();
        for part in parts.split('/') {
            let ends = given(bound, part).iter().flat_map(|value| match value {
                Value::Table(entries) => {
                    entries.iter().map(|entry| &entry.1).filter(|value| value.is_file()).collect()
                }
                _ => vec![value],
            });
            let ends = if part == ".." {
                vec![Arg::literal(part)]
            } else {
                ends.map(|end| self.path(end)).collect()
            };
            if paths.is_empty() {
                paths = ends;
            } else if let Some(end) = ends.first() {
                for path in &mut paths {
                    self.walker.spend_on([end])?;
                    path.text =
                        format!("{}/{}", path.text.trim_end_matches('/'), end.text.trim_start_matches('/'));
                    *path = with_wildcards(std::mem::take(path));
                }
            }
        }
        Ok(paths)
    }

    /// The actions that no program stands for.
    fn act(&mut self, action: &str, words: &[Arg], bound: &Bound) -> Walked<Vec<Value>> {
        let (input, properties) = (given(bound, "Value"), given(bound, "Property"));
        let texts = || Vec::from_iter(words.iter().cloned().map(Value::Text));
        let first = words.first().map_or("", Arg::as_str);
        match action {
            "text" => return Ok(texts()),
            "files" => return Ok(words.iter().cloned().map(Value::File).collect()),
            "list" => return self.list(bound),
            "where" => return self.narrow(bound),
            "get" => return Ok(self.variable(first)),
            "pass" if holds("First=1", bound) && matches!(input, [Value::Fields(..)]) => {
                return self.element(input, Some(0));
            }
            "pass" if properties.is_empty() => return Ok(input.to_vec()),
            "pass" => return self.pick(input, properties),
            "test" => {
                return Ok(vec![Value::Test {
                    path: locate(&self.walker.state.cwd, first).into(),
                    exists: true,
                }]);
            }
            "run" => return self.script(&Arg::join(words).text),
            "start" => return self.start(bound),
            "show" => self.print(&[input, &texts()].concat(), Output::Terminal)?,
            "set" => self.set(first, input.to_vec())?,
            "cd" | "pushd" | "popd" => self.change_folder(action, words)?,
            _ => unreachable!("a test runs each row"),
        }
        Ok(Vec::new())
    }

    /// What each block makes of each value, or the members of these names.
    fn pick(&mut self, input: &[Value], properties: &[Value]) -> Walked<Vec<Value>> {
        let mut values = Vec::new();
        for property in properties {
            self.spend_on(input)?;
            values.extend(match property {
                Value::Block(block) => self.for_each("_", input.to_vec(), &block.body)?,
                _ => self.member(&property.arg().text.to_lowercase(), input.to_vec(), Vec::new())?,
            });
        }
        Ok(values)
    }

    fn change_folder(&mut self, builtin: &str, folder: &[Arg]) -> Walked {
        let before = self.walker.state.cwd.clone();
        let is_first = self.walker.calls.len() == 1;
        self.walker.start(&[&[Arg::literal(builtin)], folder].concat())?;
        // If the folder is missing, the rest runs where it was. Later on, a call may have made it.
        if is_first && is_known(&self.walker.state.cwd) && !self.walker.state.cwd.is_dir() {
            self.walker.state.cwd = before;
        }
        Ok(())
    }

    /// `Start-Process` joins its arguments with spaces, and the program splits them again.
    fn start(&mut self, bound: &Bound) -> Walked<Vec<Value>> {
        let quoted = |name| joined(given(bound, name), " ").text.replace('\'', "''");
        let arguments = joined(given(bound, "ArgumentList"), " ").text;
        let mut script = format!("& '{}' {arguments}", quoted("Path"));
        if bound.contains_key("RedirectStandardOutput") {
            script += &format!(" > '{}'", quoted("RedirectStandardOutput"));
        }
        let outer = self.walker.state.cwd.clone();
        if let Some(folder) = given(bound, "WorkingDirectory").first() {
            self.walker.state.cwd = locate(&outer, &self.path(folder).text).into();
        }
        let values = self.script(&script);
        self.walker.state.cwd = outer;
        values
    }
}

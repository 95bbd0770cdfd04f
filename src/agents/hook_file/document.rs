//! A parsed settings file: the hooks that it lists, and where.

use anyhow::{Result, anyhow, bail};
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use serde::de::IgnoredAny;

/// One hook, with the event and the matcher of the group that it stands in.
pub struct Listed<'a> {
    pub event: &'a str,
    pub matcher: &'a str,
    pub command: &'a str,
    pub blocks_on_failure: bool,
    pub start: usize,
    /// The index of its group, and its own in that.
    pub position: (usize, usize),
}

pub struct Document<'a> {
    pub text: &'a str,
    pub root: Value<'a>,
}

impl<'a> Document<'a> {
    /// Takes strict JSON only: the client ignores a whole file for one comment or trailing comma.
    pub fn parse(text: &'a str, client: &str) -> Result<Self> {
        let invalid = |line: usize, column: usize| anyhow!("invalid JSON at line {line}, column {column}");
        let loose = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
        if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
            let hint = loose.map(|_| format!(". {client} takes no comments, loose commas or loose quotes"));
            bail!("{}{}", invalid(error.line(), error.column()), hint.unwrap_or_default());
        }
        let parsed = loose.map_err(|error| invalid(error.line_display(), error.column_display()))?;
        let document = Self { text, root: parsed.value.ok_or_else(|| invalid(1, 1))? };
        document.check_shape()?;
        Ok(document)
    }

    /// The client drops every hook of a file in which one group has the wrong shape.
    fn check_shape(&self) -> Result<()> {
        self.require(&self.root, self.root.as_object().is_some(), "an object")?;
        if let Some(hooks) = member(&self.root, "hooks") {
            self.require(hooks, hooks.as_object().is_some(), "an object of hook events")?;
        }
        for (_, groups) in self.events() {
            self.require(groups, groups.as_array().is_some(), "a list of hook groups")?;
            for group in elements(groups) {
                let is_group = member(group, "hooks").and_then(Value::as_array).is_some();
                self.require(group, is_group, "an object with a \"hooks\" list")?;
                for hook in hooks_of(group) {
                    self.require(hook, hook.as_object().is_some(), "an object that describes a hook")?;
                }
            }
        }
        Ok(())
    }

    fn require(&self, value: &Value, holds: bool, expected: &str) -> Result<()> {
        if !holds {
            let before = &self.text[..value.start()];
            let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
            bail!("expected {expected} at line {}, column {column}", before.matches('\n').count() + 1);
        }
        Ok(())
    }

    /// Each event's name, with its list of groups.
    fn events(&self) -> impl Iterator<Item = (&str, &Value<'a>)> {
        let hooks = member(&self.root, "hooks").and_then(Value::as_object);
        hooks.into_iter().flat_map(|hooks| &hooks.properties).map(|event| (event.name.as_str(), &event.value))
    }

    pub fn hooks(&self) -> Vec<Listed<'_>> {
        let mut listed = Vec::new();
        for (event, groups) in self.events() {
            for (group_index, group) in elements(groups).iter().enumerate() {
                let matcher = string(group, "matcher");
                listed.extend(hooks_of(group).iter().enumerate().map(|(index, hook)| Listed {
                    event,
                    matcher,
                    command: string(hook, "command"),
                    blocks_on_failure: string(hook, "onFailure") == "block",
                    start: hook.start(),
                    position: (group_index, index),
                }));
            }
        }
        listed
    }
}

/// Of two properties with one name the client takes the last.
pub fn member<'v, 'a>(object: &'v Value<'a>, name: &str) -> Option<&'v Value<'a>> {
    let mut properties = object.as_object()?.properties.iter();
    properties.rfind(|property| property.name.as_str() == name).map(|property| &property.value)
}

fn string<'v>(object: &'v Value, name: &str) -> &'v str {
    member(object, name).and_then(Value::as_string_lit).map_or("", |string| &string.value)
}

pub fn elements<'v, 'a>(list: &'v Value<'a>) -> &'v [Value<'a>] {
    list.as_array().map_or(&[], |list| &list.elements)
}

fn hooks_of<'v, 'a>(group: &'v Value<'a>) -> &'v [Value<'a>] {
    member(group, "hooks").map_or(&[], elements)
}

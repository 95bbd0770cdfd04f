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
    pub has_args: bool,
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
        document.checked_hooks()?;
        Ok(document)
    }

    pub fn hooks(&self) -> Vec<Listed<'_>> {
        self.checked_hooks().expect("`parse` has checked the shape")
    }

    /// The client drops every hook of a file in which one group has the wrong shape.
    fn checked_hooks(&self) -> Result<Vec<Listed<'_>>> {
        let mut listed = Vec::new();
        self.require(&self.root, Value::as_object, "an object")?;
        let Some(events) = member(&self.root, "hooks") else { return Ok(listed) };
        for event in &self.require(events, Value::as_object, "an object of hook events")?.properties {
            let groups = self.require(&event.value, Value::as_array, "a list of hook groups")?;
            for (group_index, group) in groups.elements.iter().enumerate() {
                let hooks_of = |group| member(group, "hooks")?.as_array();
                let hooks = self.require(group, hooks_of, "an object with a \"hooks\" list")?;
                for (index, hook) in hooks.elements.iter().enumerate() {
                    self.require(hook, Value::as_object, "an object that describes a hook")?;
                    listed.push(Listed {
                        event: event.name.as_str(),
                        matcher: string(group, "matcher"),
                        command: string(hook, "command"),
                        blocks_on_failure: string(hook, "onFailure") == "block",
                        has_args: member(hook, "args").is_some(),
                        start: hook.start(),
                        position: (group_index, index),
                    });
                }
            }
        }
        Ok(listed)
    }

    fn require<'v, T>(
        &self,
        value: &'v Value,
        read: fn(&'v Value<'v>) -> Option<T>,
        expected: &str,
    ) -> Result<T> {
        read(value).ok_or_else(|| {
            let before = &self.text[..value.start()];
            let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
            anyhow!("expected {expected} at line {}, column {column}", before.matches('\n').count() + 1)
        })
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

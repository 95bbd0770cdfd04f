//! The fields of pydantic's settings classes, under their prefix or their aliases.

use std::collections::BTreeMap;

use super::piece::{Piece, Source};
use super::{Read, declared};

/// Each class copies what it inherits.
const MOST_CLASSES: usize = 300;

#[derive(Clone, Default)]
struct Class<'a> {
    name: &'a str,
    is_settings: bool,
    /// Its fields are read under the prefix of the class that extends it.
    is_extended: bool,
    /// Where it is configured. A later place wins.
    configs: Vec<Piece<'a>>,
    /// What follows the colon of each field.
    fields: BTreeMap<&'a str, Piece<'a>>,
}

pub fn read(source: &Source, found: &mut Vec<Read>) {
    let file = source.whole();
    let lines: Vec<Piece> = file.split("\n").collect();
    let mut classes: Vec<Class> = Vec::new();
    for (index, line) in
        lines.iter().enumerate().filter(|(_, line)| line.word() == "class").take(MOST_CLASSES)
    {
        let body = lines[index + 1..].iter().take_while(|inner| indent(**inner) > indent(*line));
        let class = Class::read(line.skip("class".len()), &body.copied().collect::<Vec<_>>(), &mut classes);
        classes.push(class);
    }
    let is_version_1 = !file.has("pydantic_settings");
    for class in classes.iter().filter(|class| class.is_settings && !class.is_extended) {
        class.variables(is_version_1, found);
    }
}

fn indent(line: Piece) -> usize {
    line.before().bytes().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

impl<'a> Class<'a> {
    fn read(head: Piece<'a>, body: &[Piece<'a>], earlier: &mut [Self]) -> Self {
        let mut class = Self { name: head.word(), ..Self::default() };
        let bases = head.skip(class.name.len()).inside("(");
        let mut has_foreign_base = false;
        for base in bases.iter().flat_map(|bases| bases.split(",")).collect::<Vec<_>>().into_iter().rev() {
            class.is_settings |= base.has("BaseSettings");
            match earlier.iter_mut().rfind(|parent| parent.name == base.word()) {
                Some(parent) => class.inherit(parent),
                None => has_foreign_base |= base.word().contains("Settings"),
            }
        }
        class.configs.extend(bases);
        let mut in_config = false;
        for &line in body {
            let is_member = indent(line) == indent(body[0]);
            if is_member {
                in_config = line.word() == "model_config" || line.word() == "class" && line.has("Config");
            }
            match line.skip(line.word().len()).strip(":") {
                _ if in_config => class.configs.push(line),
                Some(field) if is_member && !field.text.is_empty() => {
                    _ = class.fields.insert(line.word(), field)
                }
                // A plain assignment gives an inherited field a default.
                _ if is_member => _ = class.fields.remove(line.word()),
                _ => {}
            }
        }
        // What another file's class sets is unknown, unless this one sets the prefix itself.
        class.is_settings |= has_foreign_base && class.option("env_prefix").is_some();
        class
    }

    fn inherit(&mut self, parent: &mut Self) {
        parent.is_extended = true;
        self.is_settings |= parent.is_settings;
        self.configs.retain(|own| parent.configs.iter().all(|other| other.at != own.at));
        self.configs.extend(&parent.configs);
        self.fields.extend(&parent.fields);
    }

    fn option(&self, name: &'a str) -> Option<Piece<'a>> {
        let in_dictionary = |config: Piece<'a>| config.assigned("model_config")?.inside("{")?.item(name, ":");
        self.configs.iter().rev().find_map(|&config| config.assigned(name).or_else(|| in_dictionary(config)))
    }

    fn variables(&self, is_version_1: bool, found: &mut Vec<Read>) {
        let is_spelled_out = |config: &Piece| {
            let made = config.assigned("model_config");
            made.is_none_or(|made| {
                made.text.starts_with('{') || made.has("SettingsConfigDict") || made.has("ConfigDict")
            })
        };
        let prefix = self.option("env_prefix").map_or(Some(""), Piece::first_literal);
        let is_computed =
            self.option("alias_generator").is_some() || !self.configs.iter().all(is_spelled_out);
        let Some(prefix) = prefix.filter(|_| !is_computed) else { return };
        let keeps_case = self.option("case_sensitive").is_some_and(|value| value.word() == "True");
        let delimiter = self.option("env_nested_delimiter").and_then(Piece::first_literal);
        for (name, &field) in &self.fields {
            let kind = field.split("=").next().unwrap_or(field);
            // A class of settings reads its own variables.
            if name.starts_with('_') || kind.has("ClassVar") || kind.word().ends_with("Settings") {
                continue;
            }
            let mut names = aliases(field).unwrap_or_else(|| vec![format!("{prefix}{name}")]);
            if !keeps_case {
                names = names
                    .iter()
                    .flat_map(|name| [name.to_uppercase(), name.to_lowercase(), name.clone()])
                    .collect();
            }
            let Some(first) = names.first().cloned() else { continue };
            names.extend(delimiter.map(|delimiter| format!("{first}{delimiter}*")));
            let may_be_none = is_version_1 && (kind.has("Optional") || kind.has("None"));
            found.push(Read {
                other_names: names,
                ..declared(first, field.at, may_be_none || has_default(field))
            });
        }
    }
}

/// The names that stand in place of the field's own. One that is computed is left out.
fn aliases(field: Piece) -> Option<Vec<String>> {
    let options = field.calls("Field").next()?;
    let alias = ["validation_alias", "env", "alias"].iter().find_map(|name| options.item(name, "="))?;
    let choices = alias
        .calls("AliasChoices")
        .next()
        .or_else(|| ["[", "(", "{"].iter().find_map(|open| alias.inside(open)));
    Some(choices.unwrap_or(alias).split(",").filter_map(Piece::literal).map(String::from).collect())
}

fn has_default(field: Piece) -> bool {
    let is_given = |(name, value): (&str, Piece)| {
        matches!(name, "" | "default" | "default_factory") && value.text != "..."
    };
    let value = field.split("=").nth(1).filter(|value| value.text != "..." && !value.has("Field"));
    value.is_some() || field.calls("Field").any(|options| options.items("=").any(is_given))
}

//! Reads agents' settings. A file that is missing is empty, and one that can't be read stops the run, since
//! it may name another address.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use cc_redact_redactors::{Format, scan};
use serde_json::{Value, json};

use crate::app::message::printable;
use crate::app::store::files;

pub fn name_of(file: &Path) -> String {
    printable(&file.to_string_lossy())
}

pub fn text(file: &Path) -> Result<String> {
    match files::read_text(file) {
        Err(error) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {
            Ok(String::new())
        }
        read => read.with_context(|| format!("can't read {}", name_of(file))),
    }
}

pub fn json(file: &Path) -> Result<Value> {
    parse_json(&name_of(file), &text(file)?)
}

/// An object, from JSON that may have comments. A parser's own message could quote the text.
pub fn parse_json(name: &str, text: &str) -> Result<Value> {
    match jsonc_parser::parse_to_serde_value(text, &Default::default()) {
        Ok(Value::Null) => Ok(json!({})),
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(anyhow!("{name} isn't a JSON object")),
        Err(error) => Err(anyhow!("{name} isn't valid JSON (line {})", error.line_display())),
    }
}

pub fn variables(file: &Path) -> Result<BTreeMap<String, String>> {
    let scanned =
        scan(Format::Env, &text(file)?).ok().with_context(|| format!("{} is too large", name_of(file)))?;
    let entries = scanned.entries.into_iter().filter(|entry| !entry.commented);
    Ok(entries.map(|entry| (entry.key.name().to_owned(), entry.value.expose().to_owned())).collect())
}

pub fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// Lays a stronger layer of settings over a weaker one.
pub fn merge(weaker: &mut Value, stronger: Value) {
    match (weaker, stronger) {
        (Value::Object(weaker), Value::Object(stronger)) => {
            stronger
                .into_iter()
                .for_each(|(key, value)| merge(weaker.entry(key).or_insert(Value::Null), value));
        }
        (weaker, stronger) => *weaker = stronger,
    }
}

pub fn is_on(value: &str) -> bool {
    ["1", "true", "yes", "on"].iter().any(|on| value.trim().eq_ignore_ascii_case(on))
}

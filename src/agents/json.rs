//! The client's JSON, as JavaScript writes it.

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

pub fn parse(input: &[u8]) -> Result<Value> {
    let request = parse_value(input).map_err(|error| {
        anyhow!("the hook's input isn't valid JSON (line {}, column {})", error.line(), error.column())
    })?;
    ensure!(request.is_object(), "the hook's input isn't a JSON object");
    Ok(request)
}

pub fn parse_value(input: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(input)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(input))))
}

/// JavaScript can cut a string in the middle of an emoji, and serde_json rejects the half.
pub fn without_lone_surrogates(text: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(backslash) = rest.find('\\') {
        let (plain, escape) = rest.split_at(backslash);
        mended.push_str(plain);
        let (length, replacement) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
            (Some(0xd800..0xe000), _) => (6, Some("\u{fffd}")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        mended.push_str(replacement.unwrap_or(&escape[..length]));
        rest = &escape[length..];
    }
    mended + rest
}

/// The strings of a tool's output, in a fixed order. Images and PDFs are left out: they aren't text.
pub fn texts_in(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(texts_in).collect(),
        Value::Object(fields) => {
            let kind = fields.get("type");
            let is_media =
                kind.is_some() && (fields.contains_key("mimeType") || fields.contains_key("media_type"));
            let is_picture = fields.get("isImage") == Some(&Value::Bool(true));
            let is_text = |name: &str| {
                !(matches!(name, "base64" | "blob" | "inlineData")
                    || (is_media && name == "data")
                    || (is_picture && name == "stdout"))
            };
            fields
                .iter_mut()
                .filter(|(name, _)| is_text(name))
                .flat_map(|(_, field)| texts_in(field))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Moves those strings out.
pub fn take_texts(value: &mut Value) -> Vec<String> {
    texts_in(value).into_iter().map(std::mem::take).collect()
}

/// Puts them back, each in its changed form where it has one.
pub fn refilled(mut value: Value, mut texts: Vec<String>, changed: &mut Vec<(usize, String)>) -> Value {
    changed.drain(..).for_each(|(index, text)| texts[index] = text);
    texts_in(&mut value).into_iter().zip(texts).for_each(|(place, text)| *place = text);
    value
}

pub fn text(object: &Value, field: &str) -> Option<String> {
    object[field].as_str().map(String::from)
}

/// One string, or a list of them.
pub fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(String::from).collect()
}

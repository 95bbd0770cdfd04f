//! Adds items to JSON text and cuts them out again, leaving every other byte as it is.

use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

/// New text for a part of the old.
pub struct Splice {
    pub span: Range<usize>,
    pub text: String,
}

/// Applies splices that don't overlap.
pub fn apply(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| splice.span.start);
    let mut result = text.to_owned();
    splices.into_iter().rev().for_each(|splice| result.replace_range(splice.span, &splice.text));
    result
}

pub fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// Where an object's properties or a list's elements lie.
pub fn items(container: &Value) -> Vec<Range<usize>> {
    match container {
        Value::Object(object) => object.properties.iter().map(span).collect(),
        Value::Array(list) => list.elements.iter().map(span).collect(),
        _ => Vec::new(),
    }
}

/// What lies between a container's brackets.
pub fn inside(container: &Value) -> Range<usize> {
    container.start() + 1..container.end() - 1
}

/// Cuts out the items marked as doomed, each with one comma. At least one item must stay.
pub fn cut(items: &[Range<usize>], doomed: &[bool]) -> Vec<Splice> {
    let first_kept = doomed.iter().position(|doomed| !doomed).unwrap_or(0);
    let with_comma = |index: usize| match index < first_kept {
        true => items[index].start..items[index + 1].start,
        false => items[index - 1].end..items[index].end,
    };
    let doomed = (0..items.len()).filter(|&index| doomed[index]);
    doomed.map(|index| Splice { span: with_comma(index), text: String::new() }).collect()
}

/// The way in which a document is laid out, so that additions look like the rest.
pub struct Layout<'a> {
    text: &'a str,
    newline: &'static str,
    indent: &'a str,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str, root: &Value) -> Self {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let (newline, indent) = match items(root).first() {
            None => (newline, "  "),
            Some(_) if !text[span(root)].contains('\n') => ("", ""),
            Some(first) => (newline, indent_at(text, first.start)),
        };
        Self { text, newline, indent }
    }

    /// Adds `value` at the end of `container`, under `key` if that is an object.
    pub fn append(&self, container: &Value, key: Option<&str>, value: &impl Serialize) -> Splice {
        let margin = indent_at(self.text, container.start());
        let newline = self.newline;
        match items(container).last() {
            Some(last) => {
                let margin = match self.text[container.start()..last.start].contains('\n') {
                    true => indent_at(self.text, last.start).to_owned(),
                    false => format!("{margin}{}", self.indent),
                };
                Splice { span: last.end..last.end, text: format!(",{}", self.item(key, value, &margin)) }
            }
            None => {
                let item = self.item(key, value, &format!("{margin}{}", self.indent));
                Splice { span: inside(container), text: format!("{item}{newline}{margin}") }
            }
        }
    }

    /// An item on lines of its own, each starting with `margin`.
    fn item(&self, key: Option<&str>, value: &impl Serialize, margin: &str) -> String {
        let mut json = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent.as_bytes());
        value.serialize(&mut Serializer::with_formatter(&mut json, formatter)).expect("plain data");
        let label = key.map(|key| format!("\"{key}\": ")).unwrap_or_default();
        let line_start =
            if self.newline.is_empty() { String::new() } else { format!("{}{margin}", self.newline) };
        format!("\n{label}{}", String::from_utf8_lossy(&json)).replace('\n', &line_start)
    }
}

/// The blanks that start the line on which `offset` lies.
fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |end| end + 1)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

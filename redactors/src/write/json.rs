//! The groups of a JSON text.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::flow;
use super::splice::{self, Splice};
use super::tree::{Node, Shape};
use crate::{Format, KeyPath};

/// The error is an offset. The scanner has already bounded the depth.
pub fn nodes(text: &str) -> Result<Vec<Node>, usize> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    let mut nodes = Vec::new();
    if let Some(root) = parsed.map_err(|error| error.range().start)?.value {
        collect(&mut nodes, &root, KeyPath::default(), root.start(), None);
    }
    Ok(nodes)
}

fn collect(nodes: &mut Vec<Node>, value: &Value, path: KeyPath, start: usize, parent: Option<usize>) {
    let shape = match value {
        Value::Object(_) => Shape::Braces,
        Value::Array(_) => Shape::Brackets,
        _ => Shape::Scalar,
    };
    let own = Some(nodes.len());
    nodes.push(Node { path: path.clone(), start, value: value.start()..value.end(), shape, parent });
    for member in value.as_object().iter().flat_map(|object| &object.properties) {
        collect(nodes, &member.value, path.child(member.name.as_str()), member.start(), own);
    }
    for (index, item) in value.as_array().iter().flat_map(|array| &array.elements).enumerate() {
        collect(nodes, item, path.item(index), item.start(), own);
    }
}

/// The first key of a text that has no value yet.
pub fn first(text: &str, names: &[&str], spelled: &str) -> Splice {
    let member = format!("  {}", flow::member(Format::Json, names, spelled));
    splice::add_lines(text, text.len(), &["{".to_owned(), member, "}".to_owned()])
}

//! The groups of an HCL text, and its spelling of names and strings.

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Body, Structure};

use super::tree::{Node, Shape};
use super::typed;
use crate::KeyPath;

/// The error is an offset.
pub fn nodes(text: &str) -> Result<Vec<Node>, usize> {
    let root = hcl_edit::parser::parse_body(text).map_err(|error| error.location().offset())?;
    let mut nodes =
        vec![Node { path: KeyPath::default(), start: 0, value: 0..0, shape: Shape::Table, parent: None }];
    body(&mut nodes, &root, 0);
    Ok(nodes)
}

fn body(nodes: &mut Vec<Node>, members: &Body, group: usize) {
    let (above, parent) = (nodes[group].path.clone(), Some(group));
    for member in members {
        let span = member.span().unwrap_or_default();
        match member {
            Structure::Attribute(pair) => {
                value(nodes, &pair.value, above.child(&pair.key), start(&pair.key), group)
            }
            Structure::Block(block) => {
                let (mut path, start) = (above.child(&block.ident), start(&block.ident));
                for label in &block.labels {
                    nodes.push(Node {
                        path: path.clone(),
                        start,
                        value: start..start,
                        shape: Shape::Implied,
                        parent,
                    });
                    path = path.child(label.as_str());
                }
                nodes.push(Node { path, start, value: start..span.end, shape: Shape::Braces, parent });
                body(nodes, &block.body, nodes.len() - 1);
            }
        }
    }
}

fn value(nodes: &mut Vec<Node>, written: &Expression, path: KeyPath, key_start: usize, group: usize) {
    let shape = match written {
        Expression::Object(_) => Shape::Braces,
        Expression::Array(_) => Shape::Brackets,
        _ => Shape::Scalar,
    };
    let (own, span) = (nodes.len(), written.span().unwrap_or_default());
    nodes.push(Node { path: path.clone(), start: key_start, value: span, shape, parent: Some(group) });
    for (key, member) in written.as_object().into_iter().flatten() {
        let name = match key {
            ObjectKey::Ident(name) => name.to_string(),
            ObjectKey::Expression(Expression::String(name)) => name.value().clone(),
            ObjectKey::Expression(other) => other.to_string(),
        };
        value(nodes, member.expr(), path.child(name.trim()), start(key), own);
    }
    for (index, item) in written.as_array().into_iter().flatten().enumerate() {
        value(nodes, item, path.item(index), start(item), own);
    }
}

fn start(written: &impl Span) -> usize {
    written.span().map_or(0, |span| span.start)
}

/// A string in which nothing is a template.
pub fn quoted(value: &str) -> String {
    typed::quoted(value).replace("${", "$${").replace("%{", "%%{")
}

pub fn name(name: &str) -> String {
    // As an object's first key, a bare `for` would start a loop.
    if hcl_edit::Ident::try_new(name).is_ok() && name != "for" { name.to_owned() } else { quoted(name) }
}

//! The groups of a TOML text, and where a new key goes among its tables.

use toml_edit::{Document, Item, Table, TableLike, Value};

use super::splice::{self, Splice};
use super::tree::{Gap, Node, Shape, members};
use super::{flow, typed};
use crate::{Format, KeyPath, lines};

struct Walk<'a> {
    text: &'a str,
    nodes: Vec<Node>,
}

/// The error is an offset.
pub fn nodes(text: &str) -> Result<Vec<Node>, usize> {
    let document = Document::parse(text).map_err(|error| error.span().map_or(0, |span| span.start))?;
    let root = Node { path: KeyPath::default(), start: 0, value: 0..0, shape: Shape::Table, parent: None };
    let mut walk = Walk { text, nodes: vec![root] };
    walk.members(document.as_table(), &KeyPath::default(), 0);
    Ok(walk.nodes)
}

impl Walk<'_> {
    fn members(&mut self, table: &dyn TableLike, path: &KeyPath, group: usize) {
        for (name, item) in table.iter() {
            let path = path.child(name);
            let key_start = table.key(name).and_then(|key| key.span()).map_or(0, |span| span.start);
            match item {
                _ if item.as_table_like().is_some_and(TableLike::is_dotted) => {
                    self.push(&path, Shape::Dotted, 0, group);
                    item.as_table_like().into_iter().for_each(|dotted| self.members(dotted, &path, group));
                }
                Item::Table(table) => self.table(table, &path, group),
                Item::ArrayOfTables(tables) => {
                    let own = self.push(&path, Shape::Tables, 0, group);
                    tables
                        .iter()
                        .enumerate()
                        .for_each(|(index, table)| self.table(table, &path.item(index), own));
                }
                Item::Value(value) => self.value(value, &path, Some(self.start_of_dotted(key_start)), group),
                Item::None => {}
            }
        }
    }

    fn table(&mut self, table: &Table, path: &KeyPath, group: usize) {
        let shape = if table.is_implicit() { Shape::Implied } else { Shape::Table };
        let own = self.push(path, shape, table.span().map_or(0, |span| span.start), group);
        self.members(table, path, own);
    }

    fn value(&mut self, value: &Value, path: &KeyPath, key_start: Option<usize>, group: usize) {
        let span = value.span().unwrap_or_default();
        let shape = match value {
            Value::InlineTable(_) => Shape::Braces,
            Value::Array(_) => Shape::Brackets,
            _ => Shape::Scalar,
        };
        let own = self.push(path, shape, key_start.unwrap_or(span.start), group);
        self.nodes[own].value = span;
        value.as_inline_table().into_iter().for_each(|table| self.members(table, path, own));
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.value(item, &path.item(index), None, own);
        }
    }

    fn push(&mut self, path: &KeyPath, shape: Shape, start: usize, group: usize) -> usize {
        self.nodes.push(Node { path: path.clone(), start, value: start..start, shape, parent: Some(group) });
        self.nodes.len() - 1
    }

    /// Where `a.b.c` starts, from where `c` does.
    fn start_of_dotted(&self, last_name: usize) -> usize {
        let before = self.text[..last_name].rfind(['\n', '{', ',']);
        lines::skip_blanks(self.text, before.map_or(0, |at| at + 1))
    }
}

pub fn dotted(names: &[&str]) -> String {
    let is_bare = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let spelled = names.iter().map(|&name| if is_bare(name) { name.to_owned() } else { typed::quoted(name) });
    spelled.collect::<Vec<_>>().join(".")
}

pub fn add(mut gap: Gap, spelled: &str) -> Vec<Splice> {
    let (text, nodes) = (gap.text, gap.nodes);
    let node = &nodes[gap.group];
    let line = |names: &[&str]| flow::member(Format::Toml, names, spelled);
    if node.shape == Shape::Implied || node.parent.is_none() && gap.names.len() > 1 {
        let (tables, name) = gap.names.split_at(gap.names.len() - 1);
        return vec![splice::add_section(text, &dotted(&[&names_of(node), tables].concat()), line(name))];
    }
    if let (Shape::Dotted, Some(parent)) = (node.shape, node.parent) {
        gap.names.splice(0..0, names_of(node).split_off(nodes[parent].path.names().count()));
        gap.group = parent;
    }
    let table = &nodes[gap.group];
    if table.shape == Shape::Braces {
        return flow::add(Format::Toml, &gap, spelled);
    }
    let last = members(nodes, gap.group).pop();
    let is_last_table = !nodes.iter().any(|other| {
        other.shape == Shape::Table
            && other.parent.is_some()
            && (table.parent.is_none() || other.start > table.start)
    });
    let at = match last {
        _ if is_last_table => text.len(),
        Some(last) => lines::next(text, last.value.end),
        None if table.parent.is_some() => lines::next(text, table.start),
        // `#:schema` must stay first.
        None if text.starts_with("#:") => lines::next(text, 0),
        None => 0,
    };
    let indent = last.map_or("", |last| splice::indent(text, last.start));
    vec![splice::add_lines(text, at, &[format!("{indent}{}", line(&gap.names))])]
}

/// The names of a node's path, outermost first.
fn names_of(node: &Node) -> Vec<&str> {
    Vec::from_iter(node.path.names()).into_iter().rev().collect()
}

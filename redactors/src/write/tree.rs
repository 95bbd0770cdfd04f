//! Finds a key's place in JSON, YAML, TOML or HCL. The scanners know values, and this knows the groups around them.

use std::ops::Range;

use super::splice::{self, Proposal, Splice};
use super::typed::{self, Typing};
use super::{Document, Key, Refusal, flow, hcl, json, toml, yaml};
use crate::scan::Stop;
use crate::{Entry, Format, KeyPath, Kind, Limit, lines};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    /// A scalar with a tag that is no plain type.
    Tagged,
    Braces,
    Brackets,
    /// YAML's indented mapping.
    Mapping,
    /// YAML's list with dashes.
    Dashes,
    /// A TOML table with a header, or the root.
    Table,
    /// A TOML table that only the headers of its tables imply, or what stands before an HCL block's label.
    Implied,
    /// A TOML table that dotted keys imply. Its members count as its parent's.
    Dotted,
    Tables,
}

impl Shape {
    /// A TOML table, whose members needn't be written in one place.
    fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Implied | Self::Dotted | Self::Tables)
    }
}

pub struct Node {
    pub path: KeyPath,
    /// Where its key starts, or its value if it has no key.
    pub start: usize,
    pub value: Range<usize>,
    pub shape: Shape,
    pub parent: Option<usize>,
}

/// A key that the text lacks: the nearest group that it has, and the names below that.
pub struct Gap<'a> {
    pub text: &'a str,
    pub nodes: &'a [Node],
    pub group: usize,
    pub names: Vec<&'a str>,
}

/// Each parent comes before its members.
pub fn nodes(document: &Document) -> Result<Vec<Node>, Refusal> {
    let nodes = match document.format {
        Format::Json => json::nodes(document.text).map_err(Stop::Syntax),
        Format::Toml => toml::nodes(document.text).map_err(Stop::Syntax),
        Format::Hcl => hcl::nodes(document.text).map_err(Stop::Syntax),
        _ => yaml::nodes(document.text),
    };
    nodes.map_err(|stop| match stop {
        Stop::Syntax(at) => Refusal::Syntax(lines::number(document.text, at)),
        Stop::TooDeep => Refusal::Limit(Limit::Depth),
    })
}

/// The members of a group that are written inside it, in the order of the text.
pub fn members(nodes: &[Node], group: usize) -> Vec<&Node> {
    let mut members: Vec<_> =
        nodes.iter().filter(|node| node.parent == Some(group) && !node.shape.is_table()).collect();
    members.sort_by_key(|node| node.start);
    members
}

pub fn set(document: &Document, key: &Key, value: &str, typing: Typing) -> Result<Vec<Proposal>, Refusal> {
    let (format, text, nodes) = (document.format, document.text, nodes(document)?);
    let found = matching(&nodes, key, |_| true)?;
    let entries: Vec<&Entry> = document.find(key).into_iter().map(|(_, entry)| entry).collect();
    let old = entries.last().map(|entry| (entry.kind, &text[entry.span.clone()]));
    let literal = typed::literal(format, key, value, typing, old)?;
    let kind = literal.as_ref().map_or(Kind::Text, |(kind, _)| *kind);
    let spell = |group: Option<usize>, may_be_bare: bool| match &literal {
        Some((_, bare)) => bare.clone(),
        None if format == Format::Yaml && may_be_bare => yaml::spell(
            value,
            group.is_some_and(|group| matches!(nodes[group].shape, Shape::Braces | Shape::Brackets)),
        ),
        None if format == Format::Hcl => hcl::quoted(value),
        None => typed::quoted(value),
    };
    let mut ways = Vec::new();
    for may_be_bare in [true, false] {
        if found.is_empty() {
            ways.extend(added(document, &nodes, key, |group| spell(group, may_be_bare))?);
        } else {
            let replace = |node: &&Node| replaced(document, node, &entries, spell(node.parent, may_be_bare));
            ways.push(found.iter().map(replace).collect::<Result<_, _>>()?);
        }
    }
    Ok(ways.into_iter().map(|splices| Proposal { splices, kind, caveat: None }).collect())
}

pub fn unset(
    document: &Document,
    key: &Key,
    is_chosen: impl Fn(usize) -> bool,
) -> Result<Vec<Splice>, Refusal> {
    let (text, nodes) = (document.text, nodes(document)?);
    let mut splices = Vec::new();
    for node in matching(&nodes, key, |node| is_chosen(node.value.start))? {
        let Some(group) = node.parent else { continue };
        match nodes[group].shape {
            _ if node.shape.is_table() => return Err(Refusal::IsGroup),
            Shape::Braces | Shape::Brackets => {
                splices.extend(flow::remove(text, &members(&nodes, group), node))
            }
            Shape::Mapping | Shape::Dashes => splices.push(yaml::remove(text, &nodes, group, node)),
            _ => splices.push(splice::without_lines(text, node.start..node.value.end)),
        }
    }
    Ok(splices)
}

/// Several nodes match only where the very same key is repeated.
fn matching<'a>(
    nodes: &'a [Node],
    key: &Key,
    is_chosen: impl Fn(&Node) -> bool,
) -> Result<Vec<&'a Node>, Refusal> {
    let mut found: Vec<&Node> = nodes.iter().filter(|node| key.is(&node.path)).collect();
    super::within_repeats(found.len())?;
    found.retain(|node| is_chosen(node));
    let root_of = |node: &Node| std::iter::successors(node.parent, |&group| nodes[group].parent).last();
    if found.iter().any(|node| node.path != found[0].path) {
        Err(Refusal::Ambiguous)
    } else if found.iter().any(|node| root_of(node) != root_of(found[0])) {
        Err(Refusal::SeveralDocuments)
    } else {
        Ok(found)
    }
}

fn replaced(
    document: &Document,
    node: &Node,
    entries: &[&Entry],
    spelled: String,
) -> Result<Splice, Refusal> {
    match node.shape {
        Shape::Scalar if document.format == Format::Yaml => {
            Ok(yaml::replace(document.text, node, entries, &spelled))
        }
        Shape::Scalar => Ok(splice::replace(node.value.clone(), spelled)),
        Shape::Tagged => Err(Refusal::Tagged),
        _ => Err(Refusal::IsGroup),
    }
}

/// The ways to add a key, best first.
fn added(
    document: &Document,
    nodes: &[Node],
    key: &Key,
    spell: impl Fn(Option<usize>) -> String,
) -> Result<Vec<Vec<Splice>>, Refusal> {
    let (format, text) = (document.format, document.text);
    if nodes.iter().filter(|node| node.parent.is_none()).count() > 1 {
        return Err(Refusal::SeveralDocuments);
    }
    let above =
        nodes.iter().enumerate().filter_map(|(index, node)| Some((index, key.rest_after(&node.path)?)));
    let nearest = above.rev().min_by_key(|(_, rest)| rest.len());
    let rest = nearest.map_or(&key.parts[..], |(_, rest)| rest);
    if rest.iter().any(|part| part.name.is_empty() || !part.is_quoted && part.name.contains('=')) {
        return Err(Refusal::BadKey);
    }
    let names: Vec<&str> = rest.iter().map(|part| &*part.name).collect();
    let Some((group, _)) = nearest else {
        let first = if format == Format::Json { json::first } else { yaml::first };
        return Ok(vec![vec![first(text, &names, &spell(None))]]);
    };
    let (node, spelled) = (&nodes[group], spell(Some(group)));
    let is_null = matches!(&text[node.value.clone()], "" | "~" | "null");
    if matches!(node.shape, Shape::Brackets | Shape::Dashes)
        && names[0].parse() != Ok(members(nodes, group).len())
    {
        return Err(Refusal::NoSuchItem);
    }
    let gap = Gap { text, nodes, group, names };
    match (node.shape, format) {
        (Shape::Tables, _) => Err(Refusal::NoSuchItem),
        (Shape::Scalar, Format::Json | Format::Hcl) if is_null => {
            Ok(vec![vec![splice::replace(node.value.clone(), flow::group(format, &gap.names, &spelled))]])
        }
        (Shape::Scalar, Format::Yaml) if is_null => Ok(vec![yaml::fill(&gap, &spelled)]),
        (Shape::Scalar | Shape::Tagged, _) => Err(Refusal::BelowValue),
        (Shape::Braces | Shape::Brackets, _) => Ok(vec![flow::add(format, &gap, &spelled)]),
        (Shape::Mapping | Shape::Dashes, _) => Ok(yaml::add(&gap, &spelled)),
        (Shape::Implied, Format::Hcl) => Err(Refusal::NotExact),
        (Shape::Table, Format::Hcl) => {
            Ok(vec![vec![splice::add_lines(text, text.len(), &[flow::member(format, &gap.names, &spelled)])]])
        }
        (Shape::Table | Shape::Implied | Shape::Dotted, _) => Ok(vec![toml::add(gap, &spelled)]),
    }
}

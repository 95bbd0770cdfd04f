//! The groups of a YAML text, its quoting, and changes to its indented forms.

use std::ops::Range;

use granit_parser::{Event, ScalarStyle, StructureStyle};

use super::splice::{self, Splice};
use super::tree::{Gap, Node, Shape, members};
use super::{flow, typed};
use crate::scan::Stop;
use crate::yaml::{Tag, events, scalar};
use crate::{Entry, Format, KeyPath, lines};

const INDENT: &str = "  ";

/// A group that is being read.
struct Open {
    node: usize,
    items: usize,
    /// In a mapping, the key whose value comes next.
    key: Option<(String, Range<usize>)>,
}

struct Walk<'a> {
    text: &'a str,
    nodes: Vec<Node>,
    open: Vec<Open>,
}

/// A group in the place of a key is an error, since no path names what is in it.
pub fn nodes(text: &str) -> Result<Vec<Node>, Stop> {
    let mut walk = Walk { text, nodes: Vec::new(), open: Vec::new() };
    for event in events(text) {
        let (event, span, tag) = event?;
        walk.event(event, span, tag)?;
    }
    // A lone `---` has no value yet.
    if walk.nodes.len() == 1 && walk.nodes[0].value.is_empty() {
        walk.nodes.clear();
    }
    Ok(walk.nodes)
}

impl Walk<'_> {
    fn event(&mut self, event: Event, span: Range<usize>, tag: Tag) -> Result<(), Stop> {
        match event {
            Event::Scalar { value, .. } if self.expects_key() => self.key(&value, span),
            Event::Alias { .. } | Event::UnresolvedAlias { .. } if self.expects_key() => {
                self.key(&self.text[span.clone()], span)
            }
            Event::MappingStart { .. } | Event::SequenceStart { .. } if self.expects_key() => {
                return Err(Stop::Syntax(span.start));
            }
            Event::Scalar { value, style, .. } => self.scalar(&value, style, span, tag),
            Event::Alias { .. } | Event::UnresolvedAlias { .. } => self.push(Shape::Scalar, span),
            Event::MappingStart { style: StructureStyle::Flow, .. } => self.enter(Shape::Braces, span),
            Event::MappingStart { .. } => self.enter(Shape::Mapping, span),
            Event::SequenceStart { style: StructureStyle::Flow, .. } => self.enter(Shape::Brackets, span),
            Event::SequenceStart { .. } => self.enter(Shape::Dashes, span),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => self.leave(span),
            _ => {}
        }
        Ok(())
    }

    fn expects_key(&self) -> bool {
        let is_mapping = |open: &Open| matches!(self.nodes[open.node].shape, Shape::Mapping | Shape::Braces);
        self.open.last().is_some_and(|open| is_mapping(open) && open.key.is_none())
    }

    fn key(&mut self, name: &str, span: Range<usize>) {
        self.open.last_mut().into_iter().for_each(|open| open.key = Some((name.to_owned(), span.clone())));
    }

    fn scalar(&mut self, value: &str, style: ScalarStyle, span: Range<usize>, tag: Tag) {
        let text = self.text;
        let is_plain_type =
            |tag: &Range<usize>| matches!(&text[tag.clone()], "!!str" | "!!int" | "!!float" | "!!bool");
        let span = match style {
            ScalarStyle::Plain { implicit: true, .. } => return self.blank(span.start, tag),
            ScalarStyle::Literal { syntax, .. } | ScalarStyle::Folded { syntax, .. } => {
                scalar::block(text, KeyPath::default(), value, span, syntax).span
            }
            _ => span,
        };
        self.push(
            if tag.is_none_or(|tag| is_plain_type(&tag)) { Shape::Scalar } else { Shape::Tagged },
            span,
        );
    }

    /// A value that isn't written lies after its colon and its anchor. A tag alone is taken for the value.
    fn blank(&mut self, at: usize, tag: Tag) {
        let text = self.text;
        let key_end = self.open.last().and_then(|open| open.key.as_ref()).map(|(_, key)| key.end);
        let colon =
            key_end.map(|end| lines::skip_blanks(text, end)).filter(|&at| text[at..].starts_with(':'));
        let mut at = colon.map_or(at, |colon| colon + 1);
        if text[lines::skip_blanks(text, at)..].starts_with('&') {
            at = lines::skip(text, lines::skip_blanks(text, at), |letter| !letter.is_whitespace());
        }
        self.push(Shape::Scalar, tag.unwrap_or(at..at));
    }

    fn push(&mut self, shape: Shape, value: Range<usize>) {
        let mut node = Node { path: KeyPath::default(), start: value.start, value, shape, parent: None };
        if let Some(open) = self.open.last_mut() {
            let above = &self.nodes[open.node].path;
            (node.path, node.start) = match open.key.take() {
                Some((name, key)) => (above.child(&name), key.start),
                None => (above.item(open.items), node.start),
            };
            node.parent = Some(open.node);
            open.items += 1;
            self.nodes[open.node].value.end = node.value.end;
        }
        self.nodes.push(node);
    }

    fn enter(&mut self, shape: Shape, span: Range<usize>) {
        self.push(shape, span);
        self.open.push(Open { node: self.nodes.len() - 1, items: 0, key: None });
    }

    fn leave(&mut self, closer: Range<usize>) {
        let Some(Open { node, .. }) = self.open.pop() else { return };
        if matches!(self.nodes[node].shape, Shape::Braces | Shape::Brackets)
            && self.text[closer.start..].starts_with(['}', ']'])
        {
            self.nodes[node].value.end = closer.start + 1;
        }
        if let Some(parent) = self.nodes[node].parent {
            self.nodes[parent].value.end = self.nodes[node].value.end;
        }
    }
}

/// Whether a second parser accepts the text. It reads events only, since its loader would expand aliases.
pub fn is_valid(text: &str) -> bool {
    let mut parser = yaml_rust2::parser::Parser::new_from_str(text);
    let mut events = std::iter::from_fn(|| parser.next_token().ok());
    events.any(|(event, _)| event == yaml_rust2::Event::StreamEnd)
}

/// Bare where YAML 1.1 and 1.2 both read that as this very text.
pub fn spell(value: &str, in_flow: bool) -> String {
    const TYPED: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let may_be_number = !value.contains(|letter: char| {
        letter.is_alphabetic() && !"abcdefotxz".contains(letter.to_ascii_lowercase())
    });
    let starts_well = value.starts_with(|first: char| {
        first.is_alphabetic() || "/$".contains(first) || first.is_ascii_digit() && !may_be_number
    });
    let is_odd = |letter: char| {
        typed::is_unprintable(letter)
            || letter.is_whitespace() && letter != ' '
            || in_flow && ",[]{}:?".contains(letter)
    };
    let is_bare = (starts_well || value.starts_with("./"))
        && !(value.ends_with([' ', ':'])
            || value.contains(": ")
            || value.contains(" #")
            || value.contains(is_odd))
        && !TYPED.iter().any(|word| word.eq_ignore_ascii_case(value));
    if is_bare { value.to_owned() } else { typed::quoted(value) }
}

pub fn replace(text: &str, node: &Node, entries: &[&Entry], spelled: &str) -> Splice {
    // The scanner takes an anchor that nothing uses for a password that starts with `&`.
    let entry = entries.get(entries.partition_point(|entry| entry.span.end < node.value.end));
    let covering = entry.filter(|entry| !entry.span.is_empty() && entry.span.start < node.value.start);
    let range = covering.map_or(node.value.clone(), |entry| entry.span.clone());
    let header = text[range.start..range.end.min(lines::end(text, range.start))].strip_prefix(['|', '>']);
    let comment = header.and_then(|header| header.find(" #").map(|at| &header[at..])).unwrap_or_default();
    let gap = if text[..range.start].ends_with([' ', '\t', '[', ',']) { "" } else { " " };
    splice::replace(range, format!("{gap}{spelled}{comment}"))
}

/// The first key of a text that has no value yet.
pub fn first(text: &str, names: &[&str], spelled: &str) -> Splice {
    splice::add_lines(text, text.len(), &indented("", names, spelled))
}

/// Turns a null into a mapping.
pub fn fill(gap: &Gap, spelled: &str) -> Vec<Splice> {
    let (text, node) = (gap.text, &gap.nodes[gap.group]);
    let null = text[..node.value.start].trim_end_matches(' ').len()..node.value.end;
    if node.parent.is_none_or(|parent| gap.nodes[parent].shape != Shape::Mapping) {
        let group = flow::group(Format::Yaml, &gap.names, &typed_for_flow(spelled));
        return vec![splice::replace(null, format!(" {group}"))];
    }
    let added = indented(&(column(text, node.start) + INDENT), &gap.names, spelled);
    vec![splice::replace(null, ""), splice::add_lines(text, lines::next(text, node.value.end), &added)]
}

fn typed_for_flow(spelled: &str) -> String {
    let is_bare_text = !spelled.starts_with('"') && spelled.contains([',', '[', ']', '{', '}', ':', '?']);
    if is_bare_text { typed::quoted(spelled) } else { spelled.to_owned() }
}

/// After the last member, or after the blank lines that a `|+` block keeps.
pub fn add(gap: &Gap, spelled: &str) -> Vec<Vec<Splice>> {
    let (text, node) = (gap.text, &gap.nodes[gap.group]);
    let first = members(gap.nodes, gap.group).first().map_or(node.start, |member| member.start);
    let added = if node.shape == Shape::Dashes {
        let indent = column(text, dash_before(text, first));
        let mut added = indented(&format!("{indent}{INDENT}"), &gap.names[1..], spelled);
        added[0].replace_range(indent.len()..=indent.len(), "-");
        added
    } else {
        indented(&column(text, first), &gap.names, spelled)
    };
    let next = lines::next(text, node.value.end);
    let is_end = node.parent.is_none() && !text[node.value.end..].contains("\n...");
    let after_blanks = lines::start(text, lines::skip(text, next, lines::is_space)).max(next);
    let places = if is_end { vec![text.len()] } else { vec![next, after_blanks] };
    places.into_iter().map(|at| vec![splice::add_lines(text, at, &added)]).collect()
}

pub fn remove(text: &str, nodes: &[Node], group: usize, node: &Node) -> Splice {
    let (members, is_list) = (members(nodes, group), nodes[group].shape == Shape::Dashes);
    let start = if is_list { dash_before(text, node.start) } else { node.start };
    let next = members.iter().find(|member| member.start > node.start);
    if members.len() == 1 && nodes[group].parent.is_some() {
        // With nothing below its key, the group would become a null.
        let (before, empty) = (text[..start].trim_end(), if is_list { "[]" } else { "{}" });
        return match text[lines::start(text, before.len())..before.len()].contains('#') {
            true => splice::replace(
                start..node.value.end,
                format!("{}{empty}", if is_list { INDENT } else { "" }),
            ),
            false => splice::replace(before.len()..node.value.end, format!(" {empty}")),
        };
    }
    match next.filter(|_| !is_list && !text[lines::start(text, start)..start].trim().is_empty()) {
        // The first key of a list's item shares its line with the dash.
        Some(_) => {
            splice::replace(start..lines::skip(text, lines::end(text, node.value.end), lines::is_space), "")
        }
        None => splice::without_lines(text, start..node.value.end),
    }
}

fn indented(indent: &str, names: &[&str], spelled: &str) -> Vec<String> {
    let line =
        |(depth, name): (usize, &&str)| format!("{indent}{}{}:", INDENT.repeat(depth), spell(name, false));
    let mut lines: Vec<String> = names.iter().enumerate().map(line).collect();
    let last = lines.pop().map_or_else(|| format!("{indent}{spelled}"), |key| format!("{key} {spelled}"));
    lines.push(last);
    lines
}

/// As many spaces as there are letters before `at` on its line.
fn column(text: &str, at: usize) -> String {
    " ".repeat(text[lines::start(text, at)..at].chars().count())
}

fn dash_before(text: &str, item: usize) -> usize {
    let is_dash = |&at: &usize| text[at + 1..].starts_with(char::is_whitespace);
    text[..item].rmatch_indices('-').map(|(at, _)| at).find(is_dash).unwrap_or(item)
}

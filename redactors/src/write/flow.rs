//! Adds and removes the members of `{…}` and `[…]`, with their commas.

use super::splice::{self, Splice};
use super::tree::{Gap, Node, Shape, members};
use super::{hcl, toml, typed, yaml};
use crate::{Format, lines};

/// `{"a": {"b": value}}`, or the value alone where there is no name.
pub fn group(format: Format, names: &[&str], spelled: &str) -> String {
    match format {
        _ if names.is_empty() => spelled.to_owned(),
        Format::Toml | Format::Hcl => format!("{{ {} }}", member(format, names, spelled)),
        _ => format!("{{{}}}", member(format, names, spelled)),
    }
}

pub fn member(format: Format, names: &[&str], spelled: &str) -> String {
    match format {
        Format::Toml => format!("{} = {spelled}", toml::dotted(names)),
        Format::Hcl => format!("{} = {}", hcl::name(names[0]), group(format, &names[1..], spelled)),
        Format::Yaml => format!("{}: {}", yaml::spell(names[0], true), group(format, &names[1..], spelled)),
        _ => format!("{}: {}", typed::quoted(names[0]), group(format, &names[1..], spelled)),
    }
}

pub fn add(format: Format, gap: &Gap, spelled: &str) -> Vec<Splice> {
    let (text, node) = (gap.text, &gap.nodes[gap.group]);
    let new = match node.shape {
        Shape::Brackets => group(format, &gap.names[1..], spelled),
        _ => member(format, &gap.names, spelled),
    };
    let Some(last) = members(gap.nodes, gap.group).pop() else {
        return vec![into_empty(text, node, new)];
    };
    let (end, line_end) = (last.value.end, lines::end(text, last.value.end));
    if !starts_line(text, last) || node.value.end <= line_end {
        return vec![splice::insert(end, format!(", {new}"))];
    }
    let line = [splice::newline(text), splice::indent(text, last.start), &new].concat();
    match comma_after(text, end) {
        Some(_) => vec![splice::insert(line_end, line + ",")],
        None if format == Format::Hcl && node.shape == Shape::Braces => vec![splice::insert(line_end, line)],
        None => vec![splice::insert(end, ","), splice::insert(line_end, line)],
    }
}

fn into_empty(text: &str, node: &Node, new: String) -> Splice {
    let closer = node.value.end - 1;
    match lines::start(text, closer) {
        line if line > node.value.start && text[line..closer].trim().is_empty() => {
            splice::add_lines(text, line, &[format!("{}  {new}", &text[line..closer])])
        }
        _ if node.parent.is_none() => splice::insert(closer, format!("{0}  {new}{0}", splice::newline(text))),
        _ => splice::insert(closer, new),
    }
}

pub fn remove(text: &str, members: &[&Node], node: &Node) -> Vec<Splice> {
    let comma = comma_after(text, node.value.end);
    let end = comma.map_or(node.value.end, |comma| comma + 1);
    let previous = members[..members.partition_point(|member| member.start < node.start)].last();
    let earlier_comma =
        previous.filter(|_| comma.is_none()).and_then(|member| comma_after(text, member.value.end));
    let rest = text[end..lines::end(text, end)].trim_start();
    if starts_line(text, node) && (rest.is_empty() || rest.starts_with("//") || rest.starts_with('#')) {
        let commas = earlier_comma.map(|at| splice::replace(at..at + 1, ""));
        return commas.into_iter().chain([splice::without_lines(text, node.start..end)]).collect();
    }
    match earlier_comma {
        Some(at) if text[at + 1..node.start].trim().is_empty() => vec![splice::replace(at..end, "")],
        Some(at) => vec![splice::replace(at..at + 1, ""), splice::replace(node.start..end, "")],
        None => vec![splice::replace(node.start..lines::skip_blanks(text, end), "")],
    }
}

fn starts_line(text: &str, node: &Node) -> bool {
    text[lines::start(text, node.start)..node.start].trim().is_empty()
}

fn comma_after(text: &str, end: usize) -> Option<usize> {
    let mut at = lines::skip(text, end, lines::is_space);
    if text[at..].starts_with("/*") {
        at = lines::skip(text, at + text[at..].find("*/")? + 2, lines::is_space);
    }
    text[at..].starts_with(',').then_some(at)
}

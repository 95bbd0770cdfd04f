//! Reads `Get-ChildItem`, and the `Where-Object` after it, as the wildcard or the `find` that picks the same files.

use super::Reader;
use super::cmdlets::Bound;
use super::syntax::Node;
use super::templates::given;
use super::value::{Value, joined, with_wildcards};
use crate::app::shell::walk::Walked;
use crate::app::shell::{Arg, fits, locate};

/// Stands for a condition that isn't read here. The rules take it to go either way.
const UNREAD: [&str; 2] = ["-mtime", "+0"];

fn words(words: &[&str]) -> Vec<Arg> {
    words.iter().copied().map(Arg::literal).collect()
}

/// The tests that a name or a path fits one of the patterns, or none of them.
fn matching(test: &str, patterns: impl Iterator<Item = String>, is_negated: bool) -> Vec<Arg> {
    let tests =
        Vec::from_iter(patterns.map(|pattern| words(&[if is_negated { "!" } else { "-o" }, test, &pattern])));
    match tests.concat() {
        tests if is_negated || tests.is_empty() => tests,
        tests => [&words(&["("]), &tests[1..], &words(&[")"])].concat(),
    }
}

/// `*.log` and `*.tmp` for `\.(log|tmp)$`.
fn endings(regex: &str) -> Option<Vec<String>> {
    let ends = regex.strip_prefix(r"\.")?.strip_suffix('$')?.trim_matches(['(', ')']).split('|');
    ends.map(|end| end.chars().all(char::is_alphanumeric).then(|| format!("*.{end}"))).collect()
}

/// The tests for a comparison such as `Name -like *.log`.
fn comparison(property: &str, sign: &str, values: &[Value]) -> Vec<Arg> {
    let texts = || values.iter().map(|value| value.arg().text);
    let (is_plain, is_negated) = (fits("*eq|*ne|*like|*in", sign), fits("-ne|-not*", sign));
    match property.to_lowercase().as_str() {
        "name" if is_plain => matching("-iname", texts(), is_negated),
        "extension" if is_plain => matching("-iname", texts().map(|end| format!("*{end}")), is_negated),
        "fullname" if is_plain => matching("-ipath", texts().map(|path| path.replace('\\', "/")), is_negated),
        "name" | "fullname" | "extension" if sign == "-match" => match endings(&joined(values, "|").text) {
            Some(globs) => matching("-iname", globs.into_iter(), false),
            None => matching("-iregex", texts(), false),
        },
        "length" if sign == "-eq" && texts().eq(["0"]) => words(&["-empty"]),
        "psiscontainer" if sign.is_empty() => words(&["-type", "d"]),
        _ => words(&UNREAD),
    }
}

impl Reader<'_> {
    pub fn list(&mut self, bound: &Bound) -> Walked<Vec<Value>> {
        let has = |name| bound.contains_key(name);
        let names = |name, is_negated| {
            matching("-iname", given(bound, name).iter().map(|value| value.arg().text), is_negated)
        };
        let mut tests = [names("Filter", false), names("Include", false), names("Exclude", true)].concat();
        tests.extend(words(if has("Directory") { &["-type", "d"] } else { &[] }));
        let is_deep = has("Recurse") || has("Depth");
        let is_search = is_deep || !tests.is_empty();
        tests.extend(words(if has("File") { &["-type", "f"] } else { &[] }));
        let mut files = Vec::new();
        for path in bound.get("Path").unwrap_or(&vec![Value::literal(".")]) {
            let path = self.path(path);
            let is_file = locate(&self.walker.state.cwd, &path.text).is_file();
            if is_file || path.pattern.is_some() && !is_search {
                files.push(Value::File(path));
            } else if is_search || path.known().is_none() {
                files.push(self.search(&path, is_deep, &tests)?);
            } else {
                let inside = |name| {
                    with_wildcards(path.with_text(format!("{}/{name}", path.text.trim_end_matches('/'))))
                };
                let names = ["*", ".*"].into_iter().take(if has("Force") { 2 } else { 1 });
                files.extend(names.map(inside).map(Value::File));
            }
        }
        Ok(files)
    }

    /// Finds what lies in a folder, or what a wildcard at the end of a path stands for.
    fn search(&mut self, path: &Arg, is_deep: bool, tests: &[Arg]) -> Walked<Value> {
        let (root, name) = match path.text.rsplit_once('/').unwrap_or((".", &path.text)) {
            (folder, name) if name.contains(['*', '?']) => {
                (if folder.is_empty() { "/" } else { folder }, name)
            }
            _ => (path.as_str(), "*"),
        };
        let find = [
            &[Arg::literal("find"), with_wildcards(path.with_text(root))][..],
            &words(if is_deep { &["-mindepth", "1"] } else { &["-mindepth", "1", "-maxdepth", "1"] }),
            &if matches!(name, "*" | "*.*" | ".*") { Vec::new() } else { words(&["-iname", name]) },
            tests,
        ];
        self.find(&find.concat())
    }

    fn find(&mut self, words: &[Arg]) -> Walked<Value> {
        Ok(Value::File(joined(&self.program(words, None)?, "")))
    }

    /// `Where-Object`. All but lists of files go through as they are.
    pub fn narrow(&mut self, bound: &Bound) -> Walked<Vec<Value>> {
        let input = given(bound, "Value");
        let tests = match given(bound, "Property") {
            [Value::Block(block)] => {
                self.for_each("_", input.to_vec(), &block.body)?;
                tests_for(&block.body)
            }
            property => {
                let compared = bound.iter().find(|(name, _)| !fits("Property|Value|*Action", name));
                let (sign, values) =
                    compared.map_or((String::new(), &[][..]), |(name, values)| (format!("-{name}"), values));
                comparison(&joined(property, "").text, &sign, values)
            }
        };
        let narrowed = input.iter().map(|value| match value {
            Value::File(path) if path.pattern.is_some() => self.search(path, false, &tests),
            Value::File(path) => match path.sources.first().map(|&id| &self.walker.calls[id]) {
                Some(call) if call.program == "find" => {
                    self.find(&[&words(&["find"]), &call.args[..], &tests].concat())
                }
                _ => Ok(value.clone()),
            },
            _ => Ok(value.clone()),
        });
        narrowed.collect()
    }
}

/// The tests for the condition in a block.
fn tests_for(condition: &Node) -> Vec<Arg> {
    match condition {
        Node::All(parts) if parts.len() == 1 => tests_for(&parts[0]),
        Node::Member(property, _) => comparison(property, "", &[]),
        Node::Operator(sign, operands) => match (sign.as_str(), &operands[..]) {
            ("-and", [left, right]) => [tests_for(left), tests_for(right)].concat(),
            ("-or", [left, right]) => {
                [words(&["("]), tests_for(left), words(&["-o"]), tests_for(right), words(&[")"])].concat()
            }
            (_, [Node::Member(property, of), right]) if matches!(of[..], [Node::Variable(_)]) => {
                constants(right).map_or(words(&UNREAD), |values| comparison(property, sign, &values))
            }
            _ => words(&UNREAD),
        },
        _ => words(&UNREAD),
    }
}

fn constants(node: &Node) -> Option<Vec<Value>> {
    match node {
        Node::Word { text, .. } => Some(vec![Value::literal(text)]),
        Node::Operator(sign, parts) if sign == "array" => constants(parts.first()?),
        Node::All(parts) | Node::Commas(parts) => {
            Some(parts.iter().map(constants).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

//! Parses a script with tree-sitter's grammar, and keeps of the tree what decides which commands run.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use tree_sitter::Parser;

use super::skeleton::{self, Skeleton};
use crate::app::shell::limits::{self, MAX_LENGTH, MAX_NESTING, MAX_STEPS};
use crate::app::shell::walk::Walked;
use crate::app::shell::{Limit, fits};

pub enum Node {
    Word {
        text: String,
        is_bare: bool,
    },
    /// The parts of a word with variables in it. The first is a `Word`.
    Joined(Vec<Node>),
    Variable(String),
    /// `@name`, which spreads a table over a command's parameters.
    Splat(String),
    Type(String),
    /// `a, b`
    Commas(Vec<Node>),
    /// Statements, or anything else whose parts all run once and give their values.
    All(Vec<Node>),
    Pipeline(Vec<Node>),
    Command(Vec<Node>),
    Block(Arc<Block>),
    Function(String, Arc<Block>),
    /// Keys and values in turn.
    Table(Vec<Node>),
    /// What it is a member of, then any arguments. The name is in lower case.
    Member(String, Vec<Node>),
    /// An operator, or one of `=`, `+=`, `if`, `foreach`, `array`, `index`, `cast` and `void`, with its operands.
    Operator(String, Vec<Node>),
}

pub struct Block {
    /// Each with its default.
    pub parameters: Vec<(String, Option<Node>)>,
    pub body: Node,
}

/// The script, and whether all of it parsed.
pub fn parse(script: &str, deadline: Instant) -> Walked<(Node, bool)> {
    if script.len() > MAX_LENGTH {
        return Err(Limit::Length);
    }
    limits::in_time(script, deadline, parse_now)
}

fn parse_now(script: &str) -> Walked<(Node, bool)> {
    // PowerShell takes typographic dashes and quotes for plain ones.
    let skeleton =
        skeleton::of(&script.replace(['–', '—'], "-").replace(['‘', '’'], "'").replace(['“', '”'], "\""))?;
    if skeleton.commands.len() > MAX_STEPS {
        return Err(Limit::Steps);
    }
    let mut converter = Converter { skeleton: &skeleton, text: &skeleton.text, commands: BTreeSet::new() };
    let (whole, is_valid) = converter.read()?;
    let mut parts = vec![whole];
    // An error may have hidden commands, or cut a block off from what runs it. Each of those is read alone.
    for command in
        skeleton.commands.iter().filter(|command| !is_valid && !converter.commands.contains(&command.start))
    {
        let text = &format!("{}\n", &skeleton.text[command.clone()]);
        parts.push(Converter { text, commands: BTreeSet::new(), ..converter }.read()?.0);
    }
    Ok((Node::All(parts), is_valid))
}

struct Converter<'a> {
    skeleton: &'a Skeleton,
    text: &'a str,
    /// Where the commands start that were read without an error, outside of any block.
    commands: BTreeSet<usize>,
}

type Raw<'tree> = tree_sitter::Node<'tree>;

fn parts_of(node: Raw) -> Vec<Raw> {
    let is_filler = |part: &Raw| matches!(part.kind(), "command_argument_sep" | "empty_statement");
    node.named_children(&mut node.walk()).filter(|part| !is_filler(part)).collect()
}

/// The nearest nodes of a kind, outside of any block.
fn find<'tree>(node: Raw<'tree>, kind: &str) -> Vec<Raw<'tree>> {
    let (mut pending, mut found) = (parts_of(node), Vec::new());
    while let Some(node) = pending.pop() {
        match node.kind() {
            own if own == kind => found.push(node),
            "script_block_body" | "script_parameter_default" => {}
            _ => pending.extend(parts_of(node)),
        }
    }
    found.reverse();
    found
}

impl<'a> Converter<'a> {
    fn read(&mut self) -> Walked<(Node, bool)> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_powershell::LANGUAGE.into()).expect("the versions fit");
        let tree = parser.parse(self.text, None).expect("it has a language");
        Ok((self.node(tree.root_node(), 0)?, !tree.root_node().has_error()))
    }

    fn text(&self, node: Raw) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default().trim()
    }

    /// The word whose number a node holds.
    fn word(&self, node: Raw) -> (String, bool) {
        let number = self.text(node).trim_matches(|c: char| !c.is_ascii_digit()).parse::<usize>();
        number.ok().and_then(|number| self.skeleton.words.get(number)).cloned().unwrap_or_default()
    }

    fn nodes(&mut self, nodes: &[Raw], depth: usize) -> Walked<Vec<Node>> {
        nodes.iter().map(|node| self.node(*node, depth + 1)).collect()
    }

    fn node(&mut self, mut node: Raw, depth: usize) -> Walked<Node> {
        if depth > MAX_NESTING {
            return Err(Limit::Nesting);
        }
        // The grammar wraps each value in a node for every level of precedence.
        let mut parts = parts_of(node);
        while let [only] = parts[..]
            && (fits("parenthesized_expression|statement_list|pipeline*|*_argument_expression", node.kind())
                || node.child_count() == 1 && node.kind().ends_with("expression"))
        {
            (node, parts) = (only, parts_of(only));
        }
        let operator = |name: &str, operands| Node::Operator(name.to_owned(), operands);
        Ok(match (node.kind(), &parts[..]) {
            ("string_literal", _) => {
                let (text, is_bare) = self.word(node);
                Node::Word { text, is_bare }
            }
            ("variable", _) if self.text(node).starts_with('@') => Node::Splat(self.word(node).0),
            ("variable", _) => Node::Variable(self.word(node).0),
            ("type_literal", _) => Node::Type(self.word(node).0.to_ascii_lowercase()),
            ("array_literal_expression", _) => Node::Commas(self.nodes(&parts, depth)?),
            ("pipeline_chain", _) => Node::Pipeline(self.nodes(&parts, depth)?),
            ("command", [_, arguments]) => {
                self.commands.extend((!arguments.has_error()).then(|| node.start_byte()));
                Node::Command(self.nodes(&parts_of(*arguments), depth)?)
            }
            ("script_block_expression", _) => Node::Block(self.block(node, depth)?),
            ("function_statement", [name, ..]) => {
                Node::Function(self.word(*name).0, self.block(node, depth)?)
            }
            ("hash_literal_expression", _) => {
                let entries =
                    find(node, "hash_entry").into_iter().map(parts_of).filter(|entry| entry.len() == 2);
                Node::Table(self.nodes(&Vec::from_iter(entries.flatten()), depth)?)
            }
            ("invokation_expression", [of, _, list]) if self.text(*of) == "$w" => {
                Node::Joined(self.nodes(&find(*list, "argument_expression"), depth)?)
            }
            ("member_access" | "invokation_expression", [of, name, list @ ..]) => {
                let arguments = list.iter().flat_map(|list| find(*list, "argument_expression"));
                let operands = Vec::from_iter([*of].into_iter().chain(arguments));
                Node::Member(self.word(*name).0.to_ascii_lowercase(), self.nodes(&operands, depth)?)
            }
            ("assignment_expression", [target, sign, value]) => {
                operator(self.text(*sign), self.nodes(&[*target, *value], depth)?)
            }
            ("if_statement" | "elseif_clause", _) => operator("if", self.nodes(&parts, depth)?),
            ("foreach_statement", [.., name, items, body]) => {
                operator("foreach", self.nodes(&[*name, *items, *body], depth)?)
            }
            ("array_expression", _) => operator("array", self.nodes(&parts, depth)?),
            ("element_access", _) => operator("index", self.nodes(&parts, depth)?),
            ("cast_expression", _) => operator("cast", self.nodes(&parts, depth)?),
            ("while_condition" | "for_condition", _) => operator("void", self.nodes(&parts, depth)?),
            ("expression_with_unary_operator", [operand]) if node.child_count() == 2 => {
                let sign = node.child(0).map_or("", |sign| self.text(sign));
                operator(sign, self.nodes(&[*operand], depth)?)
            }
            (kind, [left, .., right]) if kind.ends_with("expression") && node.child_count() == 3 => {
                let sign = node.child(1).map_or("", |sign| self.text(sign));
                operator(sign, self.nodes(&[*left, *right], depth)?)
            }
            _ => Node::All(self.nodes(&parts, depth)?),
        })
    }

    fn block(&mut self, node: Raw, depth: usize) -> Walked<Arc<Block>> {
        let (mut parameters, outside) = (Vec::new(), std::mem::take(&mut self.commands));
        for parameter in find(node, "script_parameter") {
            let default = self.nodes(&find(parameter, "script_parameter_default"), depth)?.pop();
            parameters.extend(find(parameter, "variable").pop().map(|name| (self.word(name).0, default)));
        }
        let body = Node::All(self.nodes(&find(node, "script_block_body"), depth)?);
        self.commands = outside;
        Ok(Arc::new(Block { parameters, body }))
    }
}

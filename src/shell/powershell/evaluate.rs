//! Walks statements and variables as PowerShell would. Each gives the values that it would output.

use super::Reader;
use super::syntax::{Block, Node};
use super::value::{Value, joined};
use crate::app::shell::walk::Walked;
use crate::app::shell::{Arg, UNKNOWN, fits};

/// `NAME` in `env:NAME`.
pub fn in_environment(name: &str) -> Option<&str> {
    let (drive, name) = name.split_once(':')?;
    drive.eq_ignore_ascii_case("env").then(|| name.trim_start_matches(['/', '\\']))
}

/// A name without its scope, as in `script:name`, and in lower case.
pub fn plain_name(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_lowercase()
}

impl Reader<'_> {
    pub fn evaluate(&mut self, node: &Node) -> Walked<Vec<Value>> {
        let values = match node {
            Node::Word { text, .. } if text.contains(UNKNOWN) => {
                vec![Value::Text(Arg {
                    sources: self.walker.state.source_from.to_vec(),
                    ..Arg::literal(text)
                })]
            }
            Node::Word { text, .. } => vec![Value::literal(text)],
            Node::Variable(name) | Node::Splat(name) => self.variable(name),
            _ => {
                self.walker.enter()?;
                let values = self.compound(node);
                self.walker.leave();
                return values;
            }
        };
        self.spend_on(&values).map(|()| values)
    }

    pub fn evaluate_all(&mut self, nodes: &[Node]) -> Walked<Vec<Value>> {
        let mut values = Vec::new();
        for node in nodes {
            values.append(&mut self.evaluate(node)?);
        }
        Ok(values)
    }

    pub fn spend_on(&mut self, values: &[Value]) -> Walked {
        values.iter().try_for_each(|value| self.walker.spend_on([&value.arg()]))
    }

    fn compound(&mut self, node: &Node) -> Walked<Vec<Value>> {
        match node {
            Node::All(parts) | Node::Commas(parts) => self.evaluate_all(parts),
            Node::Joined(parts) => {
                let parts = parts.iter().map(|part| Ok(Value::Text(joined(&self.evaluate(part)?, " "))));
                Ok(vec![Value::Text(joined(&parts.collect::<Walked<Vec<_>>>()?, ""))])
            }
            Node::Pipeline(stages) => {
                let piped = stages.iter().try_fold(None, |piped, stage| match stage {
                    Node::Command(words) => self.command(words, piped).map(Some),
                    _ => self.evaluate(stage).map(Some),
                });
                piped.map(Option::unwrap_or_default)
            }
            Node::Command(words) => self.command(words, None),
            Node::Block(block) => Ok(vec![Value::Block(block.clone())]),
            Node::Function(name, block) => {
                self.functions.insert(plain_name(name), block.clone());
                Ok(Vec::new())
            }
            Node::Table(entries) => self.table(entries),
            Node::Member(name, operands) => self.member_of(name, operands),
            Node::Operator(sign, operands) => match (sign.as_str(), &operands[..]) {
                ("=", [target, value]) => {
                    if let (Node::Variable(name), true) = (target, self.is_list(value)) {
                        self.lists.insert(plain_name(name));
                    }
                    self.evaluate(value).and_then(|values| self.assign(target, values))
                }
                ("+=" | "*=", [target, _]) => {
                    self.operator(&sign[..1], operands).and_then(|values| self.assign(target, values))
                }
                ("if", [condition, then, others @ ..]) => self.branches(condition, then, others),
                ("foreach", [Node::Variable(name), items, body]) => {
                    self.evaluate(items).and_then(|items| self.for_each(name, items, body))
                }
                _ => self.operator(sign, operands),
            },
            _ => Ok(Value::unknown()),
        }
    }

    /// `+` adds to a list, even one of a single text, where it would join two texts.
    pub fn is_list(&self, node: &Node) -> bool {
        match node {
            Node::Operator(sign, _) => sign == "array",
            Node::Variable(name) => self.lists.contains(&plain_name(name)),
            _ => false,
        }
    }

    fn table(&mut self, entries: &[Node]) -> Walked<Vec<Value>> {
        let mut table = Vec::new();
        for [key, value] in entries.as_chunks().0 {
            let key = joined(&self.evaluate(key)?, " ").text;
            for value in self.evaluate(value)? {
                self.walker.spend(key.len())?;
                let is_nested = matches!(value, Value::Table(_));
                table.push((key.clone(), if is_nested { Value::Text(value.arg()) } else { value }));
            }
        }
        Ok(vec![Value::Table(table)])
    }

    pub fn variable(&self, name: &str) -> Vec<Value> {
        let known = |text: &str| Some(vec![Value::literal(text)]);
        let from_shell = |name| Some(self.walker.lookup(name)?.into_iter().map(Value::Text).collect());
        let values = match (in_environment(name), plain_name(name).as_str()) {
            (Some(_), "userprofile" | "home") | (None, "home") => from_shell("HOME"),
            (_, "pwd") => from_shell("PWD"),
            // Where it isn't set, `$env:TEMP/*` is the root.
            (Some(name), "temp" | "tmp") => {
                from_shell(name).or(known(&std::env::var(name).unwrap_or_default()))
            }
            (Some(name), _) => from_shell(name),
            (None, "null") => Some(Vec::new()),
            (None, name @ ("true" | "false")) => known(name),
            (None, name) => self.variables.get(if name == "psitem" { "_" } else { name }).cloned(),
        };
        values.unwrap_or_else(Value::unknown)
    }

    pub fn set(&mut self, name: &str, values: Vec<Value>) -> Walked {
        let Some(name) = in_environment(name) else {
            self.variables.insert(plain_name(name), values);
            return Ok(());
        };
        self.walker.exported.insert(name.to_owned());
        self.walker.set(name, vec![joined(&values, " ")])
    }

    fn assign(&mut self, target: &Node, mut values: Vec<Value>) -> Walked<Vec<Value>> {
        match target {
            Node::Variable(name) => self.set(name, values)?,
            Node::Commas(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let value = self.element(&values, Some(index))?;
                    self.assign(target, value)?;
                }
            }
            Node::Operator(sign, operands) if sign == "cast" => {
                return operands.last().map_or(Ok(Vec::new()), |target| self.assign(target, values));
            }
            // An entry of a table.
            Node::Operator(_, operands) | Node::Member(_, operands) => {
                if let Some(Node::Variable(name)) = operands.first() {
                    let mut whole = self.variable(name);
                    self.spend_on(&whole)?;
                    match (&mut whole[..], target) {
                        ([Value::Table(entries)], Node::Member(key, _)) => {
                            entries.retain(|(own, _)| !own.eq_ignore_ascii_case(key));
                            entries.push((key.clone(), Value::Text(joined(&values, " "))));
                        }
                        _ => whole.append(&mut values),
                    }
                    self.set(name, whole)?;
                }
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    /// Every branch counts, but one may run only where a path is missing.
    fn branches(&mut self, condition: &Node, then: &Node, others: &[Node]) -> Walked<Vec<Value>> {
        let test = self.evaluate(condition)?;
        let outer = self.walker.state.missing.clone();
        let mut values = Vec::new();
        for (holds, branch) in [(true, std::slice::from_ref(then)), (false, others)] {
            if let [Value::Test { path, exists }] = &test[..]
                && *exists != holds
            {
                self.walker.state.missing = Some(path.clone());
            }
            values.append(&mut self.evaluate_all(branch)?);
            self.walker.state.missing = outer.clone();
        }
        Ok(values)
    }

    pub fn for_each(&mut self, name: &str, items: Vec<Value>, body: &Node) -> Walked<Vec<Value>> {
        let (outer, mut values) = (self.variable("_"), Vec::new());
        for item in if items.is_empty() { Value::unknown() } else { items } {
            self.set(name, vec![item])?;
            values.append(&mut self.evaluate(body)?);
        }
        self.set("_", outer).map(|()| values)
    }

    /// Runs a function or a block with its arguments: those that have a name, and the others in order.
    pub fn call(
        &mut self,
        block: &Block,
        arguments: Vec<(Option<String>, Vec<Value>)>,
    ) -> Walked<Vec<Value>> {
        let (named, others): (Vec<_>, Vec<_>) = arguments.into_iter().partition(|(name, _)| name.is_some());
        let mut others = others.into_iter().map(|(_, values)| values);
        let mut outer = Vec::new();
        for (name, default) in &block.parameters {
            let given =
                named.iter().find(|(start, _)| start.iter().any(|start| fits(&format!("{start}*"), name)));
            let values = match (given.map(|(_, values)| values.clone()).or_else(|| others.next()), default) {
                (Some(values), _) => values,
                (None, Some(default)) => self.evaluate(default)?,
                (None, None) => Value::unknown(),
            };
            self.spend_on(&values)?;
            outer.push((name, self.variables.insert(plain_name(name), values)));
        }
        self.set("args", others.flatten().collect())?;
        let values = self.evaluate(&block.body)?;
        for (name, values) in outer {
            self.set(name, values.unwrap_or_else(Value::unknown))?;
        }
        Ok(values)
    }
}

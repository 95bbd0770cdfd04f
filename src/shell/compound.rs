//! Each kind of command in the syntax tree: assignments, conditions, loops and functions.

use std::rc::Rc;

use shuck_ast::{
    Assignment, AssignmentValue, Command, CompoundCommand, ConditionalExpr, ConditionalUnaryOp, ForCommand,
    IfCommand, SimpleCommand,
};

use super::walk::{FileTest, Walked, Walker};
use super::{Arg, Input, Output, Redirect, listed, locate, marked};

/// A loop over a glob with more matches than this is read once, with the glob in its variable.
pub(crate) const MAX_UNROLLED_MATCHES: usize = 50;
/// What listing a folder counts as, in bytes of expansion.
const FOLDER_COST: usize = 16 << 10;

impl Walker {
    pub fn command(&mut self, command: &Command, writes: Vec<Redirect>) -> Walked<Option<FileTest>> {
        if let Command::Simple(simple) = command {
            return self.simple(simple, writes);
        }
        self.run(&[], Vec::new(), writes)?;
        match command {
            Command::Binary(chain) => return self.chain(chain),
            Command::Compound(compound) => return self.compound(compound),
            Command::Decl(declaration) => self.declare(declaration)?,
            Command::Function(function) => {
                self.spend(function.span.slice(&self.state.source).len())?;
                let body = Rc::new(((*function.body).clone(), self.state.source.clone()));
                self.functions.extend(function.static_names().map(|name| (name.to_string(), body.clone())));
            }
            Command::Simple(_) | Command::Builtin(_) | Command::AnonymousFunction(_) => {}
        }
        Ok(None)
    }

    fn simple(&mut self, command: &SimpleCommand, writes: Vec<Redirect>) -> Walked<Option<FileTest>> {
        let mut words = self.fields(&command.name)?;
        for word in &command.args {
            words.append(&mut self.fields(word)?);
        }
        let reads_file = matches!(self.state.input, Input::File(_)) && self.state.output == Output::Captured;
        if words.is_empty() && command.assignments.is_empty() && reads_file {
            // `$(<file)`
            words.push(Arg::literal("cat"));
        }
        let mut env = Vec::new();
        for assignment in &command.assignments {
            match &assignment.value {
                AssignmentValue::Scalar(word) if !words.is_empty() => {
                    env.push((assignment.target.name.to_string(), self.scalar(word)?));
                }
                _ => self.assign(assignment)?,
            }
        }
        self.run(&words, env, writes)?;
        Ok(self.file_test(&words))
    }

    pub fn assign(&mut self, assignment: &Assignment) -> Walked {
        let name = assignment.target.name.as_str();
        let mut values = if assignment.append { self.lookup(name).unwrap_or_default() } else { Vec::new() };
        self.spend_on(&values)?;
        match &assignment.value {
            AssignmentValue::Scalar(word) => {
                let mut value = self.scalar(word)?;
                if let Some(start) = values.pop() {
                    value.text.insert_str(0, &start.text);
                    value.sources.extend(start.sources);
                }
                values.push(value);
            }
            AssignmentValue::Compound(array) => {
                for element in &array.elements {
                    values.extend(self.fields(&element.value().word)?.into_iter().map(marked::keep_glob));
                }
            }
        }
        self.trace(&values);
        self.set(name, values)
    }

    fn file_test(&self, words: &[Arg]) -> Option<FileTest> {
        let (program, args) = words.split_first()?;
        let negated = args.first()?.text == "!";
        let path = match (program.text.as_str(), &args[usize::from(negated)..]) {
            ("[", [test, path, _]) | ("test", [test, path]) if listed("-e -f -d -s -r", &test.text) => path,
            ("ls" | "stat", [path]) => path,
            _ => return None,
        };
        Some(FileTest { path: locate(&self.state.cwd, &path.text).into(), exists_on_success: !negated })
    }

    fn compound(&mut self, command: &CompoundCommand) -> Walked<Option<FileTest>> {
        match command {
            CompoundCommand::Subshell(body) => return self.subshell(|walker| walker.sequence(body)),
            CompoundCommand::BraceGroup(body) => return self.sequence(body),
            CompoundCommand::Conditional(condition) => return self.condition(&condition.expression),
            CompoundCommand::If(command) => self.branches(command)?,
            CompoundCommand::For(command) => self.unroll(command)?,
            CompoundCommand::While(command) => {
                drop((self.sequence(&command.condition)?, self.sequence(&command.body)?))
            }
            CompoundCommand::Until(command) => {
                drop((self.sequence(&command.condition)?, self.sequence(&command.body)?))
            }
            CompoundCommand::ArithmeticFor(command) => drop(self.sequence(&command.body)?),
            CompoundCommand::Select(command) => drop(self.sequence(&command.body)?),
            CompoundCommand::Coproc(command) => drop(self.statement(&command.body)?),
            CompoundCommand::Time(time) => {
                drop(time.command.as_ref().map(|timed| self.statement(timed)).transpose()?)
            }
            CompoundCommand::Case(command) => {
                self.scalar(&command.word)?;
                command.cases.iter().try_for_each(|case| self.sequence(&case.body).map(drop))?;
            }
            // Arithmetic starts no program, and the rest is zsh's.
            _ => {}
        }
        Ok(None)
    }

    fn branches(&mut self, command: &IfCommand) -> Walked {
        let test = self.sequence(&command.condition)?;
        self.branch(&test, true, |walker| walker.sequence(&command.then_branch))?;
        self.branch(&test, false, |walker| {
            let others = command.elif_branches.iter().flat_map(|(condition, body)| [condition, body]);
            others.chain(&command.else_branch).try_for_each(|part| walker.sequence(part).map(drop))
        })
    }

    fn unroll(&mut self, command: &ForCommand) -> Walked {
        let mut items =
            if command.words.is_none() { self.lookup("@").unwrap_or_default() } else { Vec::new() };
        for word in command.words.iter().flatten() {
            for field in self.fields(word)? {
                items.extend(self.loop_items(field)?);
            }
        }
        let name = command.targets.first().and_then(|target| target.name.as_deref()).unwrap_or_default();
        for item in items {
            self.set(name, vec![item])?;
            self.sequence(&command.body)?;
        }
        Ok(())
    }

    fn loop_items(&mut self, field: Arg) -> Walked<Vec<Arg>> {
        if field.pattern.is_none() || self.state.host != super::Host::Here {
            return Ok(vec![field]);
        }
        let paths = field.paths(&self.state.cwd)?;
        self.spend(FOLDER_COST + 64 * paths.len())?;
        if paths.len() > MAX_UNROLLED_MATCHES {
            return Ok(vec![marked::keep_glob(field)]);
        }
        let end = if field.text.ends_with('/') { "/" } else { "" };
        let spell = |path: &std::path::PathBuf| {
            let relative = path.strip_prefix(&self.state.cwd).ok().filter(|_| !field.text.starts_with('/'));
            Arg::literal(format!("{}{end}", relative.unwrap_or(path).display()))
        };
        Ok(paths.iter().map(spell).collect())
    }

    /// Walks `[[ ... ]]` for its substitutions and its test of a file.
    fn condition(&mut self, expression: &ConditionalExpr) -> Walked<Option<FileTest>> {
        use ConditionalUnaryOp::{Directory, Exists, NonEmptyFile, Not, Readable, RegularFile};
        self.nested(|walker| match expression {
            ConditionalExpr::Word(word) => walker.scalar(word).map(|_| None),
            ConditionalExpr::Parenthesized(inner) => walker.condition(&inner.expr),
            ConditionalExpr::Binary(both) => {
                Ok(walker.condition(&both.left)?.or(walker.condition(&both.right)?))
            }
            ConditionalExpr::Unary(test) => match (test.op, &*test.expr) {
                (Exists | RegularFile | Directory | NonEmptyFile | Readable, ConditionalExpr::Word(word)) => {
                    let path = walker.scalar(word)?.text;
                    Ok(Some(FileTest {
                        path: locate(&walker.state.cwd, &path).into(),
                        exists_on_success: true,
                    }))
                }
                (op, inner) => Ok(walker
                    .condition(inner)?
                    .filter(|_| op == Not)
                    .map(|test| FileTest { exists_on_success: !test.exists_on_success, ..test })),
            },
            _ => Ok(None),
        })
    }

    /// Walks the body of a function that the command line defined. False if there is none.
    pub fn call_function(&mut self, name: &str, args: &[Arg]) -> Walked<bool> {
        // Taken out while it runs, so that a function that calls itself is read once.
        let Some(function) = self.functions.remove(name) else { return Ok(false) };
        let parameters = self.lookup("@").unwrap_or_else(|| vec![Arg::unknown(Vec::new())]);
        self.set("@", args.iter().cloned().map(marked::keep_glob).collect())?;
        let source = std::mem::replace(&mut self.state.source, function.1.clone());
        self.statement(&function.0)?;
        self.state.source = source;
        self.functions.insert(name.to_owned(), function);
        self.set("@", parameters).map(|()| true)
    }
}

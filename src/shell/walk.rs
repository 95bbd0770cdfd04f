//! Walks the syntax tree as a shell would, keeping its state and listing calls.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use shuck_ast::{BinaryOp, Command, Stmt, StmtSeq};

use super::limits::{
    MAX_EXPANSION, MAX_LENGTH, MAX_NESTING, MAX_READING_TIME, MAX_STEPS, {self},
};
use super::{Arg, Call, CallId, Host, Input, Limit, Output, UNKNOWN, listed};

pub type Walked<T = ()> = Result<T, Limit>;

/// What a subshell inherits, and can't change for its parent.
#[derive(Clone)]
pub struct State {
    pub cwd: Rc<Path>,
    pub host: Host,
    pub input: Input,
    pub output: Output,
    pub missing: Option<Rc<Path>>,
    /// A scalar is an array of one. `@` holds the positional parameters.
    pub variables: Rc<BTreeMap<String, Rc<[Arg]>>>,
    /// The text that the syntax tree's positions refer to.
    pub source: Rc<str>,
    /// The calls behind the unknown parts of `source`, when that was itself an argument.
    pub source_from: Rc<[CallId]>,
    pub guessed: bool,
    /// `set -x`
    pub traces: bool,
    /// `set -a`
    pub exports_all: bool,
}

/// What a condition such as `[ -f path ]` finds out.
pub struct FileTest {
    pub path: Rc<Path>,
    pub exists_on_success: bool,
}

pub struct Walker {
    pub calls: Vec<Call>,
    pub state: State,
    /// Each with the text that it was parsed from.
    pub functions: BTreeMap<String, Rc<(Stmt, Rc<str>)>>,
    pub exported: BTreeSet<String>,
    pub traps: Vec<Arg>,
    pub pushed_folders: Vec<Rc<Path>>,
    /// The calls that write to the innermost pipe or substitution.
    pub writers: Vec<CallId>,
    depth: usize,
    steps: usize,
    expanded: usize,
    pub deadline: Instant,
}

impl Walker {
    pub fn new(cwd: &Path, home: &Path) -> Self {
        let home = Rc::from([Arg::literal(home.to_string_lossy())]);
        let state = State {
            cwd: cwd.into(),
            host: Host::Here,
            input: Input::Nothing,
            output: Output::Terminal,
            missing: None,
            variables: Rc::new(BTreeMap::from([("HOME".to_owned(), home)])),
            source: Rc::default(),
            source_from: Rc::default(),
            guessed: false,
            traces: false,
            exports_all: false,
        };
        Self {
            calls: Vec::new(),
            state,
            functions: BTreeMap::new(),
            exported: BTreeSet::new(),
            traps: Vec::new(),
            pushed_folders: Vec::new(),
            writers: Vec::new(),
            depth: 0,
            steps: 0,
            expanded: 0,
            deadline: Instant::now() + MAX_READING_TIME,
        }
    }

    /// Reads a whole script, and then the traps that it set.
    pub fn shell(&mut self, text: &str) -> Walked {
        let outer = std::mem::take(&mut self.traps);
        self.script(text)?;
        std::mem::replace(&mut self.traps, outer).iter().try_for_each(|trap| self.script(&trap.text))
    }

    /// Reads commands in the current shell, as `eval` does.
    pub fn script(&mut self, text: &str) -> Walked {
        self.spend(text.len().min(MAX_LENGTH))?;
        let Some(file) = limits::parse(text, self.deadline)? else { return self.scan_words(text) };
        let outer = std::mem::replace(&mut self.state.source, text.into());
        self.sequence(&file.body)?;
        self.state.source = outer;
        Ok(())
    }

    /// The fallback for text that doesn't parse: each run of words between separators may be a command.
    fn scan_words(&mut self, text: &str) -> Walked {
        self.subshell(|walker| {
            walker.state.guessed = true;
            for piece in text.split([';', '&', '|', '\n', '(', ')', '`']) {
                let words = piece.split_whitespace().take_while(|word| !word.starts_with('#'));
                let words =
                    words.skip_while(|word| listed("if then elif else while until do time ! {", word));
                let words = words.skip_while(|word| word.contains('='));
                let words: Vec<Arg> = words.map(|word| walker.guess_word(word)).collect();
                walker.run(&words, Vec::new(), Vec::new())?;
            }
            Ok(())
        })
    }

    pub fn sequence(&mut self, sequence: &StmtSeq) -> Walked<Option<FileTest>> {
        let mut test = None;
        for statement in sequence.iter() {
            let (cwd, first) = (self.state.cwd.clone(), self.calls.is_empty());
            test = self.statement(statement)?;
            // After `cd missing;` the rest runs where it was. Later on, a call may have made the folder.
            let lone_cd = matches!(statement.command, Command::Simple(_)) && self.state.cwd != cwd;
            if first
                && lone_cd
                && self.calls.len() == 1
                && self.calls[0].is_local()
                && !self.state.cwd.is_dir()
            {
                self.state.cwd = cwd;
            }
        }
        Ok(test)
    }

    pub fn statement(&mut self, statement: &Stmt) -> Walked<Option<FileTest>> {
        self.nested(|walker| {
            let streams = (walker.state.input.clone(), walker.state.output.clone());
            let writes = walker.redirect(&statement.redirects)?;
            let test = walker.command(&statement.command, writes)?;
            (walker.state.input, walker.state.output) = streams;
            Ok(test.map(|test| FileTest {
                exists_on_success: test.exists_on_success != statement.negated,
                ..test
            }))
        })
    }

    /// Walks `a && b | c`. The tree leans left, so a long chain is unwound without recursion.
    pub fn chain(&mut self, last: &shuck_ast::BinaryCommand) -> Walked<Option<FileTest>> {
        let is_pipe = |op| matches!(op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut links = vec![last];
        let mut first = &*last.left;
        while let Command::Binary(link) = &first.command
            && is_pipe(link.op) == is_pipe(last.op)
            && first.redirects.is_empty()
        {
            links.push(link);
            first = &link.left;
        }
        if is_pipe(last.op) {
            return self.pipeline(first, links.iter().rev().map(|link| &*link.right)).map(|()| None);
        }
        let mut test = self.statement(first)?;
        for link in links.iter().rev() {
            let later =
                self.branch(&test, link.op == BinaryOp::And, |walker| walker.statement(&link.right))?;
            // Of two tests, the one that finds a path missing is what guards a write.
            test =
                if test.as_ref().is_some_and(|test| !test.exists_on_success) { test } else { later.or(test) };
        }
        Ok(test)
    }

    fn pipeline<'a>(&mut self, mut stage: &'a Stmt, rest: impl Iterator<Item = &'a Stmt>) -> Walked {
        self.subshell(|walker| {
            for next in rest {
                let piped = walker.capture(|walker| walker.statement(stage).map(drop))?;
                walker.state.input = Input::Text(Rc::new(piped));
                stage = next;
            }
            walker.statement(stage).map(drop)
        })
    }

    /// Walks what runs only when a test has `succeeded`, or only when it hasn't.
    pub fn branch<T>(
        &mut self,
        test: &Option<FileTest>,
        succeeded: bool,
        walk: impl FnOnce(&mut Self) -> Walked<T>,
    ) -> Walked<T> {
        let outer = self.state.missing.clone();
        if let Some(test) = test.as_ref().filter(|test| test.exists_on_success != succeeded) {
            self.state.missing = Some(test.path.clone());
        }
        let result = walk(self);
        self.state.missing = outer;
        result
    }

    pub fn subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        let outer = self.state.clone();
        let result = walk(self);
        self.state = outer;
        result
    }

    /// Walks a subshell, and returns what it prints as far as that is known.
    pub fn capture(&mut self, walk: impl FnOnce(&mut Self) -> Walked) -> Walked<Arg> {
        let outer = std::mem::take(&mut self.writers);
        self.subshell(|walker| {
            walker.state.output = Output::Captured;
            walk(walker)
        })?;
        let sources = std::mem::replace(&mut self.writers, outer);
        let mut text = String::new();
        for &id in &sources {
            let printed = self.calls[id].printed().unwrap_or_else(|| UNKNOWN.into());
            self.spend(printed.len())?;
            text += &printed;
        }
        Ok(Arg { text, pattern: None, sources })
    }

    /// Counts one step, and one level of nesting while `walk` runs.
    pub fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        self.enter()?;
        let result = walk(self);
        self.leave();
        result
    }

    pub fn enter(&mut self) -> Walked {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Limit::Steps);
        }
        if self.depth == MAX_NESTING {
            return Err(Limit::Nesting);
        }
        self.depth += 1;
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Counts bytes that an expansion makes or copies.
    pub fn spend(&mut self, bytes: usize) -> Walked {
        self.expanded = self.expanded.saturating_add(bytes);
        if self.expanded > MAX_EXPANSION { Err(Limit::Expansion) } else { Ok(()) }
    }

    pub fn spend_on<'a>(&mut self, args: impl IntoIterator<Item = &'a Arg>) -> Walked {
        args.into_iter().try_for_each(|arg| self.spend(16 + arg.text.len() + size_of_val(&*arg.sources)))
    }

    pub fn set(&mut self, name: &str, values: Vec<Arg>) -> Walked {
        if Rc::strong_count(&self.state.variables) > 1 {
            self.spend(16 * self.state.variables.len())?;
        }
        Rc::make_mut(&mut self.state.variables).insert(name.to_owned(), values.into());
        Ok(())
    }
}

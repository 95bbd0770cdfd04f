//! Runs one command: a function, a cmdlet or a program, with its redirections.

use std::rc::Rc;

use super::evaluate::plain_name;
use super::syntax::Node;
use super::value::{self, Value, joined};
use super::{Reader, cmdlets, skeleton};
use crate::app::shell::walk::Walked;
use crate::app::shell::{Arg, Input, Output, Redirect, locate};

/// One word of a command, or several with commas between.
pub struct Argument {
    pub values: Vec<Value>,
    /// It doesn't start with a quote or a variable, so it may name a parameter.
    is_bare: bool,
    has_commas: bool,
}

impl Argument {
    fn bare_word(&self) -> Option<&str> {
        match &self.values[..] {
            [Value::Text(word)] if self.is_bare => Some(&word.text),
            _ => None,
        }
    }

    /// `Name` for `-Name`, and `Name:` for `-Name:`.
    pub fn parameter(&self) -> Option<&str> {
        self.bare_word()?.strip_prefix('-').filter(|name| name.starts_with(|c: char| !c.is_ascii_digit()))
    }
}

impl Reader<'_> {
    pub fn command(&mut self, words: &[Node], piped: Option<Vec<Value>>) -> Walked<Vec<Value>> {
        let (mut arguments, mut redirections) = (Vec::new(), Vec::new());
        let mut words = words.iter();
        while let Some(word) = words.next() {
            match word {
                Node::Word { text, is_bare: true } if skeleton::redirection(text) == Some(text.len()) => {
                    if let Some(target) = (!text.contains('&')).then(|| words.next()).flatten() {
                        redirections.push((text, self.evaluate(target)?));
                    }
                }
                Node::Word { text, is_bare: true } if text == "--%" => {}
                _ => arguments.append(&mut self.arguments(word)?),
            }
        }
        let mut values = self.invoke(arguments, piped)?;
        for (sign, target) in redirections {
            let taken =
                if sign.starts_with(['>', '1', '*']) { std::mem::take(&mut values) } else { Vec::new() };
            // `$null` is no target.
            if let Some(target) =
                target.first().map(|target| self.path(target)).filter(|to| to.text != "/dev/null")
            {
                let path = locate(&self.walker.state.cwd, &target.text).into();
                self.print(&taken, Output::File(Redirect { path, append: sign.ends_with(">>") }))?;
            }
        }
        Ok(values)
    }

    fn arguments(&mut self, word: &Node) -> Walked<Vec<Argument>> {
        let values = self.evaluate(word)?;
        let argument =
            |values, is_bare| Argument { values, is_bare, has_commas: matches!(word, Node::Commas(_)) };
        let is_bare = |word: &Node| matches!(word, Node::Word { is_bare: true, .. });
        Ok(match (word, &values[..]) {
            (Node::Splat(_), [Value::Table(entries)]) => {
                let pair = |(key, value): &(String, Value)| {
                    [
                        argument(vec![Value::literal(format!("-{key}:"))], true),
                        argument(vec![value.clone()], false),
                    ]
                };
                entries.iter().flat_map(pair).collect()
            }
            (Node::Joined(parts), _) => vec![argument(values, parts.first().is_some_and(is_bare))],
            _ => vec![argument(values, is_bare(word))],
        })
    }

    fn invoke(&mut self, arguments: Vec<Argument>, piped: Option<Vec<Value>>) -> Walked<Vec<Value>> {
        let Some((first, rest)) = arguments.split_first() else { return Ok(Vec::new()) };
        let name = joined(&first.values, " ").text;
        if let [Value::Block(block)] = &first.values[..] {
            return self.call(block, cmdlets::named(rest, |_| true));
        }
        // Taken out while it runs, so that a function that calls itself is read once.
        if let Some(function) = self.functions.remove(&plain_name(&name)) {
            self.set("input", piped.unwrap_or_default())?;
            let values = self.call(&function, cmdlets::named(rest, |_| true));
            self.functions.insert(plain_name(&name), function);
            return values;
        }
        if let Some(row) = cmdlets::find(&name).filter(|row| row.is_meant(&name, rest)) {
            return self.cmdlet(&row, cmdlets::named(rest, |name| row.takes_value(name)), piped);
        }
        let mut values = self.program(&self.words(&arguments), piped.as_deref())?;
        // Whatever is given a block is taken to run it.
        for value in rest.iter().flat_map(|argument| &argument.values) {
            if let Value::Block(block) = value {
                values.append(&mut self.call(block, Vec::new())?);
            }
        }
        Ok(values)
    }

    /// The arguments as a program gets them.
    fn words(&self, arguments: &[Argument]) -> Vec<Arg> {
        let (mut words, mut is_open) = (Vec::<Arg>::new(), false);
        for argument in arguments {
            let whole = [Value::Text(joined(&argument.values, ","))];
            for value in if argument.has_commas { &whole[..] } else { &argument.values } {
                let word = self.word(value, argument.is_bare);
                match words.last_mut().filter(|_| is_open) {
                    Some(last) => *last = joined(&[Value::Text(last.clone()), Value::Text(word)], ""),
                    None => words.push(word),
                }
            }
            is_open = argument.parameter().is_some_and(|name| name.ends_with(':'));
        }
        words
    }

    /// A backslash may be part of a pattern, so it is a separator only in what is plainly a path.
    fn word(&self, value: &Value, is_bare: bool) -> Arg {
        let arg = value.arg();
        let (start, end) = arg.text.split_at(arg.text.rfind(['@', '=']).map_or(0, |at| at + 1));
        let path = self.path(&Value::literal(end));
        let folder = path.text.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_there = || !folder.is_empty() && locate(&self.walker.state.cwd, folder).is_dir();
        let is_path = end.contains('\\') && is_there() || is_bare && arg.text.starts_with('~');
        let arg = if is_path { arg.with_text(format!("{start}{}", path.text)) } else { arg };
        if is_bare { value::with_wildcards(arg) } else { arg }
    }

    pub fn path(&self, value: &Value) -> Arg {
        value::path(&value.arg(), &self.walker.home())
    }

    /// Hands a call to the walker that reads Bash, which follows it into whatever it starts. Returns its output.
    pub fn program(&mut self, words: &[Arg], input: Option<&[Value]>) -> Walked<Vec<Value>> {
        let exported = self.walker.exported.iter();
        let env = exported.filter_map(|name| Some((name.clone(), Arg::join(&self.walker.lookup(name)?))));
        let env = Vec::from_iter(env);
        self.walker.spend_on(env.iter().map(|(_, value)| value))?;
        let output = self.walker.capture(|walker| {
            walker.state.input =
                input.map_or(Input::Nothing, |input| Input::Text(Rc::new(value::lines(input))));
            walker.run(words, env, Vec::new())
        })?;
        let lines = Vec::from_iter(output.text.lines().map(|line| output.with_text(line)));
        self.walker.spend_on(&lines)?;
        Ok(lines.into_iter().map(Value::Text).collect())
    }

    /// Values reach the screen, a file or the caller's pipe as if by `echo`.
    pub fn print(&mut self, values: &[Value], output: Output) -> Walked {
        let writes = if let Output::File(file) = &output { vec![file.clone()] } else { Vec::new() };
        let words =
            if values.is_empty() { Vec::new() } else { vec![Arg::literal("echo"), joined(values, "\n")] };
        self.walker.subshell(|walker| {
            walker.state.output = output;
            walker.run(&words, Vec::new(), writes)
        })
    }
}

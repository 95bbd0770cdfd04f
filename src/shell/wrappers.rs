//! Follows a program into the command that it runs: `sudo`, `timeout`, `npx`, `ssh` and their like.

use super::form::Step;
use super::programs::Entry;
use super::walk::{Walked, Walker};
use super::{Arg, Fact, Facts, Options, listed, locate};

/// The wrapper's own options, and the arguments after them and after the words of its form.
fn split<'a>(facts: &Facts<'a>, runs: &Entry) -> Option<(Options<'a>, &'a [Arg])> {
    if runs.words.starts_with('-') {
        let end = facts.args.iter().position(|arg| listed(runs.words, &arg.text))?;
        return Some((facts.read(&facts.args[..end]), &facts.args[end + 1..]));
    }
    let (mut options, mut rest) = (facts.reader(), facts.args);
    rest = options.take_flags(rest, &facts.valued);
    for step in &runs.form.steps {
        let (word, after) = rest.split_first()?;
        matches!(step, Step::Word(words) if facts.spells(words, &word.text)).then_some(())?;
        rest = options.take_flags(after, &facts.valued);
    }
    Some((options, rest))
}

impl Walker {
    /// Runs the command inside a wrapper. Returns whether the call does no more than that.
    pub fn unwrap(&mut self, facts: &Facts) -> Walked<bool> {
        // These two spell their options in ways of their own.
        match facts.get(Fact::Runs) {
            Some("powershell") => return self.start_powershell(facts.args),
            Some("cmd") => return self.start_cmd(facts.args),
            _ => {}
        }
        let (how, options, rest) =
            match facts.all(Fact::Runs).find_map(|runs| Some((runs, split(facts, runs)?))) {
                Some((runs, (options, rest))) => (runs.words, options, rest),
                // As in `su root -c SCRIPT`, where the option may stand anywhere.
                None if facts.has(Fact::Script) && !facts.has(Fact::Chdir) => {
                    ("command", facts.read(facts.args), &[][..])
                }
                None => return Ok(false),
            };
        let given = |fact| facts.all(fact).any(|entry| options.has(entry.words));
        let value = |fact| options.value(facts.get(fact)?);
        if options.has("--help --version") || given(Fact::Inert) || given(Fact::Code) {
            return Ok(false);
        }
        if let Some(place) = facts.get(Fact::On) {
            self.move_to(place, &options)?;
        }
        if let Some(folder) = value(Fact::Chdir) {
            self.state.cwd = locate(&self.state.cwd, &folder.text).into();
        }
        match (how, value(Fact::Script)) {
            ("nothing", _) => Ok(false),
            // `env -S` adds the other arguments to it.
            ("command", Some(script)) => {
                self.start_script(&Arg::join(&[std::slice::from_ref(script), rest].concat())).map(|()| true)
            }
            (_, Some(script)) => self.start_script(script).map(|()| true),
            // As in `$SUDO rm`, where the variable may well be empty.
            ("shell", _) if facts.name == "?" && !rest.is_empty() && !options.has("-c -s") => {
                self.start_command(rest)
            }
            ("shell", _) => self.start_shell(options, rest),
            ("xargs", _) => self.xargs(&options, rest).map(|()| true),
            ("parallel", _) => self.parallel(&options, rest).map(|()| true),
            ("scripts", _) => rest
                .iter()
                .try_for_each(|script| self.subshell(|walker| walker.start_script(script)))
                .map(|()| true),
            ("container", _) => self.start_in_container(&options, rest),
            ("input", _) => self.script_on_stdin(),
            ("script", _) if rest.is_empty() => self.script_on_stdin(),
            ("script", _) => self.start_script(&Arg::join(rest)).map(|()| true),
            _ => self.start_command(rest),
        }
    }

    /// Runs `NAME=value... program args...`. False if there is no program.
    fn start_command(&mut self, mut words: &[Arg]) -> Walked<bool> {
        // `env -` empties the environment.
        words = words.strip_prefix(&[Arg::literal("-")]).unwrap_or(words);
        let mut env = Vec::new();
        while let Some((word, rest)) = words.split_first()
            && let Some((name, value)) = word.text.split_once('=')
            && shuck_ast::is_shell_variable_name(name)
        {
            env.push((name.to_owned(), word.with_text(value)));
            words = rest;
        }
        self.run(words, env, Vec::new()).map(|()| !words.is_empty())
    }
}

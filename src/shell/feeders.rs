//! Programs that build the commands that they run: shells, `xargs`, `find -exec` and their like.

use super::walk::{Walked, Walker};
use super::{Arg, CallId, Fact, Facts, Input, Options, listed, marked};

impl Walker {
    /// Returns whether the shell is given a script that can be read here.
    pub fn start_shell(&mut self, options: &Options, rest: &[Arg]) -> Walked<bool> {
        self.state.traces = options.has("-x");
        if let (true, Some(script)) = (options.has("-c"), rest.first()) {
            self.set("0", rest.iter().skip(1).take(1).cloned().collect())?;
            self.set("@", rest.iter().skip(2).cloned().map(marked::keep_glob).collect())?;
            return self.start_script(script).map(|()| true);
        }
        if !rest.is_empty() && !options.has("-s") {
            return Ok(false);
        }
        self.set("@", rest.to_vec())?;
        self.script_on_stdin()
    }

    pub fn script_on_stdin(&mut self) -> Walked<bool> {
        let Input::Text(script) = std::mem::replace(&mut self.state.input, Input::Nothing) else {
            return Ok(false);
        };
        self.start_script(&script).map(|()| true)
    }

    pub fn xargs(&mut self, options: &Options, rest: &[Arg]) -> Walked {
        let (command, given) =
            rest.split_at(rest.iter().position(|arg| arg.text == ":::").unwrap_or(rest.len()));
        let mut items = given.get(1..).unwrap_or_default().to_vec();
        if given.is_empty() {
            let input = self.input_text()?;
            for item in input.text.split_whitespace() {
                items.push(input.with_text(item));
                self.spend_on(items.last())?;
            }
        }
        self.state.input = Input::Nothing;
        let echo = [Arg::literal("echo")];
        let command = if command.is_empty() { &echo } else { command };
        let slot = options.value("-I -J --replace").map_or("{}", |slot| &slot.text);
        if slot.is_empty() || !command.iter().any(|arg| arg.text.contains(slot)) {
            return self.start(&[command, &items].concat());
        }
        items.iter().try_for_each(|item| self.start_with(command, slot, item))
    }

    /// Runs the commands after options such as `-exec`, on a path that `finder` has found.
    pub fn run_on_found(&mut self, finder: CallId, facts: &Facts) -> Walked {
        let Some(starters) = facts.get(Fact::Finds) else { return Ok(()) };
        let path = Arg::unknown(vec![finder]);
        for clause in facts.args.split(|arg| arg.text == ";" || arg.text == "+") {
            let Some(start) = clause.iter().position(|arg| listed(starters, &arg.text)) else { continue };
            let mut command = clause[start + 1..].to_vec();
            if facts.name != "find" && !command.iter().any(|arg| arg.text.contains("{}")) {
                command.push(path.clone());
            }
            self.subshell(|walker| walker.start_with(&command, "{}", &path))?;
        }
        Ok(())
    }

    fn start_with(&mut self, command: &[Arg], slot: &str, item: &Arg) -> Walked {
        let mut words = command.to_vec();
        for word in words.iter_mut().filter(|word| word.text.contains(slot)) {
            self.spend(word.text.matches(slot).count() * item.text.len())?;
            word.text = word.text.replace(slot, &item.text);
            word.pattern = None;
            word.sources.extend(&item.sources);
        }
        self.start(&words)
    }
}

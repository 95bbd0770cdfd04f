//! Programs that build the commands that they run: shells, `xargs`, `find -exec` and their like.

use super::walk::{Walked, Walker};
use super::{Arg, CallId, Fact, Facts, Input, Options, listed, marked};

impl Walker {
    /// Returns whether the shell is given a script that can be read here.
    pub fn start_shell<'a>(&mut self, mut options: Options<'a>, mut rest: &'a [Arg]) -> Walked<bool> {
        // Options that are turned off, as in `+x` and `+o errexit`, and the `-` that ends all options.
        while let Some(word) = rest.first().filter(|word| word.text.starts_with('+') || word.text == "-") {
            let after = rest.get(1 + usize::from(word.text.ends_with(['o', 'O']))..).unwrap_or_default();
            rest = options.take_flags(after, "-o -O");
        }
        self.state.traces = options.has("-x");
        if let (true, Some(script)) = (options.has("-c"), rest.first()) {
            self.set("0", rest.iter().skip(1).take(1).cloned().collect())?;
            self.set("@", rest.iter().skip(2).cloned().map(marked::keep_glob).collect())?;
            return self.start_script(script).map(|()| true);
        }
        if let Some(file) = rest.first().filter(|_| !options.has("-s")) {
            let Some(script) = self.text_of(file) else { return Ok(false) };
            self.state.input = Input::Nothing;
            return self.start_script(&script).map(|()| true);
        }
        self.set("@", rest.to_vec())?;
        self.script_on_stdin()
    }

    /// What `/dev/stdin` or `<(command)` holds, as far as that is known.
    pub fn text_of(&self, file: &Arg) -> Option<Arg> {
        match (file.text.as_str(), &self.state.input) {
            ("/dev/stdin", Input::Text(text)) => Some((**text).clone()),
            (name, _) if name.starts_with("/dev/fd/") => Some(file.with_text(
                file.sources.iter().map(|&id| self.calls[id].printed()).collect::<Option<String>>()?,
            )),
            _ => None,
        }
    }

    pub fn script_on_stdin(&mut self) -> Walked<bool> {
        let Input::Text(script) = std::mem::replace(&mut self.state.input, Input::Nothing) else {
            return Ok(false);
        };
        self.start_script(&script).map(|()| true)
    }

    pub fn xargs(&mut self, options: &Options, command: &[Arg]) -> Walked {
        let items = self.items(options.has("-0 --null -d --delimiter -I -i --replace"))?;
        let echo = [Arg::literal("echo")];
        let command = if command.is_empty() { &echo } else { command };
        let slot = options.value("-I -J --replace").map_or("{}", |slot| &slot.text);
        if !slot.is_empty() && command.iter().any(|arg| arg.text.contains(slot)) {
            return items.iter().try_for_each(|item| self.start_with(command, slot, item));
        }
        let most =
            options.value("-n --max-args").and_then(|count| count.text.parse().ok()).filter(|most| *most > 0);
        let mut groups = items.chunks(most.unwrap_or(usize::MAX)).chain(items.is_empty().then_some(&[][..]));
        groups.try_for_each(|group| self.start(&[command, group].concat()))
    }

    /// Unlike `xargs`, it hands each command to a shell. Without a command, each item is one.
    pub fn parallel(&mut self, options: &Options, rest: &[Arg]) -> Walked {
        let mut lists = rest.split(|arg| arg.text.starts_with(":::"));
        let command = lists.next().unwrap_or_default();
        let items = match lists.flatten().cloned().collect::<Vec<_>>() {
            // The items are the lines of files.
            _ if rest.iter().any(|arg| arg.text.starts_with("::::")) || options.has("-a") => {
                vec![Arg::unknown(Vec::new())]
            }
            given if given.is_empty() => self.items(true)?,
            given => given,
        };
        let slot = options.value("-I").map_or("{}", |slot| &slot.text);
        let quote = |word: &Arg| word.with_text(format!("'{}'", word.text.replace('\'', r"'\''")));
        let words =
            if options.has("-q --quote") { command.iter().map(quote).collect() } else { command.to_vec() };
        let mut script = Arg::join(&words);
        for other in ["{1}", "{2}", "{.}", "{/}", "{/.}"] {
            script.text = script.text.replace(other, "{}");
        }
        if !script.text.contains(slot) {
            script.text = format!("{} {slot}", script.text);
        }
        let shell = [Arg::literal("sh"), Arg::literal("-c"), script];
        items.iter().try_for_each(|item| self.start_with(&shell, slot, item))
    }

    /// Takes the input as lines, or as words that quotes may hold together.
    fn items(&mut self, by_line: bool) -> Walked<Vec<Arg>> {
        let input = self.input_text()?;
        self.state.input = Input::Nothing;
        let mut quote = None;
        let ends_item = |c: char| {
            if !by_line && matches!(c, '"' | '\'') && quote.is_none_or(|open| open == c) {
                quote = quote.xor(Some(c));
            }
            c == '\n' || (!by_line && quote.is_none() && c.is_whitespace())
        };
        let mut items = Vec::new();
        for item in input.text.split(ends_item).map(str::trim).filter(|item| !item.is_empty()) {
            let bare = ['"', '\''].iter().find_map(|quote| item.strip_prefix(*quote)?.strip_suffix(*quote));
            items.push(input.with_text(bare.unwrap_or(item)));
            self.spend_on(items.last())?;
        }
        Ok(items)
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

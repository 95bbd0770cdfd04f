//! The builtins that change the shell's own state.

use std::rc::Rc;

use super::walk::{Walked, Walker};
use super::{Arg, CallId, Input, Options, UNKNOWN, locate, marked};

/// `read` gets a longer input as one unknown line.
const MAX_KNOWN_LINE: usize = 4096;

impl Walker {
    /// Returns whether the builtin only runs other commands.
    pub fn builtin(&mut self, id: CallId, program: &str, args: &[Arg]) -> Walked<bool> {
        match program {
            "cd" | "pushd" => self.change_folder(program, Options::read(args, "").operand(0))?,
            "popd" => self.state.cwd = self.pushed_folders.pop().unwrap_or_else(|| self.state.cwd.clone()),
            "read" | "mapfile" | "readarray" => self.read(args)?,
            "printenv" => self.trace_printenv(id)?,
            "unset" => args.iter().try_for_each(|name| self.set(&name.text, vec![Arg::default()]))?,
            "trap" => self.traps.extend(Options::read(args, "").operands.first().copied().cloned()),
            "set" if args.first().is_some_and(|first| first.text == "--") => {
                self.set("@", args[1..].iter().cloned().map(marked::keep_glob).collect())?;
            }
            "set" => self.set_options(args),
            "source" | "." => {
                self.import(args)?;
                if let Some(script) = args.first().and_then(|file| self.text_of(file)) {
                    self.script(&script.text)?;
                }
            }
            "shift" => {
                let rest = self.lookup("@").unwrap_or_default().into_iter().skip(1).collect();
                self.spend_on(&rest)?;
                self.set("@", rest)?;
            }
            "eval" => {
                self.import(args)?;
                return self.script(&Arg::join(args).text).map(|()| true);
            }
            _ => {}
        }
        Ok(false)
    }

    fn change_folder(&mut self, program: &str, target: Option<&str>) -> Walked {
        let target = match target {
            Some("-") => self.lookup("OLDPWD").map_or(UNKNOWN.into(), |values| Arg::join(&values).text),
            Some(target) => target.to_owned(),
            None => self.home(),
        };
        let folder = locate(&self.state.cwd, &target);
        self.spend(folder.as_os_str().len())?;
        let previous = std::mem::replace(&mut self.state.cwd, folder.into());
        self.set("OLDPWD", vec![Arg::literal(previous.to_string_lossy())])?;
        self.pushed_folders.extend((program == "pushd").then_some(previous));
        Ok(())
    }

    fn read(&mut self, args: &[Arg]) -> Walked {
        let names = Options::read(args, "-d -n -N -p -u").operands;
        let input = self.input_text()?;
        let line = input.text.trim();
        let is_known = names.len() == 1 && !line.contains('\n') && line.len() <= MAX_KNOWN_LINE;
        let value = if is_known { input.with_text(line) } else { Arg::unknown(input.sources.clone()) };
        // In `read key value`, the first field is a name.
        for (index, name) in names.iter().enumerate() {
            let is_key = index == 0 && names.len() > 1;
            self.spend_on([&value])?;
            self.set(&name.text, vec![if is_key { Arg::unknown(Vec::new()) } else { value.clone() }])?;
        }
        Ok(())
    }

    /// What is on stdin. A file is read as if by `cat`, so that its text has a source.
    pub fn input_text(&mut self) -> Walked<Rc<Arg>> {
        Ok(match &self.state.input {
            Input::Text(text) => text.clone(),
            Input::File(_) => Rc::new(self.capture(|walker| walker.start(&[Arg::literal("cat")]))?),
            Input::Nothing => Rc::new(Arg::unknown(Vec::new())),
        })
    }

    /// `printenv NAME` prints what the command line may have put there.
    fn trace_printenv(&mut self, id: CallId) -> Walked {
        for index in 0..self.calls[id].args.len() {
            let values = self.lookup(&self.calls[id].args[index].text).unwrap_or_default();
            self.spend_on(&values)?;
            self.calls[id].args[index].sources = Arg::join(&values).sources;
        }
        Ok(())
    }
}

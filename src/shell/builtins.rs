//! The builtins that change the shell's own state.

use super::{
    Arg, Input, Options, UNKNOWN, expand, locate,
    walk::{Walked, Walker},
};

/// `read` gets a longer input as one unknown line.
const MAX_KNOWN_LINE: usize = 4096;

impl Walker {
    /// Returns whether the builtin only runs other commands.
    pub fn builtin(&mut self, program: &str, args: &[Arg]) -> Walked<bool> {
        match program {
            "cd" | "pushd" => self.change_folder(program, Options::read(args, "").operand(0))?,
            "popd" => self.state.cwd = self.pushed_folders.pop().unwrap_or_else(|| self.state.cwd.clone()),
            "read" | "mapfile" | "readarray" => self.read(args)?,
            "unset" => args.iter().try_for_each(|name| self.set(&name.text, vec![Arg::default()]))?,
            "trap" => self.traps.extend(Options::read(args, "").operands.first().copied().cloned()),
            "set" if args.first().is_some_and(|first| first.text == "--") => {
                self.set("@", args[1..].iter().cloned().map(expand::keep_glob).collect())?;
            }
            "shift" => {
                let rest = self.lookup("@").unwrap_or_default().into_iter().skip(1).collect();
                self.spend_on(&rest)?;
                self.set("@", rest)?;
            }
            "eval" => return self.script(&Arg::join(args).text).map(|()| true),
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
        let options = Options::read(args, "-d -n -N -p -u");
        let value = match &self.state.input {
            Input::Text(input) => {
                let line = input.text.trim();
                let is_one_value = options.operands.len() == 1 && !line.contains('\n');
                let known = is_one_value && line.len() <= MAX_KNOWN_LINE;
                input.with_text(if known { line.to_owned() } else { UNKNOWN.into() })
            }
            Input::Nothing | Input::File(_) => Arg::unknown(Vec::new()),
        };
        options.operands.iter().try_for_each(|name| {
            self.spend_on([&value])?;
            self.set(&name.text, vec![value.clone()])
        })
    }
}

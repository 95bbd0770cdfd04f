//! The ways in which a shell shows its variables without an `echo`: listings and `set -x`.

use shuck_ast::{DeclClause, DeclOperand};

use super::walk::{Walked, Walker};
use super::{Arg, CallId};

/// The name of the variables that a program's output sets, as in `eval "$(program)"`.
pub const UNNAMED: &str = "";

impl Walker {
    /// `export`, `declare`, `local` and their like.
    pub fn declare(&mut self, declaration: &DeclClause) -> Walked {
        let (mut flags, mut names, mut assigns) = (String::new(), Vec::new(), false);
        for operand in &declaration.operands {
            match operand {
                DeclOperand::Flag(word) => flags += &self.scalar(word)?.text,
                DeclOperand::Name(variable) => names.push(Arg::literal(variable.name.as_str())),
                DeclOperand::Assignment(assignment) => {
                    self.assign(assignment)?;
                    names.push(Arg::literal(assignment.target.name.as_str()));
                    assigns = true;
                }
                DeclOperand::Dynamic(word) => {
                    let text = self.scalar(word)?;
                    self.import(&[text])?;
                    assigns = true;
                }
            }
        }
        if !assigns && (flags.contains('p') || declaration.operands.is_empty()) {
            return self.start(&[vec![Arg::literal("printenv")], names].concat());
        }
        if declaration.variant == "export" || flags.contains('x') {
            self.exported.extend(names.into_iter().map(|name| name.text));
        }
        Ok(())
    }

    /// Notes that a program's output has set variables.
    pub fn import(&mut self, texts: &[Arg]) -> Walked {
        if texts.iter().all(|text| text.sources.is_empty()) {
            return Ok(());
        }
        self.trace(texts);
        let values = [&self.lookup(UNNAMED).unwrap_or_default(), texts].concat();
        self.spend_on(&values)?;
        self.set(UNNAMED, vec![Arg::unknown(Arg::join(&values).sources)])
    }

    /// Follows `-x` and `-a` in the arguments of `set`.
    pub fn set_options(&mut self, args: &[Arg]) {
        let mut on = true;
        for word in args.iter().map(Arg::as_str).take_while(|word| *word != "--") {
            let letters = word.strip_prefix(['-', '+']).inspect(|_| on = word.starts_with('-'));
            let names = |letter, name| word == name || letters.is_some_and(|all| all.contains(letter));
            if names('x', "xtrace") {
                self.state.traces = on;
            }
            self.state.exports_all |= on && names('a', "allexport");
        }
    }

    /// Under `set -x`, the shell prints each word and each value that it assigns.
    pub fn trace<'a>(&mut self, words: impl IntoIterator<Item = &'a Arg>) {
        if self.state.traces {
            words.into_iter().flat_map(|word| &word.sources).for_each(|&id| self.calls[id].traced = true);
        }
    }

    /// Gives a call that lists the environment the variables that came from other calls.
    pub fn fill_listing(&mut self, id: CallId) -> Walked {
        let lists_all = self.state.exports_all || self.calls[id].program == "set";
        for (name, values) in self.state.variables.clone().iter() {
            self.spend_on(values.iter())?;
            if lists_all || name == UNNAMED || self.exported.contains(name) {
                self.calls[id].env.push((name.clone(), Arg::join(values)));
            }
        }
        Ok(())
    }
}

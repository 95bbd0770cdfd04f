//! Expands variables and `${...}`.

use shuck_ast::{BourneParameterExpansion as Bourne, ParameterExpansion, ParameterOp, VarRef};

use super::environment::UNNAMED;
use super::marked::{Marked, Quoting, SPLIT};
use super::walk::{Walked, Walker};
use super::{Arg, UNKNOWN};

/// So short a start of a secret, as in `${TOKEN:0:4}`, doesn't give it away.
const HARMLESS_PREFIX: usize = 8;

/// A variable with such a name is taken to be among those that a program's output has set.
const SECRET_WORDS: [&str; 3] = ["SECRET", "TOKEN", "PASSWORD"];

impl Walker {
    /// A variable's values, if the command line tells them.
    pub fn lookup(&self, name: &str) -> Option<Vec<Arg>> {
        if let Some(values) = self.state.variables.get(if name == "*" { "@" } else { name }) {
            return Some(values.to_vec());
        }
        let value = match (name, name.parse::<usize>()) {
            ("PWD", _) => Arg::literal(self.state.cwd.to_string_lossy()),
            // Where it isn't set, `$TMPDIR/*` is the root.
            ("TMPDIR", _) => Arg::literal(std::env::var("TMPDIR").ok()?),
            (_, Ok(position)) => self.state.variables.get("@")?.get(position.checked_sub(1)?)?.clone(),
            _ if SECRET_WORDS.iter().any(|word| name.contains(word)) => return self.lookup(UNNAMED),
            _ => return None,
        };
        Some(vec![value])
    }

    pub fn variable(&mut self, name: &str, whole_array: bool, quoting: Quoting, out: &mut Marked) -> Walked {
        let values = self.lookup(name).unwrap_or_else(|| vec![Arg::unknown(Vec::new())]);
        self.spend_on(&values)?;
        for (index, value) in values.iter().take(if whole_array { usize::MAX } else { 1 }).enumerate() {
            out.text.extend((index > 0).then_some(SPLIT));
            out.push(value, quoting);
        }
        Ok(())
    }

    pub fn parameter(
        &mut self,
        parameter: &ParameterExpansion,
        quoting: Quoting,
        out: &mut Marked,
    ) -> Walked {
        let source = self.state.source.clone();
        match parameter.bourne() {
            Some(Bourne::Access { reference }) => return self.reference(reference, quoting, out),
            Some(Bourne::Operation { reference, operator, operand_word_ast, .. }) => {
                let value = self.lookup(&reference.name).map(|values| Arg::join(&values));
                let is_set = value.as_ref().is_some_and(|value| !value.text.is_empty());
                match (&**operator, operand_word_ast) {
                    (ParameterOp::UseDefault | ParameterOp::AssignDefault, Some(word))
                        if !is_set && !word.parts.is_empty() =>
                    {
                        return self.nested(|walker| walker.parts(&word.parts, quoting, out));
                    }
                    (ParameterOp::UseDefault | ParameterOp::AssignDefault | ParameterOp::Error, _) => {
                        return self.reference(reference, quoting, out);
                    }
                    (ParameterOp::UseReplacement, _) => {}
                    (operator, _) => {
                        let value = value.unwrap_or_else(|| Arg::unknown(Vec::new()));
                        self.spend_on([&value])?;
                        let text = trimmed(&value, operator, &source).map_or(UNKNOWN.into(), str::to_owned);
                        out.push(&value.with_text(text), quoting);
                        return Ok(());
                    }
                }
            }
            Some(Bourne::Slice { reference, length, .. }) => {
                let length = length.as_ref().and_then(|length| length.slice(&source).parse::<usize>().ok());
                if length.is_none_or(|length| length > HARMLESS_PREFIX) {
                    let values = self.lookup(&reference.name).unwrap_or_default();
                    self.spend_on(&values)?;
                    out.sources.extend(Arg::join(&values).sources);
                }
            }
            _ => {}
        }
        out.text.push(UNKNOWN);
        Ok(())
    }

    fn reference(&mut self, reference: &VarRef, quoting: Quoting, out: &mut Marked) -> Walked {
        // Any element may be meant by a subscript, so all of them stand for it.
        let whole_array = reference.subscript.is_some() || reference.name == "@";
        self.variable(&reference.name, whole_array, quoting, out)
    }
}

/// `${name%suffix}` and `${name#prefix}`, where the pattern is plain text.
fn trimmed<'a>(value: &'a Arg, operator: &ParameterOp, source: &str) -> Option<&'a str> {
    let text = value.known()?;
    let plain = |pattern: &shuck_ast::Pattern| {
        Some(pattern.render(source)).filter(|part| !part.contains(['*', '?', '[', '$']))
    };
    match operator {
        ParameterOp::RemoveSuffixShort { pattern } => {
            Some(text.strip_suffix(&plain(pattern)?).unwrap_or(text))
        }
        ParameterOp::RemovePrefixShort { pattern } => {
            Some(text.strip_prefix(&plain(pattern)?).unwrap_or(text))
        }
        _ => None,
    }
}

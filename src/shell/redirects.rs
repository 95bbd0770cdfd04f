//! Applies a statement's redirections.

use std::rc::Rc;

use shuck_ast::{HeredocBody, HeredocBodyPart, RedirectKind, RedirectTarget};

use super::marked::{Marked, Quoting};
use super::walk::{Walked, Walker};
use super::{Arg, Input, Output, Redirect, UNKNOWN, locate};

impl Walker {
    /// Changes stdin and stdout, and returns the files that are opened for writing.
    pub fn redirect(&mut self, redirects: &[shuck_ast::Redirect]) -> Walked<Vec<Redirect>> {
        let mut writes = Vec::new();
        for redirect in redirects {
            let target = match &redirect.target {
                RedirectTarget::Word(word) => self.scalar(word)?,
                RedirectTarget::Heredoc(heredoc) => self.heredoc(&heredoc.body)?,
            };
            match redirect.kind {
                RedirectKind::Input if !target.text.starts_with("/dev/fd/") => {
                    self.state.input = Input::File(locate(&self.state.cwd, &target.text).into());
                }
                RedirectKind::Input => self.state.input = Input::Text(Rc::new(Arg::unknown(target.sources))),
                RedirectKind::HereDoc | RedirectKind::HereDocStrip | RedirectKind::HereString => {
                    self.state.input = Input::Text(Rc::new(target));
                }
                RedirectKind::DupInput | RedirectKind::ReadWrite => {}
                kind => {
                    let output = self.destination(kind, &target.text);
                    if let Some(Output::File(file)) = &output {
                        writes.push(file.clone());
                    }
                    if let (Some(output), None | Some(1)) = (output, redirect.fd) {
                        self.state.output = output;
                    }
                }
            }
        }
        Ok(writes)
    }

    /// None if the output stays where it was.
    fn destination(&self, kind: RedirectKind, target: &str) -> Option<Output> {
        match (kind, target) {
            (RedirectKind::DupOutput, "2") | (_, "/dev/stderr" | "/dev/tty") => Some(Output::Terminal),
            (RedirectKind::DupOutput, "-") | (_, "/dev/null") => Some(Output::Discarded),
            (RedirectKind::DupOutput, _) if target.parse::<u32>().is_ok() => None,
            _ if target == "/dev/stdout" || target.starts_with("/dev/fd/") => None,
            _ => {
                let path = locate(&self.state.cwd, target).into();
                Some(Output::File(Redirect { path, append: kind == RedirectKind::Append }))
            }
        }
    }

    fn heredoc(&mut self, body: &HeredocBody) -> Walked<Arg> {
        let source = self.state.source.clone();
        let mut text = Marked::default();
        for (part, span) in body.parts_with_spans() {
            match part {
                HeredocBodyPart::Literal(literal) => text.text += literal.as_str(&source, span),
                HeredocBodyPart::Variable(name) => {
                    self.variable(name, name == "@", Quoting::Quoted, &mut text)?
                }
                HeredocBodyPart::Parameter(parameter) => {
                    self.parameter(parameter, Quoting::Quoted, &mut text)?
                }
                HeredocBodyPart::CommandSubstitution { body, .. } => {
                    text.push(&self.substitute(body, span)?, Quoting::Quoted);
                }
                HeredocBodyPart::ArithmeticExpansion { .. } => text.text.push(UNKNOWN),
            }
        }
        let text = text.into_scalar();
        self.spend_on([&text])?;
        Ok(text)
    }
}

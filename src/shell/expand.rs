//! Expands a word into arguments: quotes, `~`, variables, substitutions and splitting.

use shuck_ast::{LiteralText, Span, StmtSeq, Word, WordPart, WordPartNode};

use super::marked::{CLOSE, Marked, Quoting, SPLIT, field};
use super::walk::{Walked, Walker};
use super::{Arg, UNKNOWN};

impl Walker {
    /// The arguments that a word becomes.
    pub fn fields(&mut self, word: &Word) -> Walked<Vec<Arg>> {
        let Marked { text, sources, has_quotes } = self.word(word)?;
        let texts = if text.contains(CLOSE) { self.expand_braces(text)? } else { vec![text] };
        let mut fields = Vec::new();
        for text in texts.iter().flat_map(|text| text.split(SPLIT)).filter(|text| !text.is_empty()) {
            fields.push(field(text, &sources));
            self.spend_on(fields.last())?;
        }
        if fields.is_empty() && has_quotes {
            fields.push(Arg::default());
        }
        Ok(fields)
    }

    /// A word where it isn't split, as in an assignment.
    pub fn scalar(&mut self, word: &Word) -> Walked<Arg> {
        let value = self.word(word)?.into_scalar();
        self.spend_on([&value])?;
        Ok(value)
    }

    /// A word of text that doesn't parse.
    pub fn guess_word(&self, word: &str) -> Arg {
        let word = word.replace(['"', '\''], "");
        let mut marked = Marked::default();
        marked.push_source(self.tilde(&word, &mut String::new()), Quoting::Bare);
        let home = if word == "~" || word.starts_with("~/") { self.home() } else { String::new() };
        field(&(home + &marked.text.replace('$', &UNKNOWN.to_string())), &[])
    }

    pub fn home(&self) -> String {
        Arg::join(&self.lookup("HOME").unwrap_or_default()).text
    }

    fn word(&mut self, word: &Word) -> Walked<Marked> {
        let mut marked = Marked::default();
        self.parts(&word.parts, Quoting::Bare, &mut marked)?;
        if !self.state.source_from.is_empty() && marked.text.contains(UNKNOWN) {
            marked.sources.extend(self.state.source_from.iter());
        }
        Ok(marked)
    }

    /// Writes out a leading `~` or `name=~`, and returns the rest.
    fn tilde<'a>(&self, raw: &'a str, out: &mut String) -> &'a str {
        let is_name = |start: &str| start.strip_suffix('=').is_some_and(shuck_ast::is_shell_variable_name);
        match raw.split_once('~') {
            Some((start, rest))
                if (start.is_empty() || is_name(start)) && (rest.is_empty() || rest.starts_with('/')) =>
            {
                *out += start;
                *out += &self.home();
                rest
            }
            Some(("", rest)) if rest.starts_with(char::is_alphabetic) => {
                *out += if rest.split('/').next() == Some("root") { "/" } else { "/home/" };
                rest
            }
            _ => raw,
        }
    }

    pub fn parts(&mut self, parts: &[WordPartNode], quoting: Quoting, out: &mut Marked) -> Walked {
        let source = self.state.source.clone();
        for WordPartNode { kind, span } in parts {
            match kind {
                WordPart::Literal(LiteralText::Owned(text)) if quoting == Quoting::Quoted => out.text += text,
                WordPart::Literal(literal) => {
                    let raw = literal.syntax_str(&source, *span);
                    let starts = quoting == Quoting::Bare && out.text.is_empty();
                    let rest = if starts { self.tilde(raw, &mut out.text) } else { raw };
                    out.push_source(rest, quoting);
                }
                WordPart::SingleQuoted { value, .. } => {
                    out.has_quotes = true;
                    out.text += value.slice(&source);
                }
                WordPart::DoubleQuoted { parts, .. } => {
                    out.has_quotes |= span.slice(&source) != "\"$@\"";
                    self.parts(parts, Quoting::Quoted, out)?;
                }
                WordPart::Variable(name) => self.variable(name, name == "@" || name == "*", quoting, out)?,
                WordPart::Parameter(parameter) => self.parameter(parameter, quoting, out)?,
                WordPart::CommandSubstitution { body, .. } => {
                    out.push(&self.substitute(body, *span)?, quoting)
                }
                WordPart::ProcessSubstitution { body, .. } => {
                    let sources = self.substitute(body, *span)?.sources;
                    out.push(&Arg { text: "/dev/fd/63".into(), pattern: None, sources }, quoting);
                }
                // The parser takes `$((cmd) | cmd)` for arithmetic.
                WordPart::ArithmeticExpansion { expression_ast: None, .. }
                    if !span.slice(&source).ends_with("))") =>
                {
                    out.push(&self.substitute_text(span.slice(&source))?, quoting);
                }
                WordPart::ArithmeticExpansion { expression_word_ast, .. } => {
                    self.nested(|walker| walker.word(expression_word_ast))?;
                    out.text.push(UNKNOWN);
                }
                _ => out.text.push(UNKNOWN),
            }
        }
        Ok(())
    }

    /// What `$(...)` or backticks print.
    pub fn substitute(&mut self, body: &StmtSeq, span: Span) -> Walked<Arg> {
        let source = self.state.source.clone();
        let raw = span.slice(&source);
        // The parser leaves out a body that it can't read, and misses escaped backticks.
        if body.is_empty() || (raw.starts_with('`') && raw.contains("\\`")) {
            return self.substitute_text(raw);
        }
        self.capture(|walker| walker.sequence(body).map(drop)).map(without_final_newlines)
    }

    fn substitute_text(&mut self, raw: &str) -> Walked<Arg> {
        let text = match raw.strip_prefix('`') {
            Some(rest) => rest.strip_suffix('`').unwrap_or(rest).replace("\\`", "`"),
            None => {
                raw.get(2..).map(|rest| rest.strip_suffix(')').unwrap_or(rest)).unwrap_or_default().to_owned()
            }
        };
        self.nested(|walker| walker.capture(|walker| walker.script(&text))).map(without_final_newlines)
    }
}

fn without_final_newlines(mut printed: Arg) -> Arg {
    printed.text.truncate(printed.text.trim_end_matches('\n').len());
    printed
}

//! Expands a word into arguments: quotes, `~`, variables, substitutions and splitting.

use shuck_ast::{LiteralText, Span, StmtSeq, Word, WordPart, WordPartNode};

use super::{
    Arg, CallId, UNKNOWN,
    walk::{Walked, Walker},
};

// While a word is built, Unicode noncharacters stand for the characters that are still special.
pub const OPEN: char = '\u{FDD0}';
pub const COMMA: char = '\u{FDD1}';
pub const CLOSE: char = '\u{FDD2}';
pub const SPLIT: char = '\u{FDD3}';
const BRACES: [(char, char); 3] = [('{', OPEN), (',', COMMA), ('}', CLOSE)];
const WILDCARDS: [(char, char); 4] =
    [('*', '\u{FDD4}'), ('?', '\u{FDD5}'), ('[', '\u{FDD6}'), (']', '\u{FDD7}')];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    Quoted,
}

/// A word being built.
#[derive(Default)]
pub struct Marked {
    pub text: String,
    pub sources: Vec<CallId>,
    /// It has quotes, so it is an argument even when empty.
    has_quotes: bool,
}

impl Marked {
    pub fn push(&mut self, value: &Arg, quoting: Quoting) {
        self.sources.extend(&value.sources);
        match quoting {
            Quoting::Quoted => self.text += &value.text,
            Quoting::Bare => self.text.extend(
                value.text.chars().map(|c| if c.is_ascii_whitespace() { SPLIT } else { mark(c, &WILDCARDS) }),
            ),
        }
    }

    fn push_source(&mut self, raw: &str, quoting: Quoting) {
        let mut chars = raw.chars();
        while let Some(c) = chars.next() {
            match (c, quoting) {
                ('\\', _) => match chars.next() {
                    Some('\n') => {}
                    Some(next) if quoting == Quoting::Bare || "$`\"\\".contains(next) => self.text.push(next),
                    next => self.text.extend(Some(c).into_iter().chain(next)),
                },
                // `!(name)` matches nearly all that `*` does.
                ('!', Quoting::Bare) if chars.as_str().starts_with('(') => {
                    chars.find(|c| *c == ')');
                    self.text.push(mark('*', &WILDCARDS));
                }
                (_, Quoting::Bare) => self.text.push(mark(mark(c, &WILDCARDS), &BRACES)),
                (_, Quoting::Quoted) => self.text.push(c),
            }
        }
    }

    pub fn into_scalar(self) -> Arg {
        Arg { text: unmark(&self.text), pattern: None, sources: self.sources }
    }
}

fn mark(c: char, marks: &[(char, char)]) -> char {
    marks.iter().find(|(plain, _)| *plain == c).map_or(c, |(_, marked)| *marked)
}

fn plain(c: char) -> char {
    let mut marks = BRACES.iter().chain(&WILDCARDS).chain(&[(' ', SPLIT)]);
    marks.find(|(_, marked)| *marked == c).map_or(c, |(plain, _)| *plain)
}

fn unmark(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.chars().map(plain).collect() }
}

fn field(text: &str, sources: &[CallId]) -> Arg {
    let [star, question, open, close] = WILDCARDS.map(|(_, marked)| marked);
    let is_glob = text.contains([star, question]) || (text.contains(open) && text.contains(close));
    let spell = |c| if "*?[]".contains(c) { format!("[{c}]") } else { plain(c).to_string() };
    Arg {
        text: unmark(text),
        pattern: is_glob.then(|| text.chars().map(spell).collect()),
        sources: sources.to_vec(),
    }
}

/// A glob as the value of a variable, where it stands for each of its matches.
pub fn keep_glob(arg: Arg) -> Arg {
    if arg.pattern.is_none() {
        arg
    } else {
        arg.with_text(String::from_iter(arg.text.chars().map(|c| mark(c, &WILDCARDS))))
    }
}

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

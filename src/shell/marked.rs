//! A word while it is built, with marks on the characters that are still special.

use super::{Arg, CallId};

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
    pub has_quotes: bool,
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

    pub fn push_source(&mut self, raw: &str, quoting: Quoting) {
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

pub fn field(text: &str, sources: &[CallId]) -> Arg {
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

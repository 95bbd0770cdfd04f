//! Tells code from comments and strings, which is all the parsing that finding a read takes.

use memchr::memmem;

/// A slash with no partner this near is a division.
const LONGEST_REGEX: usize = 500;

/// What opens something, and what closes it.
pub type Pair = (&'static str, &'static str);

pub struct Syntax {
    pub comments: &'static [Pair],
    /// Where one opening starts with another, the longer comes first.
    pub quotes: &'static [Quote],
    /// Code that looks like the start of a comment or a string.
    pub lookalikes: &'static [&'static str],
    pub has_regexes: bool,
    /// For text of no known language, where `a#b` and `a//b` are ordinary.
    pub comments_follow_space: bool,
}

#[derive(Clone, Copy)]
pub struct Quote {
    marks: Pair,
    /// What puts code inside the string.
    holes: &'static [Pair],
    spans_lines: bool,
    has_escapes: bool,
    may_be_code: bool,
}

impl Quote {
    /// It ends with its line at the latest, so that a stray quote spoils no more than that.
    pub const fn new(open: &'static str, close: &'static str) -> Self {
        Self { marks: (open, close), holes: &[], spans_lines: false, has_escapes: true, may_be_code: false }
    }

    pub const fn long(self) -> Self {
        Self { spans_lines: true, ..self }
    }

    pub const fn raw(self) -> Self {
        Self { has_escapes: false, ..self }
    }

    pub const fn with(self, holes: &'static [Pair]) -> Self {
        Self { holes, ..self }
    }

    /// As an attribute's value in a component.
    pub const fn or_code(self) -> Self {
        Self { may_be_code: true, ..self }
    }
}

/// A source text with its comments blanked out. Offsets are those of the original.
pub struct Code {
    pub bytes: Vec<u8>,
    /// For each byte, whether it lies in a string or a regex.
    pub is_quoted: Vec<bool>,
}

enum Inside {
    String(&'static Quote),
    /// Code within a string, up to this mark.
    Hole(&'static str),
}

struct Lexer<'a> {
    text: &'a [u8],
    syntax: &'a Syntax,
    code: Code,
    stack: Vec<Inside>,
    /// The offset after the last byte of code that isn't white space.
    token_end: usize,
    /// The offset of the last `*/`.
    last_close: Option<usize>,
}

impl Code {
    pub fn of(text: &str, syntax: &Syntax) -> Self {
        let code = Self { bytes: text.into(), is_quoted: vec![false; text.len()] };
        let last_close = memmem::rfind(text.as_bytes(), b"*/");
        let mut lexer =
            Lexer { text: text.as_bytes(), syntax, code, stack: Vec::new(), token_end: 0, last_close };
        let mut at = 0;
        while at < text.len() {
            at = match lexer.stack.last() {
                Some(Inside::String(quote)) => lexer.step_in_string(at, quote),
                _ => lexer.step_in_code(at),
            };
        }
        lexer.code
    }
}

impl Lexer<'_> {
    fn has(&self, at: usize, mark: &str) -> bool {
        self.text[at] == mark.as_bytes()[0] && self.text[at..].starts_with(mark.as_bytes())
    }

    fn step_in_string(&mut self, at: usize, quote: &Quote) -> usize {
        let hole = quote.holes.iter().find(|(open, _)| self.has(at, open));
        let is_doubled_brace = hole.is_some_and(|(open, _)| *open == "{") && self.has(at, "{{");
        let length = if is_doubled_brace || quote.has_escapes && self.text[at] == b'\\' {
            2
        } else if let Some((open, close)) = hole {
            self.stack.push(Inside::Hole(close));
            // In PHP's `{$name}`, the dollar is already code.
            open.trim_end_matches('$').len()
        } else if self.has(at, quote.marks.1) {
            self.stack.pop();
            quote.marks.1.len()
        } else {
            if self.text[at] == b'\n' && !quote.spans_lines {
                self.stack.pop();
            }
            1
        };
        self.token_end = (at + length).min(self.text.len());
        self.code.is_quoted[at..self.token_end].fill(!quote.may_be_code);
        self.token_end
    }

    fn step_in_code(&mut self, at: usize) -> usize {
        if self.text[at].is_ascii_whitespace() {
            return at + 1;
        }
        if let Some(lookalike) = self.syntax.lookalikes.iter().find(|mark| self.has(at, mark)) {
            self.token_end = at + lookalike.len();
        } else if let Some(end) = self.comment_end(at) {
            self.code.bytes[at..end].fill(b' ');
            return end;
        } else if let Some(length) = self.quote_at(at).or_else(|| self.regex_at(at)) {
            self.token_end = at + length;
            self.code.is_quoted[at..self.token_end].fill(true);
        } else {
            match self.stack.last() {
                Some(Inside::Hole(close)) if self.has(at, close) => {
                    self.stack.pop();
                    self.code.is_quoted[at] = matches!(self.stack.last(), Some(Inside::String(_)));
                }
                Some(_) if self.text[at] == b'{' => self.stack.push(Inside::Hole("}")),
                _ => {}
            }
            self.token_end = at + 1;
        }
        self.token_end
    }

    fn comment_end(&self, at: usize) -> Option<usize> {
        let (open, close) = self.syntax.comments.iter().find(|(open, _)| self.has(at, open))?;
        let before = self.text[..at].last().copied().unwrap_or(b'\n');
        // A comment that closes at the start of a line also opens at one.
        let needs_line_start = close.len() > 1 && close.starts_with('\n');
        if needs_line_start && before != b'\n'
            || self.syntax.comments_follow_space && !before.is_ascii_whitespace()
        {
            return None;
        }
        let body = at + open.len();
        if *open == "/*" && self.is_glob(at) {
            return None;
        }
        let length = memmem::find(&self.text[body..], close.as_bytes());
        Some(length.map_or(self.text.len(), |length| body + length + close.len()))
    }

    /// As in an element's text: `<p>src/* files</p>`. A comment closes, and after a word it does so on its line.
    fn is_glob(&self, at: usize) -> bool {
        let follows_word =
            self.text[..at].last().is_some_and(|&last| last.is_ascii_alphanumeric() || last == b'*');
        let line = self.text[at + 2..].iter().take(LONGEST_REGEX).take_while(|&&byte| byte != b'\n');
        let closes_on_line = || {
            // Neither the `*/` of `src/**/*.js` nor that of a later `{/* comment */}` closes it.
            let line = &self.text[at + 2..][..line.count()];
            memmem::find(line, b"*/")
                .is_some_and(|end| end > 0 && memmem::find(&line[..end], b"/*").is_none())
        };
        self.last_close.is_none_or(|close| close < at + 2) || (follows_word && !closes_on_line())
    }

    /// Enters the string that opens here, and returns the length of its mark.
    fn quote_at(&mut self, at: usize) -> Option<usize> {
        let quote = self.syntax.quotes.iter().find(|quote| self.has(at, quote.marks.0))?;
        let mut word = self.text[..at].iter().rev().take(5).take_while(|byte| byte.is_ascii_alphabetic());
        let is_prefix = |letter: &u8| b"rbuRBU".contains(letter);
        let is_keyword = ["return", "case", "from", "import", "in", "typeof"]
            .iter()
            .any(|keyword| self.text[..at].ends_with(keyword.as_bytes()));
        // As in the text of an element: <p>It's here</p>.
        if quote.marks.0 == "'" && !is_keyword && !word.all(is_prefix) {
            return None;
        }
        self.stack.push(Inside::String(quote));
        Some(quote.marks.0.len())
    }

    fn regex_at(&self, at: usize) -> Option<usize> {
        let before = &self.text[..self.token_end];
        let expects_value = || {
            before.last().is_none_or(|last| b"(,=:[!&|?{;~".contains(last))
                || before.ends_with(b"return")
                || before.ends_with(b"=>")
        };
        if self.text[at] != b'/' || !self.syntax.has_regexes || !expects_value() {
            return None;
        }
        let mut in_class = false;
        let mut bytes = self.text[at..].iter().enumerate().take(LONGEST_REGEX).skip(1);
        while let Some((offset, byte)) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.next()),
                b'[' | b']' => in_class = *byte == b'[',
                b'/' if !in_class => return Some(offset + 1),
                b'\n' => break,
                _ => {}
            }
        }
        None
    }
}

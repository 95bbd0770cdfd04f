//! Finds the environment variables that a source text reads.

mod declared;
mod destructuring;
mod languages;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::Range;

use languages::Form;
pub use languages::Language;
use memchr::memmem;
use syntax::Code;

use super::names;

/// A variable that a text reads.
#[derive(Debug, PartialEq, Eq)]
pub struct Read {
    pub name: String,
    /// The offset in the text, with LF for each line end.
    at: usize,
    /// Counted from 1.
    pub line: usize,
    pub has_default: bool,
    /// A library or a tool reads it, by a declaration in this text.
    pub is_declared: bool,
    /// A template may list one of these instead. A `*` at the end stands for any rest.
    pub other_names: Vec<String>,
}

impl Read {
    fn new(name: impl Into<String>, at: usize, has_default: bool) -> Self {
        Self { name: name.into(), at, line: 0, has_default, is_declared: false, other_names: Vec::new() }
    }

    /// Projects declare many settings that few people change, so these make no finding.
    pub fn is_optional(&self) -> bool {
        self.is_declared && self.has_default
    }
}

/// In the order of the text. A binary file has none.
pub fn reads(text: &str, language: &Language) -> Vec<Read> {
    let forms: Vec<_> = language.reads().filter(|(words, _)| text.contains(words)).collect();
    let readers: Vec<_> = language
        .readers
        .iter()
        .filter(|reader| reader.signs.iter().any(|sign| text.contains(sign)))
        .collect();
    // Git takes the same sign, in the same stretch, for a binary file.
    if forms.is_empty() && readers.is_empty() || text.bytes().take(8000).any(|byte| byte == 0) {
        return Vec::new();
    }
    let text = with_line_feeds(text);
    let code = Code::of(&text, &language.syntax);
    let read = |words, span: Range<usize>| {
        Read::new(&text[span.clone()], span.start, has_default(&code, words, span))
    };
    let mut reads = Vec::new();
    for (words, form) in forms {
        reads.extend(names_in(&code, words, form).into_iter().map(|span| read(words, span)));
    }
    if !readers.is_empty() {
        let source = declared::Source::new(&text, &code);
        readers.iter().for_each(|reader| (reader.read)(&source, &mut reads));
    }
    reads.retain(|read| names::is_variable(read.name.as_bytes()));
    reads.sort_by(|one, other| (one.at, &one.name).cmp(&(other.at, &other.name)));
    reads.dedup();
    let (mut line, mut counted) = (1, 0);
    for read in &mut reads {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..read.at]).count();
        (read.line, counted) = (line, read.at);
    }
    reads
}

/// Whether the read goes on with a value for the case that the variable isn't set.
fn has_default(code: &Code, words: &str, name: Range<usize>) -> bool {
    let mut cursor = Cursor { code, at: name.end };
    let is_quoted = ["\"", "'", "`"].iter().any(|quote| cursor.take(quote));
    // C#'s second argument says where to look.
    if is_quoted && cursor.take(",") {
        return !cursor.sees_any(&[")"]) && !words.starts_with("Environment");
    }
    let _ = is_quoted && (cursor.take(")") || cursor.take("]"));
    let in_pattern = cursor.sees_any(&["="]) && !cursor.sees_any(&["==", "=>", "=~"]);
    let has_fallback =
        cursor.sees_any(&[".unwrap_or"]) || ["??", "||", "?:", "or "].iter().any(|sign| cursor.take(sign));
    in_pattern || has_fallback && !cursor.sees_any(&["throw", "raise", "error("])
}

/// Ends each line with LF, whether it had that, CRLF or CR.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn names_in(code: &Code, words: &str, form: Form) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // No destructuring reaches back past another, which keeps the search linear.
    let mut floor = 0;
    for start in memmem::find_iter(&code.bytes, words) {
        let end = start + words.len();
        let is_in_word = code.bytes.get(end).is_some_and(|&byte| is_word_byte(byte));
        if code.is_quoted[start] || is_in_word || !starts_read(&code.bytes[..start], form) {
            continue;
        }
        let mut cursor = Cursor { code, at: end };
        if form == Form::Object && !cursor.sees_any(&[".", "?.", "!.", "[", "!["]) {
            found.extend(destructuring::keys(code, floor..start));
            floor = end;
        } else {
            found.extend(cursor.name(form));
        }
    }
    found.retain(|name| words != "import.meta.env" || !names::is_set_by_vite(&code.bytes[name.clone()]));
    found
}

fn starts_read(before: &[u8], form: Form) -> bool {
    let ends_with = |text: &[u8], marks: &[&str]| marks.iter().any(|mark| text.ends_with(mark.as_bytes()));
    let is_method = match form {
        Form::BareCall => ends_with(before, &["."]),
        Form::PhpCall => ends_with(before, &["->", "::"]),
        _ => false,
    };
    let is_removal = ["delete ", "del ", "unset("].iter().any(|word| {
        before
            .strip_suffix(word.as_bytes())
            .is_some_and(|rest| !rest.last().is_some_and(|&last| is_word_byte(last)))
    });
    !before.last().is_some_and(|&last| is_word_byte(last)) && !is_method && !is_removal
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// Reads tokens, and skips the white space before each.
struct Cursor<'a> {
    code: &'a Code,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn name(&mut self, form: Form) -> Option<Range<usize>> {
        let name = match form {
            Form::Call | Form::BareCall | Form::PhpCall => return self.argument(form),
            Form::Object => {
                self.take("!");
                let has_dot = self.take("?.") || self.take(".");
                self.index().or_else(|| self.word().filter(|_| has_dot))?
            }
            Form::Index => self.index()?,
            Form::ServerIndex => {
                self.index().filter(|name| !names::is_request_value(&self.code.bytes[name.clone()]))?
            }
        };
        let is_assigned = self.sees_any(&["="]) && !self.sees_any(&["==", "=>", "=~"]);
        (!is_assigned).then_some(name)
    }

    fn index(&mut self) -> Option<Range<usize>> {
        self.take("[").then(|| self.string())?.filter(|_| self.take("]"))
    }

    /// The first argument, unless it is only a part of the name, as in `"APP_" + name`.
    fn argument(&mut self, form: Form) -> Option<Range<usize>> {
        if !self.take("(") {
            // Ruby and Groovy need no brackets.
            let is_spaced = form == Form::Call && self.code.bytes[self.at - 1] == b' ';
            return self.string().filter(|_| is_spaced);
        }
        if self.take("key") && !(self.take("=") || self.take(":")) {
            return None;
        }
        self.string().filter(|_| self.sees_any(&[",", ")"]))
    }

    /// What a string holds, if that is one word.
    fn string(&mut self) -> Option<Range<usize>> {
        let quote = ["\"", "'", "`"].into_iter().find(|quote| self.take(quote))?;
        let start = self.at;
        let word = self.word().filter(|word| word.start == start)?;
        (self.take(quote) && self.at == word.end + 1).then_some(word)
    }

    fn word(&mut self) -> Option<Range<usize>> {
        let length = self.rest().iter().take_while(|&&byte| is_word_byte(byte)).count();
        self.at += length;
        (length > 0).then(|| self.at - length..self.at)
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.sees_any(&[token]);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn sees_any(&mut self, tokens: &[&str]) -> bool {
        let rest = self.rest();
        tokens.iter().any(|token| rest.starts_with(token.as_bytes()))
    }

    fn rest(&mut self) -> &'a [u8] {
        let rest = self.code.bytes[self.at..].trim_ascii_start();
        self.at = self.code.bytes.len() - rest.len();
        rest
    }
}

//! Where a word ends, and what its quotes, escapes and variables make of it.

use super::{Body, Scanner};
use crate::app::shell::walk::Walked;

/// The length of an operator such as `>`, `2>>` or `*>&1` at the start of a text.
pub fn redirection(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['1', '2', '3', '4', '5', '6', '*']).unwrap_or(text).strip_prefix('>')?;
    let rest = [">", "&1", "&2"].iter().find_map(|end| rest.strip_prefix(end)).unwrap_or(rest);
    Some(text.len() - rest.len())
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn ends_word(c: char) -> bool {
    c.is_whitespace() || ";|&(){},".contains(c)
}

pub fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// The name in a leading `$name`, `$env:name` or `${name}`, and the text after it.
pub fn variable(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('$')?;
    if let Some(braced) = text.strip_prefix('{') {
        return Some(braced.split_once('}').unwrap_or((braced, "")));
    }
    let mut rest = text.strip_prefix('?').unwrap_or_else(|| split_while(text, is_in_name).1);
    if let Some(scoped) = rest.strip_prefix(':').filter(|scoped| scoped.starts_with(is_in_name)) {
        rest = split_while(scoped, is_in_name).1;
    }
    (rest.len() < text.len()).then(|| (&text[..text.len() - rest.len()], rest))
}

impl Scanner<'_> {
    pub(super) fn argument(&mut self, block: Body) -> Walked {
        let start = self.rest;
        let (name, after) = split_while(start.get(1..).unwrap_or_default(), is_in_name);
        let is_alone = |rest: &str| rest.chars().next().is_none_or(ends_word);
        let has_member = |rest: &str| rest.starts_with(['.', '[']) && !rest.starts_with("..");
        let parameter = (start.starts_with('-') && after.starts_with(':')).then_some(name.len() + 2);
        if let Some(length) = redirection(start).or(parameter) {
            self.rest = &start[length..];
            self.put_word("'", &start[..length], true, "'");
        } else if start.starts_with('@') && !name.is_empty() && is_alone(after) {
            self.rest = after;
            self.put_word("@", name, false, "");
        } else if start.starts_with('{') {
            self.brackets(block)?;
        } else if start.starts_with(|c: char| c.is_ascii_digit() || c == '[')
            || variable(start).is_some_and(|(_, rest)| !is_alone(rest) && !has_member(rest))
            || !self.value()?
        {
            self.word(true)?;
        }
        Ok(())
    }

    /// Reads a string, or a bare word, which may hold strings.
    pub(super) fn word(&mut self, is_bare: bool) -> Walked {
        let (mut text, mut has_parts) = (String::new(), false);
        // What ends the string that is open.
        let mut end = None;
        if let Some(here) = self.rest.strip_prefix('@').filter(|_| !is_bare) {
            end = Some(if here.starts_with('"') { "\n\"@" } else { "\n'@" });
            self.take_while(|c| c != '\n');
            // The first line break is no part of it, but may be the start of its end.
            if !end.is_some_and(|end| self.rest.starts_with(end)) {
                self.next();
            }
        }
        let is_here = end.is_some();
        while let Some(c) = self.peek() {
            let expands = end.is_none_or(|end: &str| end.contains('"'));
            match end {
                None if ends_word(c) || self.rest.starts_with("`\n") => break,
                None if c == '\'' || c == '"' => end = self.next().map(|_| if c == '"' { "\"" } else { "'" }),
                Some(quote) if self.eat(quote) => {
                    if !is_here && self.eat(quote) {
                        text.push(c);
                    } else if is_bare {
                        end = None;
                    } else {
                        break;
                    }
                }
                _ if expands && self.eat("`") => text.extend(self.next().map(unescaped)),
                _ if expands && (self.rest.starts_with("$(") || variable(self.rest).is_some()) => {
                    self.put_word(if has_parts { ",'" } else { "$w.j('" }, &text, is_bare, "',");
                    (text, has_parts) = (String::new(), true);
                    if let Some((name, rest)) = variable(self.rest) {
                        self.rest = rest;
                        self.put_word("$", name, false, "");
                    } else {
                        self.brackets(Body::Statements)?;
                    }
                }
                _ => text.extend(self.next()),
            }
        }
        let (before, after) = if has_parts { (",'", "')") } else { ("'", "'") };
        self.put_word(before, &text, is_bare, after);
        Ok(())
    }
}

fn unescaped(c: char) -> char {
    [('n', '\n'), ('r', '\r'), ('t', '\t')].iter().find(|(letter, _)| *letter == c).map_or(c, |pair| pair.1)
}

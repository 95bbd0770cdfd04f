//! The walk that JSON and HCL share: objects in braces, lists in brackets, and comments between them.

use std::ops::Range;

use crate::entry::Cover;
use crate::found::Found;
use crate::scan::{Stop, within_limit};
use crate::{Entry, Format, KeyPath, Kind, hcl, json, lines};

struct Container {
    path: KeyPath,
    closer: Option<char>,
    items: usize,
}

struct Walk<'f, 'a> {
    found: &'f mut Found<'a>,
    /// An HCL file is a body of settings with no braces around it.
    is_hcl: bool,
    at: usize,
    current: Container,
    outer: Vec<Container>,
}

pub fn scan(found: &mut Found) -> Result<(), Stop> {
    let current = Container { path: KeyPath::default(), closer: None, items: 0 };
    let mut walk = Walk { is_hcl: found.format == Format::Hcl, found, at: 0, current, outer: Vec::new() };
    loop {
        let next = walk.peek()?;
        if next != walk.current.closer {
            walk.item()?;
            continue;
        }
        let Some(outer) = walk.outer.pop() else { return Ok(()) };
        walk.current = outer;
        walk.at += 1;
        walk.separator()?;
    }
}

impl Walk<'_, '_> {
    /// Reads a scalar, or the opening of a container, with its key.
    fn item(&mut self) -> Result<(), Stop> {
        let path = match self.current.closer {
            Some(']') => self.current.path.item(self.current.items),
            None if !self.is_hcl => KeyPath::default(),
            _ => self.key()?,
        };
        self.current.items += 1;
        let closer = match self.peek()? {
            Some('{') => '}',
            Some('[') => ']',
            _ => {
                let entry = self.scalar(path).ok_or(Stop::Syntax(self.at))?;
                self.at = entry.span.end;
                self.found.push(entry);
                return self.separator();
            }
        };
        self.at += 1;
        self.outer
            .push(std::mem::replace(&mut self.current, Container { path, closer: Some(closer), items: 0 }));
        within_limit(self.outer.len())
    }

    /// Reads a key and its sign, or the labels of an HCL block.
    fn key(&mut self) -> Result<KeyPath, Stop> {
        let mut path = self.current.path.clone();
        loop {
            let (name, span) = self.string().or_else(|| self.bare_name()).ok_or(Stop::Syntax(self.at))?;
            self.at = span.end;
            path = self.found.key(&path, &name, span);
            within_limit(path.depth())?;
            match self.peek()? {
                Some(sign) if sign == ':' || sign == '=' && self.is_hcl => self.at += 1,
                Some('{') if self.is_hcl => {}
                Some('"')
                    if self.is_hcl
                        && self.found.text[..self.at].trim_end_matches(' ').ends_with(|c| c != '\n') =>
                {
                    continue;
                }
                _ => return Err(Stop::Syntax(self.at)),
            }
            return Ok(path);
        }
    }

    fn string(&self) -> Option<(String, Range<usize>)> {
        match self.found.text.as_bytes().get(self.at)? {
            b'"' if self.is_hcl => hcl::string(self.found.text, self.at),
            b'"' | b'\'' if !self.is_hcl => json::string(self.found.text, self.at),
            _ => None,
        }
    }

    fn bare_name(&self) -> Option<(String, Range<usize>)> {
        let (text, mark) = (self.found.text, if self.is_hcl { '-' } else { '$' });
        let span = self.at..lines::skip(text, self.at, |c| c.is_alphanumeric() || c == '_' || c == mark);
        (!span.is_empty()).then(|| (text[span.clone()].to_owned(), span))
    }

    fn scalar(&self, key: KeyPath) -> Option<Entry> {
        let (text, at) = (self.found.text, self.at);
        match self.string() {
            Some((value, span)) => Some(Entry::new(key, span, Kind::Text, value, Cover::Quoted)),
            None if self.is_hcl && text[at..].starts_with("<<") => hcl::heredoc(text, at, key),
            None => json::literal(text, at, key),
        }
    }

    /// After a value comes a comma or the container's end. In HCL and between documents, a line end will do.
    fn separator(&mut self) -> Result<(), Stop> {
        let value_end = self.at;
        let next = self.peek()?;
        let by_lines = self.current.closer.is_none_or(|closer| self.is_hcl && closer == '}');
        if next == Some(',') && self.current.closer.is_some() {
            self.at += 1;
        } else if next != self.current.closer
            && !(by_lines && self.found.text[value_end..self.at].contains('\n'))
        {
            return Err(Stop::Syntax(value_end));
        }
        Ok(())
    }

    /// Moves past white space and comments, to the next character that counts.
    fn peek(&mut self) -> Result<Option<char>, Stop> {
        let text = self.found.text;
        loop {
            self.at = lines::skip(text, self.at, lines::is_space);
            let rest = &text[self.at..];
            let end = if let Some(body) = rest.strip_prefix("/*") {
                self.at + body.find("*/").ok_or(Stop::Syntax(self.at))? + "/**/".len()
            } else if rest.starts_with("//") || self.is_hcl && rest.starts_with('#') {
                lines::end(text, self.at)
            } else {
                return Ok(rest.chars().next());
            };
            self.found.comment(&self.current.path, self.at..end);
            self.at = end;
        }
    }
}

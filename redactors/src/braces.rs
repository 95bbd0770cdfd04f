//! The walk that JSON and HCL share: objects in braces, lists in brackets, and comments between them.

use std::ops::Range;

use crate::found::Found;
use crate::scan::{Stop, within_limit};
use crate::{Entry, KeyPath, lines};

/// What the two formats spell differently.
pub trait Dialect {
    /// Whether the file is a body of settings with no braces around it.
    const BARE_ROOT: bool;
    const LINE_COMMENTS: &[&str];
    const SIGNS: &[char];

    /// The key at `at`, and its span.
    fn key(text: &str, at: usize) -> Option<(String, Range<usize>)>;

    /// The string, number, boolean or null at `at`.
    fn scalar(text: &str, at: usize, key: KeyPath) -> Option<Entry>;
}

struct Container {
    path: KeyPath,
    closer: Option<char>,
    items: usize,
}

struct Walk<'f, 'a> {
    found: &'f mut Found<'a>,
    at: usize,
    current: Container,
    outer: Vec<Container>,
}

pub fn scan<D: Dialect>(found: &mut Found) -> Result<(), Stop> {
    let current = Container { path: KeyPath::default(), closer: None, items: 0 };
    let mut walk = Walk { found, at: 0, current, outer: Vec::new() };
    loop {
        let next = walk.peek::<D>()?;
        if next != walk.current.closer {
            walk.item::<D>()?;
            continue;
        }
        let Some(outer) = walk.outer.pop() else { return Ok(()) };
        walk.current = outer;
        walk.at += 1;
        walk.separator::<D>()?;
    }
}

impl Walk<'_, '_> {
    /// Reads a scalar, or the opening of a container, with its key.
    fn item<D: Dialect>(&mut self) -> Result<(), Stop> {
        let path = match self.current.closer {
            Some(']') => self.current.path.item(self.current.items),
            None if !D::BARE_ROOT => KeyPath::default(),
            _ => self.key::<D>()?,
        };
        self.current.items += 1;
        let closer = match self.peek::<D>()? {
            Some('{') => '}',
            Some('[') => ']',
            _ => {
                let entry = D::scalar(self.found.text, self.at, path).ok_or(Stop::Syntax(self.at))?;
                self.at = entry.span.end;
                self.found.push(entry);
                return self.separator::<D>();
            }
        };
        self.at += 1;
        self.outer
            .push(std::mem::replace(&mut self.current, Container { path, closer: Some(closer), items: 0 }));
        within_limit(self.outer.len())
    }

    /// Reads a key and its sign, or the labels of an HCL block.
    fn key<D: Dialect>(&mut self) -> Result<KeyPath, Stop> {
        let mut path = self.current.path.clone();
        loop {
            let (name, span) = D::key(self.found.text, self.at).ok_or(Stop::Syntax(self.at))?;
            self.at = span.end;
            path = self.found.key(&path, &name, span);
            within_limit(path.depth())?;
            match self.peek::<D>()? {
                Some(sign) if D::SIGNS.contains(&sign) => self.at += 1,
                Some('{') if D::BARE_ROOT => {}
                Some('"')
                    if D::BARE_ROOT
                        && self.found.text[..self.at].trim_end_matches(' ').ends_with(|c| c != '\n') =>
                {
                    continue;
                }
                _ => return Err(Stop::Syntax(self.at)),
            }
            return Ok(path);
        }
    }

    /// After a value comes a comma or the container's end. In HCL and between documents, a line end will do.
    fn separator<D: Dialect>(&mut self) -> Result<(), Stop> {
        let value_end = self.at;
        let next = self.peek::<D>()?;
        let by_lines = self.current.closer.is_none_or(|closer| D::BARE_ROOT && closer == '}');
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
    fn peek<D: Dialect>(&mut self) -> Result<Option<char>, Stop> {
        let text = self.found.text;
        loop {
            self.at = lines::skip(text, self.at, lines::is_space);
            let rest = &text[self.at..];
            let end = if let Some(body) = rest.strip_prefix("/*") {
                self.at + body.find("*/").ok_or(Stop::Syntax(self.at))? + "/**/".len()
            } else if D::LINE_COMMENTS.iter().any(|marker| rest.starts_with(marker)) {
                lines::end(text, self.at)
            } else {
                return Ok(rest.chars().next());
            };
            self.found.comment(&self.current.path, self.at..end);
            self.at = end;
        }
    }
}

//! TOML, from the events of `toml_parser`. A duplicate key is no error here, so that the view can show it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use toml_parser::decoder::ScalarKind;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Raw, Source};

use crate::entry::Cover;
use crate::found::Found;
use crate::scan::{Stop, within_limit};
use crate::{Entry, KeyPath, Kind, MAX_DEPTH};

struct Walk<'f, 'a> {
    found: &'f mut Found<'a>,
    table: KeyPath,
    /// The key being read, or the one whose value comes next.
    key: Option<KeyPath>,
    /// The inline tables and arrays around this point. An array counts its items.
    inline: Vec<(KeyPath, Option<usize>)>,
    /// How many tables each `[[array]]` has so far.
    table_counts: HashMap<KeyPath, usize>,
    in_header: bool,
}

pub fn scan(found: &mut Found) -> Result<(), Stop> {
    let tokens = Source::new(found.text).lex().into_vec();
    let (table, table_counts) = (KeyPath::default(), HashMap::new());
    let mut walk = Walk { found, table, key: None, inline: Vec::new(), table_counts, in_header: false };
    let mut walked = Ok(());
    let mut receiver = |event| {
        if walked.is_ok() {
            walked = walk.event(event);
        }
    };
    let mut error: Option<ParseError> = None;
    parse_document(&tokens, &mut RecursionGuard::new(&mut receiver, MAX_DEPTH as u32 + 1), &mut error);
    let error = error.map(|error| error.unexpected().or(error.context()).map_or(0, |span| span.start()));
    match (walked, error) {
        (Err(Stop::Syntax(at)), Some(error)) => Err(Stop::Syntax(at.min(error))),
        (Ok(()), Some(error)) => Err(Stop::Syntax(error)),
        (walked, _) => walked,
    }
}

impl Walk<'_, '_> {
    fn event(&mut self, event: Event) -> Result<(), Stop> {
        let span = event.span().start()..event.span().end();
        let source = Source::new(self.found.text);
        let raw = || source.get(event).ok_or(Stop::Syntax(span.start));
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => {
                self.key = Some(KeyPath::default());
                self.in_header = true;
            }
            EventKind::StdTableClose | EventKind::ArrayTableClose => self.close_header(event.kind()),
            EventKind::KeySep if self.in_header => self.enter_last_table(),
            EventKind::SimpleKey => return self.simple_key(raw()?, span),
            EventKind::Scalar => return self.scalar(raw()?, span),
            EventKind::InlineTableOpen | EventKind::ArrayOpen => {
                let path = self.value_path();
                self.inline.push((path, (event.kind() == EventKind::ArrayOpen).then_some(0)));
                return within_limit(self.inline.len());
            }
            EventKind::InlineTableClose | EventKind::ArrayClose => _ = self.inline.pop(),
            EventKind::Comment => self.found.comment(&self.parent(), span),
            EventKind::Error => return Err(Stop::Syntax(span.start)),
            _ => {}
        }
        Ok(())
    }

    fn parent(&self) -> KeyPath {
        self.inline.last().map_or(&self.table, |(path, _)| path).clone()
    }

    fn value_path(&mut self) -> KeyPath {
        if let Some((path, Some(items))) = self.inline.last_mut() {
            *items += 1;
            return path.item(*items - 1);
        }
        self.key.take().unwrap_or_default()
    }

    fn close_header(&mut self, kind: EventKind) {
        self.in_header = false;
        self.table = self.key.take().unwrap_or_default();
        if kind == EventKind::ArrayTableClose {
            let count = self.table_counts.entry(self.table.clone()).or_default();
            self.table = self.table.item(*count);
            *count += 1;
        }
    }

    /// In `[servers.tls]`, `servers` means the last table of that array.
    fn enter_last_table(&mut self) {
        if let Some(key) = &self.key
            && let Some(count) = self.table_counts.get(key)
        {
            self.key = Some(key.item(count - 1));
        }
    }

    fn simple_key(&mut self, raw: Raw, span: Range<usize>) -> Result<(), Stop> {
        let (mut name, mut error) = (Cow::Borrowed(""), None::<ParseError>);
        raw.decode_key(&mut name, &mut error);
        if error.is_some() {
            return Err(Stop::Syntax(span.start));
        }
        let parent = self.key.take().unwrap_or_else(|| self.parent());
        let key = self.key.insert(self.found.key(&parent, &name, span));
        within_limit(key.depth())
    }

    fn scalar(&mut self, raw: Raw, span: Range<usize>) -> Result<(), Stop> {
        let (mut value, mut error) = (Cow::Borrowed(""), None::<ParseError>);
        let kind = match raw.decode_scalar(&mut value, &mut error) {
            ScalarKind::String => Kind::Text,
            ScalarKind::Boolean(_) => Kind::Boolean,
            ScalarKind::DateTime => Kind::DateTime,
            ScalarKind::Float | ScalarKind::Integer(_) => Kind::Number,
        };
        if error.is_some() || kind == Kind::DateTime && value.parse::<toml_edit::Datetime>().is_err() {
            return Err(Stop::Syntax(span.start));
        }
        let mut entry = Entry::new(self.value_path(), span, kind, value, Cover::TripleQuoted);
        if kind == Kind::Number {
            entry.also_reads(raw.as_str());
        }
        self.found.push(entry);
        Ok(())
    }
}

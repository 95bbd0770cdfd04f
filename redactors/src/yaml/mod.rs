//! YAML, from the events of `granit_parser`: which nodes are keys and which are values. Aliases are never expanded.

mod names;
pub(crate) mod scalar;

use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};

use self::names::{Anchors, hide_secret_name};
use crate::entry::Cover;
use crate::found::Found;
use crate::scan::{Stop, within_limit};
use crate::secretlike::key_says_secret;
use crate::{Entry, KeyPath, Kind, MAX_DEPTH, lines};

/// Where a node's tag is written, if it has one.
pub type Tag = Option<Range<usize>>;

struct Collection {
    path: KeyPath,
    is_mapping: bool,
    is_flow: bool,
    nodes: usize,
    /// The path of the value that comes next in a mapping.
    key: KeyPath,
    /// It opens with `{{`, which is valid YAML and nearly always a template.
    is_doubled: bool,
}

struct Walk<'f, 'a> {
    found: &'f mut Found<'a>,
    open: Vec<Collection>,
    /// The last key or value that was written out, and where it ends.
    last: (KeyPath, usize),
    /// The value just read. It waits for its anchor, whose event follows.
    pending: Option<Entry>,
    anchors: Anchors,
}

/// Each event, with its span and that of its tag.
pub fn events(text: &str) -> impl Iterator<Item = Result<(Event<'_>, Range<usize>, Tag), Stop>> {
    let options = granit_parser::options! {
        emit_anchor_events: true,
        emit_unresolved_aliases: true,
        flow_nesting_limit: MAX_DEPTH + 1,
        block_nesting_limit: MAX_DEPTH + 1,
        max_buffered_comment_events: usize::MAX,
    };
    Parser::new_from_str_with_options(text, options).map(|event| {
        let (event, span) = event.map_err(|error| match error.kind() {
            ErrorKind::RecursionLimitExceeded => Stop::TooDeep,
            _ => Stop::Syntax(error.marker().byte_offset().unwrap_or(0)),
        })?;
        Ok((
            event,
            span.byte_range().ok_or(Stop::Syntax(0))?,
            span.tag_span().and_then(|tag| tag.byte_range()),
        ))
    })
}

pub fn scan(found: &mut Found) -> Result<(), Stop> {
    let (last, anchors) = Default::default();
    let mut walk = Walk { found, open: Vec::new(), last, pending: None, anchors };
    for event in events(walk.found.text) {
        let (event, span, tag) = event?;
        walk.event(event, span, tag)?;
    }
    walk.anchors.settle(walk.found);
    Ok(())
}

impl Walk<'_, '_> {
    fn event(&mut self, event: Event, range: Range<usize>, tag: Tag) -> Result<(), Stop> {
        if let Event::Anchor { anchor_id, .. } = event {
            self.anchors.define(self.found, anchor_id, range, self.pending.take());
            return Ok(());
        }
        if let Some(entry) = self.pending.take() {
            self.found.push(entry);
        }
        match event {
            Event::Scalar { value, .. } if self.expects_key() => return self.key(&value, range, tag),
            Event::Scalar { value, style, .. } => self.value(&value, style, range, tag),
            Event::MappingStart { style, .. } => return self.enter(true, style, range.start, tag),
            Event::SequenceStart { style, .. } => return self.enter(false, style, range.start, tag),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => _ = self.open.pop(),
            Event::Alias { anchor_id, .. } => {
                self.last = (self.next_path(), range.end);
                self.anchors.mark_used(anchor_id, &self.last.0);
                hide_secret_name(self.found, Some(range));
            }
            // With no such anchor, this is a password that starts with `*`.
            Event::UnresolvedAlias { .. } => {
                self.last = (self.next_path(), range.end);
                if self.last.0.name() != "<<" {
                    self.found.push(Entry::written(
                        self.found.text,
                        self.last.0.clone(),
                        range,
                        Cover::Quoted,
                    ));
                }
            }
            Event::Comment { .. } => self.comment(range),
            _ => {}
        }
        Ok(())
    }

    fn expects_key(&self) -> bool {
        self.open.last().is_some_and(|parent| parent.is_mapping && parent.nodes % 2 == 0)
    }

    /// Counts a node, and returns its path.
    fn next_path(&mut self) -> KeyPath {
        let is_key = self.expects_key();
        let Some(parent) = self.open.last_mut() else { return KeyPath::default() };
        parent.nodes += 1;
        if is_key {
            parent.key = parent.path.clone();
        }
        if parent.is_mapping { parent.key.clone() } else { parent.path.item(parent.nodes - 1) }
    }

    fn enter(&mut self, is_mapping: bool, style: StructureStyle, start: usize, tag: Tag) -> Result<(), Stop> {
        hide_secret_name(self.found, tag);
        let is_doubled = is_mapping && self.found.text[..start].ends_with('{');
        let path = self.next_path();
        let is_flow = matches!(style, StructureStyle::Flow);
        self.open.push(Collection { key: path.clone(), path, is_mapping, is_flow, nodes: 0, is_doubled });
        within_limit(self.open.len())
    }

    fn key(&mut self, name: &str, span: Range<usize>, tag: Tag) -> Result<(), Stop> {
        hide_secret_name(self.found, tag);
        if name.contains("<%") || name.contains("{{ ") && !name.contains("}}") {
            // A template's code can hold a colon, and a default value before it.
            return Err(Stop::Syntax(span.start));
        }
        let text = self.found.text;
        let parent = self.next_path();
        let span = if name.is_empty() { span.start..span.start } else { lines::trim(text, span) };
        let has_colon = text[span.end..].trim_start().starts_with([':', '#']);
        let assigns_secret = name.split_once('=').is_some_and(|(name, _)| key_says_secret(name));
        let key = if span.is_empty() || has_colon && !assigns_secret && !name.contains('\n') {
            self.found.key(&parent, name, span.clone())
        } else if self.open.last().is_some_and(|parent| parent.is_doubled) {
            return Err(Stop::Syntax(span.start));
        } else {
            // `password: {abc}` parses as a key, and so does `- PASSWORD=abc: def`.
            let is_block =
                text[..span.start].trim_end_matches([' ', '\t']).ends_with('\n') && name.contains('\n');
            let cover = if is_block { Cover::Bare } else { Cover::Quoted };
            self.found.push(Entry::new(parent.clone(), span.clone(), Kind::Text, name, cover));
            parent
        };
        self.last = (key.clone(), if span.is_empty() { self.last.1 } else { span.end });
        if let Some(mapping) = self.open.last_mut() {
            mapping.key = key;
        }
        Ok(())
    }

    fn value(&mut self, value: &str, style: ScalarStyle, span: Range<usize>, tag: Tag) {
        let text = self.found.text;
        let key = self.next_path();
        let in_flow = self.open.last().is_some_and(|parent| parent.is_flow);
        let entry = match style {
            ScalarStyle::Plain { implicit: true, .. } => {
                self.pending = Some(scalar::blank(text, key, span.start, tag));
                return;
            }
            ScalarStyle::Plain { .. } => {
                scalar::plain(key.clone(), value, span, tag.clone().map(|tag| &text[tag]), in_flow)
            }
            ScalarStyle::Literal { syntax, .. } | ScalarStyle::Folded { syntax, .. } => {
                scalar::block(text, key.clone(), value, span, syntax)
            }
            _ => Entry::new(key.clone(), span, Kind::Text, value, Cover::Quoted),
        };
        hide_secret_name(self.found, tag);
        self.last = (key, entry.span.end);
        self.pending = Some(entry);
    }

    /// In `password: #abc`, the writer meant a value and the parser sees a comment.
    fn comment(&mut self, span: Range<usize>) {
        let text = self.found.text;
        let (key, end) = &self.last;
        let words = text[span.start + 1..span.end].trim_end();
        let gap =
            text.get(*end..span.start).filter(|gap| gap.len() < 64 && !gap.contains('\n')).map(str::trim);
        let follows_indicator = gap == Some(":") || text[..span.start].ends_with("- ");
        let is_one_word = !words.contains(' ');
        let is_secret = || gap.is_some() && key_says_secret(key.name());
        let is_tight = words.starts_with(|c: char| !c.is_whitespace());
        if is_tight && if follows_indicator { is_one_word || is_secret() } else { is_one_word && is_secret() }
        {
            let body = span.start + 1..span.start + 1 + words.len();
            let mut entry =
                Entry::written(text, key.clone(), span.start..body.end, Cover::Bare).with_body(body);
            entry.commented = true;
            entry.also_reads(words);
            return self.found.push(entry);
        }
        self.found.comment(&self.open.last().map(|parent| parent.path.clone()).unwrap_or_default(), span);
    }
}

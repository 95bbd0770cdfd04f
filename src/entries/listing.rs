//! The keys of a file, each with what can be said of its value without giving it away.

use std::collections::HashMap;
use std::path::Path;

use cc_redact_redactors::secretlike::is_stock;
use cc_redact_redactors::write::LONGEST_KEY;
use cc_redact_redactors::{Entry, Format, KeyPath, Kind, Secret, Segment, scan};
use serde::Serialize;

use super::facts::Facts;
use super::mistakes;
use crate::app::message::{listed, printable};
use crate::app::policy::{format_of, templates};
use crate::app::secrets::Scope;
use crate::app::secrets::reveal::Reveal;
use crate::app::secrets::view::ViewError;
use crate::app::store::files;

#[derive(Default, Serialize)]
pub struct Listing {
    pub file: String,
    pub keys: Vec<Row>,
    pub template: Option<String>,
    /// The keys that the template has and the file lacks.
    pub missing: Vec<String>,
    /// What is wrong with the file as a whole.
    pub problems: Vec<String>,
}

#[derive(Serialize)]
pub struct Row {
    pub key: String,
    pub line: usize,
    pub state: State,
    #[serde(flatten)]
    pub facts: Option<Facts>,
    /// In characters. A boolean has none, since it would tell the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// Only where the `reveal` setting shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    pub mistakes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Set,
    Empty,
    /// The template's value, or words such as `changeme`.
    Stock,
    CommentedOut,
}

struct Reading<'a> {
    scope: &'a Scope<'a>,
    format: Format,
    text: &'a str,
    reveal: Reveal<'a>,
    stock: HashMap<KeyPath, Secret>,
    /// False in an outline, where nobody knows for sure where a value ends.
    is_parsed: bool,
    /// The documents of one YAML file each have their own keys.
    has_documents: bool,
}

impl Listing {
    pub fn of(scope: &Scope, path: &Path) -> Result<Self, ViewError> {
        let (policy, places) = (scope.policy, &scope.policy.places);
        files::open(path).map_err(ViewError::Unreadable)?;
        let format = policy.protection(path).map_or_else(|| format_of(path), |protection| protection.format);
        let format = format.ok_or(ViewError::Opaque)?;
        let text = files::read_text(path).map_err(ViewError::Unreadable)?;
        let scanned = scan(format, &text).map_err(ViewError::Limit)?;
        if !scanned.entries.iter().all(has_short_key) {
            let problems = vec![format!("has a key longer than the limit of {LONGEST_KEY} bytes")];
            return Ok(Self { file: places.display(path), problems, ..Self::default() });
        }
        let template = templates::beside(path);
        let wanted = template.as_deref().map(|template| live_entries(format, template)).unwrap_or_default();
        let stock = wanted.iter().map(|entry| (entry.key.clone(), entry.value.clone())).collect();
        let (reveal, is_parsed) = (Reveal::for_file(policy, path), scanned.outline.is_none());
        let has_documents = format == Format::Yaml && text.contains("\n---");
        let reading = Reading { scope, format, text: &text, reveal, stock, is_parsed, has_documents };

        let placed = with_lines(&text, &scanned.entries);
        let mut lines = HashMap::<&KeyPath, Vec<usize>>::new();
        placed
            .iter()
            .filter(|(entry, _)| !entry.commented)
            .for_each(|(entry, line)| lines.entry(&entry.key).or_default().push(*line));
        let stray = lines
            .remove(&KeyPath::default())
            .filter(|_| format == Format::Env && policy.protection(path).is_some());
        let keyed = placed.iter().filter(|(entry, _)| {
            !(entry.key.is_empty() || entry.commented && lines.contains_key(&entry.key))
        });
        let keys = keyed
            .map(|(entry, line)| reading.row(entry, *line, lines.get(&entry.key).map_or(&[], Vec::as_slice)))
            .collect();
        let is_missing =
            |entry: &&Entry| is_parsed && !lines.contains_key(&entry.key) && !is_in_list(&entry.key);
        let syntax =
            scanned.outline.map(|line| format!("doesn't parse (line {line}), so only its keys show"));
        let stray = stray.map(|lines| format!("has text that is no KEY=value (line {})", numbers(&lines)));
        Ok(Self {
            file: places.display(path),
            keys,
            template: template.map(|template| places.display(&template)),
            missing: wanted.iter().filter(is_missing).map(|entry| reading.name(&entry.key)).collect(),
            problems: syntax.into_iter().chain(stray).collect(),
        })
    }
}

impl Reading<'_> {
    /// `all_lines` holds the line of each live entry of this key.
    fn row(&self, entry: &Entry, line: usize, all_lines: &[usize]) -> Row {
        let (key, state, value) = (self.name(&entry.key), self.state(entry), entry.value.expose());
        let mut row = Row { key, line, state, facts: None, length: None, value: None, mistakes: Vec::new() };
        if state == State::CommentedOut || !self.is_parsed {
            return row;
        }
        row.mistakes.extend(mistakes::in_entry(self.format, self.text, entry).into_iter().map(str::to_owned));
        if all_lines.len() > 1 && !self.has_documents {
            row.mistakes.push(format!("duplicate key (lines {})", numbers(all_lines)));
        }
        if state != State::Empty {
            let facts = Facts::of(entry);
            row.length = (!matches!(facts, Facts::Boolean)).then(|| value.chars().count());
            row.value = match self.reveal.shows(self.scope, entry) {
                true => Some(value.to_owned()),
                false => self.reveal.masked_url(self.scope, entry),
            };
            row.facts = Some(facts);
        }
        row
    }

    fn state(&self, entry: &Entry) -> State {
        let value = entry.value.expose();
        if entry.commented {
            State::CommentedOut
        } else if value.is_empty() || entry.kind == Kind::Null {
            State::Empty
        } else if is_stock(value) || self.stock.get(&entry.key) == Some(&entry.value) {
            State::Stock
        } else {
            State::Set
        }
    }

    /// A known secret can stand where a key should.
    fn name(&self, key: &KeyPath) -> String {
        let name = key.to_string();
        printable(&self.scope.masker(self.text.len()).mask(&name).map_or(name, |(masked, _)| masked))
    }
}

fn live_entries(format: Format, template: &Path) -> Vec<Entry> {
    let scanned = files::read_text(template).ok().and_then(|text| scan(format, &text).ok());
    let mut entries = scanned.unwrap_or_default().entries;
    entries.retain(|entry| !entry.commented && !entry.key.is_empty() && has_short_key(entry));
    entries
}

fn has_short_key(entry: &Entry) -> bool {
    entry.key.name_bytes() <= LONGEST_KEY
}

/// A template's list shows what its items look like, not how many there must be.
fn is_in_list(key: &KeyPath) -> bool {
    key.segments().iter().any(|segment| matches!(segment, Segment::Index(_)))
}

fn with_lines<'a>(text: &str, entries: &'a [Entry]) -> Vec<(&'a Entry, usize)> {
    let bytes = text.as_bytes();
    let is_line_end = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
    let ends: Vec<usize> = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_line_end).collect();
    entries.iter().map(|entry| (entry, 1 + ends.partition_point(|&end| end < entry.span.start))).collect()
}

fn numbers(lines: &[usize]) -> String {
    const MOST: usize = 10;
    let shown: Vec<String> = lines.iter().take(MOST).map(usize::to_string).collect();
    listed(&shown, ", ") + if lines.len() > MOST { " and more" } else { "" }
}

//! `.redactcc.toml` and the user's `config.toml`.

use std::io::ErrorKind;
use std::path::Path;

use toml_edit::{Document, Item, TableLike};

use super::patterns::Pattern;
use crate::app::message::printable;
use crate::app::places::{Places, SETTINGS_FILE};
use crate::app::store::files;

/// What a shell rule does when it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Off,
    Ask,
    Deny,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SyncMode {
    #[default]
    Note,
    Deny,
}

/// What we keep on disk unless the user's config has `enabled = false` in the table of that name.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    Caught,
    Backups,
    Log,
}

const KEPT: [(&str, Kept); 3] =
    [("caught.enabled", Kept::Caught), ("backups.enabled", Kept::Backups), ("log.enabled", Kept::Log)];

/// What reading a file gives besides its layer.
#[derive(Default)]
struct Findings {
    faults: Vec<String>,
    not_kept: Vec<Kept>,
}

/// What one file sets.
#[derive(Debug, Default)]
pub struct Layer {
    pub reveal: Vec<String>,
    pub watch: Vec<Pattern>,
    /// Ids and families of shell rules.
    pub rules: Vec<(String, Level)>,
    pub sync_enabled: Option<bool>,
    pub sync_mode: Option<SyncMode>,
    pub sync_ignore: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Settings {
    pub user: Layer,
    pub project: Layer,
    /// Lines for the person. A setting with a problem is skipped, and the others apply.
    pub problems: Vec<String>,
}

impl Settings {
    /// The settings, and what the user doesn't want kept.
    pub(super) fn load(places: &Places) -> (Self, Vec<Kept>) {
        let mut problems = Vec::new();
        let (user, not_kept) = Layer::load(&places.user_config(), places, &mut problems);
        let (project, ignored) = Layer::load(&places.project.join(SETTINGS_FILE), places, &mut problems);
        for (name, _) in KEPT.iter().filter(|(_, kept)| ignored.contains(kept)) {
            problems.push(format!(
                "{SETTINGS_FILE}: `{name}` counts only in the user's config, so it is skipped"
            ));
        }
        (Self { user, project, problems }, not_kept)
    }

    /// The level set for a rule. Where both files set one, the stricter holds.
    pub fn rule(&self, id: &str, family: &str) -> Option<Level> {
        self.user.rule(id, family).max(self.project.rule(id, family))
    }

    pub fn sync_enabled(&self) -> bool {
        self.user.sync_enabled.or(self.project.sync_enabled).unwrap_or(true)
    }

    pub fn sync_mode(&self) -> SyncMode {
        self.user.sync_mode.or(self.project.sync_mode).unwrap_or_default()
    }

    pub fn sync_ignore(&self) -> impl Iterator<Item = &str> {
        self.user.sync_ignore.iter().chain(&self.project.sync_ignore).map(String::as_str)
    }
}

impl Layer {
    pub(crate) fn rule(&self, id: &str, family: &str) -> Option<Level> {
        let level_of = |name| self.rules.iter().find(|(key, _)| key == name).map(|(_, level)| *level);
        level_of(id).or_else(|| level_of(family))
    }

    fn load(path: &Path, places: &Places, problems: &mut Vec<String>) -> (Self, Vec<Kept>) {
        let (mut layer, mut found) = (Self::default(), Findings::default());
        match files::read_text(path) {
            Ok(text) => layer.read(&text, &mut found),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => found.faults.push(format!("it can't be read ({error}), so none of it applies")),
        }
        problems.extend(found.faults.iter().map(|fault| format!("{}: {fault}", places.display(path))));
        (layer, found.not_kept)
    }

    fn read(&mut self, text: &str, found: &mut Findings) {
        match Document::parse(text) {
            Ok(document) => self.read_table("", document.as_table(), found),
            Err(error) => {
                let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start).min(text.len())];
                let line = memchr::memchr_iter(b'\n', before).count() + 1;
                found.faults.push(format!("line {line} isn't valid TOML, so none of the file applies"));
            }
        }
    }

    fn read_table(&mut self, section: &str, table: &dyn TableLike, found: &mut Findings) {
        for (key, item) in table.iter() {
            let name = if section.is_empty() { key.to_owned() } else { format!("{section}.{key}") };
            if let Some(inner) = item.as_table_like() {
                self.read_table(&name, inner, found);
            } else if let Err(expected) = self.set(&name, item, &mut found.not_kept) {
                found.faults.push(format!("`{}` {expected}, so it is skipped", printable(&name)));
            }
        }
    }

    fn set(&mut self, name: &str, item: &Item, not_kept: &mut Vec<Kept>) -> Result<(), &'static str> {
        if let Some((_, kept)) = KEPT.iter().find(|(key, _)| *key == name) {
            not_kept.extend((!item.as_bool().ok_or("must be true or false")?).then_some(*kept));
            return Ok(());
        }
        match name {
            "reveal" => self.reveal = strings(item)?,
            "watch" => {
                let patterns: Option<_> = strings(item)?.iter().map(|text| Pattern::parse(text, 0)).collect();
                self.watch = patterns.ok_or("holds an invalid pattern")?;
            }
            "env-sync.enabled" => self.sync_enabled = Some(item.as_bool().ok_or("must be true or false")?),
            "env-sync.ignore" => self.sync_ignore = strings(item)?,
            "env-sync.mode" => {
                self.sync_mode = Some(match item.as_str() {
                    Some("note") => SyncMode::Note,
                    Some("deny") => SyncMode::Deny,
                    _ => return Err("must be \"note\" or \"deny\""),
                });
            }
            "rules.reveal" | "rules.watch" | "env-sync.reveal" | "env-sync.watch" => {
                return Err("must stand above the first [section]");
            }
            _ => {
                let rule = name.strip_prefix("rules.").ok_or("isn't a setting")?;
                self.rules.push((rule.to_owned(), level(item)?));
            }
        }
        Ok(())
    }
}

fn level(item: &Item) -> Result<Level, &'static str> {
    match item.as_str() {
        Some("off") => Ok(Level::Off),
        Some("ask") => Ok(Level::Ask),
        Some("deny") => Ok(Level::Deny),
        _ => Err("must be \"off\", \"ask\" or \"deny\""),
    }
}

fn strings(item: &Item) -> Result<Vec<String>, &'static str> {
    let list =
        item.as_array().and_then(|list| list.iter().map(|value| value.as_str().map(String::from)).collect());
    list.ok_or("must be a list of strings")
}

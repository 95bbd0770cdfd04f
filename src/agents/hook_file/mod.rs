//! Our hooks in a JSON file that also holds the person's own, whose bytes stay as they are.

pub mod document;
mod merge;
mod receipt;
mod splice;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use self::document::Document;
use self::receipt::Receipt;
use super::Owner;
use crate::app::message::printable;
use crate::app::paths::resolve;
use crate::app::store::files;

const BOM: &str = "\u{feff}";
const NO_SETTINGS: &str = "{}\n";

/// What we register with one client.
pub trait Hooks {
    fn client(&self) -> &'static str;
    fn groups(&self) -> Vec<Group>;
    fn author(&self, command: &str) -> Author;
}

/// One group of hooks, in the client's spelling.
#[derive(Serialize)]
pub struct Group {
    #[serde(skip)]
    pub event: &'static str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub matcher: &'static str,
    pub hooks: [Hook; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hook {
    pub r#type: &'static str,
    pub command: String,
    /// With this, even empty, the client starts the command with no shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<[&'static str; 0]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<&'static str>,
}

/// Whose hook a command is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    /// Written by `install`, of this release or another.
    Installed,
    /// Our binary, in a spelling that `install` doesn't write.
    ByHand,
    /// The npm package of the same name, which this tool replaces.
    Npm,
    Other,
}

/// What `install` or `uninstall` did.
#[derive(Default)]
pub struct Registration {
    pub changed: bool,
    /// Entries for the npm package that gave way to ours.
    pub replaced: usize,
    /// Entries that call our binary, which someone wrote by hand and which stay.
    pub by_hand: usize,
}

pub struct HookFile<'a> {
    pub path: &'a Path,
    pub owner: Owner,
    pub state_dir: &'a Path,
    pub hooks: &'a dyn Hooks,
}

impl HookFile<'_> {
    pub fn install(&self) -> Result<Registration> {
        self.add_hooks().with_context(|| self.left_alone())
    }

    pub fn uninstall(&self) -> Result<Registration> {
        self.remove_hooks().with_context(|| self.left_alone())
    }

    fn left_alone(&self) -> String {
        format!("left {} as it is", printable(&self.path.to_string_lossy()))
    }

    fn add_hooks(&self) -> Result<Registration> {
        let saved = Saved::read(self.path)?;
        let document = Document::parse(saved.json(), self.hooks.client())?;
        let mut receipt = match self.count(&document, Author::Installed) {
            0 => Receipt::default(),
            _ => Receipt::load(self.state_dir, &resolve(self.path)),
        };
        let text = merge::add(document.text, self.hooks, &mut receipt.blanks)?;
        if saved.is_blank() {
            receipt = Receipt { blank_file: saved.text.clone(), ..Receipt::default() };
        }
        let changed = text != document.text;
        if changed {
            self.write(saved.bom, &text)?;
            self.keep(&receipt);
        }
        Ok(Registration { changed, replaced: self.count(&document, Author::Npm), ..Registration::default() })
    }

    fn remove_hooks(&self) -> Result<Registration> {
        let saved = Saved::read(self.path)?;
        let document = Document::parse(saved.json(), self.hooks.client())?;
        let changed = self.count(&document, Author::Installed) > 0;
        if changed {
            let receipt = Receipt::load(self.state_dir, &resolve(self.path));
            match merge::remove(&document, self.hooks, &receipt.blanks).or(receipt.blank_file) {
                Some(text) => self.write(saved.bom, &text)?,
                None if self.path.is_symlink() => self.write(saved.bom, NO_SETTINGS)?,
                None => self.delete()?,
            }
            self.keep(&Receipt::default());
        }
        Ok(Registration {
            changed,
            by_hand: self.count(&document, Author::ByHand),
            ..Registration::default()
        })
    }

    fn count(&self, document: &Document, author: Author) -> usize {
        document.hooks().iter().filter(|listed| self.hooks.author(listed.command) == author).count()
    }

    fn write(&self, bom: &str, text: &str) -> Result<()> {
        let target = resolve(self.path);
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        // People keep tokens in their own settings. A project's are there to be shared.
        let mode_if_new = if self.owner == Owner::User { 0o600 } else { 0o644 };
        Ok(files::write_atomic(&target, format!("{bom}{text}").as_bytes(), mode_if_new)?)
    }

    fn delete(&self) -> Result<()> {
        fs::remove_file(self.path)?;
        if let (Owner::Project, Some(folder)) = (self.owner, self.path.parent()) {
            // Fails, as it should, when the folder holds anything else.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn keep(&self, receipt: &Receipt) {
        // The hooks are in order by now, and a receipt is only for tidiness.
        let _ = receipt.save(self.state_dir, &resolve(self.path));
    }
}

/// A settings file as it lies on disk.
pub struct Saved {
    bom: &'static str,
    /// `None` when there is no file.
    text: Option<String>,
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self> {
        let Some(bytes) = files::empty_if_missing(files::read(path).map(Some))? else {
            return Ok(Self { bom: "", text: None });
        };
        let text = str::from_utf8(&bytes)
            .map_err(|error| anyhow!("invalid UTF-8 at byte {}", error.valid_up_to() + 1))?;
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        Ok(Self { bom, text: Some(text[bom.len()..].to_owned()) })
    }

    fn is_blank(&self) -> bool {
        self.text.as_ref().is_none_or(|text| text.trim_ascii().is_empty())
    }

    pub fn json(&self) -> &str {
        self.text.as_deref().filter(|_| !self.is_blank()).unwrap_or(NO_SETTINGS)
    }
}

//! Our hooks in the client's settings file.

mod document;
mod hooks;
mod merge;
mod receipt;
mod review;
mod splice;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};

use self::document::Document;
use self::hooks::{Author, Launcher};
use self::receipt::Receipt;
pub use self::review::{Review, Switch};
use crate::app::agents::Owner;
use crate::app::message::printable;
use crate::app::paths::resolve;
use crate::app::places::{Places, folder_in};
use crate::app::store::files;

const BOM: &str = "\u{feff}";
const NO_SETTINGS: &str = "{}\n";

/// What `install` or `uninstall` did.
#[derive(Default)]
pub struct Registration {
    pub changed: bool,
    /// Entries for the npm package that gave way to ours.
    pub replaced: usize,
    /// Entries that call our binary, which someone wrote by hand and which stay.
    pub by_hand: usize,
}

/// A settings file that we may add our hooks to.
pub struct Registry {
    pub path: PathBuf,
    /// The binary that the hooks call.
    pub program: String,
    owner: Owner,
    state_dir: PathBuf,
}

impl Registry {
    pub fn new(places: &Places, owner: Owner) -> Result<Self> {
        let user = places.client.config_dir.join("settings.json");
        let project = places.project.join(".claude/settings.json");
        ensure!(
            owner == Owner::User || resolve(&project) != resolve(&user),
            "the settings here are your own, not a project's. Run this inside a project, or without --project"
        );
        ensure!(
            owner == Owner::Project || folder_in("HOME").is_some(),
            "HOME isn't set to an absolute path, so there is no telling where your settings are"
        );
        let path = if owner == Owner::User { user } else { project };
        Ok(Self { path, program: own_path()?, owner, state_dir: places.state_dir() })
    }

    pub fn install(&self) -> Result<Registration> {
        self.add_hooks().with_context(|| self.left_alone())
    }

    pub fn uninstall(&self) -> Result<Registration> {
        self.remove_hooks().with_context(|| self.left_alone())
    }

    fn left_alone(&self) -> String {
        format!("left {} as it is", printable(&self.path.to_string_lossy()))
    }

    fn launcher(&self) -> Launcher<'_> {
        match self.owner {
            Owner::User => Launcher::At(&self.program),
            Owner::Project => Launcher::Lookup,
        }
    }

    fn add_hooks(&self) -> Result<Registration> {
        let saved = Saved::read(&self.path)?;
        let document = Document::parse(saved.json())?;
        let mut receipt = match self.count(&document, Author::Installed) {
            0 => Receipt::default(),
            _ => Receipt::load(&self.state_dir, &resolve(&self.path)),
        };
        let text = merge::add(document.text, self.launcher(), &mut receipt.blanks)?;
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
        let saved = Saved::read(&self.path)?;
        let document = Document::parse(saved.json())?;
        let changed = self.count(&document, Author::Installed) > 0;
        if changed {
            let receipt = Receipt::load(&self.state_dir, &resolve(&self.path));
            match merge::remove(&document, self.launcher(), &receipt.blanks).or(receipt.blank_file) {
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
        document.hooks().iter().filter(|listed| self.launcher().author(listed.command) == author).count()
    }

    fn write(&self, bom: &str, text: &str) -> Result<()> {
        let target = resolve(&self.path);
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        // People keep tokens in their own settings. A project's are there to be shared.
        let mode_if_new = if self.owner == Owner::User { 0o600 } else { 0o644 };
        Ok(files::write_atomic(&target, format!("{bom}{text}").as_bytes(), mode_if_new)?)
    }

    fn delete(&self) -> Result<()> {
        fs::remove_file(&self.path)?;
        if let (Owner::Project, Some(folder)) = (self.owner, self.path.parent()) {
            // Fails, as it should, when the folder holds anything else.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn keep(&self, receipt: &Receipt) {
        // The hooks are in order by now, and a receipt is only for tidiness.
        let _ = receipt.save(&self.state_dir, &resolve(&self.path));
    }
}

/// A settings file as it lies on disk.
struct Saved {
    bom: &'static str,
    /// `None` when there is no file.
    text: Option<String>,
}

impl Saved {
    fn read(path: &Path) -> Result<Self> {
        let bytes = match files::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self { bom: "", text: None }),
            read => read?,
        };
        let text = str::from_utf8(&bytes)
            .map_err(|error| anyhow!("invalid UTF-8 at byte {}", error.valid_up_to() + 1))?;
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        Ok(Self { bom, text: Some(text[bom.len()..].to_owned()) })
    }

    fn is_blank(&self) -> bool {
        self.text.as_ref().is_none_or(|text| text.trim_ascii().is_empty())
    }

    fn json(&self) -> &str {
        self.text.as_deref().filter(|_| !self.is_blank()).unwrap_or(NO_SETTINGS)
    }
}

/// The running binary. A link to it on the PATH is preferred, since a package manager's link outlives its target.
pub fn own_path() -> Result<String> {
    let binary = env::current_exe().and_then(fs::canonicalize).context("can't find the running binary")?;
    let links = programs_on_path().find(|link| fs::canonicalize(link).is_ok_and(|target| target == binary));
    let path = links.unwrap_or(binary).into_os_string();
    path.into_string().map_err(|_| anyhow!("the binary's path isn't UTF-8, so settings can't name it"))
}

fn programs_on_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().filter(|folder| folder.is_absolute()).map(|folder| folder.join("cc-redact"))
}

//! An install that consists of files of our own, so that none of the person's is edited.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Name;
use super::program::{on_path, own_path};
use super::setup::{Setup, Warning};
use crate::app::places::Places;
use crate::app::store::files;

/// What a hook says in the place of a program that is missing or has crashed.
pub fn failure_notice(name: Name) -> String {
    format!(
        "cc-redact is missing or failed, so this couldn't be checked for secrets and was withheld. To repair it, the \
         person can run `cc-redact install --agent {}`.",
        name.id
    )
}

pub struct Bundle<'a> {
    pub places: &'a Places,
    /// The agent's own folder, which stays.
    pub home: PathBuf,
    /// What a report calls it, and its path below `home`.
    pub title: (&'static str, &'static str),
    /// Each file's path below `home` and its text, for a program at this path. The client loads nothing without the
    /// last one.
    pub files: fn(&Places, &str) -> Vec<(&'static str, String)>,
}

impl Bundle<'_> {
    pub fn install(&self, report: &mut String) -> Result<()> {
        let mut files = self.files_for(&own_path()?);
        files.retain(|(path, text)| !holds(path, text));
        for (path, text) in &files {
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| files::write_atomic(path, text.as_bytes(), 0o644))
                .with_context(|| format!("can't write {}", self.places.display(path)))?;
        }
        self.tell(report, if files.is_empty() { ["Found", "up to date in"] } else { ["Wrote", "to"] });
        Ok(())
    }

    pub fn uninstall(&self, report: &mut String) -> Result<()> {
        let mut removed = false;
        for (path, _) in self.files_for("").iter().rev() {
            match fs::remove_file(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                result => result.with_context(|| format!("can't remove {}", self.places.display(path)))?,
            }
            removed = true;
            // Stops, as it should, at a folder that holds anything else.
            let _ = path
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.home)
                .try_for_each(fs::remove_dir);
        }
        self.tell(report, if removed { ["Removed", "from"] } else { ["Didn't find", "in"] });
        Ok(())
    }

    /// `switches` are the settings that turn it off.
    pub fn setup(&self, name: Name, switches: impl FnOnce() -> Vec<Warning>) -> Result<Setup> {
        if !self.files_for("").iter().any(|(path, _)| path.exists()) {
            return Ok(Setup::absent());
        }
        // The install may call another copy than the one that is running.
        let usual = self.places.home.join(".local/bin/cc-redact");
        let mut programs =
            on_path("cc-redact").chain([usual, own_path()?.into()]).filter(|program| program.is_file());
        let is_current = programs.any(|program| {
            self.files_for(&program.to_string_lossy()).iter().all(|(path, text)| holds(path, text))
        });
        Ok(Setup::present(self.places, name, &self.home.join(self.title.1), is_current, switches()))
    }

    fn files_for(&self, program: &str) -> Vec<(PathBuf, String)> {
        let files = (self.files)(self.places, program).into_iter();
        files.map(|(name, text)| (self.home.join(name), text)).collect()
    }

    fn tell(&self, report: &mut String, [verb, relation]: [&str; 2]) {
        let (what, path) = (self.title.0, self.places.display(&self.home.join(self.title.1)));
        *report += &format!("{verb} {what} {relation} {path}\n");
    }
}

fn holds(path: &Path, text: &str) -> bool {
    files::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

//! What `restore` does: brings back an earlier version of a file, lists the versions, or deletes them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::holdings::Holdings;
use super::save::Held;
use super::{Refused, refuse};
use crate::app::message::{counted, listed};
use crate::app::paths;
use crate::app::policy::Policy;
use crate::app::store::backups::seen::Seen;
use crate::app::store::backups::{self, Backups, ONLY_COPY_DAYS, Record};
use crate::app::store::files;

#[derive(Serialize)]
pub struct Version {
    pub file: String,
    pub version: u64,
    /// In seconds since 1970. Release 0.1.0 didn't note it.
    pub made: Option<u64>,
    pub automatic: bool,
    /// It is the same as the file.
    pub current: bool,
    /// The keys whose secrets it holds, and the file lacks.
    pub brings_back: Vec<String>,
    #[serde(skip)]
    bytes: Vec<u8>,
}

/// A file that needn't exist, nor be a secret file any longer.
struct Target<'a> {
    policy: &'a Policy,
    path: &'a Path,
    /// As messages name it.
    name: String,
    backups: Backups,
}

/// The versions of a file, or of all of the project's. Newest first.
pub fn list(policy: &Policy, file: Option<&Path>) -> Result<Vec<Version>> {
    let is_here = |file: &&Path| file.starts_with(&policy.places.project);
    let all = || {
        backups::all(&policy.places)
            .into_iter()
            .filter_map(|one| one.file().filter(is_here).map(Path::to_owned))
    };
    let mut chosen: Vec<PathBuf> = file.map_or_else(|| all().collect(), |file| vec![file.to_owned()]);
    chosen.sort();
    let mut found = Vec::new();
    for file in &chosen {
        found.extend(Target::open(policy, file)?.versions(files::read(file).ok().as_deref()));
    }
    Ok(found)
}

/// With no `number`, the newest version that holds a secret which the file lacks. The result says what was done.
pub fn restore(policy: &Policy, path: &Path, number: Option<u64>) -> Result<String> {
    Held::retrying(policy, path, |held| {
        let target = Target::open(policy, path)?;
        let (name, chosen) = (&target.name, target.choose(number, held.bytes.as_deref())?);
        if chosen.current {
            return Ok(format!("{name} is already the same as version {}.", chosen.version));
        }
        if policy.is_guard_config(path) {
            let copy = target.backups.folder().join(chosen.version.to_string());
            return refuse(format!(
                "ask the person to copy {name} back from {}: it is the guard's or the client's own file.",
                policy.places.display(&copy)
            ));
        }
        let gone =
            target.holdings(held.bytes.as_deref()).without(&target.holdings(Some(&chosen.bytes))).keys();
        let mut report = format!("Restored {name} from version {}.", chosen.version);
        if !chosen.brings_back.is_empty() {
            report += &format!(" Came back: {}.", listed(&chosen.brings_back, ", "));
        }
        if !gone.is_empty() {
            report += &format!(" Its other value of {} is kept in a backup.", listed(&gone, ", "));
        }
        held.save(Some(&chosen.bytes))?;
        Ok(report + " `undo` takes this back.")
    })
}

/// Deletes all versions of a file. The result says what was done.
pub fn forget(policy: &Policy, path: &Path) -> Result<String> {
    let (places, name) = (&policy.places, policy.places.display(path));
    let failure =
        || format!("the backups of {name} can't be deleted. In a sandbox, ask the person to run this");
    let _lock = backups::lock(places).with_context(failure)?;
    let backups = Target::open(policy, path)?.backups;
    let count = backups.versions().count();
    if count == 0 {
        return Err(no_backup(&name).into());
    }
    backups.forget().and_then(|()| backups::tidy(places)).with_context(failure)?;
    // The next call copies the file afresh, if it is still there.
    Seen::default().save(places);
    Ok(format!(
        "Deleted {} of {name}. A secret that only they held is no longer masked.",
        counted(count, "backup")
    ))
}

impl<'a> Target<'a> {
    fn open(policy: &'a Policy, path: &'a Path) -> Result<Self> {
        let name = policy.places.display(path);
        let backups = Backups::of(&policy.places, &paths::resolve(path))
            .with_context(|| format!("the backups of {name} can't be read"))?;
        Ok(Self { policy, path, name, backups })
    }

    fn holdings(&self, bytes: Option<&[u8]>) -> Holdings {
        Holdings::of(self.policy, self.backups.file().unwrap_or(self.path), bytes.unwrap_or_default())
    }

    /// A copy that has been damaged is left out.
    fn versions(&self, now: Option<&[u8]>) -> Vec<Version> {
        let held = self.holdings(now);
        let version = |record: &Record| {
            let bytes = self.backups.content(record).ok()?;
            Some(Version {
                file: self.name.clone(),
                version: record.number()?,
                made: record.made,
                automatic: record.is_automatic,
                current: now == Some(&bytes),
                brings_back: self.holdings(Some(&bytes)).without(&held).keys(),
                bytes,
            })
        };
        self.backups.versions().filter_map(version).collect()
    }

    fn choose(&self, number: Option<u64>, now: Option<&[u8]>) -> Result<Version> {
        let (name, mut versions) = (&self.name, self.versions(now));
        let index = match number {
            _ if versions.is_empty() => return Err(no_backup(name).into()),
            Some(number) => versions.iter().position(|version| version.version == number),
            None => versions
                .iter()
                .position(|version| !version.brings_back.is_empty())
                .or(now.is_none().then_some(0)),
        };
        match (index, number) {
            (Some(index), _) => Ok(versions.swap_remove(index)),
            (None, Some(number)) => {
                refuse(format!("choose a version that `--list` shows: {name} has no version {number}."))
            }
            (None, None) => refuse(format!(
                "choose a version with `--list` and `--version N`: no backup holds a secret that {name} lacks."
            )),
        }
    }
}

fn no_backup(name: &str) -> Refused {
    Refused(format!(
        "{name} has no backup. `cc-redact restore --list` shows the files that have. Those of a file that is gone stay for \
         {ONLY_COPY_DAYS} days."
    ))
}

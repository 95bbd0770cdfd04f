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
struct Target {
    path: PathBuf,
    /// As messages name it.
    name: String,
}

impl Target {
    fn at(policy: &Policy, path: &Path) -> Self {
        Self { path: path.to_owned(), name: policy.places.display(path) }
    }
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
    for target in chosen.iter().map(|file| Target::at(policy, file)) {
        found.extend(versions(
            policy,
            &target,
            &open(policy, &target)?,
            files::read(&target.path).ok().as_deref(),
        ));
    }
    Ok(found)
}

/// With no `number`, the newest version that holds a secret which the file lacks. The result says what was done.
pub fn restore(policy: &Policy, path: &Path, number: Option<u64>) -> Result<String> {
    let target = Target::at(policy, path);
    let name = &target.name;
    Held::retrying(policy, path, |held| {
        let backups = open(policy, &target)?;
        let chosen = choose(
            versions(policy, &target, &backups, held.bytes.as_deref()),
            name,
            number,
            held.bytes.is_none(),
        )?;
        if chosen.current {
            return Ok(format!("{name} is already the same as version {}.", chosen.version));
        }
        if policy.is_guard_config(path) {
            let copy = backups.folder().join(chosen.version.to_string());
            return refuse(format!(
                "ask the person to copy {name} back from {}: it is the guard's or the client's own file.",
                policy.places.display(&copy)
            ));
        }
        let holdings = |bytes: &[u8]| Holdings::of(policy, backups.file().unwrap_or(path), bytes);
        let gone =
            holdings(held.bytes.as_deref().unwrap_or_default()).without(&holdings(&chosen.bytes)).keys();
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
    let (places, target) = (&policy.places, Target::at(policy, path));
    let failure = || {
        format!("the backups of {} can't be deleted. In a sandbox, ask the person to run this", target.name)
    };
    let _lock = backups::lock(places).with_context(failure)?;
    let backups = open(policy, &target)?;
    let count = backups.versions().count();
    if count == 0 {
        return Err(no_backup(&target.name).into());
    }
    backups.forget().and_then(|()| backups::tidy(places)).with_context(failure)?;
    // The next call copies the file afresh, if it is still there.
    Seen::default().save(places);
    Ok(format!(
        "Deleted {} of {}. A secret that only they held is no longer masked.",
        counted(count, "backup"),
        target.name
    ))
}

fn open(policy: &Policy, target: &Target) -> Result<Backups> {
    Backups::of(&policy.places, &paths::resolve(&target.path))
        .with_context(|| format!("the backups of {} can't be read", target.name))
}

/// A copy that has been damaged is left out.
fn versions(policy: &Policy, target: &Target, backups: &Backups, now: Option<&[u8]>) -> Vec<Version> {
    let holdings = |bytes: &[u8]| Holdings::of(policy, backups.file().unwrap_or(&target.path), bytes);
    let held = holdings(now.unwrap_or_default());
    let version = |record: &Record| {
        let bytes = backups.content(record).ok()?;
        Some(Version {
            file: target.name.clone(),
            version: record.number()?,
            made: record.made,
            automatic: record.is_automatic,
            current: now == Some(&bytes),
            brings_back: holdings(&bytes).without(&held).keys(),
            bytes,
        })
    };
    backups.versions().filter_map(version).collect()
}

fn choose(
    mut versions: Vec<Version>,
    name: &str,
    number: Option<u64>,
    is_missing: bool,
) -> Result<Version, Refused> {
    if versions.is_empty() {
        return Err(no_backup(name));
    }
    let index = match number {
        Some(number) => versions.iter().position(|version| version.version == number),
        None => {
            versions.iter().position(|version| !version.brings_back.is_empty()).or(is_missing.then_some(0))
        }
    };
    index.map(|index| versions.swap_remove(index)).ok_or_else(|| match number {
        Some(number) => {
            Refused(format!("choose a version that `--list` shows: {name} has no version {number}."))
        }
        None => Refused(format!(
            "choose a version with `--list` and `--version N`: no backup holds a secret that {name} lacks."
        )),
    })
}

fn no_backup(name: &str) -> Refused {
    Refused(format!(
        "{name} has no backup. `cc-redact restore --list` shows the files that have. Those of a file that is gone stay for \
         {ONLY_COPY_DAYS} days."
    ))
}

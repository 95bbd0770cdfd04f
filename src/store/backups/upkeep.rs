//! The store as a whole: which versions go when, how large it may grow, and which copies the hook reads.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::log::names_in;
use super::{Backups, Record};
use crate::app::places::Places;
use crate::app::store::{files, name_for, now};
use crate::app::sys;

pub(crate) const LARGEST_STORE: u64 = 100 << 20;
/// How long a version stays that holds a secret which no later one does.
pub(crate) const ONLY_COPY_DAYS: u64 = 30;
/// The other versions stay this long, if they are among the last so many of `set` or of the hook.
const OTHER_DAYS: u64 = 7;
const OTHERS_KEPT: usize = 20;
const DAY: u64 = 24 * 60 * 60;

const SOURCES: &str = "sources";
/// After this mark come the path of a file and that of a copy, in turns, with a NUL between all.
const SOURCES_VERSION: &[u8] = b"sources 1";

/// Each file with a copy of it that may hold secrets of its own. It costs one read.
///
/// A copy whose file has been forgotten by a damaged log stands for that file itself.
pub fn sources(places: &Places) -> Vec<(PathBuf, PathBuf)> {
    let store = places.backups_dir();
    let bytes = files::read(&store.join(SOURCES)).unwrap_or_default();
    let mut fields = bytes.split(|&byte| byte == 0);
    if fields.next() != Some(SOURCES_VERSION) {
        return sources_of(&all_in(&store));
    }
    let mut paths = fields.map(sys::path_from_bytes);
    std::iter::from_fn(|| paths.next().zip(paths.next())).collect()
}

fn sources_of(all: &[Backups]) -> Vec<(PathBuf, PathBuf)> {
    let copies = all.iter().flat_map(|backups| {
        let versions = backups.versions().filter(|version| version.is_source());
        versions.map(|version| (backups.file(), backups.path_of(version)))
    });
    copies.map(|(file, copy)| (file.unwrap_or(&copy).to_owned(), copy)).collect()
}

/// The backups of every file, but those that a newer release made.
pub(crate) fn all(places: &Places) -> Vec<Backups> {
    all_in(&places.backups_dir()).into_iter().filter(|backups| backups.versions().next().is_some()).collect()
}

fn all_in(store: &Path) -> Vec<Backups> {
    // Whatever else someone has put there is left alone.
    let folders = names_in(store)
        .filter(|name| name.len() == name_for(b"").len() && u64::from_str_radix(name, 16).is_ok());
    folders.filter_map(|name| Backups::in_folder(store.join(name)).ok()).collect()
}

/// How many more bytes fit, once all that isn't an only copy has gone.
pub(crate) fn room(places: &Places) -> u64 {
    LARGEST_STORE.saturating_sub(sources(places).iter().map(|(_, copy)| size(copy)).sum())
}

fn size(copy: &Path) -> u64 {
    fs::metadata(copy).map_or(0, |metadata| metadata.len())
}

/// Deletes what has expired or doesn't fit, and lists the [`sources`] anew. It needs the lock.
pub(crate) fn tidy(places: &Places) -> io::Result<()> {
    tidy_in(&places.backups_dir())
}

pub(super) fn tidy_in(store: &Path) -> io::Result<()> {
    let mut all = all_in(store);
    all.iter_mut().for_each(Backups::expire);
    make_room(&mut all);
    for backups in &mut all {
        // The next change tries again, and one file's trouble must not stop the backups of another.
        if backups.log.changes.is_empty() {
            fs::remove_dir_all(&backups.folder).ok();
        } else if backups.log.is_unsaved {
            backups.save().ok();
        }
    }
    let sources = sources_of(&all);
    let paths = sources.iter().flat_map(|(file, copy)| [file, copy]);
    let fields = [SOURCES_VERSION].into_iter().chain(paths.map(|path| path.as_os_str().as_encoded_bytes()));
    let list = fields.collect::<Vec<_>>().join(&0);
    match !store.exists() || files::read(&store.join(SOURCES)).is_ok_and(|stored| stored == list) {
        true => Ok(()),
        false => files::write_atomic(&store.join(SOURCES), &list, 0o600),
    }
}

/// Removes covered versions, oldest first, until the store is within its limit.
fn make_room(all: &mut [Backups]) {
    let (mut total, mut spare) = (0, Vec::new());
    for (index, backups) in all.iter().enumerate() {
        for version in backups.versions() {
            let bytes = size(&backups.path_of(version));
            total += bytes;
            spare.extend(version.is_covered.then_some((version.made, version.number(), index, bytes)));
        }
    }
    spare.sort_unstable();
    for (_, number, index, bytes) in spare {
        if total <= LARGEST_STORE {
            break;
        }
        all[index].remove(number);
        total -= bytes;
    }
}

impl Backups {
    fn expire(&mut self) {
        let newest = self.versions().next().and_then(Record::number);
        let is_gone = fs::metadata(&self.log.file)
            .is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory));
        for record in self.log.changes.iter_mut().filter(|record| record.is_source()) {
            let vanished =
                (is_gone || record.number() != newest).then(|| record.vanished.unwrap_or_else(now));
            self.log.is_unsaved |= std::mem::replace(&mut record.vanished, vanished) != vanished;
        }
        let is_past =
            |since: Option<u64>, days| since.is_some_and(|since| now().saturating_sub(since) > days * DAY);
        let newest_hash = self.versions().next().map(|version| &version.before);
        let (mut later, mut expired) = ([0, 0], Vec::new());
        for record in self.log.changes.iter().rev() {
            let later = &mut later[usize::from(record.is_automatic)];
            let is_for_undo =
                !record.is_automatic && *later == 0 && newest_hash.is_none_or(|hash| *hash == record.after);
            let has_expired = if !is_gone && (record.number() == newest || is_for_undo && !record.is_source())
            {
                false
            } else if record.is_source() {
                record.made.is_some() && is_past(record.vanished, ONLY_COPY_DAYS)
            } else {
                *later >= OTHERS_KEPT || is_past(record.made, OTHER_DAYS)
            };
            expired.extend(has_expired.then(|| record.number()));
            *later += 1;
        }
        expired.into_iter().rev().for_each(|number| self.remove(number));
    }

    fn remove(&mut self, number: Option<u64>) {
        let Some(index) = self.log.changes.iter().position(|record| record.number() == number) else {
            return;
        };
        // What stays behind is listed again by the next load, and expires again.
        fs::remove_dir_all(self.folder.join(number.unwrap_or_default().to_string())).ok();
        if self.log.changes.remove(index).is_source() {
            // It may have been what covered them.
            self.log.changes[..index].iter_mut().for_each(|older| older.is_covered = false);
        }
        self.log.is_unsaved = true;
    }
}

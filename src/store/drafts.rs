//! A file's next content, written beside it, so that it can take the file's place in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::files;
use crate::app::{paths, sys};

const PREFIX: &str = ".cc-redact-";
/// Such a draft is written under the lock of the backups.
const PREFIX_OF_SET: &str = ".cc-redact-set-";
/// It matches a built-in pattern, so that what a kill leaves behind is protected.
const SUFFIX: &str = ".env";
const LONGEST_WRITE: Duration = Duration::from_secs(60);

struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    has_group: bool,
}

impl Draft {
    fn write(prefix: &str, path: &Path, bytes: &[u8], mode_if_new: u32) -> io::Result<Self> {
        let target = paths::resolve(path);
        let folder = target.parent().ok_or(ErrorKind::InvalidInput)?;
        let mut file = tempfile::Builder::new().prefix(prefix).suffix(SUFFIX).tempfile_in(folder)?;
        let has_group = sys::inherit_access(file.as_file(), file.path(), &target, mode_if_new)?;
        file.write_all(bytes)?;
        Ok(Self { file, target, has_group })
    }
}

/// Replaces the file, or its symlink's target, in one step. An existing file keeps who may read it.
pub fn write_atomic(path: &Path, bytes: &[u8], mode_if_new: u32) -> io::Result<()> {
    let Draft { file, target, .. } = Draft::write(PREFIX, path, bytes, mode_if_new)?;
    file.as_file().sync_all()?;
    Ok(file.persist(target).map(drop)?)
}

/// Doesn't wait for the disk, so a power cut may leave the file empty.
pub(super) fn replace_without_waiting(path: &Path, bytes: &[u8], mode_if_new: u32) -> io::Result<()> {
    let Draft { file, target, .. } = Draft::write(PREFIX, path, bytes, mode_if_new)?;
    Ok(file.persist(target).map(drop)?)
}

/// Replaces a file that has a backup, if it still holds `expected`. False if another program has changed it.
pub fn replace_unchanged(
    path: &Path,
    expected: Option<&[u8]>,
    bytes: &[u8],
    mode_if_new: u32,
) -> io::Result<bool> {
    let Draft { file, target, has_group } = Draft::write(PREFIX_OF_SET, path, bytes, mode_if_new)?;
    file.as_file().sync_all()?;
    let old = files::open(&target).ok();
    if files::read_if_there(&target)?.as_deref() != expected {
        return Ok(false);
    }
    // A new file would lock the group out, so here the backup has to stand in for a safe write.
    if !has_group && let Ok(mut in_place) = File::options().write(true).open(&target) {
        in_place.write_all(bytes)?;
        return in_place.set_len(bytes.len() as u64).and_then(|()| in_place.sync_all()).map(|()| true);
    }
    file.persist(&target)?;
    // What was appended since that last look went to the old file, which only we can still reach.
    if let (Some((old, metadata)), Some(expected)) = (old, expected)
        && let Ok(last) = files::read_opened(&old, &metadata)
        && let Some(appended) = last.strip_prefix(expected).filter(|appended| !appended.is_empty())
    {
        File::options().append(true).open(&target)?.write_all(appended)?;
    }
    Ok(true)
}

/// Replaces a file of any size by what `write` makes of it, and keeps its time. False, with no change, if it no longer
/// has the `expected` stamp.
pub fn rewrite(
    path: &Path,
    expected: sys::Stamp,
    write: impl FnOnce(File, &File) -> io::Result<()>,
) -> io::Result<bool> {
    let (old, metadata) = files::open(path)?;
    let Draft { file, target, .. } = Draft::write(PREFIX, path, &[], 0o600)?;
    write(old, file.as_file())?;
    file.as_file().set_modified(metadata.modified()?)?;
    // Waiting for the disk comes before the last look, so that another program has next to no time to write after it.
    file.as_file().sync_all()?;
    if sys::stamp(&fs::metadata(&target)?) != expected {
        return Ok(false);
    }
    Ok(file.persist(target).map(|_| true)?)
}

pub fn is_draft(name: &str) -> bool {
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}

/// Whether no write can still be at work on it.
pub fn is_old(draft: &Path) -> bool {
    let written = fs::metadata(draft).and_then(|metadata| metadata.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_WRITE))
}

/// Removes what killed writes have left in a folder, where git may not ignore it. It needs the lock of the backups.
pub fn remove_abandoned(folder: &Path) {
    for file in files::paths_in(folder) {
        let name = paths::file_name(&file);
        if is_draft(&name) && (name.starts_with(PREFIX_OF_SET) || is_old(&file)) {
            // It is protected as long as it stays, and the next look tries again.
            fs::remove_file(&file).ok();
        }
    }
}

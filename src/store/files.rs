//! Reads that can't hang or fill the memory, and writes that can't leave half a file.

use std::fs::{
    DirBuilder, File, Metadata, OpenOptions, Permissions, {self},
};
use std::io::{
    ErrorKind, Read, Write, {self},
};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{Access, AtFlags, OFlags, accessat};

use crate::app::paths;

pub const LARGEST_FILE: u64 = 16 << 20;

/// Opens a regular file. Anything else stays unopened, since opening a FIFO wakes its writer.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { ErrorKind::IsADirectory } else { ErrorKind::InvalidInput };
        return Err(io::Error::new(kind, "not a regular file"));
    }
    let file =
        OpenOptions::new().read(true).custom_flags(OFlags::NONBLOCK.bits().cast_signed()).open(path)?;
    Ok((file, metadata))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, metadata) = open(path)?;
    read_opened(&file, &metadata)
}

pub fn read_opened(file: &File, metadata: &Metadata) -> io::Result<Vec<u8>> {
    if metadata.len() > LARGEST_FILE {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("over the limit of {} MB", LARGEST_FILE >> 20),
        ));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(metadata.len()).unwrap_or_default() + 1);
    file.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read(path)?).into_owned())
}

/// Those of the names that exist in a folder. Looking from the open folder spares a walk of its path for each.
pub fn existing_in<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    let Ok(open) =
        OpenOptions::new().read(true).custom_flags(OFlags::DIRECTORY.bits().cast_signed()).open(folder)
    else {
        return Vec::new();
    };
    let exists = |name: &&str| accessat(&open, *name, Access::EXISTS, AtFlags::empty()).is_ok();
    names.filter(exists).map(|name| folder.join(name)).collect()
}

/// UTF-8, or what a BOM says. The BOM is dropped.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Replaces the file, or its symlink's target, in one step. An existing file keeps its mode and owner.
pub fn write_atomic(path: &Path, bytes: &[u8], mode_if_new: u32) -> io::Result<()> {
    let target = paths::resolve(path);
    let folder = target.parent().ok_or(ErrorKind::InvalidInput)?;
    // The name matches a built-in pattern, so that what a kill leaves behind is protected.
    let mut draft = tempfile::Builder::new().prefix(".cc-redact-").suffix(".env").tempfile_in(folder)?;
    draft.write_all(bytes)?;
    let old = fs::metadata(&target).ok();
    if let Some(old) = &old {
        // Only root may give a file away. For anyone else, the mode is all that can be kept.
        std::os::unix::fs::fchown(draft.as_file(), Some(old.uid()), Some(old.gid())).ok();
    }
    draft
        .as_file()
        .set_permissions(old.map_or(Permissions::from_mode(mode_if_new), |old| old.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

/// Stores what can be worked out again. Where that fails, the next call is slower and no less right.
pub fn save_cache(path: &Path, bytes: &[u8]) {
    if !read(path).is_ok_and(|stored| stored == bytes) {
        create_private_dir(&path.with_file_name("")).and_then(|()| write_atomic(path, bytes, 0o600)).ok();
    }
}

/// Makes a folder, and those above it, for this user alone.
pub fn create_private_dir(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Makes a file for this user alone, and fails if the name is taken.
pub fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)
}

/// Removes the folders in `parent` that are older than `age`, and those whose name `is_done`.
pub fn sweep(parent: &Path, age: Duration, is_done: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let modified = || entry.metadata().and_then(|metadata| metadata.modified());
        let is_old = || modified().is_ok_and(|time| time.elapsed().is_ok_and(|passed| passed > age));
        if is_done(&entry.file_name().to_string_lossy()) || is_old() {
            // Another sweep may be at it too, and the next one tries again.
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

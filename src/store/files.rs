//! Reads that can't hang or fill the memory, and writes that can't leave half a file.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use super::drafts::write_atomic;
use crate::app::sys;

pub const LARGEST_FILE: u64 = 16 << 20;

/// Opens a regular file. Anything else stays unopened, since opening a FIFO wakes its writer.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let metadata = fs::metadata(path)?;
    Ok((open_regular(path, &metadata)?, metadata))
}

/// The same for a caller that has the metadata already.
pub(crate) fn open_regular(path: &Path, metadata: &Metadata) -> io::Result<File> {
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { ErrorKind::IsADirectory } else { ErrorKind::InvalidInput };
        return Err(io::Error::new(kind, "not a regular file"));
    }
    sys::open_without_waiting(path)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, metadata) = open(path)?;
    read_opened(&file, &metadata)
}

/// `None` where the file is missing.
pub fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        read => read.map(Some),
    }
}

/// Takes a file that isn't found for an empty one.
pub(crate) fn empty_if_missing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}

pub fn read_opened(file: &File, metadata: &Metadata) -> io::Result<Vec<u8>> {
    if metadata.len() > LARGEST_FILE {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("over the limit of {} MB", LARGEST_FILE >> 20),
        ));
    }
    let size = usize::try_from(metadata.len()).unwrap_or_default();
    let mut bytes = vec![0; size + 1];
    let count = (&*file).read(&mut bytes)?;
    bytes.truncate(count);
    // A read that had room for more and got the file's size has reached the end.
    if count != size {
        file.take(LARGEST_FILE.saturating_sub(count as u64)).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read(path)?).into_owned())
}

/// `None` for a missing or damaged file.
pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&read(path).ok()?).ok()
}

/// UTF-8, or what a BOM says. The BOM is dropped.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Stores what can be worked out again. Where that fails, the next call is slower and no less right.
pub fn save_cache(path: &Path, bytes: &[u8]) {
    save_with(write_atomic, path, bytes);
}

/// The same for a list that a walk rebuilds when it is damaged, and that is therefore not worth a wait for the disk.
pub(crate) fn save_list(path: &Path, bytes: &[u8]) {
    save_with(super::drafts::replace_without_waiting, path, bytes);
}

fn save_with(write: fn(&Path, &[u8], u32) -> io::Result<()>, path: &Path, bytes: &[u8]) {
    if !read(path).is_ok_and(|stored| stored == bytes) {
        let saved = create_private_dir(&path.with_file_name("")).and_then(|()| write(path, bytes, 0o600));
        // On a full disk, what is out of date must not stay.
        saved.or_else(|_| fs::remove_file(path)).ok();
    }
}

/// Waits until no other process holds this lock. It ends with the file, or with the process, however that ends.
pub fn lock(path: &Path) -> io::Result<File> {
    create_private_dir(&path.with_file_name(""))?;
    let file = File::options().create(true).append(true).open(path)?;
    file.lock().map(|()| file)
}

/// Makes the file's folder only if `create` misses it, which spares most calls a look.
pub(crate) fn create_with_folder(path: &Path, create: fn(&Path) -> io::Result<File>) -> io::Result<File> {
    create(path).or_else(|error| match error.kind() {
        ErrorKind::NotFound => create_private_dir(&path.with_file_name("")).and_then(|()| create(path)),
        _ => Err(error),
    })
}

/// Makes a folder, and those above it, for this user alone.
pub fn create_private_dir(folder: &Path) -> io::Result<()> {
    sys::private_dirs().recursive(true).create(folder)
}

/// What lies directly in a folder. One that can't be read has nothing.
pub(crate) fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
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

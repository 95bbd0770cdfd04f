//! All that differs between operating systems. Today those are Linux and macOS.

mod access;
mod child;
mod disks;
mod resolver;

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use access::inherit_access;
pub use child::supervise;
pub use disks::{disk_of, disk_that_stamps_folders};
pub use resolver::use_built_in_resolver;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Access, AtFlags, OFlags, accessat};

pub const IS_MACOS: bool = cfg!(target_os = "macos");
/// Where no variable names another.
pub const TEMP_FOLDER: &str = "/tmp";

/// The reverse of `as_encoded_bytes`, also for a path that git prints.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn is_running(process: i64) -> bool {
    let id = i32::try_from(process).ok().filter(|id| *id > 0).and_then(rustix::process::Pid::from_raw);
    id.is_some_and(|id| rustix::process::test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

fn open_with(path: &Path, flags: OFlags) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(flags.bits().cast_signed()).open(path)
}

pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    open_with(path, OFlags::NONBLOCK)
}

pub fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<()> {
    file.read_exact_at(bytes, position)
}

/// Those of the names that exist in a folder. Looking from the open folder spares a walk of its path for each.
pub fn existing_in<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    let Ok(open) = open_with(folder, OFlags::DIRECTORY) else { return Vec::new() };
    let exists = |name: &&str| accessat(&open, *name, Access::EXISTS, AtFlags::empty()).is_ok();
    names.filter(exists).map(|name| folder.join(name)).collect()
}

pub fn is_writable(folder: &Path) -> bool {
    rustix::fs::access(folder, Access::WRITE_OK).is_ok()
}

/// Makes folders for this user alone.
pub fn private_dirs() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(0o700);
    builder
}

/// Makes a file for this user alone, and fails if the name is taken.
pub fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)
}

/// Opens a file for writing at its end. A new one is for this user alone.
pub fn append_private(path: &Path) -> io::Result<File> {
    let no_waiting = OFlags::NONBLOCK.bits().cast_signed();
    OpenOptions::new().append(true).create(true).mode(0o600).custom_flags(no_waiting).open(path)
}

pub fn is_private(metadata: &Metadata) -> bool {
    metadata.uid() == user_id() && metadata.mode() & 0o077 == 0
}

pub fn has_hard_link(metadata: &Metadata) -> bool {
    metadata.nlink() > 1
}

/// Differs after any change to a file: its identity, its size, and a time that no program can set.
pub type Stamp = (u64, u64, i64, i64);

pub fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec())
}

/// Whether the clock that stamps files may not have ticked since.
pub fn is_just_now((.., seconds, nanoseconds): Stamp) -> bool {
    // A file system that stores no fractions counts in steps of up to two seconds.
    let tick = if nanoseconds == 0 { Duration::from_secs(2) } else { Duration::from_millis(10) };
    let stamped = Duration::new(seconds.try_into().unwrap_or(0), nanoseconds.try_into().unwrap_or(0));
    std::time::UNIX_EPOCH.elapsed().is_ok_and(|now| now.abs_diff(stamped) < tick)
}

/// Standard input and output, without the buffers of their usual handles.
pub fn unbuffered_stdio() -> io::Result<(File, File)> {
    Ok((io::stdin().as_fd().try_clone_to_owned()?.into(), io::stdout().as_fd().try_clone_to_owned()?.into()))
}

/// Whether there is something to read, or an end, within this time.
pub fn has_input(file: &impl AsFd, patience: Duration) -> bool {
    poll(&mut [PollFd::new(file, PollFlags::IN)], patience.try_into().ok().as_ref()) != Ok(0)
}

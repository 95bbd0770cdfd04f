//! Which file systems can be trusted to change a folder's stamp when an entry comes or goes. Shared and remote
//! folders often don't.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{StatFs, statfs};

pub fn disk_of(metadata: &Metadata) -> u64 {
    metadata.dev()
}

/// The disk of this folder, if it is one of those.
pub fn disk_that_stamps_folders(folder: &Path) -> Option<u64> {
    statfs(folder).ok().filter(stamps_folders).and(fs::metadata(folder).ok()).as_ref().map(disk_of)
}

#[cfg(not(target_os = "macos"))]
fn stamps_folders(system: &StatFs) -> bool {
    // ext4, XFS, Btrfs, ZFS, tmpfs and overlayfs.
    [0xef53, 0x5846_5342, 0x9123_683e, 0x2fc1_2fc1, 0x0102_1994, 0x794c_7630]
        .contains(&(system.f_type as u32))
}

#[cfg(target_os = "macos")]
fn stamps_folders(system: &StatFs) -> bool {
    system.f_fstypename.map(|letter| letter as u8).starts_with(b"apfs\0")
}

//! Who may read and write a file, carried over to the file that replaces it.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};

/// Where Linux keeps a file's ACL.
const ACL: &str = "system.posix_acl_access";
const LARGEST_ACL: usize = 64 << 10;

/// Gives an empty draft the owner, group, mode and ACL of the file that it will replace. False if the group
/// can't be kept, since the user is no member of it.
pub fn inherit_access(draft: &File, draft_path: &Path, old: &Path, mode_if_new: u32) -> io::Result<bool> {
    let Ok(metadata) = fs::metadata(old) else {
        return draft.set_permissions(Permissions::from_mode(mode_if_new)).map(|()| true);
    };
    if super::IS_MACOS {
        // There, a copy is the only way to the ACL that needs no unsafe code.
        fs::copy(old, draft_path).ok();
        draft.set_len(0)?;
    } else {
        let mut acl = vec![0; LARGEST_ACL];
        match getxattr(old, ACL, &mut acl[..]) {
            Ok(length) => fsetxattr(draft, ACL, &acl[..length], XattrFlags::empty())?,
            // The folder may have given the draft one that the file doesn't have.
            Err(_) => drop(fremovexattr(draft, ACL)),
        }
    }
    // Only root may give a file away.
    let owners = [Some(metadata.uid()), None];
    let has_group = owners.into_iter().any(|owner| fchown(draft, owner, Some(metadata.gid())).is_ok());
    draft.set_permissions(metadata.permissions())?;
    Ok(has_group || draft.metadata()?.gid() == metadata.gid())
}

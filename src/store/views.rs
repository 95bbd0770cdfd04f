//! The private temp files to which reads are redirected: one folder for each call.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{files, name_for};
use crate::app::places::Places;
use crate::app::sys;

/// Long enough for a person to answer a permission prompt.
const LIFETIME: Duration = Duration::from_secs(60 * 60);
/// Stands for the call in the name of a view that no call will clean up.
const NO_CALL: &str = "once";

pub struct Views {
    root: PathBuf,
    session: String,
}

impl Views {
    pub fn new(places: &Places, session: Option<&str>) -> Self {
        let root = places.temp_dir().join(format!("cc-redact-{}", sys::user_id()));
        Self { root, session: name_for(session.unwrap_or_default().as_bytes()) }
    }

    /// Also sweeps, since settings written by hand may send no other event.
    /// Two hooks that handle one call write the same file, so that neither leaves one behind.
    pub fn write(&self, call: Option<&str>, original: &Path, view: &[u8]) -> io::Result<PathBuf> {
        make_folder(&self.root)?;
        self.check_root()?;
        files::sweep(&self.root, LIFETIME, |_| false);
        let call = match call {
            Some(call) => name_for(&[call.as_bytes(), original.as_os_str().as_encoded_bytes()].concat()),
            None => format!("{NO_CALL}{:016x}", getrandom::u64().map_err(io::Error::other)?),
        };
        let folder = self.root.join(format!("{}-{call}", self.session));
        let path = folder.join(original.file_name().ok_or(ErrorKind::InvalidInput)?);
        if !make_folder(&folder)? && files::read(&path).is_ok_and(|written| written == view) {
            return Ok(path);
        }
        let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
        draft.write_all(view)?;
        draft.persist(&path)?;
        Ok(path)
    }

    /// Whether this is one of our views. They are redacted already.
    pub fn holds(&self, path: &Path) -> bool {
        let is_real = |path: &Path| fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_symlink());
        let folder = path.parent().filter(|folder| folder.parent() == Some(&self.root));
        folder.is_some_and(|folder| is_view_folder(folder) && is_real(folder))
            && is_real(path)
            && self.check_root().is_ok()
    }

    /// Deletes the file if it is one of our views.
    pub fn remove(&self, path: &Path) {
        if self.holds(path) {
            // A second hook may have been quicker.
            fs::remove_file(path).and_then(|()| fs::remove_dir(path.with_file_name(""))).ok();
            self.sweep();
        }
    }

    pub fn sweep(&self) {
        self.sweep_with(|_| false);
    }

    /// At the end of a turn, the views made for mentions have been read.
    pub fn sweep_turn(&self) {
        self.sweep_with(|name| name.starts_with(&format!("{}-{NO_CALL}", self.session)));
    }

    pub fn sweep_session(&self) {
        self.sweep_with(|name| name.starts_with(&self.session));
    }

    fn sweep_with(&self, is_done: impl Fn(&str) -> bool) {
        if self.check_root().is_ok() {
            files::sweep(&self.root, LIFETIME, is_done);
        }
    }

    /// The name can be guessed, so somebody else may have made the folder first.
    fn check_root(&self) -> io::Result<()> {
        let metadata = fs::symlink_metadata(&self.root)?;
        if metadata.is_dir() && sys::is_private(&metadata) {
            return Ok(());
        }
        Err(io::Error::other(format!("{} isn't a private folder of this user", self.root.display())))
    }
}

fn is_view_folder(folder: &Path) -> bool {
    let name = crate::app::paths::file_name(folder);
    name.split_once('-').is_some_and(|(session, _)| {
        session.len() == 16 && session.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// Whether the folder is new.
fn make_folder(folder: &Path) -> io::Result<bool> {
    match sys::private_dirs().create(folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        other => other.map(|()| true),
    }
}

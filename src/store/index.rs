//! Where a project's secret files lay at the last walk. It holds paths alone, and a walk rebuilds it.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::{files, name_for_path};
use crate::app::places::Places;
use crate::app::sys;

/// The file is this mark, each path, and one of the two endings, with a NUL between them.
const VERSION: &[u8] = b"index 1";
const COMPLETE: &[u8] = b"complete";
const PARTIAL: &[u8] = b"partial";

pub struct Index {
    pub files: Vec<PathBuf>,
    pub is_complete: bool,
}

impl Index {
    /// `None` where it is missing or damaged.
    pub fn load(places: &Places) -> Option<Self> {
        let bytes = files::read(&location(places)).ok()?;
        let mut fields = bytes.split(|&byte| byte == 0);
        let ending = fields.next().filter(|&first| first == VERSION).and(fields.next_back())?;
        let files = fields.map(sys::path_from_bytes).collect();
        [COMPLETE, PARTIAL].contains(&ending).then_some(Self { files, is_complete: ending == COMPLETE })
    }

    pub fn save(&self, places: &Places) {
        let paths = self.files.iter().map(|path| path.as_os_str().as_encoded_bytes());
        let ending = if self.is_complete { COMPLETE } else { PARTIAL };
        let fields: Vec<&[u8]> = [VERSION].into_iter().chain(paths).chain([ending]).collect();
        files::save_list(&location(places), &fields.join(&0));
    }
}

/// Keeps parallel calls from writing their lists over each other. Where it fails, so will the writing.
pub fn lock(places: &Places) -> io::Result<File> {
    files::lock(&location(places).with_extension("lock"))
}

/// If not, the stored list lacks what has been found since.
pub(crate) fn is_writable(places: &Places) -> bool {
    sys::is_writable(&location(places).with_file_name(""))
}

pub(crate) fn location(places: &Places) -> PathBuf {
    places.state_dir().join("index").join(name_for_path(&places.project))
}

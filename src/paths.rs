//! The names that one file goes by.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many links as the kernel follows.
const MOST_LINKS: usize = 40;

/// Takes out `.` and `..` without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The path with every symlink followed, also where its end doesn't exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| link_chain(path).pop().unwrap_or_else(|| path.to_owned()))
}

/// The path in its real folder, then each target that it links to in turn.
pub fn link_chain(path: &Path) -> Vec<PathBuf> {
    let mut chain = vec![in_real_folder(path)];
    while chain.len() < MOST_LINKS
        && let Some(link) = chain.last()
        && let Ok(target) = fs::read_link(link)
    {
        chain.push(in_real_folder(&link.with_file_name(target)));
    }
    chain
}

fn in_real_folder(path: &Path) -> PathBuf {
    let real = |folder| Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    normalize(&path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.to_owned()))
}

/// The last component, or nothing.
pub fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Whether the name is that of a text for people, which no program loads.
pub fn is_prose(path: &Path) -> bool {
    const EXTENSIONS: [&str; 9] = ["md", "mdx", "markdown", "txt", "text", "rst", "adoc", "asciidoc", "org"];
    const NAMES: [&str; 7] =
        ["readme", "changelog", "changes", "contributing", "notes", "todo", "commit_editmsg"];
    let name = file_name(path).to_lowercase();
    let is_loaded = name.ends_with(".txt")
        && ["requirements", "constraints", "cmakelists"].iter().any(|kind| name.contains(kind));
    !is_loaded
        && name
            .rsplit_once('.')
            .map_or(NAMES.contains(&name.as_str()), |(_, extension)| EXTENSIONS.contains(&extension))
}

/// The form in which patterns see a path: lower case, with forward slashes.
pub fn folded(path: &Path) -> String {
    let lower = path.to_str().map_or_else(|| path.to_string_lossy().to_lowercase(), str::to_lowercase);
    if lower.contains('\\') { lower.replace('\\', "/") } else { lower }
}

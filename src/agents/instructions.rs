//! The files that an instruction file imports with `@path`.

use std::path::{Path, PathBuf};

use crate::app::paths::resolve;
use crate::app::store::files;

/// Far more than a model's context holds.
const MOST_FILES: usize = 1000;

/// Those of the files that exist, and all that they import in turn.
pub fn with_imports(files: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = files.into_iter().filter(|file| file.is_file()).collect();
    let mut real: Vec<PathBuf> = found.iter().map(|file| resolve(file)).collect();
    for next in 0..MOST_FILES {
        let Some(file) = found.get(next) else { break };
        for import in imports(file) {
            if !real.contains(&resolve(&import)) {
                real.push(resolve(&import));
                found.push(import);
            }
        }
    }
    found
}

fn imports(file: &Path) -> Vec<PathBuf> {
    let text = files::read_text(file).unwrap_or_default();
    let outside_code = text.split('`').step_by(2);
    let names = outside_code.flat_map(str::split_whitespace).filter_map(|word| word.strip_prefix('@'));
    // An import may end a sentence.
    let names = names.flat_map(|name| [name, name.trim_end_matches(['.', ',', ';', ':', ')', '!', '?'])]);
    let paths = names.map(|name| crate::app::paths::normalize(&file.with_file_name(name)));
    paths.filter(|path| path.is_file()).collect()
}

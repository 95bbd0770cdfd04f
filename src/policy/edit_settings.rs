//! Changes a settings file, and keeps the rest of it.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use toml_edit::DocumentMut;

use crate::app::places::Places;
use crate::app::store::files;

pub fn edit_settings(
    places: &Places,
    path: &Path,
    mode_if_new: u32,
    change: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<()> {
    let name = places.display(path);
    let text =
        files::empty_if_missing(files::read_text(path)).with_context(|| format!("{name} can't be read"))?;
    // The parser's error quotes the file.
    let mut document: DocumentMut = text
        .parse()
        .map_err(|_| anyhow!("{name} isn't valid TOML, so it is left as it is. Repair it first"))?;
    change(&mut document).with_context(|| format!("{name} is left as it is"))?;
    files::create_private_dir(&path.with_file_name(""))
        .and_then(|()| files::write_atomic(path, document.to_string().as_bytes(), mode_if_new))
        .with_context(|| format!("{name} can't be written"))
}

//! Finds the template from which a file was made.

use std::path::{Path, PathBuf};

use crate::app::names::TEMPLATE_MARKS;
use crate::app::paths::file_name;

/// `.env.local.example` for `.env.local`, else `.env.example`. `secrets.example.yaml` for `secrets.yaml`.
pub fn beside(file: &Path) -> Option<PathBuf> {
    let name = file_name(file);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let own = TEMPLATE_MARKS
        .iter()
        .flat_map(|mark| [format!("{name}.{mark}"), format!("{stem}.{mark}.{extension}")]);
    let shared =
        TEMPLATE_MARKS.iter().filter(|_| name.starts_with(".env.")).map(|mark| format!(".env.{mark}"));
    own.chain(shared).map(|template| file.with_file_name(template)).find(|template| template.is_file())
}

//! Whether what a protected file holds is still somewhere else when the command line has run.

use std::collections::HashSet;
use std::path::Path;

use cc_redact_redactors::scan;

use super::case::Case;
use super::content::{self, Provenance};
use crate::app::policy::walk::{MOST_ENTRIES, survey_within};
use crate::app::store::files;
use crate::app::sys;

/// `path` is about to be deleted or replaced, and holds what `original` holds on disk now.
pub fn has_lasting_copy(case: &Case, path: &Path, original: &Path) -> bool {
    let (line, end) = (case.line, case.line.calls.len());
    let Ok(bytes) = files::read(original) else { return false };
    let is_same = |other: &Path| files::read(other).is_ok_and(|other| other == bytes);
    let final_content = |file: &Path| match content::after(line, end, file).provenance {
        // A link is no second copy.
        Provenance::Disk(source) if !source.is_symlink() => Some(source),
        _ => None,
    };
    // The project loads `.env` by that name, so a copy under another name doesn't make up for it.
    if path == original && path.ends_with(".env") {
        return final_content(path).is_some_and(|source| is_same(&source));
    }
    let near = survey_within(case.policy(), original.parent().unwrap_or(original), 1, MOST_ENTRIES);
    // Where letter case doesn't count, `.env` is no copy of `.ENV`.
    let stamp = |file: &Path| file.metadata().ok().map(|file| sys::stamp(&file));
    let neighbours =
        near.protected.into_iter().filter(|file| file == original || stamp(file) != stamp(original));
    let others = neighbours.chain(content::arrivals(line, end));
    let mut staying = others.filter(|file| case.is_protected(file)).filter_map(|file| final_content(&file));
    near.templates.iter().any(|template| is_same(template))
        || staying.any(|source| is_same(&source) || has_all_entries(case, &source, original))
}

fn has_all_entries(case: &Case, other: &Path, original: &Path) -> bool {
    let (Some(kept), Some(going)) = (entries(case, other), entries(case, original)) else { return false };
    !going.is_empty() && going.is_subset(&kept)
}

/// Keys and values, also those in comments. None if a part of the file doesn't parse.
fn entries(case: &Case, path: &Path) -> Option<HashSet<(String, String)>> {
    let format = case.policy().protection(path)?.format?;
    let scan = scan(format, &files::read_text(path).ok()?).ok().filter(|scan| scan.outline.is_none())?;
    Some(scan.entries.iter().map(|entry| (entry.key.to_string(), entry.value.expose().to_owned())).collect())
}

//! Whether a secret file may go: it holds no secret, or what it holds is still somewhere else afterwards.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use cc_redact_redactors::scan;
use cc_redact_redactors::secretlike::{
    Evidence, is_dummy, is_reference, is_stock, key_says_secret, secret_parts,
};

use super::case::Case;
use super::content::{self, Provenance};
use super::{loss, made};
use crate::app::entries::holdings::Holdings;
use crate::app::entries::keep::is_backed_up;
use crate::app::policy::walk::{MOST_ENTRIES, survey_within};
use crate::app::store::files;
use crate::app::{git, secrets, sys};

/// Whether it holds no secret, or only such as a backup has and nobody counts on finding there.
pub fn is_expendable(case: &Case, file: &Path) -> bool {
    let policy = case.policy();
    let is_built_copy = || {
        let is_original = |other: &PathBuf| !loss::is_built(case, other) && is_backed_up(policy, other);
        let originals = secrets::files(policy).into_iter().filter(is_original);
        !holdings(case, file).is_empty() && not_in(case, file, originals).is_empty()
    };
    holds_no_secret(case, file)
        || (made::is_as_made(case, file) && is_backed_up(policy, file))
        || (loss::is_built(case, file) && is_built_copy())
}

/// In doubt it holds one: a short password is too plain to be masked, and is lost all the same.
pub fn holds_no_secret(case: &Case, file: &Path) -> bool {
    let is_plain = |(key, value): &(String, String)| {
        !key_says_secret(key) || value.is_empty() || is_stock(value) || is_dummy(value) || is_reference(value)
    };
    case.policy().relative(file).is_some()
        && entries(case, file).is_some_and(|entries| entries.iter().all(is_plain))
        && holdings(case, file).is_empty()
}

/// The keys of the file's secrets that are in none of the project's other secret files, nor in one of `twins`.
pub fn only_in(case: &Case, file: &Path, twins: impl Iterator<Item = PathBuf>) -> Vec<String> {
    let checkout = file.parent().and_then(git::top).unwrap_or(file);
    let others = secrets::files(case.policy()).into_iter().filter(|other| !other.starts_with(checkout));
    not_in(case, file, others.chain(twins)).keys()
}

/// The file's secrets, less those of the other files that stay.
fn not_in(case: &Case, file: &Path, others: impl Iterator<Item = PathBuf>) -> Holdings {
    let stays = |other: &PathBuf| {
        let content = content::after(case.line, case.line.calls.len(), other);
        !other.is_symlink() && matches!(content.provenance, Provenance::Disk(source) if source == *other)
    };
    others.filter(stays).fold(holdings(case, file), |left, other| left.without(&holdings(case, &other)))
}

fn holdings(case: &Case, file: &Path) -> Holdings {
    Holdings::of(case.policy(), file, &files::read(file).unwrap_or_default())
}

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
    // A copy that was made before a setting changed loses nothing that matters.
    let is_old_setting = |(key, value): &(String, String)| {
        !key_says_secret(key)
            && secret_parts(key, value, Evidence::Randomness).is_empty()
            && kept.iter().any(|(other, _)| other == key)
    };
    !going.is_empty() && going.difference(&kept).all(is_old_setting)
}

/// Keys and values, also those in comments. None if a part of the file doesn't parse.
fn entries(case: &Case, path: &Path) -> Option<HashSet<(String, String)>> {
    let format = case.policy().protection(path)?.format?;
    let scan = scan(format, &files::read_text(path).ok()?).ok().filter(|scan| scan.outline.is_none())?;
    Some(scan.entries.iter().map(|entry| (entry.key.to_string(), entry.value.expose().to_owned())).collect())
}

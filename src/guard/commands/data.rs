//! Databases and Terraform states that hold data, and that git has no copy of.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::case::Case;
use super::content::{self, Provenance};
use super::effects::Action;
use super::rule::Harm;
use super::{loss, made};
use crate::app::git;
use crate::app::paths::file_name;
use crate::app::policy::walk::everything_in;
use crate::app::shell::fits;
use crate::app::store::files;

const DATABASES: &str = "*.db|*.db3|*.sqlite|*.sqlite3|*.duckdb|*.rdb|*.mdb|*.accdb";
const STATES: &str = "*.tfstate";
/// A word of a path that says that its data is made again.
const THROWAWAY: &str = "test|tests|testing|testdb|testdata|pytest|unittest|e2e|spec|fixture*|*cache|caches|cached|scratch|tmp|temp";
/// How much is read of a database. A longer one holds data.
const START: u64 = 4 << 20;
/// How many names of a folder are looked at.
const MOST_ENTRIES: usize = 5_000;

/// Those that the call deletes or replaces.
pub fn lost(case: &Case) -> Vec<Harm> {
    let going = case
        .effects()
        .filter(|effect| matches!(effect.action, Action::Delete | Action::DeleteTree | Action::Overwrite))
        .filter(|effect| {
            case.call.is_local()
                && (effect.file.pattern.is_some() || has_data_name(effect.file.text.as_ref()))
        });
    let replaced = case.copies().iter().filter(|copy| copy.clobbers).map(|copy| copy.to.clone());
    let is_lost = |path: &PathBuf| {
        has_data_name(path)
            && matches!(content::after(case.line, case.id, path).provenance, Provenance::Disk(source) if source == *path)
            && !content::is_copied(case, path)
            && is_only_copy(case, path)
    };
    let paths = going.flat_map(|effect| case.paths(&effect.file)).chain(replaced);
    paths.filter(is_lost).map(|path| case.harm_to(&path)).collect()
}

/// The first one at a path or below it.
pub fn inside(case: &Case, path: &Path) -> Option<PathBuf> {
    let entries = if is_throwaway(case, path) { 0 } else { MOST_ENTRIES };
    everything_in(path).take(entries).find(|file| has_data_name(file) && is_only_copy(case, file))
}

fn has_data_name(path: &Path) -> bool {
    let name = file_name(path);
    fits(DATABASES, &name) || fits(STATES, &name)
}

fn is_only_copy(case: &Case, file: &Path) -> bool {
    !file.is_symlink()
        && !is_throwaway(case, file)
        && holds_data(file)
        && !git::is_tracked(file)
        // A state stands for resources that outlive it, whoever made it.
        && (fits(STATES, &file_name(file)) || !made::is_new(case, file))
}

fn is_throwaway(case: &Case, file: &Path) -> bool {
    let places = &case.policy().places;
    let own =
        [&places.project, &places.home].iter().find_map(|root| file.strip_prefix(root).ok()).unwrap_or(file);
    let says_so = |name: &str| {
        loss::is_litter(name)
            || loss::is_build_output(name)
            || name.split(|letter: char| !letter.is_alphanumeric()).any(|word| fits(THROWAWAY, word))
    };
    loss::is_temporary(case, file) || own.iter().any(|name| says_so(&name.to_string_lossy()))
}

fn holds_data(path: &Path) -> bool {
    let Ok((file, metadata)) = files::open(path) else { return false };
    let mut start = Vec::new();
    if metadata.len() > START || file.take(START).read_to_end(&mut start).is_err() {
        return true;
    }
    if fits(STATES, &file_name(path)) {
        let state = serde_json::from_str::<serde_json::Value>(&files::decode(&start));
        let has =
            |state: &serde_json::Value, list| state[list].as_array().is_some_and(|list| !list.is_empty());
        return state.map_or(!start.is_empty(), |state| has(&state, "resources") || has(&state, "modules"));
    }
    let log = path.with_file_name(format!("{}-wal", file_name(path)));
    sqlite_has_rows(&start).unwrap_or(!start.is_empty()) || log.metadata().is_ok_and(|log| log.len() > 0)
}

/// None for another format. See <https://www.sqlite.org/fileformat.html>.
fn sqlite_has_rows(bytes: &[u8]) -> Option<bool> {
    const LEAF_PAGES: [u8; 2] = [0x0a, 0x0d];
    let size = u16::from_be_bytes(*bytes.strip_prefix(b"SQLite format 3\0")?.first_chunk()?);
    let size = if size < 512 { 1 << 16 } else { usize::from(size) };
    // The first page lists the tables. A page's fourth and fifth bytes count its rows.
    Some(bytes.chunks_exact(size).skip(1).any(|page| LEAF_PAGES.contains(&page[0]) && page[3..5] != [0, 0]))
}

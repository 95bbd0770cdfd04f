//! The files that `git apply` or `patch` would change, as its patch names them.

use std::path::PathBuf;

use super::case::Case;
use super::content;
use super::effects::input_file;
use crate::app::git;
use crate::app::shell::{Fact, Git, locate};

/// What stands before a file's name in a unified or a context diff.
const HEADERS: [&str; 5] = ["--- ", "+++ ", "*** ", "rename from ", "Index: "];

pub struct Patched {
    pub file: PathBuf,
    /// The lines that it gains.
    pub added: String,
}

/// Only files that are there count, so each way to read a name can be tried.
pub fn of(case: &Case) -> Vec<Patched> {
    if !case.facts.has(Fact::Patches) || !case.call.is_local() || case.is_inert() {
        return Vec::new();
    }
    let mut patched: Vec<Patched> = Vec::new();
    for text in texts(case) {
        // Where in `patched` the files of the latest header start.
        let mut current = patched.len();
        for line in text.lines().take_while(|_| case.line.may_go_on()) {
            if let Some(name) = HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
                current = patched.len();
                patched.extend(meant_by(case, name).map(|file| Patched { file, added: String::new() }));
            } else if let Some(added) = line.strip_prefix('+') {
                patched[current..].iter_mut().for_each(|file| file.added.extend([added, "\n"]));
            }
        }
    }
    patched
}

fn texts(case: &Case) -> Vec<String> {
    let entries = case.facts.entries.iter().filter(|entry| entry.fact == Fact::Patches);
    let named = entries.flat_map(|entry| case.facts.files(entry)).chain(input_file(case.call));
    let mut files = Vec::from_iter(named.flat_map(|file| case.paths(&file)));
    // As in `cat fix.patch | git apply`.
    files.extend(case.call.sources().flat_map(|id| Case::new(case.line, id).printed_files()));
    let given = case.call.stdin().map(|input| input.text.clone());
    files.iter().filter_map(|file| content::text(case, file)).chain(given).collect()
}

fn meant_by(case: &Case, header: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let options = &case.facts.options;
    let name = header.split('\t').next().unwrap_or_default().trim_end().trim_matches('"');
    let parts = Vec::from_iter(name.split('/'));
    let strips = match options.value("-p --strip").and_then(|count| count.text.parse().ok()) {
        Some(count) => vec![count],
        None if case.facts.name == "git" => vec![0, 1],
        None => vec![0, parts.len() - 1],
    };
    let folders = match Git::read(case.call) {
        Some(git) => {
            Vec::from_iter([Some(&*git.cwd), git::top(&git.cwd)].into_iter().flatten().map(PathBuf::from))
        }
        None => vec![case.call.cwd.to_path_buf()],
    };
    let inside = options.value("-d --directory").map_or(".", |folder| &folder.text);
    let mut files = Vec::new();
    for rest in strips.into_iter().filter_map(|count| parts.get(count..)) {
        files.extend(folders.iter().map(|folder| locate(&locate(folder, inside), &rest.join("/"))));
    }
    files.dedup();
    files.into_iter().filter(|file| file.is_file())
}

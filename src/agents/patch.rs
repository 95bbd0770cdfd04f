//! The patches that GPT models write in every client: what each does to which file.

use crate::app::event::{Change, FileChange, Replacement};

const HEADERS: [&str; 3] = ["*** Add File:", "*** Delete File:", "*** Update File:"];

pub fn changes(patch: &str) -> Vec<FileChange> {
    let lines: Vec<&str> = patch.lines().collect();
    let sections = lines.chunk_by(|_, next| header(next).is_none());
    sections.filter_map(|section| Some(of_file(header(section[0])?, &section[1..]))).flatten().collect()
}

fn header(line: &str) -> Option<(&'static str, &str)> {
    HEADERS.into_iter().find_map(|header| Some((header, path_after(header, line)?)))
}

fn path_after<'a>(header: &str, line: &'a str) -> Option<&'a str> {
    line.trim().strip_prefix(header).map(str::trim_start)
}

fn of_file((header, path): (&str, &str), body: &[&str]) -> Vec<FileChange> {
    let at = |path: &str, change| FileChange { path: path.to_owned(), change };
    let added = || Change::Write(marked(body, &['+']));
    match body.iter().find_map(|line| path_after("*** Move to:", line)) {
        // A move empties one file and overwrites another, with more than the patch shows.
        Some(target) => {
            vec![at(path, Change::Write(String::new())), at(target, added()), at(target, Change::Unknown)]
        }
        None if header == "*** Update File:" => vec![at(path, Change::Replace(hunks(body)))],
        None => vec![at(path, added())],
    }
}

/// An `@@` line may place a hunk at any copy of its lines, so it counts for them all.
fn hunks(body: &[&str]) -> Vec<Replacement> {
    let hunks = body.split(|line| line.starts_with("@@") || line.starts_with("*** "));
    let replacement = |hunk| Replacement {
        old: marked(hunk, &[' ', '-']),
        new: marked(hunk, &[' ', '+']),
        everywhere: true,
    };
    hunks.filter(|hunk| !hunk.is_empty()).map(replacement).collect()
}

/// The lines with one of these marks, without it. Models leave the mark off an empty line of context.
fn marked(lines: &[&str], marks: &[char]) -> String {
    let texts = lines.iter().filter_map(|&line| if line.is_empty() { " " } else { line }.strip_prefix(marks));
    texts.flat_map(|text| [text, "\n"]).collect()
}

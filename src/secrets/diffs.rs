//! The pieces of files that a unified diff shows. Git keeps secret files and keys that the disk no longer has.

use memchr::memmem;

/// `git log --graph` draws in a margin.
const WIDEST_MARGIN: usize = 40;
/// The other name of a file that is new or deleted.
pub(super) const NO_FILE: &str = "/dev/null";

/// Each file that `pick` takes by its name, with its hunks: old and new lines together, without their signs.
pub(super) fn hunks<File>(text: &str, pick: impl Fn(&str) -> Option<File>) -> Vec<(File, Vec<String>)> {
    let mut hunks = Vec::new();
    let mut searched = 0;
    for at in memmem::find_iter(text.as_bytes(), "--- ") {
        if at < searched {
            continue;
        }
        let start = text[searched..at].rfind('\n').map_or(searched, |newline| searched + newline + 1);
        searched = text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1);
        let mut lines = text[start..].lines().map(|line| line.get(at - start..).unwrap_or_default());
        let names = names_in(lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        if at - start <= WIDEST_MARGIN
            && let Some([old, new]) = names
            && let Some(file) = pick(old).or_else(|| (new != old).then(|| pick(new))?)
        {
            hunks.push((file, bodies(lines)));
        }
    }
    hunks
}

/// The old and the new name, if these two lines are the header of a file's part.
pub(super) fn names_in<'a>(first: &'a str, second: &'a str) -> Option<[&'a str; 2]> {
    Some([name_in(first, "--- ")?, name_in(second, "+++ ")?])
}

fn name_in<'a>(header: &'a str, sign: &str) -> Option<&'a str> {
    let name = header.strip_prefix(sign)?.split('\t').next()?.trim_matches('"');
    // `diff.mnemonicPrefix` has other letters.
    let prefixes = ["a/", "b/", "c/", "i/", "w/"];
    Some(prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name))
}

/// Reads on to the end of one file's part of the diff.
fn bodies<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let (mut bodies, mut signs) = (Vec::<String>::new(), 1);
    let mut lines = lines.peekable();
    while let Some(line) = lines.next() {
        let starts_next = lines.peek().is_some_and(|next| names_in(line, next).is_some());
        match (line.as_bytes().first(), bodies.last_mut()) {
            // A merge has one more `@`, and one more column of signs, for each further parent.
            (Some(b'@'), _) => {
                signs = line.len() - line.trim_start_matches('@').len() - 1;
                // Git quotes an earlier line of the file after the numbers.
                bodies.extend(line.splitn(3, "@@ ").nth(2).map(str::to_owned));
                let words = word_diff(line, lines.clone());
                lines.by_ref().take(words.len()).for_each(drop);
                // Lines of both versions together might be no valid file.
                bodies
                    .extend(words.iter().flat_map(|line| [version(line, OLD, NEW), version(line, NEW, OLD)]));
                bodies.push(String::new());
            }
            (Some(b' ' | b'+' | b'-'), Some(body)) if !starts_next => {
                body.extend([line.get(signs..).unwrap_or_default(), "\n"]);
            }
            // A line's end in a porcelain word diff.
            (Some(b'~'), Some(_)) => {}
            // `\ No newline at end of file`, or a blank line whose space was trimmed.
            (Some(b'\\') | None, Some(_)) => {}
            _ => break,
        }
    }
    bodies
}

/// How a word diff marks what only one version has.
const OLD: [&str; 2] = ["[-", "-]"];
const NEW: [&str; 2] = ["{+", "+}"];

/// The lines of the hunk with this header if it is a word diff's, which has no column of signs. Else none.
fn word_diff<'a>(header: &str, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let length = |range: &str| range.split_once(',').map_or(Some(1), |(_, length)| length.parse().ok());
    let lengths: Vec<usize> = header.split(' ').skip(1).take(2).filter_map(length).collect();
    let is_next_part =
        |line: &str| ["@@ ", "diff --", "commit ", "--- "].iter().any(|start| line.starts_with(start));
    let most = lengths.iter().copied().fold(0, usize::saturating_add);
    let hunk: Vec<_> = lines.take(most).take_while(|line| !is_next_part(line)).collect();
    let is_unsigned = |line: &&str| {
        !(line.is_empty() || line.starts_with([' ', '+', '-', '\\', '~']))
            || [OLD, NEW].iter().any(|marks| marks.iter().all(|mark| line.contains(mark)))
    };
    // A hunk with signs has at least as many lines as its longer version.
    if hunk.iter().take(lengths.into_iter().max().unwrap_or(0)).any(is_unsigned) { hunk } else { Vec::new() }
}

/// One version of a word diff's line.
fn version(line: &str, kept: [&str; 2], dropped: [&str; 2]) -> String {
    let mut pieces = line.split(dropped[0]);
    let first = pieces.next();
    let others = pieces.map(|piece| piece.split_once(dropped[1]).map_or(piece, |(_, after)| after));
    first.into_iter().chain(others).collect::<String>().replace(kept[0], "").replace(kept[1], "")
}

//! The pieces of files that a unified diff shows. Git keeps secret files and keys that the disk no longer has.

use memchr::memmem;

/// `git log --graph` draws in a margin.
const WIDEST_MARGIN: usize = 40;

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
        let names = [name_in(lines.next(), "--- "), name_in(lines.next(), "+++ ")];
        if at - start <= WIDEST_MARGIN
            && let [Some(old), Some(new)] = names
            && let Some(file) = pick(old).or_else(|| (new != old).then(|| pick(new))?)
        {
            hunks.push((file, bodies(lines)));
        }
    }
    hunks
}

fn name_in<'a>(header: Option<&'a str>, sign: &str) -> Option<&'a str> {
    let name = header?.strip_prefix(sign)?.split('\t').next()?.trim_matches('"');
    // `diff.mnemonicPrefix` has other letters.
    let prefixes = ["a/", "b/", "c/", "i/", "w/"];
    Some(prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name))
}

/// Reads on to the end of one file's part of the diff.
fn bodies<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (mut bodies, mut signs) = (Vec::<String>::new(), 1);
    let mut lines = lines.peekable();
    while let Some(line) = lines.next() {
        let starts_next =
            line.starts_with("--- ") && lines.peek().is_some_and(|next| next.starts_with("+++ "));
        match (line.as_bytes().first(), bodies.last_mut()) {
            // A merge has one more `@`, and one more column of signs, for each further parent.
            (Some(b'@'), _) => {
                signs = line.len() - line.trim_start_matches('@').len() - 1;
                // Git quotes an earlier line of the file after the numbers.
                bodies.extend(line.splitn(3, "@@ ").nth(2).map(str::to_owned));
                bodies.push(String::new());
            }
            (Some(b' ' | b'+' | b'-'), Some(body)) if !starts_next => {
                body.extend([line.get(signs..).unwrap_or_default(), "\n"]);
            }
            // `\ No newline at end of file`, or a blank line whose space was trimmed.
            (Some(b'\\') | None, Some(_)) => {}
            _ => break,
        }
    }
    bodies
}

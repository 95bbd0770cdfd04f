//! `${NAME}` in Compose files and in Spring's configuration.

use super::piece::{Piece, Source};
use super::{Read, declared};

/// Compose sets it.
const PROJECT_NAME: &str = "COMPOSE_PROJECT_NAME";

/// `$$` is a dollar, and `${X:?why}` has no default.
pub fn compose(source: &Source, found: &mut Vec<Read>) {
    for line in lines(source.whole()) {
        let is_escaped =
            |before: &str| before.bytes().rev().take_while(|&byte| byte == b'$').count() % 2 == 1;
        let has_default = |rest: &str| rest.strip_prefix(':').unwrap_or(rest).starts_with(['-', '+']);
        found.extend(braced(line, is_escaped, has_default).filter(|found| found.name != PROJECT_NAME));
        // In the middle of a word, or with digits for a name, a dollar is more likely a password's.
        for (at, _) in line.1.match_indices('$') {
            let name = name_at(&line.1[at + 1..]);
            let is_worded = name.contains('_') || name.bytes().all(|byte| byte.is_ascii_uppercase());
            if line.1[..at].ends_with([' ', '=', ':', '"', '\'', '/', '@'])
                && is_worded
                && name != PROJECT_NAME
            {
                found.push(declared(name, line.0 + at, false));
            }
        }
    }
}

pub fn spring(source: &Source, found: &mut Vec<Read>) {
    for line in lines(source.whole()).filter(|(_, text)| !text.trim_start().starts_with('!')) {
        found.extend(braced(line, |before| before.ends_with('\\'), |rest| rest.starts_with(':')));
    }
}

/// `@Value("${X}")`, which Kotlin writes with a backslash.
pub fn annotations(source: &Source, found: &mut Vec<Read>) {
    for value in source.whole().calls("@Value") {
        found.extend(braced((value.at, value.text), |_| false, |rest| rest.starts_with(':')));
    }
}

/// Each line, after where it starts.
fn lines(file: Piece<'_>) -> impl Iterator<Item = (usize, &str)> {
    file.text
        .split_inclusive('\n')
        .scan(file.at, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}

fn name_at(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()]
}

/// The tests get what stands before the dollar, and after the name. In `${A:-${B}}`, either will do.
fn braced(
    (start, line): (usize, &str),
    is_escaped: fn(&str) -> bool,
    has_default: fn(&str) -> bool,
) -> impl Iterator<Item = Read> {
    let mut depth = 0_usize;
    line.match_indices(['{', '}']).filter_map(move |(at, brace)| {
        let before = line[..at].strip_suffix('$').filter(|_| brace == "{");
        if before.is_none_or(is_escaped) {
            depth = depth.saturating_sub(usize::from(brace == "}"));
            return None;
        }
        depth += 1;
        let name = name_at(&line[at + 1..]);
        let rest = &line[at + 1 + name.len()..];
        let is_whole = has_default(rest) || rest.starts_with(['}', ':', '?']);
        is_whole.then(|| declared(name, start + at, depth > 1 || has_default(rest)))
    })
}

//! The lines of files that a search prints, and those that git prints from its history.

use std::collections::BTreeMap;

const LONGEST_PATH: usize = 300;

/// Each file that `pick` takes by its name, with the lines that are printed after that name or below it.
pub(super) fn lines<File>(text: &str, pick: impl Fn(&str) -> Option<File>) -> Vec<(File, Vec<String>)> {
    let mut files = BTreeMap::<&str, (File, Vec<String>)>::new();
    let (mut heading, mut last_tried) = (None, "");
    for line in text.lines() {
        // Most lines of a program are indented, and no such line starts with a path.
        if heading.is_none() && line.starts_with(' ') {
            continue;
        }
        let title = title_in(line);
        let path = title.or_else(|| paths_before(line).filter(|path| is_path(path)).last());
        if let Some(path) = path.filter(|path| *path != last_tried && !files.contains_key(path)) {
            last_tried = path;
            files.extend(pick(path).map(|file| (path, (file, Vec::new()))));
        }
        // `head` prints a file's lines as they are, and ripgrep numbers them.
        heading = match (title, heading) {
            (Some(title), _) if files.contains_key(title) => Some((title, line.starts_with("==>"))),
            (_, Some((path, is_raw)))
                if !line.starts_with("==>") && (is_raw || without_number(line) != line) =>
            {
                let entry = if is_raw { line } else { without_number(line) };
                files.entry(path).and_modify(|(_, lines)| lines.push(entry.to_owned()));
                heading
            }
            _ => heading.filter(|_| line == "--"),
        };
    }
    // A line of context has `-` after its path, and may come before the match that shows where the path ends.
    for line in text.lines().take(if files.is_empty() { 0 } else { usize::MAX }) {
        for path in paths_before(line) {
            if let Some((_, lines)) = files.get_mut(path) {
                let end = path.as_ptr().addr() - line.as_ptr().addr() + path.len();
                lines.push(without_number(&line[end + 1..]).to_owned());
            }
        }
    }
    files.into_values().filter(|(_, lines)| !lines.is_empty()).collect()
}

/// The path that a line is, as a heading of ripgrep or `head`.
pub(super) fn title_in(line: &str) -> Option<&str> {
    let framed = line.strip_prefix("==> ").and_then(|rest| rest.strip_suffix(" <=="));
    framed
        .or(Some(line).filter(|line| !line.bytes().any(|byte| byte == b' ' || byte == b':') && is_path(line)))
}

/// What may be the path at the start of `path:12:text`, `path-12-text` or `git grep`'s `REVISION:path:text`.
pub(super) fn paths_before(line: &str) -> impl Iterator<Item = &str> {
    let line = &line[..line.floor_char_boundary(LONGEST_PATH)];
    let after_revision =
        line.split_once(':').filter(|(revision, _)| is_revision(revision)).map(|(_, rest)| rest);
    [Some(line), after_revision].into_iter().flatten().flat_map(|rest| {
        let colon = memchr::memchr(b':', rest.as_bytes());
        let dashes = memchr::memchr_iter(b'-', &rest.as_bytes()[..colon.unwrap_or(rest.len())]);
        dashes.chain(colon).map(|end| &rest[..end])
    })
}

fn is_revision(word: &str) -> bool {
    !word.contains([' ', '=']) && !word.starts_with('.')
}

fn is_path(word: &str) -> bool {
    word.len() <= LONGEST_PATH
        && word.bytes().any(|byte| matches!(byte, b'.' | b'/' | b'\\'))
        && !word.bytes().any(|byte| matches!(byte, b'=' | b'"' | b'\'' | b'\t'))
        && word.bytes().filter(|&byte| byte == b' ').count() <= 2
        && !word.starts_with(' ')
}

/// Without `12:`, `12-`, or `12:5:` with a column.
fn without_number(line: &str) -> &str {
    let once = |line| {
        let rest = str::trim_start_matches(line, |letter: char| letter.is_ascii_digit());
        rest.strip_prefix([':', '-']).filter(|_| rest.len() < line.len()).unwrap_or(line)
    };
    once(once(line))
}

/// The paths whose old content a command has git print, as in `git show REV:file` and `git blame REV -- file`.
pub(super) fn from_history(command: &str) -> impl Iterator<Item = &str> {
    let words = || command.split(|letter: char| letter.is_whitespace() || "'\";|&()".contains(letter));
    let has = |names: [&str; 2]| command.contains("git") && words().any(|word| names.contains(&word));
    let (shows, blames) = (has(["show", "cat-file"]), has(["blame", "annotate"]));
    words().filter_map(move |word| match word.rsplit_once(':') {
        Some((_, path)) if shows => Some(path),
        _ => (blames && !word.is_empty()).then_some(word),
    })
}

/// The text without what `git blame` prints before each line, or between the lines.
pub(super) fn without_blame(text: &str) -> String {
    let is_blamed =
        |line: &str| line.trim_start_matches('^').bytes().take_while(u8::is_ascii_hexdigit).count() >= 7;
    let is_porcelain = is_blamed(text) && text.contains("\nfilename ");
    let content = |line| match str::split_once(line, ')') {
        _ if is_porcelain => str::strip_prefix(line, '\t'),
        Some((_, content)) if is_blamed(line) => Some(content.strip_prefix(' ').unwrap_or(content)),
        _ => Some(line),
    };
    text.lines().filter_map(content).flat_map(|line| [line, "\n"]).collect()
}

//! The one splice: a text and its entries become a view with the same lines.

use crate::entry::Cover;
use crate::{Entry, Scan};

pub const PLACEHOLDER: &str = "{{REDACTED}}";
pub(crate) const PLACEHOLDER_WORD: &str = "REDACTED";

/// `text` with a placeholder for each entry of its `scan`. Entries that `reveal` accepts stay as written.
pub fn view(text: &str, scan: &Scan, reveal: impl Fn(&Entry) -> bool) -> String {
    scan.view_with(text, reveal, |_| None)
}

impl Scan {
    /// The [`view`], in which `instead` can give the text for the whole span of a hidden entry of one line.
    pub fn view_with(
        &self,
        text: &str,
        reveal: impl Fn(&Entry) -> bool,
        instead: impl Fn(&Entry) -> Option<String>,
    ) -> String {
        let mut out = String::with_capacity(text.len());
        let mut done = 0;
        // In an outline, a value can have swallowed its neighbours.
        let is_sure = |entry: &Entry| {
            self.outline.is_none() || !entry.value.expose().contains([' ', '\t', '\n', '"', '\'', ','])
        };
        for entry in self
            .entries
            .iter()
            .filter(|entry| entry.cover != Cover::Nothing && !(reveal(entry) && is_sure(entry)))
        {
            let hidden = entry.hidden();
            if hidden.end <= done {
                continue;
            }
            let start = hidden.start.max(done);
            append(&mut out, &text[done..start]);
            match instead(entry).filter(|_| (start..hidden.end) == entry.span) {
                Some(shown) => out.push_str(&shown),
                None => push_cover(&mut out, entry.cover, &text[start..hidden.end], &text[hidden.end..]),
            }
            done = hidden.end;
        }
        append(&mut out, &text[done..]);
        out
    }
}

fn push_cover(out: &mut String, cover: Cover, written: &str, following: &str) {
    let last_line = written.rfind(['\n', '\r']).map(|at| &written[at + 1..]);
    match cover {
        Cover::Nothing => {}
        Cover::Bare => out.push_str(PLACEHOLDER),
        Cover::TripleQuoted if last_line.is_some() => {
            out.extend(["\"\"\"", PLACEHOLDER, "\\"]);
            push_line_breaks(out, written);
            return out.push_str("\"\"\"");
        }
        Cover::Quoted | Cover::TripleQuoted => out.extend(["\"", PLACEHOLDER, "\""]),
        Cover::Word => out.push_str(PLACEHOLDER_WORD),
        Cover::Zero => out.push('0'),
        Cover::False => out.push_str("false"),
        Cover::Epoch => push_epoch(out, written),
    }
    let Some(last_line) = last_line else { return };
    push_line_breaks(out, written);
    if following.is_empty() {
        // A last line with no line end would vanish if it were empty.
        out.push(' ');
    } else if !following.starts_with(['\n', '\r']) {
        // What follows on that line keeps its indentation, which YAML needs.
        out.extend(last_line.chars().take_while(|&c| c == ' '));
    }
}

fn push_line_breaks(out: &mut String, written: &str) {
    for run in written.split(|c| c != '\n' && c != '\r') {
        append(out, run);
    }
}

/// Appends without letting a CR and an LF that ended two lines join into one line end.
fn append(out: &mut String, text: &str) {
    if text.starts_with('\n') && out.ends_with('\r') {
        out.push(' ');
    }
    out.push_str(text);
}

/// 1970-01-01 and midnight, with the parts that `written` has.
fn push_epoch(out: &mut String, written: &str) {
    let has_date = written.as_bytes().get(4) == Some(&b'-');
    let time = if has_date { written.get(11..).unwrap_or_default() } else { written };
    if has_date {
        out.push_str("1970-01-01");
        out.push_str(written.get(10..11).unwrap_or_default());
    }
    if !time.is_empty() {
        out.push_str("00:00:00");
    }
    if time.contains(['Z', 'z', '+', '-']) {
        out.push('Z');
    }
}

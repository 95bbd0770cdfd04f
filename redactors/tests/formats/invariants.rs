//! What holds for any text at all. The fuzz targets check the same.

use cc_redact_redactors::{Format, scan, view};

pub const FORMATS: [Format; 7] =
    [Format::Env, Format::Json, Format::Yaml, Format::Toml, Format::Ini, Format::Properties, Format::Hcl];

fn line_count(text: &str) -> usize {
    text.replace("\r\n", "\n").replace('\r', "\n").lines().count()
}

/// Spans lie in the text, the view has the text's lines, and revealing everything gives the text back.
pub fn check(format: Format, text: &str) {
    let Ok(scan) = scan(format, text) else {
        assert!(text.len() > cc_redact_redactors::MAX_DEPTH, "{format:?} {text:?}");
        return;
    };
    assert!(scan.entries.iter().all(|entry| text.get(entry.span.clone()).is_some()), "{format:?} {text:?}");
    assert_eq!(line_count(&view(text, &scan, |_| false)), line_count(text), "{format:?} {text:?}");
    if scan.outline.is_none() {
        assert_eq!(view(text, &scan, |_| true), text, "{format:?}");
    }
}

/// A secret on a line of its own, or after a key, shows in no view, whatever lines surround it.
pub fn check_planted(format: Format, before: &str, after: &str) {
    const SECRET: &str = "Xk3vQ9mTz7LpW2rBn5Hd";
    if before.contains(SECRET) || after.contains(SECRET) {
        return;
    }
    for line in
        [SECRET.to_owned(), format!("a={SECRET}"), format!("a: \"{SECRET}\""), format!("# was {SECRET}")]
    {
        let text = format!("{before}\n{line}\n{after}");
        if let Ok(scan) = scan(format, &text) {
            assert!(!view(&text, &scan, |_| false).contains(SECRET), "{format:?} {text:?}");
        }
    }
}

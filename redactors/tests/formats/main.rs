//! The scanners and the view, through the public API.

mod comments;
mod entries;
mod generated;
mod invariants;
mod limits;
mod line_formats;
mod outlines;
mod structured;

use cc_redact_redactors::{Format, PLACEHOLDER, scan, view};

/// Stands for a random-looking secret in a case's text.
const RANDOM: (&str, &str) = ("RND", "Xk3vQ9mTz7LpW2rBn5Hd");

fn view_of(format: Format, text: &str) -> String {
    view(text, &scan(format, text).unwrap(), |_| false)
}

/// Checks each text against its view, in which `█` is the placeholder, with every kind of line end.
#[track_caller]
fn assert_views(format: Format, is_outline: bool, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = text.replace(RANDOM.0, RANDOM.1).replace('\n', line_end);
            let actual = view_of(format, &text).replace(PLACEHOLDER, "█");
            let outline = scan(format, &text).unwrap().outline;
            if actual != expected.replace('\n', line_end) || outline.is_some() != is_outline {
                wrong.push(format!("{text:?} gave {actual:?}, outline {outline:?}"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

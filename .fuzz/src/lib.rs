//! Runs the invariants of the scanners' tests on a fuzzer's input.

#[path = "../../redactors/tests/formats/invariants.rs"]
pub mod invariants;

pub use cc_redact_redactors::Format;

/// Checks `text` as it is, and with a secret planted in its middle.
pub fn check(formats: &[Format], text: &str) {
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    for &format in formats {
        invariants::check(format, text);
        invariants::check_planted(format, before, after);
    }
}

//! The INI and properties scanners.

#![no_main]

use cc_redact_fuzz::{Format, check};

libfuzzer_sys::fuzz_target!(|text: &str| check(&[Format::Ini, Format::Properties], text));

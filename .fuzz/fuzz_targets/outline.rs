//! The formats that can fail to parse, which random text nearly always does.

#![no_main]

use cc_redact_fuzz::{Format, check};

libfuzzer_sys::fuzz_target!(|text: &str| check(
    &[Format::Json, Format::Yaml, Format::Toml, Format::Hcl],
    text
));

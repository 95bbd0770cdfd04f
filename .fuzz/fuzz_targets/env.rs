//! The env scanner, with its comments.

#![no_main]

use cc_redact_fuzz::{Format, check};

libfuzzer_sys::fuzz_target!(|text: &str| check(&[Format::Env], text));

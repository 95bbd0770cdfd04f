//! Any `.env` and any text: a planted secret never survives, and the lines stay.

#![no_main]

use std::path::Path;

use cc_redact::policy::Policy;
use cc_redact::secrets::Known;
use cc_redact::secrets::mask::Masker;

const SECRET: &str = "Xk3vQ9mTz7LpW2rBn5Hd";

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (env, text) = input.split_once('\0').unwrap_or(("", input));
    let text = text.replace('\u{1}', SECRET).replace('\u{2}', &SECRET[..9]).replace('\u{3}', &SECRET[9..]);
    let folder = Path::new("/nonexistent");
    let policy = Policy::load(cc_redact::claude::locate(Some(folder)).unwrap());
    Known::in_text(&policy, &folder.join(".netrc"), env);
    let known = Known::in_text(&policy, &folder.join(".env"), &format!("API_KEY={SECRET}\nPIN=1234\n{env}"));
    let mask = |expected| Masker::new(&known, expected).mask(&text).map_or(text.clone(), |(masked, _)| masked);
    for masked in [mask(0), mask(usize::MAX)] {
        assert!(!masked.contains(&SECRET[..16]) && !masked.contains(&SECRET[4..]));
        assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
    }
});

//! The real client against a scripted model, for `doctor` and the tests.

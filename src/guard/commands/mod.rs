//! The shell rules.

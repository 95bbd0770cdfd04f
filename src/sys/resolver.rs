//! Host names in a binary that is linked statically.

/// Keeps glibc to the two sources that are built into it. For `mdns` or `resolve` in nsswitch.conf it would
/// load this machine's modules, which crash a binary that was linked against another version.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn use_built_in_resolver() {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
    }
    // SAFETY: this is the declaration in <nss.h>, and both strings are constants.
    unsafe { __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr()) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn use_built_in_resolver() {}

//! All that we read from and write to the disk: temp views, state, backups and safe writes.

pub mod backups;
pub mod caught;
pub mod drafts;
pub mod files;
pub mod findings;
pub mod found;
pub mod heads;
pub mod index;
pub mod listings;
pub mod log;
pub mod openings;
mod path_text;
pub mod scrubbed;
pub mod session;
pub mod views;

/// In seconds since 1970.
pub(crate) fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

/// A short, stable file name for any text (64-bit FNV-1a).
pub fn name_for(text: &[u8]) -> String {
    let hash = text.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

pub(crate) fn name_for_path(path: &std::path::Path) -> String {
    name_for(path.as_os_str().as_encoded_bytes())
}

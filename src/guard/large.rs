//! The masked copy of a large ordinary file.
//!
//! The client sends a large read to a token counter before any later hook sees it, so masking the
//! result would come too late.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use crate::app::secrets::Scope;
use crate::app::store::files::{self, LARGEST_FILE};
use crate::app::store::session::Session;

/// The client counts tokens from about 48 KB up.
const SMALLEST: u64 = 32_000;
/// The client sends these as pictures, and a mask would corrupt them.
const MEDIA: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "pdf"];

/// The copy and the names of its masks, if the file is large and holds a secret.
pub(super) fn masked_copy(
    scope: &Scope,
    session: &Session,
    path: &Path,
    lines: &Range<usize>,
) -> Option<(String, Vec<String>)> {
    let is_media = path
        .extension()
        .is_some_and(|extension| MEDIA.iter().any(|media| extension.eq_ignore_ascii_case(media)));
    if is_media || fs::metadata(path).ok()?.len() < SMALLEST {
        return None;
    }
    let (file, metadata) = files::open(path).ok()?;
    let bytes = if metadata.len() > LARGEST_FILE {
        only_lines(file, lines)
    } else {
        files::read_opened(&file, &metadata)
    };
    let bytes = bytes.ok()?;
    let text = files::decode(&bytes);
    let mut masked = scope.showing(&[&text]).mask(session, &[&text]);
    Some((masked.changed.pop()?.1, masked.names))
}

/// The lines that will be read, after as many empty ones as keep their numbers right.
fn only_lines(file: File, lines: &Range<usize>) -> io::Result<Vec<u8>> {
    let mut reader = BufReader::with_capacity(1 << 18, file);
    let mut bytes = Vec::new();
    while bytes.len() < lines.start && reader.skip_until(b'\n')? > 0 {
        bytes.push(b'\n');
    }
    let mut reader = reader.take(LARGEST_FILE);
    for _ in lines.clone() {
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
    }
    Ok(bytes)
}

//! Searches and rewrites one file that isn't a database.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use super::finder::{Finder, Spot};
use super::masks::Masks;
use crate::app::agents::conversations::{Layout, Role, RoleOf, Stored};
use crate::app::agents::json;
use crate::app::store::{drafts, files};
use crate::app::sys;

/// A longer record is searched in pieces, as a damaged one is.
const LONGEST_RECORD: u64 = 64 << 20;
const BUFFER: usize = 128 << 10;

/// Reports the spots in their order. The result says what is wrong with the file's content, if anything is.
pub fn search(finder: &Finder, stored: &Stored, found: &mut dyn FnMut(Spot)) -> io::Result<Option<String>> {
    let (file, _) = files::open(&stored.path)?;
    match stored.layout {
        Layout::Text(role) => finder.in_text(file, role, found).map(|()| None),
        Layout::Lines(role_of) => search_records(finder, file, b'\n', role_of, found),
        // No JSON text holds a NUL.
        Layout::Document(role_of) => search_records(finder, file, 0, role_of, found),
        Layout::Tables(..) | Layout::Unknown => {
            finder.in_text(file, Role::Unclear, found)?;
            Ok(Some("its format is unknown, so it was searched only as plain text".to_owned()))
        }
    }
}

fn search_records(
    finder: &Finder,
    file: File,
    end: u8,
    role_of: RoleOf,
    found: &mut dyn FnMut(Spot),
) -> io::Result<Option<String>> {
    let mut reader = BufReader::with_capacity(BUFFER, file);
    let (mut bytes, mut scratch, mut offset, mut number, mut damaged) = (Vec::new(), Vec::new(), 0, 0, None);
    while reader.by_ref().take(LONGEST_RECORD).read_until(end, &mut bytes)? > 0 {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let mut is_whole = matches!(text, [] | [b'{', .., b'}'] | [b'[', .., b']']);
        if finder.may_be_in(text, &mut scratch) {
            let found = &mut |spot: Spot| found(spot.moved_by(offset));
            let record = json::parse_value(text);
            is_whole = record.is_ok();
            match record {
                Ok(record) => finder.in_json(&bytes, &record, &[], role_of, found),
                Err(_) => finder.in_escaped(&bytes, Role::Unclear, found),
            }
        }
        (offset, number) = (offset + bytes.len(), number + 1);
        damaged = damaged.or((!is_whole).then_some(number));
        bytes.clear();
    }
    Ok(damaged
        .map(|number| format!("record {number} is damaged or too long, and was searched only as plain text")))
}

/// Replaces the file by its masked copy in one step. False, with no change, if it isn't as `searched` any more.
pub fn scrub(finder: &Finder, stored: &Stored, searched: sys::Stamp) -> io::Result<bool> {
    drafts::rewrite(&stored.path, searched, |original, draft| {
        let (original, draft) =
            (BufReader::with_capacity(BUFFER, original), BufWriter::with_capacity(BUFFER, draft));
        let (mut masks, mut written) = (Masks::new(finder, stored.rewrite, original, draft), Ok(()));
        let read = search(finder, stored, &mut |spot| {
            if written.is_ok() {
                written = masks.put(&spot);
            }
        });
        read.and(written).and_then(|()| masks.finish())?.flush()
    })
}

//! Remembers where the secrets of a large JSON file lie, so that a call reads only those bytes.
//!
//! The client's own state file runs to megabytes. What is stored is keys and positions, and it is
//! worked out again when the file has changed.

use std::fs::{File, Metadata};
use std::io;
use std::ops::Range;

use cc_redact_redactors::secretlike::Evidence;
use cc_redact_redactors::{Entry, Format, Kind, scan};
use serde::{Deserialize, Serialize};

use super::harvest::{parts_of, safe_name, telling_key};
use super::sources::Source;
use crate::app::places::Places;
use crate::app::store::{files, name_for_path};
use crate::app::sys;

/// Below this, parsing the file costs less than a second file to open.
const SMALLEST: u64 = 16 << 10;

#[derive(Serialize, Deserialize)]
struct Positions {
    /// Our version, since another one may find other secrets, and the file's identity, size and times.
    stamp: (String, sys::Stamp),
    values: Vec<(String, Range<usize>)>,
}

/// Watched files only: a protected one keeps its full keys, which `reveal` and its template go by.
pub(super) fn apply_to(source: &Source, metadata: &Metadata) -> bool {
    source.format == Some(Format::Json) && source.evidence == Evidence::Shape && metadata.len() >= SMALLEST
}

/// A JSON text that holds the same secrets as the file.
pub(super) fn excerpt(
    places: &Places,
    source: &Source,
    file: &File,
    metadata: &Metadata,
) -> io::Result<String> {
    let name = name_for_path(source.backup.as_ref().unwrap_or(&source.path));
    let location = places.state_dir().join("positions").join(name);
    let stamp = (env!("CARGO_PKG_VERSION").to_owned(), sys::stamp(metadata));
    let stored = files::read_json::<Positions>(&location).filter(|stored| stored.stamp == stamp);
    if let Some(excerpt) = stored.and_then(|stored| stored.read(file, metadata)) {
        return Ok(excerpt);
    }
    let bytes = files::read_opened(file, metadata)?;
    let text = files::decode(&bytes);
    // Positions in the text are positions in the file only where decoding changed nothing.
    let Some(values) = secret_values(&text).filter(|_| text.as_bytes() == bytes) else {
        return Ok(text.into_owned());
    };
    let positions = Positions { stamp, values };
    files::save_cache(&location, &serde_json::to_vec(&positions)?);
    Ok(positions.read(file, metadata).unwrap_or_else(|| text.into_owned()))
}

fn secret_values(text: &str) -> Option<Vec<(String, Range<usize>)>> {
    let entries = scan(Format::Json, text).ok().filter(|scan| scan.outline.is_none())?.entries;
    let previous = [None].into_iter().chain(entries.iter().map(Some));
    let secret = entries
        .iter()
        .zip(previous)
        .filter(|(entry, previous)| parts_of(entry, *previous, Evidence::Shape).next().is_some());
    let is_json = |entry: &Entry| {
        !entry.commented && (entry.kind == Kind::Number || text[entry.span.clone()].starts_with('"'))
    };
    secret
        .map(|(entry, previous)| {
            is_json(entry).then(|| (safe_name(telling_key(entry, previous)), entry.span.clone()))
        })
        .collect()
}

impl Positions {
    fn read(&self, file: &File, metadata: &Metadata) -> Option<String> {
        let member = |(key, span): &(String, Range<usize>)| {
            let mut value = (span.end as u64 <= metadata.len()).then(|| vec![0; span.len()])?;
            sys::read_at(file, &mut value, span.start as u64).ok()?;
            Some(format!("\"{key}\":{}", String::from_utf8(value).ok()?))
        };
        Some(format!("{{{}}}", self.values.iter().map(member).collect::<Option<Vec<_>>>()?.join(",")))
    }
}

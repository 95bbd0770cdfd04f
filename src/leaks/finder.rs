//! Finds secrets in one text or record of a store, and tells which they are.

use std::io::{self, Read};
use std::ops::Range;
use std::time::{Duration, SystemTime};

use cc_redact_redactors::Secret;
use serde_json::Value;

use super::json_text;
use crate::app::agents::conversations::{CONVERSATION_FIELDS, ENCODED_FIELDS, Role, RoleOf, TIME_FIELDS};
use crate::app::secrets::holders::Held;
use crate::app::secrets::mask::{Basis, Masker};

/// Small enough to stay in a core's cache while each of the masker's finders passes over it.
const WINDOW: usize = 512 << 10;
/// Kept in view on both sides of a window's own part, so that no secret is cut. It holds the largest private key.
const CONTEXT: usize = 32 << 10;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sought {
    /// By its index among the held values.
    Known(usize),
    /// A provider's token or a line of a private key, which no file here holds.
    Shaped { name: String, value: Secret },
}

/// A secret, and what its place tells.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sighting {
    pub secret: Sought,
    pub role: Role,
    /// It lies in an attached file's base64, where a mask would make the request invalid.
    pub is_attached: bool,
    pub conversation: Option<String>,
}

pub struct Spot {
    /// In the bytes as they are stored.
    pub span: Range<usize>,
    pub sighting: Sighting,
    pub time: Option<SystemTime>,
}

pub struct Finder {
    pub held: Vec<Held>,
    /// It names a known secret by its index in `held`.
    pub masker: Masker,
}

impl Finder {
    /// What a mask calls the secret.
    pub fn name<'a>(&'a self, secret: &'a Sought) -> &'a str {
        match secret {
            Sought::Known(index) => &self.held[*index].holders[0].key,
            Sought::Shaped { name, .. } => name,
        }
    }

    pub fn value<'a>(&'a self, secret: &'a Sought) -> &'a Secret {
        match secret {
            Sought::Known(index) => &self.held[*index].value,
            Sought::Shaped { value, .. } => value,
        }
    }

    /// Searches a plain text of any length.
    pub fn in_text(&self, mut text: impl Read, role: Role, found: &mut dyn FnMut(Spot)) -> io::Result<()> {
        let (mut window, mut offset, mut done) = (Vec::new(), 0, 0);
        loop {
            let room = WINDOW - window.len();
            let is_last = text.by_ref().take(room as u64).read_to_end(&mut window)? < room;
            let own_end = offset + if is_last { window.len() } else { WINDOW - CONTEXT };
            for (span, secret) in self.in_window(&window) {
                let span = done.max(offset + span.start)..offset + span.end;
                if span.start < own_end.min(span.end) {
                    done = span.end;
                    let sighting = Sighting { secret, role, is_attached: false, conversation: None };
                    found(Spot { span, sighting, time: None });
                }
            }
            if is_last {
                return Ok(());
            }
            done = done.max(own_end);
            offset += window.drain(..WINDOW - 2 * CONTEXT).len();
        }
    }

    /// The quick look that nearly all records fail: at the whole of it, without parsing.
    pub fn may_be_in(&self, json: &[u8], scratch: &mut Vec<u8>) -> bool {
        (0..json.len()).step_by(WINDOW - CONTEXT).any(|start| {
            json_text::unescape(&json[start..json.len().min(start + WINDOW)], scratch);
            self.in_window(scratch).next().is_some()
        })
    }

    /// Searches each string of a JSON text, which is the record or its part at the field `outer`.
    pub fn in_json(
        &self,
        json: &[u8],
        record: &Value,
        outer: &[&str],
        role_of: RoleOf,
        found: &mut dyn FnMut(Spot),
    ) {
        json_text::each_string(json, outer, |field, span| {
            let is_encoded = field.last().is_some_and(|key| ENCODED_FIELDS.contains(key))
                && is_base64(&json[span.clone()]);
            self.in_escaped(&json[span.clone()], role_of(record, field), &mut |mut spot| {
                // Enough random letters spell a token's prefix by chance.
                if !is_encoded || matches!(spot.sighting.secret, Sought::Known(_)) {
                    spot.sighting.is_attached = is_encoded;
                    found(spot.moved_by(span.start).in_record(record));
                }
            });
        });
    }

    /// Searches a text that has JSON's escapes.
    pub fn in_escaped(&self, written: &[u8], role: Role, found: &mut dyn FnMut(Spot)) {
        let (mut plain, mut position) = (Vec::new(), json_text::positions_in(written));
        json_text::unescape(written, &mut plain);
        let mut as_written =
            |spot: Spot| found(Spot { span: position(spot.span.start)..position(spot.span.end), ..spot });
        self.in_text(plain.as_slice(), role, &mut as_written).expect("memory can be read");
    }

    /// A guess from a label is good enough to hide a value, but not to have somebody rotate it.
    fn in_window(&self, text: &[u8]) -> impl Iterator<Item = (Range<usize>, Sought)> {
        self.masker.findings(text).into_iter().filter_map(|finding| {
            let secret = match finding.basis {
                Basis::Label(_) => return None,
                Basis::Known | Basis::Weak => Sought::Known(finding.name.parse().ok()?),
                Basis::Shape => Sought::Shaped {
                    name: finding.name.to_owned(),
                    value: Secret::new(String::from_utf8_lossy(&text[finding.span.clone()])),
                },
            };
            Some((finding.span, secret))
        })
    }
}

impl Spot {
    pub fn moved_by(self, offset: usize) -> Self {
        Self { span: self.span.start + offset..self.span.end + offset, ..self }
    }

    /// Adds the conversation and the time that the record names.
    pub fn in_record(mut self, record: &Value) -> Self {
        self.sighting.conversation =
            CONVERSATION_FIELDS.iter().find_map(|name| record[name].as_str().map(String::from));
        self.time = TIME_FIELDS.iter().find_map(|name| match &record[name] {
            Value::String(time) => humantime::parse_rfc3339_weak(time).ok(),
            millis => SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(millis.as_u64()?)),
        });
        self
    }
}

/// Bare or as a `data:` URL, and longer than a secret would be.
fn is_base64(written: &[u8]) -> bool {
    const SHORTEST: usize = 128;
    let comma = written.starts_with(b"data:").then(|| memchr::memchr(b',', written)).flatten();
    let digits = &written[comma.map_or(0, |comma| comma + 1)..];
    (comma.is_some() || digits.len() >= SHORTEST)
        && digits.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_".contains(byte))
}

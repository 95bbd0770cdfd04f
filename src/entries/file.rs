//! A protected or watched file, and the way between its bytes and its text.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cc_redact_redactors::Format;
use cc_redact_redactors::secretlike::Evidence;
use cc_redact_redactors::write::{Document, Refusal};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::{Refused, refuse};
use crate::app::places::PATTERNS_FILE;
use crate::app::policy::{Policy, format_of};
use crate::app::store::files;
use crate::app::{git, paths};

pub struct SecretFile {
    pub path: PathBuf,
    /// With every symlink followed.
    pub real: PathBuf,
    /// As messages name it.
    pub name: String,
    pub format: Format,
    pub is_protected: bool,
    file_name: String,
}

impl SecretFile {
    /// The file needn't exist.
    pub fn at(policy: &Policy, path: &Path) -> Result<Self> {
        let (name, real, client) = (policy.places.display(path), paths::resolve(path), &policy.places.client);
        let is_clients =
            client.watched.iter().chain([&client.credentials]).any(|file| paths::resolve(file) == real);
        if is_clients || policy.is_guard_config(path) {
            return refuse(format!(
                "ask the person to change {name}: it is the guard's or the client's own file."
            ));
        }
        let protection = policy.protection(path);
        // An ignored configuration file is watched from its first secret on.
        let may_get_first = || policy.relative(&real).is_some() && git::is_ignored(&real) == Some(true);
        if protection.is_none() && !policy.is_watched(path) && !may_get_first() {
            return refuse(format!(
                "read and edit {name} like any other file: it is neither protected nor watched. If it is to hold secrets, \
                 add it to .gitignore first, or the person can list it in {PATTERNS_FILE}."
            ));
        }
        let format = protection
            .as_ref()
            .map_or_else(|| format_of(path).or(format_of(&real)), |protection| protection.format);
        let Some(format) = format else {
            return refuse(format!(
                "ask the person to change {name}: it has no keys and values in a known format."
            ));
        };
        let file_name = paths::file_name(path).to_lowercase();
        Ok(Self { path: path.to_owned(), real, name, format, is_protected: protection.is_some(), file_name })
    }

    pub fn evidence(&self) -> Evidence {
        if self.is_protected { Evidence::Randomness } else { Evidence::Shape }
    }

    /// `None` where the file is missing.
    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        read(&self.path, &self.name)
    }

    /// The text, if writing it back would give the same bytes.
    pub fn decode(&self, bytes: &[u8]) -> Result<String> {
        let text = files::decode(bytes).into_owned();
        if encode_like(bytes, &text) == bytes && !text.contains('\0') {
            return Ok(text);
        }
        let line =
            text.split(['\0', char::REPLACEMENT_CHARACTER]).next().unwrap_or_default().matches('\n').count()
                + 1;
        refuse(format!(
            "ask the person to save {} as UTF-8: line {line} is in another encoding, and couldn't be written back exactly.",
            self.name
        ))
    }

    pub fn parse<'a>(&'a self, text: &'a str) -> Result<Document<'a>> {
        Ok(Document::parse(self.format, &self.file_name, text).map_err(|refusal| self.refused(refusal))?)
    }

    pub(super) fn refused(&self, refusal: Refusal) -> Refused {
        let or_edit = matches!(refusal, Refusal::NotExact | Refusal::Syntax(_)) && !self.is_protected;
        let advice = if or_edit { " Edit works on this file too." } else { "" };
        Refused(format!("{}: {refusal}.{advice}", self.name))
    }
}

pub(super) fn read(path: &Path, name: &str) -> Result<Option<Vec<u8>>> {
    match files::read_if_there(path) {
        Ok(bytes) => Ok(bytes),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => refuse(format!("{name} is {error}.")),
        Err(error) => bail!("{name} can't be read ({error})"),
    }
}

/// The text with the BOM and in the encoding of `model`.
pub(super) fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let Some((encoding, _)) = Encoding::for_bom(model) else { return text.into() };
    let text = format!("\u{feff}{text}");
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

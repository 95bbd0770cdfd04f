//! The known secrets, read afresh from their files and the environment.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::io::{ErrorKind, Read};
use std::path::Path;

use cc_redact_redactors::secretlike::{Evidence, Strength, key_says_secret, secret_parts};
use cc_redact_redactors::{Entry, Format, Secret, scan};

use super::harvest::{self, last_word, mask_name, safe_name, secrets_in};
use super::positions;
use super::reveal::Reveal;
use super::sources::{Source, Sources};
use crate::app::paths;
use crate::app::policy::{Policy, only_describes_secrets, templates};
use crate::app::store::caught::CaughtSecret;
use crate::app::store::files;
use crate::app::store::found::{Found, Position, Sign};

pub const MOST_SECRETS: usize = 10_000;
/// Beyond this many, a value that comes again is dropped. Until then its other names are worth having.
const MOST_WITH_REPEATS: usize = 1_000;
/// All secrets together. Their spellings take about ten times as much memory.
const MOST_BYTES: usize = 1 << 20;
/// What one call reads of secret files, so that none comes near the client's timeout.
const MOST_FILES: usize = 2_000;
const MOST_READ: u64 = 48 << 20;
/// How much is read of a file that is over the limit.
const START: u64 = 256 << 10;
/// A longer opaque file is data, not a key or a list of logins.
const LARGEST_OPAQUE: u64 = 1 << 20;

#[derive(Clone)]
pub struct KnownSecret {
    /// What its mask says.
    pub name: String,
    pub value: Secret,
    pub strength: Strength,
    /// The length of a start that many secrets share.
    pub(super) prefix: usize,
    pub(super) label: Label,
    /// A line of a private key, part of which is its public key.
    pub(super) is_key_line: bool,
    /// Hiding a value is cheap. To refuse a commit or an upload of it takes more proof.
    pub(super) stops_work: bool,
}

/// What stands before a secret.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Key(String),
    /// In `user:password@host`.
    User(String),
}

#[derive(Default)]
pub struct Known {
    /// In the order of their sources. A value may come more than once.
    pub secrets: Vec<KnownSecret>,
    /// The limits that were passed, as lines for the person.
    pub shortfalls: Vec<String>,
    /// Keys after which another random literal is a secret too.
    pub(super) keys: Vec<String>,
    /// Values that the person has handed over by name.
    pub(super) revealed: Vec<Secret>,
    /// Once the list is long, the values that have been added, and the labels of weak ones.
    seen: HashSet<(Secret, Option<Label>)>,
    bytes: usize,
    bytes_read: u64,
    is_full: bool,
}

impl Known {
    /// `pieces` are parts of secret files that a text shows.
    pub(super) fn gather(policy: &Policy, sources: Sources, pieces: &[(Source, Vec<String>)]) -> Self {
        let mut known = Self { shortfalls: sources.shortfall.into_iter().collect(), ..Self::default() };
        // The environment comes last for the names, but must not be what a full list leaves out.
        let mut environment = Self::default();
        environment.add_environment(policy);
        sources.files.iter().take(MOST_FILES).for_each(|source| known.add_file(policy, source));
        for (source, texts) in pieces {
            texts.iter().for_each(|text| known.add_text(policy, source, text));
        }
        known.secrets.extend(environment.secrets);
        known.keys.extend(environment.keys);
        known.revealed.extend(environment.revealed);
        known.secrets.retain(|secret| !known.revealed.contains(&secret.value));
        if known.is_full || sources.files.len() > MOST_FILES {
            known.shortfalls.push(format!(
                "the limit of {MOST_SECRETS} known secrets ({} MB of them, from {MOST_FILES} files of {} MB in all) is \
                 reached, and further ones aren't masked. Take generated files out with `!` lines in .redactcc.",
                MOST_BYTES >> 20,
                MOST_READ >> 20
            ));
        }
        known
    }

    /// The secrets that a protected or watched file would hold with this text. For any other file, none.
    pub fn in_text(policy: &Policy, path: &Path, text: &str) -> Self {
        Self::in_source(policy, Source::of(policy, path.to_owned()), text)
    }

    /// The same for a version of a file that has backups, whatever has become of the file.
    pub(crate) fn in_version(policy: &Policy, path: &Path, text: &str) -> Self {
        Self::in_source(policy, Source::of_version(policy, path.to_owned()), text)
    }

    fn in_source(policy: &Policy, source: Option<Source>, text: &str) -> Self {
        let mut known = Self::default();
        if let Some(source) = source {
            known.add_text(policy, &source, text);
        }
        known
    }

    /// The names of the secrets that a protected or watched file would no longer hold after a change.
    pub fn dropped(policy: &Policy, path: &Path, before: &str, after: &str) -> Vec<String> {
        let held = Self::in_text(policy, path, before).secrets;
        let kept = if held.is_empty() { Vec::new() } else { Self::in_text(policy, path, after).secrets };
        let kept: BTreeSet<&str> = kept.iter().map(|secret| secret.value.expose()).collect();
        // A weak password may also be a word elsewhere in the file, so only a secret can vouch for it.
        let is_kept = |secret: &KnownSecret| {
            kept.contains(secret.value.expose())
                || match secret.strength {
                    Strength::Weak => kept.iter().any(|other| other.contains(secret.value.expose())),
                    _ => after.contains(secret.value.expose()),
                }
        };
        let mut names: Vec<String> =
            held.into_iter().filter(|secret| !is_kept(secret)).map(|secret| secret.name).collect();
        names.dedup();
        names
    }

    /// How many different values are known.
    pub fn count(&self) -> usize {
        self.secrets.iter().map(|secret| secret.value.expose()).collect::<BTreeSet<_>>().len()
    }

    /// The names of the secrets in one file, each once.
    pub(super) fn keys_of(policy: &Policy, source: &Source) -> Vec<String> {
        let mut known = Self::default();
        known.add_file(policy, source);
        let mut seen = HashSet::new();
        known.secrets.into_iter().map(|secret| secret.name).filter(|name| seen.insert(name.clone())).collect()
    }

    pub(super) fn proven(&self) -> Self {
        let secrets = self.secrets.iter().filter(|secret| secret.stops_work).cloned().collect();
        Self { secrets, revealed: self.revealed.clone(), ..Self::default() }
    }

    pub(super) fn add_caught<'a>(&mut self, caught: impl Iterator<Item = &'a CaughtSecret>) {
        for CaughtSecret { name, value, .. } in caught {
            let is_revealed = self.revealed.iter().any(|revealed| revealed.expose() == value);
            self.add(harvest::labelled_secrets(name, value, false), "", is_revealed);
        }
    }

    pub(super) fn add_environment(&mut self, policy: &Policy) {
        let reveal = Reveal::for_environment(policy);
        for (key, value) in std::env::vars_os() {
            let (key, value) = (key.to_string_lossy(), value.to_string_lossy());
            for part in secret_parts(&key, &value, Evidence::Shape) {
                self.add(secrets_in(&safe_name(&key), &key, &value, &part), &key, reveal.names(&key));
            }
        }
    }

    pub(super) fn add_file(&mut self, policy: &Policy, source: &Source) {
        self.is_full |= self.bytes_read > MOST_READ;
        if let Some(found) = source.found.as_ref().filter(|_| source.backup.is_none()) {
            return self.add_found(policy, found, found.values());
        }
        let (file, metadata) = match files::open(source.backup.as_ref().unwrap_or(&source.path)) {
            Ok(opened) => opened,
            // A program may still get at it, through sudo, a container or a password manager's pipe.
            Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidInput) => {
                let name = policy.places.display(&source.path);
                return self
                    .shortfalls
                    .push(format!("{name} can't be read ({error}), so its secrets aren't known."));
            }
            Err(_) => return,
        };
        if self.is_full || (source.format.is_none() && metadata.len() > LARGEST_OPAQUE) {
            return;
        }
        let text = match source.found.is_none() && positions::apply_to(source, &metadata) {
            true => positions::excerpt(&policy.places, source, &file, &metadata),
            false => files::read_opened(&file, &metadata).map(|bytes| files::decode(&bytes).into_owned()),
        };
        match text {
            Ok(text) => {
                self.bytes_read += text.len() as u64;
                self.add_text(policy, source, &text);
            }
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                let name = policy.places.display(&source.path);
                self.shortfalls.push(format!(
                    "{name} is {error}, so only the secrets in its first {} KB are masked.",
                    START >> 10
                ));
                let mut start = Vec::new();
                if file.take(START).read_to_end(&mut start).is_ok() {
                    self.add_text(policy, source, &files::decode(&start));
                }
            }
            Err(_) => {}
        }
    }

    fn add_text(&mut self, policy: &Policy, source: &Source, text: &str) {
        if let Some(found) = &source.found {
            return self.add_found(policy, found, found.values_in(text));
        }
        match source.format.and_then(|format| scan(format, text).ok()) {
            _ if only_describes_secrets(&source.path, text) => {}
            Some(scan) => self.add_entries(policy, source, text, &scan.entries),
            None if text.contains('\0') => {}
            None => self.add(harvest::opaque_secrets(&paths::file_name(&source.path), text), "", false),
        }
    }

    fn add_found(&mut self, policy: &Policy, found: &Found, values: Vec<(Position, String)>) {
        let reveal = Reveal::for_file(policy, &found.path);
        for (Position { name, sign, .. }, value) in values {
            let stops_work = found.is_private && sign != Sign::Randomness;
            self.add(harvest::labelled_secrets(&name, &value, stops_work), "", reveal.names(&name));
        }
    }

    fn add_entries(&mut self, policy: &Policy, source: &Source, text: &str, entries: &[Entry]) {
        let reveal = Reveal::for_file(policy, &source.path);
        let stock = LazyCell::new(|| stock_values(&source.path, source.format));
        let previous = [None].into_iter().chain(entries.iter().map(Some));
        for (entry, previous) in entries.iter().zip(previous) {
            let key = harvest::telling_key(entry, previous);
            let is_revealed = !entry.commented && source.backup.is_none() && reveal.names(&entry.key);
            let mut parts: Vec<_> = harvest::parts_of(entry, previous, source.evidence).collect();
            if parts.is_empty()
                && source.evidence == Evidence::Randomness
                && !is_revealed
                && key_says_secret(key)
            {
                self.keys.push(last_word(key).to_owned());
            }
            if let Some(written) = as_written(text, entry).filter(|_| !parts.is_empty()) {
                parts.extend(
                    secret_parts(key, written, source.evidence).into_iter().map(|part| (written, part)),
                );
            }
            for (value, part) in parts {
                let is_stock = |(key, stock): &(String, Secret)| {
                    key == entry.key.name() && stock.expose() == &value[part.span.clone()]
                };
                if part.strength == Strength::Random || !stock.iter().any(is_stock) {
                    let name = if key == entry.key.name() {
                        mask_name(&entry.key, &paths::file_name(&source.path))
                    } else {
                        safe_name(key)
                    };
                    let mut secrets = secrets_in(&name, key, value, &part);
                    // An earlier value of a revealed key stays hidden, but is no reason to refuse anything.
                    if source.backup.is_some() && reveal.names(&entry.key) {
                        secrets.iter_mut().for_each(|secret| secret.stops_work = false);
                    }
                    self.add(secrets, key, is_revealed);
                }
            }
            if self.is_full {
                return;
            }
        }
    }

    fn add(&mut self, secrets: Vec<KnownSecret>, key: &str, is_revealed: bool) {
        if is_revealed {
            return self.revealed.extend(secrets.into_iter().map(|secret| secret.value));
        }
        // `id` and `url` stand before harmless literals all over a project, and `DATABASE_URL` doesn't.
        if !key.is_empty() && (!key.bytes().any(|byte| byte.is_ascii_lowercase()) || key_says_secret(key)) {
            self.keys.push(last_word(key).to_owned());
        }
        for secret in secrets {
            let identity =
                || (secret.value.clone(), (secret.strength == Strength::Weak).then(|| secret.label.clone()));
            if self.secrets.len() >= MOST_WITH_REPEATS && !self.seen.insert(identity()) {
                continue;
            }
            let bytes = self.bytes + secret.value.expose().len();
            if self.secrets.len() < MOST_SECRETS && bytes <= MOST_BYTES {
                self.bytes = bytes;
                self.secrets.push(secret);
            } else {
                self.is_full = true;
            }
        }
    }
}

/// A one-line value between its quotes, where escapes make that differ from what a loader reads.
fn as_written<'a>(text: &'a str, entry: &Entry) -> Option<&'a str> {
    let written = &text[entry.span.clone()];
    let inside =
        written.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\''])).unwrap_or(written);
    (!inside.contains('\n') && entry.readings().all(|reading| reading != inside)).then_some(inside)
}

/// The keys of the file's template, with the parts of their values that would count as secrets.
fn stock_values(file: &Path, format: Option<Format>) -> Vec<(String, Secret)> {
    let text = templates::beside(file).and_then(|template| files::read_text(&template).ok());
    let entries =
        text.zip(format).and_then(|(text, format)| scan(format, &text).ok()).unwrap_or_default().entries;
    let values_of = |entry: &Entry| -> Vec<_> {
        let parts = harvest::parts_of(entry, None, Evidence::Shape);
        parts.map(|(value, part)| (entry.key.name().to_owned(), Secret::new(&value[part.span]))).collect()
    };
    entries.iter().flat_map(values_of).take(MOST_SECRETS).collect()
}

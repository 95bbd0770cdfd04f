//! Which configuration files hold a secret, by what is in them. Those are watched.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::ops::Range;
use std::path::Path;

use cc_redact_redactors::labels::{find_labelled, is_sample_path};
use cc_redact_redactors::secretlike::{
    Evidence, find_tokens, is_secret_word, key_says_secret, looks_random, opaque_parts, secret_parts,
};
use cc_redact_redactors::{Entry, scan};

use super::{Policy, Standing, builtin, format_of};
use crate::app::store::files::{self, LARGEST_FILE};
use crate::app::store::found::{Found, List, Position, Sign};
use crate::app::{git, names, paths, sys};

/// A file with no extension counts too.
const CONFIGURATION: &str = "json jsonc json5 yaml yml toml ini cfg cnf conf config properties xml plist xcconfig tf hcl \
    tfstate backup txt sh bash zsh fish ps1 bat cmd service ovpn pubxml publishsettings settings neon edn env local \
    secret token pass password";
/// Programs that are written to hold settings. They count if one of `SETTINGS_WORDS` is in their name.
const PROGRAMS: &str = "php py rb js mjs cjs ts exs lua pl r groovy gradle kts clj";
const SETTINGS_WORDS: [&str; 8] =
    ["conf", "setting", "secret", "credential", "env", "database", "local", "keys"];
/// The last word of a name whose random value opens nothing.
const IDENTIFIERS: &str = "id ids uid uuid guid hash sha sum checksum digest etag integrity rev revision commit version \
    ref pid nonce lineage serial";

/// A longer file is data. Terraform's state is the exception.
const LARGEST: u64 = 256 << 10;
/// Tools write longer files, with ids that look like secrets. There, the key must name a secret.
const LARGEST_GUESSED: usize = 4 << 10;
const LARGEST_PARSED: usize = 32 << 10;
const SHORTEST_GUESSED: usize = 16;
const MOST_POSITIONS: usize = 500;

/// Whether a file of this name, in lower case, is worth searching.
pub(super) fn may_be_configuration(name: &str) -> bool {
    let Some((stem, extension)) = name.trim_start_matches('.').rsplit_once('.') else { return true };
    let holds = |word: &str| {
        stem.bytes().enumerate().any(|(at, byte)| byte == word.as_bytes()[0] && stem[at..].starts_with(word))
    };
    let is_about_settings = || SETTINGS_WORDS.into_iter().any(holds);
    match extension {
        // Most files of a project end so, and the walk asks about each.
        "js" | "ts" | "py" => is_about_settings(),
        _ => {
            names::is_in(&[CONFIGURATION], extension)
                || (names::is_in(&[PROGRAMS], extension) && is_about_settings())
        }
    }
}

impl Policy {
    /// What earlier searches found.
    pub(crate) fn found_files(&self) -> &[Found] {
        self.found.get_or_init(|| List::Found.load(&self.places).with_signs)
    }

    /// A file that no name gives away, if it holds a secret or did at the last walk.
    pub(crate) fn found(&self, path: &Path) -> Option<Found> {
        if let Some(stored) = self.found_files().iter().find(|found| found.path == path) {
            return (self.standing(path) == Standing::Unmatched).then(|| stored.clone());
        }
        let is_listed = self.is_in_home_table(path);
        let is_worth_it = is_listed || may_be_configuration(&paths::file_name(path).to_lowercase());
        if !is_worth_it || self.standing(path) != Standing::Unmatched {
            return None;
        }
        let mut found = Found::search(path, &fs::metadata(path).ok()?)?;
        found.is_private = is_listed || git::is_ignored(path) == Some(true);
        self.settled(found)
    }

    /// With only the signs that count, if there are any.
    pub(crate) fn settled(&self, mut found: Found) -> Option<Found> {
        let inside = self.relative(&found.path).unwrap_or(&found.path);
        let is_fetched =
            inside.iter().any(|part| names::is_in(&[names::DEPENDENCY_FOLDERS], &part.to_string_lossy()));
        let is_sample = !found.is_private && is_sample_path(inside);
        let is_template = builtin::is_template(&paths::file_name(inside).to_lowercase());
        found.positions.retain(|position| counts(position, found.is_private));
        let is_left_alone =
            is_fetched || is_sample || is_template || self.standing(&found.path) != Standing::Unmatched;
        (!is_left_alone && !found.positions.is_empty()).then_some(found)
    }
}

impl Found {
    /// All signs of secrets in a file. Which of them count depends on whether it is private.
    pub(crate) fn search(path: &Path, metadata: &Metadata) -> Option<Self> {
        let largest = if paths::file_name(path).contains(".tfstate") { LARGEST_FILE } else { LARGEST };
        let file = files::open_regular(path, Some(metadata).filter(|file| file.len() <= largest)?).ok()?;
        let bytes = files::read_opened(&file, metadata).ok()?;
        let text = files::decode(&bytes);
        let positions = Some(positions(path, &text)).filter(|positions| !positions.is_empty())?;
        // Positions in the text are positions in the file only where decoding changed nothing.
        let stamp = (text.as_bytes() == bytes).then(|| sys::stamp(metadata));
        Some(Self { path: path.to_owned(), stamp, is_private: false, positions })
    }

    /// The file's secrets as they are now. While it is unchanged, only their own bytes are read.
    pub fn values(&self) -> Vec<(Position, String)> {
        let Ok((file, metadata)) = files::open(&self.path) else { return Vec::new() };
        if self.stamp != Some(sys::stamp(&metadata)) {
            return self.values_in(&files::decode(&files::read_opened(&file, &metadata).unwrap_or_default()));
        }
        let read = |position: &Position| {
            let mut value =
                (position.span.end as u64 <= metadata.len()).then(|| vec![0; position.span.len()])?;
            sys::read_at(&file, &mut value, position.span.start as u64).ok()?;
            Some((position.clone(), String::from_utf8(value).ok()?))
        };
        self.positions.iter().filter_map(read).collect()
    }

    /// The secrets that the file would hold with this text.
    pub fn values_in(&self, text: &str) -> Vec<(Position, String)> {
        let counted =
            positions(&self.path, text).into_iter().filter(|position| counts(position, self.is_private));
        counted.map(|position| (position.clone(), text[position.span].to_owned())).collect()
    }

    pub fn is_current(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| self.stamp == Some(sys::stamp(&metadata)))
    }
}

fn counts(position: &Position, is_private: bool) -> bool {
    is_private || position.sign == Sign::Label
}

fn positions(path: &Path, text: &str) -> Vec<Position> {
    if text.contains('\0') {
        return Vec::new();
    }
    let by_label = find_labelled(text.as_bytes()).into_iter().map(|found| (found.name, found.span));
    let by_shape = find_tokens(text.as_bytes()).into_iter().map(|token| (token.name.to_owned(), token.span));
    let mut all = Vec::from_iter(by_label.chain(by_shape).map(|(name, span)| Position {
        name,
        span,
        sign: Sign::Label,
    }));
    all.extend(lone_word(path, text).map_or_else(|| random_values(path, text), |word| vec![word]));
    all.sort_by_key(|position| position.span.start);
    all.dedup_by(|next, kept| next.span.start < kept.span.end);
    all.truncate(MOST_POSITIONS);
    all
}

/// The whole of a file such as `.vault_pass`, whose name is its label.
fn lone_word(path: &Path, text: &str) -> Option<Position> {
    let word = Some(text.trim()).filter(|word| !word.contains(char::is_whitespace))?;
    let name = stem(path);
    let is_entry = word.starts_with(['{', '[', '<']) || word.trim_end_matches('=').contains(['=', ':']);
    let sign = match says_secret(path) {
        _ if is_entry => return None,
        true if is_secret_word(word) => Sign::Label,
        false if looks_random(word) && is_guessable(&name, word) => Sign::Randomness,
        _ => return None,
    };
    Some(Position { name: name.into_owned(), span: span_in(text, word), sign })
}

fn random_values(path: &Path, text: &str) -> Vec<Position> {
    let is_break = |byte: &u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'+' | b'/' | b'_' | b'-');
    let is_random =
        |word: &[u8]| word.len() >= SHORTEST_GUESSED && str::from_utf8(word).is_ok_and(looks_random);
    let is_longer_than = |limit: usize| text.len() > limit && !says_secret(path);
    if is_longer_than(LARGEST_PARSED) || !text.as_bytes().split(is_break).any(is_random) {
        return Vec::new();
    }
    let sign = if says_secret(path) { Sign::FileName } else { Sign::Randomness };
    let Some(scanned) = format_of(path).and_then(|format| scan(format, text).ok()) else {
        return if sign == Sign::FileName { random_words(path, text) } else { Vec::new() };
    };
    let needs_telling_key = is_longer_than(LARGEST_GUESSED);
    let random_value = |entry: &Entry| {
        let (key, value) = (entry.key.name(), text[entry.span.clone()].trim_matches(['"', '\'']));
        // Bundler keeps a login as `user:password`, under the name of the host.
        let login = value.split_once(':').filter(|_| key.starts_with("BUNDLE_"));
        let (value, sign) = login.map_or((value, sign), |(_, password)| (password, Sign::FileName));
        let is_whole = secret_parts(key, value, Evidence::Randomness).first()?.span.len() == value.len();
        // After a secret's name, a word such as `id`, `url` or `bucket` makes the key a fact about it.
        let prefix = if needs_telling_key { "" } else { "secret_" };
        let may_name_secret = key_says_secret(&format!("{prefix}{key}")) && !is_identifier(key);
        let counts = is_whole && may_name_secret && (sign == Sign::FileName || is_guessable(key, value));
        (counts && looks_random(value)).then(|| Position {
            name: key.to_owned(),
            span: span_in(text, value),
            sign,
        })
    };
    scanned.entries.iter().filter_map(random_value).collect()
}

/// The secrets of a file in no known format, whose name says that it holds some.
fn random_words(path: &Path, text: &str) -> Vec<Position> {
    // In a program a secret ends with its string. The code around it stands in other files too.
    let is_program = names::is_in(&[PROGRAMS], &path.extension().unwrap_or_default().to_string_lossy());
    let quotes: &[char] = if is_program { &['"', '\'', '`'] } else { &[] };
    let words = opaque_parts(text).into_iter().flat_map(|part| text[part.span].split(quotes));
    let position =
        |word| Position { name: stem(path).into_owned(), span: span_in(text, word), sign: Sign::FileName };
    words.filter(|word| looks_random(word)).map(position).collect()
}

/// With nothing else to go by, a short value, a digest or a UUID isn't enough.
fn is_guessable(name: &str, value: &str) -> bool {
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    value.len() >= SHORTEST_GUESSED && !is_hex && !is_identifier(name)
}

fn is_identifier(name: &str) -> bool {
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    IDENTIFIERS.split(' ').any(|word| name.ends_with(word))
}

fn says_secret(path: &Path) -> bool {
    let folder = path.parent().map(paths::file_name).unwrap_or_default();
    key_says_secret(&stem(path))
        || names::is_in(&["secret secrets credentials keys"], folder.trim_start_matches('.'))
}

fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

/// Where a slice of the text lies in it.
fn span_in(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

//! Which parts of a value are secret. The rest of it stays readable.

use std::ops::Range;

use super::harmless::{is_dummy, is_public, says_private};
use super::keys::{key_names_notation, key_says_secret, key_says_secret_of};
use super::ordinary::{is_address, is_path, is_reference, is_stock};
use super::pairs::{is_connection_string, labelled_secrets, pairs};
use super::providers::provider_token;
use super::random::{looks_random, may_be_random};
use super::strength::{SHORTEST_DISTINCT, Strength, fixed_prefix, follows_password_rules, strength_of};
use super::syntax::{
    after_auth_scheme, default_of_variable, holds_url, is_json, is_list_of_urls, login_without_scheme,
    next_string, pgpass_login, unquoted,
};
use super::url::Url;

/// What it takes for a word to count when its key doesn't say secret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// Looking random is enough, as in a protected file.
    Randomness,
    /// It must be a provider's token or a URL's secret part, as where harmless ids abound.
    Shape,
}

/// A secret in a value. All ranges are bytes of the value.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub span: Range<usize>,
    pub strength: Strength,
    /// The length of a start that is the same in many secrets, such as a provider's prefix.
    pub prefix: usize,
    /// What stands before it inside the value: a URL's user, or `Password` in `Password=…;`.
    pub label: Option<Range<usize>>,
}

/// JSON in a value can hold a URL, whose query can hold another one. Nobody goes further.
const DEEPEST: usize = 4;

/// The secrets in the value of a key, in order. A part may lie inside the one before it.
pub fn secret_parts(key: &str, value: &str, evidence: Evidence) -> Vec<Part> {
    let mut parts = parts_like_secrets(key, value, evidence);
    parts.retain(|Part { span, label, .. }| {
        // A URL's password is never public, and neither is what its own label calls secret.
        let is_private = label
            .clone()
            .is_some_and(|label| value[span.end..].starts_with('@') || says_private(&value[label]));
        let part = &value[span.clone()];
        !is_dummy(part) && (is_private || !is_public(key, part))
    });
    parts
}

/// Like [`secret_parts`], with the public values and the dummies.
pub(super) fn parts_like_secrets(key: &str, value: &str, evidence: Evidence) -> Vec<Part> {
    let evidence = if key_names_notation(key) { Evidence::Shape } else { evidence };
    let mut finder = Finder { text: value, evidence, depth: 0, parts: Vec::new() };
    finder.value(value, None, key_says_secret_of(key, value));
    finder.parts.sort_by_key(|part| part.span.start);
    finder.parts.dedup_by(|next, kept| next.span == kept.span);
    finder.parts
}

/// The secrets in a text of no known format: what follows `password`, and each random word.
pub fn opaque_parts(text: &str) -> Vec<Part> {
    let mut finder = Finder { text, evidence: Evidence::Randomness, depth: 0, parts: Vec::new() };
    let mut is_public = false;
    for line in text.lines() {
        if line.contains("-----") {
            is_public = opens_public_block(line);
        } else if !is_public {
            finder.opaque_line(line.trim());
        }
    }
    finder.parts
}

/// The password of `admin/Tiger2020!`.
fn password_of_login(word: &str) -> Option<&str> {
    let (user, password) = word.split_once(['/', ':'])?;
    (user.bytes().all(|byte| byte.is_ascii_lowercase()) && follows_password_rules(password))
        .then_some(password)
}

fn opens_public_block(header: &str) -> bool {
    header.contains("BEGIN ")
        && ["CERTIFICATE", "PUBLIC KEY", "PARAMETERS"].iter().any(|kind| header.contains(kind))
}

/// Each `piece` below is a slice of `text`, which is how it knows its position.
struct Finder<'a> {
    text: &'a str,
    evidence: Evidence,
    depth: usize,
    parts: Vec<Part>,
}

impl<'a> Finder<'a> {
    fn value(&mut self, piece: &'a str, label: Option<&'a str>, says_secret: bool) {
        let piece = piece.trim();
        let is_too_short = !says_secret && piece.len() < SHORTEST_DISTINCT;
        if piece.is_empty() || is_too_short || self.depth > DEEPEST {
            return;
        }
        self.depth += 1;
        if piece.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            self.word(piece, label, says_secret);
        } else {
            self.composite(piece, label, says_secret);
        }
        self.depth -= 1;
    }

    fn composite(&mut self, piece: &'a str, label: Option<&'a str>, says_secret: bool) {
        if let Some(default) = default_of_variable(piece) {
            self.value(default, label, says_secret);
        } else if is_reference(piece) {
            self.words(piece, Evidence::Shape);
        } else if is_json(piece) {
            self.embedded_json(piece, says_secret);
        } else if piece.contains("-----BEGIN ") {
            self.pem(piece);
        } else if let Some(url) = Url::split(piece).filter(|_| !is_list_of_urls(piece)) {
            self.url(piece, &url, says_secret);
        } else if let Some(credential) = after_auth_scheme(piece) {
            self.value(credential, label, true);
        } else if says_secret && !is_connection_string(piece) && !holds_url(piece) {
            self.secret_text(piece, label);
            for (name, value) in
                pairs(piece).filter(|(name, _)| key_says_secret(name)).chain(labelled_secrets(piece))
            {
                self.word(value, Some(name), true);
            }
        } else if let Some((user, password)) = login_without_scheme(piece) {
            self.word(password, Some(user), true);
        } else if piece.contains(['!', '#', '%', '^', '&', '*', '~', '|', '(', ')', '[', ']', '<', '>', '?'])
            && !holds_url(piece)
            && !pairs(piece).any(|(name, _)| key_says_secret(name))
            && !is_connection_string(piece)
            && looks_random(piece)
        {
            // A generated password's commas and quotes don't make it a list.
            self.word(piece, label, false);
        } else {
            self.pairs(piece);
            self.words(piece, self.evidence);
        }
    }

    /// A value whose key says secret: each line as a whole, and random words by themselves too.
    fn secret_text(&mut self, piece: &'a str, label: Option<&'a str>) {
        for line in piece.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let words = || line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            let is_token = |word: &str| {
                word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+/=".contains(&byte))
            };
            let is_list = words().count() > 1;
            if !(is_list && words().all(|word| is_token(word) && looks_random(word))) {
                self.word(line, label, true);
            }
            if is_list {
                words().filter(|word| looks_random(word)).for_each(|word| self.word(word, label, true));
            }
        }
    }

    fn word(&mut self, word: &'a str, label: Option<&'a str>, says_secret: bool) {
        let strength = if says_secret { strength_of(word) } else { self.strength_without_key(word) };
        let Some(strength) = strength.filter(|_| !word.contains("{{REDACTED")) else { return };
        let span = self.span_of(word);
        if self.parts.last().is_none_or(|last| last.span != span) {
            let prefix = if strength == Strength::Random { fixed_prefix(word) } else { 0 };
            self.parts.push(Part { span, strength, prefix, label: label.map(|label| self.span_of(label)) });
        }
    }

    fn strength_without_key(&self, word: &str) -> Option<Strength> {
        let is_random = self.evidence == Evidence::Randomness && looks_random(word);
        let counts =
            (is_random && !is_path(word) && !is_address(word) && !is_stock(word) && !is_reference(word))
                || provider_token(word).is_some();
        let is_chosen = || self.evidence == Evidence::Randomness && follows_password_rules(word);
        counts.then_some(Strength::Random).or_else(|| is_chosen().then_some(Strength::Distinct))
    }

    /// Each word of a longer text by itself, unless a pair has claimed it.
    fn words(&mut self, piece: &'a str, evidence: Evidence) {
        let claimed: Vec<Range<usize>> = self.parts_within(piece);
        let outer = std::mem::replace(&mut self.evidence, evidence);
        for word in piece.split(|letter: char| letter.is_whitespace() || ",\"'".contains(letter)) {
            let span = self.span_of(word);
            let next = claimed.partition_point(|part| part.end <= span.start);
            if claimed.get(next).is_some_and(|part| part.start < span.end) {
                continue;
            }
            let word = word.trim_start_matches(['(', '<', '[']).trim_end_matches([')', '>', ']']);
            match Url::split(word) {
                Some(url) => self.url(word, &url, false),
                None => self.word(password_of_login(word).unwrap_or(word), None, false),
            }
        }
        self.evidence = outer;
    }

    fn parts_within(&self, piece: &str) -> Vec<Range<usize>> {
        let start = self.span_of(piece).start;
        let inside = self.parts.iter().rev().take_while(|part| part.span.start >= start);
        let mut spans: Vec<_> = inside.map(|part| part.span.clone()).collect();
        spans.sort_by_key(|span| span.start);
        spans
    }

    /// `Password=…;`, `password=… host=…`, `--token …` and `Bearer …`.
    fn pairs(&mut self, piece: &'a str) {
        for (name, value) in pairs(piece).chain(labelled_secrets(piece)) {
            self.value(value, Some(name), key_says_secret_of(name, value));
        }
        for (first, next) in piece.split_whitespace().zip(piece.split_whitespace().skip(1)) {
            let is_option = first.starts_with("--") && !first.contains('=') && !next.starts_with('-');
            let value = next.trim_matches(['"', '\'']);
            if (is_option && key_says_secret_of(first, value)) || (first == "Bearer" && may_be_random(value))
            {
                self.value(value, Some(first), true);
            }
        }
    }

    fn url(&mut self, piece: &'a str, url: &Url, says_secret: bool) {
        // A URL's secret parts count in watched files too.
        let outer = std::mem::replace(&mut self.evidence, Evidence::Randomness);
        let user = url.user.clone().map(|user| &piece[user]);
        let password = url.password.clone().map(|password| &piece[password]);
        // A token can stand in the user's place, with a word or nothing for a password.
        let is_filler = |password: &str| {
            password.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') || password.len() < 2
        };
        user.filter(|_| password.is_none_or(is_filler))
            .into_iter()
            .for_each(|user| self.word(user, None, false));
        password.into_iter().for_each(|password| self.word(password, user, true));
        let rest = &piece[url.rest.clone()];
        let (path, query) = rest.split_at(rest.find(['?', ';', '#']).unwrap_or(rest.len()));
        for segment in path.split('/') {
            self.word(segment, None, says_secret && may_be_random(segment));
        }
        let (properties, query) = query.split_at(if query.starts_with(';') { query.len() } else { 0 });
        self.pairs(properties);
        for item in query.split(['?', '&', ';', '#']) {
            match item.split_once('=') {
                Some((name, value)) => self.value(value, Some(name), key_says_secret_of(name, value)),
                None => self.word(item, None, false),
            }
        }
        self.evidence = outer;
    }

    fn embedded_json(&mut self, piece: &'a str, says_secret: bool) {
        let outer = self.evidence;
        if says_secret {
            self.evidence = Evidence::Randomness;
        }
        let (mut rest, mut name) = (piece, None);
        while let Some((string, after)) = next_string(rest) {
            if after.trim_start().starts_with(':') {
                name = Some(string);
            } else {
                self.value(string, name, name.map_or(says_secret, |name| key_says_secret_of(name, string)));
            }
            rest = after;
        }
        self.evidence = outer;
    }

    /// The lines of a private key, with real line breaks, written ones or spaces between them.
    fn pem(&mut self, piece: &'a str) {
        let mut is_public = false;
        for (index, section) in piece.split("-----").enumerate() {
            if index % 2 == 1 {
                is_public = opens_public_block(section);
            } else if !is_public {
                let lines = section.split("\\n").flat_map(str::split_whitespace);
                let lines = lines.map(|line| line.trim_end_matches("\\r").trim_end_matches('\\'));
                lines.filter(|line| looks_random(line)).for_each(|line| self.word(line, None, true));
            }
        }
    }

    fn opaque_line(&mut self, line: &'a str) {
        if line.starts_with("ssh-") || line.starts_with("ecdsa-") || line.contains("public key: age1") {
            return;
        }
        if let Some((user, password)) = pgpass_login(line) {
            return self.word(password, Some(user), true);
        }
        let mut rest = line;
        while let Some((label, after)) = rest.split_once([' ', '\t']) {
            rest = after.trim_start();
            let name = label.trim_end_matches([':', '=']);
            let is_assigned = name.len() < label.len() || rest.starts_with(['=', ':']);
            if name == "password" || (is_assigned && key_says_secret(name)) {
                let after = rest.trim_start_matches(['=', ':', ' ', '\t']);
                let quoted = after.starts_with('"').then(|| next_string(after)).flatten();
                let (value, after) = quoted
                    .or_else(|| after.split_once([' ', '\t']))
                    .unwrap_or((after, &after[after.len()..]));
                self.value(unquoted(value), Some(name), true);
                rest = after;
            }
        }
        self.pairs(line);
        self.words(line, Evidence::Randomness);
    }

    fn span_of(&self, piece: &str) -> Range<usize> {
        let start = piece.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + piece.len()
    }
}

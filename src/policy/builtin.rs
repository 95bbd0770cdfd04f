//! The files that are protected or watched without being listed, and those that are let off.
//!
//! Names and paths come in folded: lower case, with forward slashes.

use std::path::Path;

use cc_redact_redactors::Format;

use super::home::{self, Class};
use crate::app::names;
use crate::app::store::files;

/// Names that nearly always hold secrets, wherever they lie. One `*` at most in each.
const NAMES: &[&str] = &[
    ".env",
    ".env.*",
    ".env_*",
    ".env-*",
    ".env~",
    "*.env",
    ".dev.vars",
    ".dev.vars.*",
    "secrets.json",
    "secrets.yaml",
    "secrets.yml",
    "secrets.toml",
    "credentials.json",
    "credentials.toml",
    "*.pem",
    "*.key",
    "*.p8",
    "*.ppk",
    "*.p12",
    "*.pfx",
    "*.jks",
    "*.keystore",
    "*.kdbx",
    "id_rsa*",
    "id_dsa*",
    "id_ecdsa*",
    "id_ed25519*",
    ".netrc",
    "_netrc",
    ".pgpass",
    ".git-credentials",
    ".pypirc",
    ".vault-token",
];

/// Folders of tools in which every file is a credential, but for `SSH_SETTINGS`.
const TOOL_FOLDERS: [&str; 5] = [
    ".ssh/",
    ".aws/sso/cache/",
    ".aws/cli/cache/",
    ".config/gcloud/legacy_credentials/",
    ".gnupg/private-keys-v1.d/",
];
const SSH_SETTINGS: [&str; 7] =
    ["config*", "*.conf", "known_hosts*", "authorized_keys*", "allowed_signers", "*.pub", "rc"];

const WATCHED_NAMES: &[&str] = &[
    ".npmrc",
    ".yarnrc.yml",
    ".envrc",
    ".flaskenv",
    ".secrets",
    ".mcp.json",
    "mcp.json",
    "*.tfvars",
    "*.tfvars.json",
    "kubeconfig",
    "*.kubeconfig",
    "local.settings.json",
    "key.properties",
    "keystore.properties",
    "secrets.properties",
    "credentials.yaml",
    "credentials.yml",
];

/// A remote's URL can hold a password.
pub const GIT_SETTINGS: &str = ".git/config";

pub(super) const TEMPLATE: &str = "a template";

/// What people add to the name of a copy.
const COPY_ENDINGS: [&str; 6] = [".bak", ".backup", ".old", ".orig", ".save", "~"];

/// The folders of the home whose files can have any name.
pub const LISTED_FOLDERS: [&str; 2] = [".ssh", ".aws/sso/cache"];

/// The protected and watched files that a home may hold, from the home.
pub fn home_files() -> impl Iterator<Item = &'static str> {
    home::FILES.iter().map(|(file, _)| *file).filter(|file| !file.contains('*'))
}

/// Those that each call looks for, since a login may make one at any time.
pub(crate) fn home_files_by_name() -> impl Iterator<Item = &'static str> {
    home::FILES.iter().take_while(|(_, class)| *class != Class::ByContent).map(|(file, _)| *file)
}

/// The row of the home's table in which a path ends, in any home.
fn row_for(path: &str) -> Option<(&'static str, Class)> {
    home::FILES
        .iter()
        .take_while(|(_, class)| *class != Class::ByContent)
        .find(|(file, _)| ends_in(path, file))
        .copied()
}

/// The walk tries each pattern on each name, so the first byte that differs settles it.
fn fits(pattern: &str, name: &str) -> bool {
    let name = name.as_bytes();
    match pattern.as_bytes() {
        [b'*', ending @ ..] => name.last() == ending.last() && name.ends_with(ending),
        [first, ..] if name.first() != Some(first) => false,
        [start @ .., b'*'] => name.starts_with(start),
        whole => whole == name,
    }
}

fn ends_in(path: &str, relative: &str) -> bool {
    path.strip_suffix(relative).is_some_and(|folder| folder.ends_with('/'))
}

/// The built-in pattern that a path matches, exemptions aside. A copy counts as its original.
pub(super) fn pattern_for(path: &str) -> Option<&'static str> {
    let original = || COPY_ENDINGS.iter().find_map(|ending| path.strip_suffix(ending));
    exact_pattern_for(path).or_else(|| exact_pattern_for(original()?))
}

/// A quick test that lets the walk skip most names. It holds outside dot folders.
pub(super) fn may_match(name: &str) -> bool {
    let [first, second, ..] = *name.as_bytes() else { return true };
    let [.., before, last] = *name.as_bytes() else { return true };
    let is_copy = || COPY_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let may_fit = || OUTER_PAIRS[pair_slot(first, second)] || OUTER_PAIRS[pair_slot(last, before)];
    first == b'.'
        || name.bytes().any(|byte| byte == b'\\')
        || is_copy()
        || (may_fit() && NAMES.iter().chain(WATCHED_NAMES).any(|pattern| fits(pattern, name)))
}

/// The first two bytes of each pattern, or its last two, backwards, where it starts with `*`.
static OUTER_PAIRS: [bool; 1 << 10] = {
    let (mut table, mut index) = ([false; _], 0);
    while index < NAMES.len() + WATCHED_NAMES.len() {
        let pattern = if index < NAMES.len() { NAMES[index] } else { WATCHED_NAMES[index - NAMES.len()] };
        let ([b'*', .., inner, outer] | [outer, inner, ..]) = *pattern.as_bytes() else {
            panic!("a pattern is too short")
        };
        table[pair_slot(outer, inner)] = true;
        index += 1;
    }
    table
};

const fn pair_slot(outer: u8, inner: u8) -> usize {
    outer as usize % 32 * 32 + inner as usize % 32
}

fn exact_pattern_for(path: &str) -> Option<&'static str> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    if let Some(pattern) = NAMES.iter().find(|pattern| fits(pattern, name)) {
        return Some(pattern);
    }
    // All the rest lie in a dot folder, or are dot files.
    if !path.contains("/.") {
        return None;
    }
    let is_ssh_setting = || SSH_SETTINGS.iter().any(|pattern| fits(pattern, name));
    let holds_it = |tool: &&str| ends_in(folder, tool) || (*tool != ".ssh/" && folder.contains(tool));
    let tool_file =
        row_for(path).and_then(|(file, class)| matches!(class, Class::Protected(_)).then_some(file));
    tool_file
        .or_else(|| TOOL_FOLDERS.into_iter().find(holds_it).filter(|_| !is_ssh_setting()))
        .or_else(|| ends_in(folder, ".env/").then_some(".env"))
}

/// Whether a line of `.redactcc` only says again what is built in.
pub(super) fn is_repeated_by(line: &str) -> bool {
    let name = line.trim_start_matches("**/").trim_start_matches('/');
    NAMES.contains(&name)
        || name.starts_with(".env") && name.contains('*') && !name.contains('/')
        || name == "*.env.*"
}

pub(super) fn is_watched(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    WATCHED_NAMES.iter().any(|pattern| fits(pattern, name))
        || ends_in(path, GIT_SETTINGS)
        || matches!(row_for(path), Some((_, Class::Profile)))
}

/// The format of a file whose name doesn't tell it.
pub(super) fn format_by_place(path: &str) -> Option<Option<Format>> {
    let is_in_env_folder =
        || path.rsplit_once('/').is_some_and(|(folder, name)| ends_in(folder, ".env") && !name.contains('.'));
    match row_for(path) {
        // It has a URL on each line, though the name says INI.
        Some((".config/git/credentials", _)) => Some(None),
        Some((_, Class::Protected(Some(format)))) => Some(Some(format)),
        Some((_, Class::Profile)) => Some(Some(Format::Env)),
        _ if ends_in(path, ".bundle/config") => Some(Some(Format::Yaml)),
        _ if ends_in(path, GIT_SETTINGS) => Some(Some(Format::Ini)),
        _ => is_in_env_folder().then_some(Some(Format::Env)),
    }
}

/// Why a file that matches a built-in pattern is left alone.
pub(super) fn exemption(path: &Path, name: &str) -> Option<&'static str> {
    if name.ends_with(".pub") && name.starts_with("id_") {
        Some("a public key")
    } else if is_template(name) && !path.parent().is_some_and(|folder| folder.ends_with(".ssh")) {
        Some(TEMPLATE)
    } else if is_source(name) {
        Some("source code")
    } else if path.is_dir() {
        Some("a folder")
    } else if is_in_virtualenv(path) {
        Some("part of a virtualenv")
    } else if (name.ends_with(".pem") || name.ends_with(".key")) && holds_only_public_blocks(path) {
        Some("only certificates or public keys")
    } else {
        None
    }
}

/// The word must be the name's marker: `.env.example`, `config.sample.json`, `example.env`, `.env-sample`.
/// In `schema-registry.env` and `sample-app.key` it is part of another name.
pub fn is_template(name: &str) -> bool {
    let is_domain = ["example.com", "example.org", "example.net"].iter().any(|domain| name.contains(domain));
    let is_mark = |word: &str| names::TEMPLATE_MARKS.contains(&word);
    let last_word = |part: &'_ str| part.rsplit(['-', '_']).next().unwrap_or_default().to_owned();
    // In the first part, the other marks are as likely a service's or a build's: `dist.env`, `mail-template.env`.
    let (first, rest) = name.split_once('.').unwrap_or((name, ""));
    let is_marked_first = first == "template" || matches!(&*last_word(first), "example" | "sample");
    !is_domain
        && (is_marked_first || rest.split('.').any(|part| part == "schema" || is_mark(&last_word(part))))
}

fn is_source(name: &str) -> bool {
    // Symfony compiles the real values into `.env.local.php`.
    name != ".env.local.php"
        && name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| extension == "md" || names::is_in(&names::SOURCE, extension))
}

fn is_in_virtualenv(path: &Path) -> bool {
    let is_virtualenv =
        |folder: &Path| ["pyvenv.cfg", "bin", "lib"].iter().any(|mark| folder.join(mark).exists());
    path.ends_with("pyvenv.cfg")
        || path.parent().is_some_and(|folder| folder.ends_with(".env") && is_virtualenv(folder))
}

fn holds_only_public_blocks(path: &Path) -> bool {
    let Ok(text) = files::read_text(path) else { return false };
    let is_public = |block: &str| {
        let kind = block.split("-----").next().unwrap_or_default();
        ["CERTIFICATE", "PUBLIC KEY", "PARAMETERS", "X509 CRL"].iter().any(|public| kind.contains(public))
    };
    text.contains("-----BEGIN ")
        && !text.contains("PRIVATE KEY")
        && text.split("-----BEGIN ").skip(1).all(is_public)
}

//! The files that are protected or watched without being listed, and those that are let off.
//!
//! Names and paths come in folded: lower case, with forward slashes.

use std::ffi::OsStr;
use std::path::Path;

use cc_redact_redactors::Format;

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

/// The credential files of common tools, from the home. A format is given where the name hides it.
const TOOL_FILES: &[(&str, Option<Format>)] = &[
    (".aws/credentials", Some(Format::Ini)),
    (".config/gcloud/application_default_credentials.json", None),
    (".config/gcloud/credentials.db", None),
    (".config/gcloud/access_tokens.db", None),
    (".azure/msal_token_cache.json", None),
    (".kube/config", Some(Format::Yaml)),
    (".docker/config.json", None),
    (".config/containers/auth.json", None),
    (".config/gh/hosts.yml", None),
    (".config/glab-cli/config.yml", None),
    (".config/git/credentials", None),
    (".config/rclone/rclone.conf", Some(Format::Ini)),
    (".config/sops/age/keys.txt", None),
    (".cargo/credentials", Some(Format::Toml)),
    (".cargo/credentials.toml", None),
    (".gem/credentials", Some(Format::Yaml)),
    (".terraform.d/credentials.tfrc.json", None),
    (".cache/huggingface/token", None),
    (".my.cnf", Some(Format::Ini)),
    (".s3cfg", Some(Format::Ini)),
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

const SHELL_PROFILES: [&str; 8] = [
    ".bashrc",
    ".bash_profile",
    ".bash_login",
    ".profile",
    ".zshrc",
    ".zshenv",
    ".zprofile",
    ".config/fish/config.fish",
];

pub(super) const TEMPLATE: &str = "a template";

/// What people add to the name of a copy.
const COPY_ENDINGS: [&str; 6] = [".bak", ".backup", ".old", ".orig", ".save", "~"];

/// The folders of the home whose files can have any name.
pub const LISTED_FOLDERS: [&str; 2] = [".ssh", ".aws/sso/cache"];

/// The protected and watched files that a home may hold, from the home.
pub fn home_files() -> impl Iterator<Item = &'static str> {
    let dot_files = [".env", ".netrc", ".pgpass", ".git-credentials", ".pypirc", ".vault-token", ".npmrc"];
    TOOL_FILES.iter().map(|(file, _)| *file).chain(dot_files).chain(SHELL_PROFILES)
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
pub(super) fn may_match(name: &OsStr) -> bool {
    let Some(name) = name.to_str().map(str::to_ascii_lowercase) else { return true };
    let is_copy = || COPY_ENDINGS.iter().any(|ending| name.ends_with(ending));
    name.starts_with('.')
        || name.contains('\\')
        || is_copy()
        || NAMES.iter().chain(WATCHED_NAMES).any(|pattern| fits(pattern, &name))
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
    let tool_file = TOOL_FILES.iter().map(|(file, _)| *file).find(|file| ends_in(path, file));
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
        || SHELL_PROFILES.iter().chain(&[GIT_SETTINGS]).any(|file| ends_in(path, file))
}

/// The format of a file whose name doesn't tell it.
pub(super) fn format_by_place(path: &str) -> Option<Option<Format>> {
    let is_git_store = ends_in(path, ".config/git/credentials");
    let is_env = SHELL_PROFILES.iter().any(|profile| ends_in(path, profile))
        || path.rsplit_once('/').is_some_and(|(folder, name)| ends_in(folder, ".env") && !name.contains('.'));
    let mut tool_files = TOOL_FILES.iter().chain(&[(GIT_SETTINGS, Some(Format::Ini))]);
    let of_tool = tool_files.find(|(file, _)| ends_in(path, file)).and_then(|(_, format)| *format);
    (is_git_store || is_env || of_tool.is_some()).then(|| of_tool.or(is_env.then_some(Format::Env)))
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

pub fn is_template(name: &str) -> bool {
    // In `www.example.com.key` the word is part of a domain.
    let is_domain = ["example.com", "example.org", "example.net"].iter().any(|domain| name.contains(domain));
    let marks_template = |part| names::TEMPLATE_MARKS.contains(&part) || part == "schema";
    !is_domain && name.split(['.', '-', '_']).any(marks_template)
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

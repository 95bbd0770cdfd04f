//! Which format a file's name promises.

use crate::entry::Cover;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Env,
    Json,
    Yaml,
    Toml,
    Ini,
    Properties,
    Hcl,
}

/// What people and editors append to the name of a copy or a variant.
const COPY_SUFFIXES: &[&str] = &[
    "bak",
    "backup",
    "bkp",
    "old",
    "orig",
    "original",
    "save",
    "saved",
    "copy",
    "tmp",
    "temp",
    "new",
    "prev",
    "disabled",
    "local",
    "dev",
    "development",
    "test",
    "staging",
    "prod",
    "production",
    "example",
    "sample",
    "dist",
    "template",
    "tpl",
    "tmpl",
    "erb",
    "j2",
    "dec",
    "decrypted",
    "txt",
];

/// Keys, ciphertext and swap files have no lines to show, even under a name that starts with `.env.`.
const OPAQUE_EXTENSIONS: &[&str] =
    &["pem", "key", "p12", "pfx", "jks", "gpg", "age", "swp", "swo", "gz", "zip"];

impl Format {
    /// The format of a file of this name, or `None` for an opaque file.
    pub fn of(file_name: &str) -> Option<Self> {
        let lower = file_name.to_ascii_lowercase();
        let mut name = lower.trim_matches(['~', '#']);
        loop {
            let (stem, extension) = name.rsplit_once('.').unwrap_or(("", ""));
            if let Some(format) = Self::of_whole_name(name).or_else(|| Self::of_extension(extension)) {
                return Some(format);
            }
            if OPAQUE_EXTENSIONS.contains(&extension) {
                return None;
            }
            if stem.is_empty() || !marks_a_copy(extension) {
                return is_env_variant(name).then_some(Self::Env);
            }
            name = stem;
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Env => "env",
            Self::Json => "JSON",
            Self::Yaml => "YAML",
            Self::Toml => "TOML",
            Self::Ini => "INI",
            Self::Properties => "properties",
            Self::Hcl => "HCL",
        }
    }

    /// Whether the format tells strings from numbers, so that a placeholder needs quotes.
    pub(crate) fn is_typed(self) -> bool {
        matches!(self, Self::Json | Self::Yaml | Self::Toml | Self::Hcl)
    }

    /// How it writes the placeholder for a string.
    pub(crate) fn cover(self) -> Cover {
        if self.is_typed() { Cover::Quoted } else { Cover::Bare }
    }

    fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "env" | "envrc" => Self::Env,
            "json" | "jsonc" | "json5" | "tfstate" => Self::Json,
            "yaml" | "yml" | "kubeconfig" => Self::Yaml,
            "toml" => Self::Toml,
            "ini" | "cfg" | "cnf" | "npmrc" | "pypirc" => Self::Ini,
            "properties" => Self::Properties,
            "tfvars" | "hcl" | "tfrc" => Self::Hcl,
            _ => return None,
        })
    }

    fn of_whole_name(name: &str) -> Option<Self> {
        Some(match name {
            ".dev.vars" | ".flaskenv" | ".secrets" | ".profile" | ".bashrc" | ".bash_profile"
            | ".bash_login" | ".zshrc" | ".zshenv" | ".zprofile" | ".zlogin" | "config.fish" => Self::Env,
            "credentials" | "npmrc" | ".s3cfg" | ".boto" | ".gitconfig" | ".databrickscfg"
            | ".pg_service.conf" | "pip.conf" | "rclone.conf" => Self::Ini,
            ".dockercfg" => Self::Json,
            "kubeconfig" => Self::Yaml,
            ".terraformrc" => Self::Hcl,
            _ => return None,
        })
    }
}

/// `bak`, a date or a number, or both as in `bak-20240131`.
fn marks_a_copy(extension: &str) -> bool {
    let word = extension.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '_');
    word.is_empty() || COPY_SUFFIXES.contains(&word)
}

fn is_env_variant(name: &str) -> bool {
    let starts = [".env.", ".env_", ".env-", ".env ", ".envrc.", ".dev.vars."];
    starts.iter().any(|start| name.starts_with(start)) || name.contains(".env.")
}

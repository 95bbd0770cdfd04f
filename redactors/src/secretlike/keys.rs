//! Whether the name of a key says that its value is a secret.

use std::ops::Range;

use super::ordinary::is_hash_method;
use super::words::words;

/// How much one word of a key says.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    /// Says secret wherever it stands: `TOKEN_GITHUB`.
    Secret,
    /// Says secret at the end only: `APP_KEY`, but not `KEY_VAULT`.
    SecretAtEnd,
    /// Makes the next word certain: `API_KEY_GITHUB`.
    Stress,
    /// Tells copies apart and changes nothing: `APP_KEY_OLD`.
    Copy,
    /// After a secret word, makes the key a fact about the secret: `TOKEN_TTL`.
    Fact,
    /// A fact right after a secret word, and whose secret it is further on: `PASSWORD_APP_USER`.
    Owner,
    /// Before `KEY`, names a key that opens nothing: `SORT_KEY`.
    Harmless,
    /// The same anywhere before it: `NEXT_PUBLIC_STORAGE_KEY`.
    Public,
    Other,
}

/// Longer names are judged by their end, which is where the telling words stand.
const LONGEST: usize = 128;

/// Whether the value is a notation such as `yyyyMMddHHmmss`, which only looks random.
pub(super) fn key_names_notation(key: &str) -> bool {
    let ends_in = |word: &str| {
        key.len()
            .checked_sub(word.len())
            .is_some_and(|start| key.as_bytes()[start..].eq_ignore_ascii_case(word.as_bytes()))
    };
    ["format", "regex", "pattern", "alias"].into_iter().any(ends_in)
}

/// Like [`key_says_secret`], with the value in view: the number in `MAX_TOKENS=4096` or `SEED=42` is a setting.
pub(super) fn key_says_secret_of(key: &str, value: &str) -> bool {
    let is_measure = |word: Range<usize>| {
        ["max", "min", "num", "tokens", "keys", "seed"]
            .iter()
            .any(|measure| key[word.clone()].eq_ignore_ascii_case(measure))
    };
    let is_setting = || {
        value.len() < 12
            && value.bytes().all(|byte| byte.is_ascii_digit())
            && (value.len() < 3 || words(key.as_bytes()).any(is_measure))
    };
    key_says_secret(key) && !is_setting() && !is_hash_method(value)
}

pub fn key_says_secret(key: &str) -> bool {
    let key = &key[key.ceil_char_boundary(key.len().saturating_sub(LONGEST))..];
    let (mut says_secret, mut is_certain, mut last) = (false, false, Word::Other);
    let mut is_public = false;
    let mut buffer = [0; LONGEST];
    let lower = &mut buffer[..key.len()];
    lower.copy_from_slice(key.as_bytes());
    let Ok(lower) = std::str::from_utf8_mut(lower) else { return false };
    lower.make_ascii_lowercase();
    let mut is_password = false;
    for text in words(key.as_bytes()).map(|word| &lower[word]) {
        let word = classify(text);
        is_password |= text.starts_with("passw");
        is_public |= word == Word::Public;
        match word {
            Word::Secret => (says_secret, is_certain) = (true, true),
            Word::SecretAtEnd => {
                is_certain = last == Word::Stress || (says_secret && is_certain);
                says_secret = last != Word::Harmless && !is_public;
            }
            Word::Fact => says_secret = false,
            Word::Owner => says_secret &= is_password && last != Word::Secret,
            Word::Copy => {}
            Word::Stress | Word::Harmless | Word::Public | Word::Other => says_secret &= is_certain,
        }
        last = word;
    }
    says_secret
}

fn classify(word: &str) -> Word {
    match word {
        "password" | "passwords" | "passwd" | "passphrase" | "passcode" | "secret" | "secrets" | "token"
        | "credential" | "credentials" | "cred" | "creds" | "mnemonic" | "passwort" | "kennwort"
        | "senha" | "contraseña" | "contrasena" | "wachtwoord" | "пароль" | "ПАРОЛЬ" | "密码"
        | "パスワード" => Word::Secret,
        "key" | "keys" | "pass" | "pwd" | "pw" | "psw" | "pswd" | "psk" | "auth" | "authorization"
        | "bearer" | "salt" | "pepper" | "seed" | "pin" | "pat" | "jwt" | "cookie" | "phrase" | "tokens"
        | "sig" | "signature" | "hmac" | "clave" => Word::SecretAtEnd,
        "api" | "access" | "private" | "master" | "signing" | "encryption" | "license" | "db" => Word::Stress,
        "old" | "new" | "prev" | "previous" | "current" | "backup" | "prod" | "production" | "staging"
        | "dev" | "test" | "live" | "local" | "v" | "b" | "base" | "hex" | "value" | "data" => Word::Copy,
        "ttl" | "path" | "paths" | "file" | "filename" | "dir" | "directory" | "location" | "id" | "ids"
        | "url" | "uri" | "endpoint" | "host" | "port" | "domain" | "name" | "names" | "username"
        | "email" | "length" | "len" | "size" | "bits" | "min" | "max" | "limit" | "count" | "budget"
        | "rounds" | "expiry" | "expires" | "expire" | "expiration" | "lifetime" | "timeout" | "age"
        | "duration" | "interval" | "seconds" | "minutes" | "hours" | "days" | "ms" | "at" | "date"
        | "type" | "kind" | "format" | "encoding" | "algorithm" | "alg" | "algo" | "method" | "mode"
        | "scheme" | "strategy" | "policy" | "provider" | "backend" | "driver" | "engine" | "manager"
        | "store" | "storage" | "source" | "helper" | "command" | "cmd" | "header" | "field" | "param"
        | "prefix" | "suffix" | "pattern" | "regex" | "enabled" | "enable" | "disabled" | "required"
        | "issuer" | "audience" | "scope" | "scopes" | "version" | "region" | "bucket" | "table"
        | "alias" | "label" | "arn" | "ref" | "var" | "env" | "sock" | "socket" | "reset" | "rotation"
        | "hasher" | "hashers" | "validators" | "broker" | "class" | "template" | "claim" | "hint"
        | "prompt" | "symbol" | "address" | "fingerprint" | "descriptor" | "fd" => Word::Fact,
        "user" => Word::Owner,
        "public" | "publishable" => Word::Public,
        "pub" | "parameter" | "tag" | "sort" | "partition" | "cache" | "foreign" | "routing" | "config"
        | "object" | "project" | "idempotency" | "hot" | "gpg" => Word::Harmless,
        joined if joined.len() >= 4 && JOINED_ENDINGS.iter().any(|ending| joined.ends_with(ending)) => {
            Word::Secret
        }
        _ => Word::Other,
    }
}

/// For names without a joint, such as `PGPASSWORD`, `_authtoken` and `APIKey`.
const JOINED_ENDINGS: [&str; 21] = [
    "password",
    "passwd",
    "secret",
    "token",
    "apikey",
    "appkey",
    "authkey",
    "accesskey",
    "secretkey",
    "privatekey",
    "masterkey",
    "accountkey",
    "dbpass",
    "sshpass",
    "storepass",
    "keypass",
    "requirepass",
    "adminpass",
    "rootpass",
    "pw",
    "dbpwd",
];

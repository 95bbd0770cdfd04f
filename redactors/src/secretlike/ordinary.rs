//! Values that are no secret, whatever their key says.

use super::random::looks_random;

/// Whether the value is what a template holds until someone fills it in.
pub fn is_stock(value: &str) -> bool {
    const PHRASES: [&str; 14] = [
        "changeme",
        "changethis",
        "changeit",
        "replaceme",
        "replacethis",
        "replacewith",
        "fillme",
        "fillin",
        "placeholder",
        "keyhere",
        "tokenhere",
        "secrethere",
        "passwordhere",
        "goeshere",
    ];
    const LONGEST: usize = 80;
    if value.len() > LONGEST {
        return false;
    }
    let is_bracketed = value.starts_with('<') && value.ends_with('>') && !looks_random(value);
    let is_blanked = value.ends_with("...") || value.ends_with("xxxxxx") || value.ends_with("XXXXXX");
    if is_bracketed || is_blanked || value.bytes().all(|byte| b"xX*.-_?".contains(&byte)) {
        return true;
    }
    if looks_random(value) {
        return false;
    }
    let letters: String = value.chars().filter(char::is_ascii_alphanumeric).collect();
    let letters = letters.to_ascii_lowercase();
    let has_digit = letters.bytes().any(|byte| byte.is_ascii_digit());
    // `ChangeMe2024!` is a password that someone uses.
    !has_digit
        && (matches!(letters.as_str(), "todo" | "tbd" | "fixme" | "redacted" | "dummy" | "unset" | "notset")
            || value.split(['-', '_', ' ']).any(|word| word.eq_ignore_ascii_case("your"))
            || PHRASES.iter().any(|phrase| letters.contains(phrase)))
}

/// Whether the value says where the secret is: a variable, a command, a template or a vault's link.
pub fn is_reference(value: &str) -> bool {
    const ENCLOSED: [(&str, &str); 6] =
        [("${", "}"), ("$(", ")"), ("{{", "}}"), ("<%", "%>"), ("#{", "}"), ("%(", ")s")];
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_uppercase() || first == '_')
            && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    ENCLOSED.iter().any(|(open, close)| value.starts_with(open) && value.ends_with(close))
        || (value.starts_with('`') && value.ends_with('`') && value.contains(' '))
        || value.strip_prefix('$').is_some_and(is_name)
        || value.strip_prefix('%').and_then(|rest| rest.strip_suffix('%')).is_some_and(is_name)
        || ["op://", "vault:", "arn:aws:", "ref+", "env:"].iter().any(|scheme| value.starts_with(scheme))
}

pub(super) fn is_switch(value: &str) -> bool {
    ["true", "false", "yes", "no", "on", "off", "null", "none", "nil", "undefined", "0", "1", "~"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word))
}

/// What `PASSWORD_ENCRYPTION` or `PASSWORD_HASH` can be set to.
pub(super) fn is_hash_method(value: &str) -> bool {
    ["scram-sha-256", "md5", "sha256", "sha512", "bcrypt", "scrypt", "argon2", "argon2id", "pbkdf2_sha256"]
        .iter()
        .any(|method| value.eq_ignore_ascii_case(method))
}

/// Whether the value is a path. A base64 key can start with a slash too.
pub(crate) fn is_path(value: &str) -> bool {
    const STARTS: [&str; 6] = ["./", "../", "~/", "$HOME/", "${HOME}/", ".\\"];
    const ENDS: [&str; 10] = [".pem", ".key", ".json", ".p12", ".p8", ".pfx", ".jks", ".crt", ".txt", ".pub"];
    let is_plain = value.chars().all(|letter| letter.is_alphanumeric() || "/\\.-_ ~:@${}()".contains(letter));
    let is_base64 = || value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    let is_drawn = || {
        is_base64() && value.matches(char::is_uppercase).count() > 1 && looks_random(&value.replace('/', "0"))
    };
    is_plain
        && (STARTS.iter().any(|start| value.starts_with(start))
            || ENDS.iter().any(|end| value.ends_with(end))
            || ["id_rsa", "id_ecdsa", "id_ed25519"].contains(&value)
            || (value.contains('/')
                && !value.contains(['@', ':'])
                && !value.contains(char::is_uppercase)
                && has_extension(value))
            || value.get(1..3) == Some(":\\")
            || (value.starts_with('/') && has_folder(value) && !is_drawn()))
}

fn has_extension(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, end)| {
        (2..=4).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}

fn has_folder(path: &str) -> bool {
    path[1..].contains('/') || path[1..].bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Whether the word is a host name or an e-mail address, which often hold a generated id.
pub(crate) fn is_address(word: &str) -> bool {
    let host = word.split([':', '/']).next().unwrap_or(word);
    let Some((name, ending)) = host.rsplit_once('.') else { return false };
    (2..=8).contains(&ending.len())
        && ending.bytes().all(|byte| byte.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-@_+".contains(&byte))
        && !looks_random(&word[host.len()..])
}

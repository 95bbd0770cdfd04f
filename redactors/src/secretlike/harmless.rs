//! Values that look like secrets and open nothing: public ones, dummies, hashes and encrypted ones.

use super::keys::key_says_secret;
use super::providers::provider_token;
use super::random::looks_random;
use super::words::{has_word, is_any, starts_with_any, words};

/// The prefixes of the variables that a framework ships to the browser or the app.
const SHIPPED: &str = "NEXT_PUBLIC_ NUXT_PUBLIC_ EXPO_PUBLIC_ PUBLIC_ VITE_ REACT_APP_ VUE_APP_ GATSBY_ NG_APP_ \
    STORYBOOK_ REDWOOD_ENV_ PLASMO_PUBLIC_";
/// How publishable keys, public ids and public keys start, the last also in base64.
const PUBLIC_STARTS: &str = "pk_live_ pk_test_ pk.eyJ sb_publishable_ phc_ price_ age1 ssh-rsa ssh-ed25519 \
    ecdsa-sha2- AAAAB3Nza AAAAC3Nza AAAAE2VjZHNh MIIBIjAN MIICIjAN MIGfMA0 MFkwEw MCowBQ LS0tLS1CRUdJTiBDRVJU \
    LS0tLS1CRUdJTiBQVUJM";
/// How hashes and encrypted values start.
const DERIVED_STARTS: &str = "$2a$ $2b$ $2y$ $1$ $5$ $6$ $y$ $P$ $S$ $apr1$ $argon2 $scrypt$ $pbkdf2 pbkdf2_ pbkdf2: \
    scrypt: argon2$ bcrypt$ bcrypt_ SCRAM-SHA- {SSHA {SHA {bcrypt} {CRYPT} {cipher} {AES {AQAA sha1: sha1$ sha256: sha512: \
    sha256- sha384- sha512- SHA256: md5: h1: ENC[ ENC( encrypted: $ANSIBLE_VAULT vault:v AQICAH AQAAAAEAACcQ AQAAAAIAAYag \
    EJ[ U2FsdGVkX1";

/// Whether a value is public by design, as its key or its own start says.
pub fn is_public(key: &str, value: &str) -> bool {
    /// `PRIVATE KEY` in base64 at each alignment. A bundle can have one after its certificate.
    const PRIVATE_KEY: [&str; 3] = ["UFJJVkFURSBL", "BSSVZBVEUgS0", "QUklWQVRFIEtF"];
    let is_shown = || {
        let is_product = value.starts_with("prod_") && value.len() == 19;
        let is_wallet = value.starts_with("0x") && value.len() == 42;
        starts_with_any(value, PUBLIC_STARTS)
            || value.ends_with(".apps.googleusercontent.com")
            || ((is_product || is_wallet) && !key_says_secret(key))
    };
    (is_shown() || says_public(key))
        && !says_private(key)
        && provider_token(value).is_none()
        && !PRIVATE_KEY.iter().any(|piece| value.contains(piece))
}

fn says_public(key: &str) -> bool {
    let name = key.as_bytes();
    let [before, last] = words(name).fold([&name[..0]; 2], |[_, before], word| [before, &name[word]]);
    starts_with_any(key, SHIPPED)
        || is_any(last, "clientid priceid productid")
        || (is_any(last, "id") && (is_any(before, "client product") || has_word(name, "price")))
        || (is_any(last, "key") && is_any(before, "public publishable anon site"))
}

pub(super) fn says_private(key: &str) -> bool {
    has_word(key.as_bytes(), "secret password passwd pass pwd private")
}

/// Whether a value says itself that it is made up: `test-secret-do-not-use`, or a manual's `…EXAMPLEKEY`.
pub fn is_dummy(value: &str) -> bool {
    const MARKS: &str =
        "test testing dummy fake mock example sample placeholder insecure unsafe dev development";
    /// The start of the claims in the token that most texts about JWTs show.
    const SAMPLE_CLAIMS: &str = ".eyJzdWIiOiIxMjM0NTY3ODkw";
    /// The starts of logins and keys from manuals: Basic authentication's, and those of Azure's emulators.
    const FROM_MANUALS: &str =
        "dXNlcjpwYXNz dXNlcm5hbWU6cGFzc3dvcmQ QWxhZGRpbjpvcGVu Eby8vdM02xNOcqFl C2y6yDjf5/R+ob0N";
    let is_marker = value.starts_with("<|") && value.ends_with("|>");
    let is_words = || {
        let pieces = || value.split(['-', '_', ' ', '.']);
        let is_plain = |piece: &str| {
            let letters = piece.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let is_word = letters.bytes().all(|byte| byte.is_ascii_lowercase())
                || letters.bytes().all(|byte| byte.is_ascii_uppercase());
            is_word && is_counting(&piece[letters.len()..]) && !looks_random(piece)
        };
        pieces().count() > 1 && pieces().all(is_plain)
    };
    let is_said = || {
        let joined = value.to_ascii_lowercase().replace(['_', ' '], "-");
        (has_word(value.as_bytes(), MARKS)
            && has_word(value.as_bytes(), "secret key token password pass value only"))
            || has_word(value.as_bytes(), "dummy placeholder")
            || ["do-not-use", "not-a-real", "not-real", "not-secret", "not-a-secret", "not-for-prod"]
                .iter()
                .any(|phrase| joined.contains(phrase))
    };
    is_marker
        || starts_with_any(value, FROM_MANUALS)
        || value.contains("EXAMPLE")
        || value.contains(SAMPLE_CLAIMS)
        || (value.len() <= 100 && is_words() && is_said())
}

/// Whether it is a password that manuals and local set-ups use: `postgres`, `Passw0rd!`, `supersecret123`.
pub(crate) fn is_development_default(value: &str) -> bool {
    const PIECES: &str = "password passwd pass word pwd pw secret token key admin root user guest test testing dev \
        development local localhost demo example sample dummy fake mock default my your super very top strong secure \
        some new old wrong bad db database app api jwt change me it foo bar baz abc def qwerty letmein hunter2 postgres \
        postgresql mysql mariadb redis mongo mongodb rabbit rabbitmq minio elastic neo4j oracle tiger sa keycloak grafana \
        airflow docker vagrant homestead android only ci the a here";
    /// Whether the text is made of listed pieces and of digits that count up.
    fn is_pieced(text: &str) -> bool {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        match digits {
            _ if text.is_empty() => true,
            0 => PIECES.split(' ').any(|piece| text.strip_prefix(piece).is_some_and(is_pieced)),
            _ => is_counting(&text[..digits]) && is_pieced(&text[digits..]),
        }
    }
    if value.len() > 32 {
        return false;
    }
    let mut plain = value.to_ascii_lowercase();
    for (spelled, word) in [
        ("p@ss", "pass"),
        ("pa$$", "pass"),
        ("w0rd", "word"),
        ("s3cr", "secr"),
        ("cr3t", "cret"),
        ("str0ng", "strong"),
    ] {
        plain = plain.replace(spelled, word);
    }
    plain.retain(char::is_alphanumeric);
    // Beside such a word, a year makes no real password.
    if ["dev", "local", "test"].iter().any(|word| plain.contains(word)) {
        plain.retain(char::is_alphabetic);
    }
    is_pieced(&plain) || has_word(value.as_bytes(), "todo")
}

fn is_counting(digits: &str) -> bool {
    digits.len() <= 1
        || "01234567890".contains(digits)
        || digits.bytes().all(|digit| digit == digits.as_bytes()[0] && digits.len() > 3)
}

/// Whether a value is a hash of a secret, or a secret in encrypted form.
pub(crate) fn is_derived(value: &str) -> bool {
    let is_hex_after = |start: &str, length| {
        value
            .strip_prefix(start)
            .is_some_and(|hex| hex.len() == length && hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    // Those of Sealed Secrets, MySQL and PostgreSQL.
    let is_sealed = value.starts_with("Ag") && value.len() > 300;
    starts_with_any(value, DERIVED_STARTS) || is_sealed || is_hex_after("*", 40) || is_hex_after("md5", 32)
}

//! Reads the label around an anchor, and tells what it says of the value that follows.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use super::text::{byte_before, run, run_back};
use crate::secretlike::words::{ends_in_any, has_word, is_any, is_name_byte, words};
use crate::secretlike::{is_public, key_says_secret, looks_random};

const LONGEST: usize = 96;
const LONGEST_NAME: usize = 64;
const MOST_REMEMBERED: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Says {
    /// Whatever a person may choose counts.
    Password,
    /// A secret that two sides share, which people also choose.
    Shared,
    /// A token, a key, or a login as a whole.
    Secret,
    /// Names ids and digests as often as secrets: `key`, `auth`.
    Vague,
    /// A secret in a URL's query only: `sig`, `code`.
    InQuery,
    /// A session cookie's name.
    Session,
    /// A header with a list of cookies.
    Cookies,
}

#[derive(Clone)]
pub(super) struct Label {
    pub span: Range<usize>,
    pub says: Says,
}

/// Labels of a user and a password together.
pub(super) const LOGINS: &str = "auth authentication credential credentials creds";

/// The endings of the word that tells, so that `PGPASSWORD` counts too. The first row that fits counts.
const ENDINGS: [(Says, &str); 7] = [
    (Says::Password, "password passwords passwd passphrase passcode pass passwort kennwort wachtwoord senha"),
    (Says::Password, "pwd pw masterauth psw pswd psk phrase mnemonic contraseña contrasena pin"),
    (Says::Secret, "secret secrets token tokens key keys credential credentials cred creds authorization"),
    (Says::Secret, "bearer jwt pepper"),
    (Says::Vague, "auth authentication salt hmac seed pat license encrypt"),
    (Says::Cookies, "cookie cookies"),
    (Says::Session, "session sessionid sessid sid"),
];

/// Right before `token` or `key`, these name something that opens nothing.
const OPENS_NOTHING: &str = "page next prev previous continuation pagination paging cursor sync delta resume skip \
    starting forward backward sequence scroll csrf xsrf csrfmiddleware authenticity forgery antiforgery form \
    requestverification request idempotency idempotence idempotent cancellation lock lease change concurrency \
    correlation dedup dedupe deduplication cache sort partition row range hash foreign such shard object blob \
    file bucket project issue tag lookup index unique group item record entity node message translation trace \
    parameter site pub host gpg pgp hot mon socket instrumentation recv fencing restore image asset etag design color component style variant layer kms verify flag";
/// Right before `key`, these name a secret.
const OPENS_SOMETHING: &str = "api access secret private priv license licence master encryption enc signing sign unseal \
    recovery seed root admin app auth account shared preshared refresh stream subscription session jwt hmac aes client \
    consumer service write deploy integration webhook security activation application functions pass cipher";
/// Anywhere in a label, these say that the value is derived from a secret, or is a fact about one.
const DERIVED: &str = "hashed encrypted crypted digest checksum sha md fingerprint thumbprint cipher ciphertext \
    sealed masked public publishable anon example sample dummy fake mock";
/// After the telling word, these leave the label's meaning as it is.
const NEUTRAL: &str = "value stdin val string str text data plain plaintext raw base b hex old new prod production staging \
    live dev local v confirmation confirm primary secondary bytes";
/// After the telling word, these name another thing.
const OTHER_THING: &str = "hash accessor tenant account subscription client owner user mint contract program uuid guid \
    kid etag commit revision serial nonce error message cert certificate chars charset alphabet characters";
/// Before `password`, these make the label a part of a form or a program.
const NOT_A_SETTING: &str = "show hide toggle forgot forgotten reset change enter invalid wrong incorrect missing \
    is has use require requires ask prompt label icon error msg get validate check no weak strong render";

/// Only these are joined to a short telling word, as in `dbpass`, but not in `bypass` or `monkey`.
const JOINED: &str = "api app auth access secret private priv master account license enc encryption signing session \
    subscription shared preshared pass db ssh store key keystore truststore srcstore deststore require admin root user \
    smtp mail my sql mysql redis ftp bind http basic o";

/// The name that a position lies in: `spring.datasource.password`, `X-Api-Key`.
pub(super) fn name_around(text: &[u8], at: usize) -> Range<usize> {
    let (mut start, end) = (run_back(text, at, LONGEST, is_name_byte), run(text, at, LONGEST, is_name_byte));
    // What is left of an escape, and Java's `-Dname=value`.
    start += match (byte_before(text, start), &text[start..end]) {
        (b'\\', [b'n' | b'r' | b't', ..]) => 1,
        (b'\\', [b'u', b'0', b'0', ..]) => 5,
        (b'%', [b'0'..=b'7', ..]) | (_, [b'-', b'D', ..]) => 2,
        _ => 0,
    };
    start = run(&text[..end], start.min(end), LONGEST, |byte| b"-.".contains(&byte));
    start..run_back(text, end, end - start, |byte| byte == b'.')
}

impl Label {
    pub fn is_option(&self, text: &[u8]) -> bool {
        let start = self.span.start;
        byte_before(text, start) == b'-' && !byte_before(text, start - 1).is_ascii_alphanumeric()
    }

    pub fn at(text: &[u8], mut span: Range<usize>) -> Option<Self> {
        // In prose a label has several words: `API key`, `page token`.
        let is_short =
            is_any(&text[span.clone()], "key keys token phrase") || text[span.clone()] == *b"password";
        if is_short && byte_before(text, span.start) == b' ' {
            let start = run_back(text, span.start - 1, LONGEST, |byte| byte.is_ascii_alphabetic());
            if [OPENS_SOMETHING, "primary secondary", OPENS_NOTHING, DERIVED]
                .iter()
                .any(|list| is_any(&text[start..span.start - 1], list))
            {
                span.start = start;
            }
        }
        // Helm's `checksum/secret`.
        if text[..span.start].ends_with(b"checksum/") {
            return None;
        }
        Some(Self { says: says_remembered(&text[span.clone()])?, span })
    }
}

/// The same as [`says`], which is slow. Most labels come many times, in one text and in the next.
fn says_remembered(label: &[u8]) -> Option<Says> {
    type Answers = HashMap<Box<[u8]>, Option<Says>, BuildHasherDefault<DefaultHasher>>;
    thread_local!(static ANSWERS: RefCell<Answers> = RefCell::default());
    if label.len() > LONGEST {
        return None;
    }
    ANSWERS.with_borrow_mut(|answers| {
        if answers.len() >= MOST_REMEMBERED {
            answers.clear();
        }
        answers.get(label).copied().unwrap_or_else(|| *answers.entry(label.into()).or_insert(says(label)))
    })
}

pub(super) fn says(label: &[u8]) -> Option<Says> {
    let name = str::from_utf8(label).ok().filter(|name| name.len() <= LONGEST && !name.ends_with('-'))?;
    if is_any(label, "sig code appid") || ends_in_any(label, "signature").is_some() {
        return Some(Says::InQuery);
    }
    let words: Vec<&[u8]> = words(label).map(|word| &label[word]).collect();
    let (index, says, ending) = words.iter().enumerate().rev().find_map(|(index, word)| {
        ENDINGS.iter().find_map(|(says, endings)| Some((index, *says, ends_in_any(word, endings)?)))
    })?;
    let (joined, rest) = (&words[index][..words[index].len() - ending.len()], &words[index + 1..]);
    let qualifier = if joined.is_empty() && index > 0 { words[index - 1] } else { joined };
    let is_about_secret = has_word(label, DERIVED) && !is_any(ending.as_bytes(), "secret password");
    let is_cipher_key = ending == "key" && is_any(qualifier, "cipher");
    let is_derived = (!is_cipher_key && (is_about_secret || is_any(qualifier, DERIVED)))
        || rest.iter().any(|word| is_any(word, DERIVED));
    let is_small = words[index][joined.len()].is_ascii_lowercase();
    let is_part_of_word = is_any(ending.as_bytes(), "pin pat sid phrase cred auth")
        || (is_small && is_any(ending.as_bytes(), "pass key keys"));
    if is_derived
        || ends_in_any(joined, "by com").is_some()
        || (name.len() >= 32 && !name.contains(['_', '.', '-']) && is_drawn(name))
        || is_public(name, "")
        || (is_part_of_word && !joined.is_empty() && !is_any(joined, JOINED))
    {
        return None;
    }
    let is_variable = !label.iter().any(u8::is_ascii_lowercase);
    let says = match ending {
        "token" | "tokens" | "key" | "keys" if is_any(qualifier, OPENS_NOTHING) => return None,
        "token" if name.ends_with("RequestVerificationToken") || name == "ClientToken" => return None,
        // A variable is named after its service: `STRIPE_KEY`.
        "key" | "keys" if !is_any(qualifier, OPENS_SOMETHING) && (qualifier.is_empty() || !is_variable) => {
            Says::Vague
        }
        _ if is_any(qualifier, "get read load fetch") => Says::Vague,
        "secret" => Says::Shared,
        // Redis's command.
        "auth" if name == "AUTH" => Says::Shared,
        "seed" if is_any(qualifier, "otp totp wallet") => Says::Secret,
        // Laravel's CSRF field, and git's id of a GPG key.
        _ if name == "_token" || name == "signingkey" => return None,
        "salt" if qualifier.is_empty() => return None,
        "salt" => Says::Secret,
        "phrase" if !is_any(qualifier, "pass seed recovery secret") => return None,
        // A test runner's verdict.
        "pass" if name == "PASS" => Says::Vague,
        _ if says == Says::Password && is_any(qualifier, NOT_A_SETTING) => Says::Vague,
        _ => says,
    };
    // Vault's `secret_id` is the password of a role, and Consul's `SecretID` a token.
    if rest.iter().all(|word| is_any(word, NEUTRAL))
        || name.to_ascii_lowercase().ends_with("secret_id")
        || name == "SecretID"
    {
        return Some(says);
    }
    // `TOKEN_GITHUB` and `passwords.admin`, but not `token.rs` or `TOKEN_TTL`.
    let is_file = name.rsplit_once('.').is_some_and(|(_, extension)| extension.len() <= 4);
    (!is_file && key_says_secret(name) && !rest.iter().any(|word| is_any(word, OTHER_THING)))
        .then_some(if is_variable { says } else { Says::Vague })
}

/// The label as a mask can hold it. What looks random may be part of a secret.
pub(super) fn mask_name(label: &[u8]) -> String {
    let label = String::from_utf8_lossy(label).replace(' ', "_");
    let name = label.trim_start_matches(['-', '.']);
    let is_plain =
        (1..=LONGEST_NAME).contains(&name.len()) && name.is_ascii() && name.bytes().all(is_name_byte);
    if is_plain && !is_drawn(name) { name } else { "secret" }.to_owned()
}

fn is_drawn(name: &str) -> bool {
    name.contains(|letter: char| letter.is_ascii_digit()) && looks_random(name)
}

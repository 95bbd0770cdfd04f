//! Puts users' text into a message or a command so that it stays text.

use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, fs};

const NAME: &str = "cc-redact";

/// Spells out control characters, which could fake a line or drive a terminal.
pub fn printable(text: &str) -> String {
    let is_hidden = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_hidden(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}

/// One word of a POSIX shell command, quoted where it needs it. A leading `~/` stays the home.
pub fn shell_word(text: &str) -> String {
    if let Some(inside) = text.strip_prefix("~/").filter(|inside| !inside.starts_with('~')) {
        return format!("~/{}", shell_word(inside));
    }
    let is_plain = !text.is_empty()
        && text.chars().all(|letter| letter.is_alphanumeric() || "_-./:@%+,".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// How the agent's shell can call this program: by name where the PATH leads here, else by path.
pub fn program() -> String {
    let Ok(own) = env::current_exe() else { return NAME.to_owned() };
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path).map(|folder| folder.join(NAME)).find(|file| file.exists());
    match is_bundled()
        || found.is_some_and(|file| file == own || fs::canonicalize(file).is_ok_and(|real| real == own))
    {
        true => NAME.to_owned(),
        false => shell_word(&own.to_string_lossy()),
    }
}

/// Whether this is the copy that a release's plugin brings. The plugin puts a launcher on the PATH of the agent's shell.
pub(crate) fn is_bundled() -> bool {
    env::current_exe()
        .is_ok_and(|own| own.ancestors().nth(2).is_some_and(|folder| folder.ends_with("bundled")))
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first ten items, and how many more there are.
pub fn listed(items: &[impl AsRef<str>], separator: &str) -> String {
    const MOST: usize = 10;
    let named: Vec<&str> = items.iter().take(MOST).map(AsRef::as_ref).collect();
    let more = items.len().checked_sub(MOST + 1).map(|beyond| format!(" and {} more", beyond + 1));
    named.join(separator) + &more.unwrap_or_default()
}

/// `2026-11-02T09:30:00Z`. A time that can't be written so becomes the nearest that can.
pub fn date(time: SystemTime) -> String {
    const END_OF_YEAR_9999: Duration = Duration::from_secs(253_402_300_799);
    humantime::format_rfc3339_seconds(time.clamp(UNIX_EPOCH, UNIX_EPOCH + END_OF_YEAR_9999)).to_string()
}

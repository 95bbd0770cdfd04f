//! What a `set` or an `unset` makes of a file's bytes. The commands save that, and the hook only looks at it.

use anyhow::Result;
use cc_redact_redactors::write::{Key, Typing};

use super::file::encode_like;
use super::value::ValueSource;
use super::{SecretFile, carried, mistakes, refuse};
use crate::app::git;
use crate::app::message::{listed, printable};
use crate::app::secrets::Scope;
use crate::app::store::files::LARGEST_FILE;

pub struct Changed {
    pub bytes: Vec<u8>,
    /// What was done, in words: `Added PORT to .env (line 4)`.
    pub summary: String,
    pub warnings: Vec<String>,
}

/// `before` is empty for a missing file. With `as_text`, the old value's type isn't kept.
pub fn set(
    scope: &Scope,
    file: &SecretFile,
    before: &[u8],
    key: &str,
    source: &ValueSource,
    as_text: bool,
) -> Result<Changed> {
    if matches!(source, ValueSource::Generated | ValueSource::Copied { .. }) && git::is_tracked(&file.real) {
        return refuse(format!(
            "use a file that git ignores, or have the person untrack this one: git tracks {}, so the secret would be committed.",
            file.name
        ));
    }
    let text = file.decode(before)?;
    let (document, key) = (file.parse(&text)?, Key::parse(key).map_err(|refusal| file.refused(refusal))?);
    let value = source.value(scope, file, &document)?;
    let typing = if as_text { Typing::Text } else { value.typing };
    let written = document.set(&key, value.text.expose(), typing).map_err(|refusal| file.refused(refusal))?;
    let bytes = encode_like(before, &written.text);
    if bytes.len() as u64 > LARGEST_FILE {
        return refuse(format!("{} would be over the limit of {} MB.", file.name, LARGEST_FILE >> 20));
    }
    carried::check(scope, file, &key, &value, &written.text)?;
    let mut warnings: Vec<String> = written.caveat.map(str::to_owned).into_iter().collect();
    if mistakes::has_unescaped_password(value.text.expose()) {
        warnings.push("the URL's password has a character that must be percent-encoded there".to_owned());
    }
    if matches!(source, ValueSource::Entered(_)) {
        warnings.extend(carried::exposure(scope, file, &key, &written.text)?);
    }
    let (name, place) = place(file, &written.text, &key)?;
    let is_new = document.find(&key).is_empty();
    let summary = if is_new { format!("Added {name} to {place}") } else { format!("Set {name} in {place}") };
    Ok(Changed { bytes, summary, warnings })
}

pub fn unset(file: &SecretFile, before: &[u8], key: &str, line: Option<usize>) -> Result<Changed> {
    let text = file.decode(before)?;
    let removed = Key::parse(key).map_err(|refusal| file.refused(refusal))?;
    let after = file.parse(&text)?.unset(&removed, line).map_err(|refusal| file.refused(refusal))?;
    let summary = format!("Removed {} from {}", printable(key), file.name);
    Ok(Changed { bytes: encode_like(before, &after), summary, warnings: Vec::new() })
}

/// The key as the file spells it, and `.env (lines 2, 7)`.
fn place(file: &SecretFile, text: &str, key: &Key) -> Result<(String, String)> {
    const MOST_LINES: usize = 10;
    let document = file.parse(text)?;
    let found = document.find(key);
    let lines: Vec<String> =
        found.iter().take(MOST_LINES).map(|(_, entry)| document.line_of(entry).to_string()).collect();
    let name = found.first().map(|(_, entry)| printable(&entry.key.to_string())).unwrap_or_default();
    Ok((
        name,
        format!("{} (line{} {})", file.name, if lines.len() > 1 { "s" } else { "" }, listed(&lines, ", ")),
    ))
}

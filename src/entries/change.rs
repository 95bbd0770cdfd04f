//! What a `set` or an `unset` makes of a file's bytes. The commands save that, and the hook only looks at it.

use anyhow::Result;
use cc_redact_redactors::Format;
use cc_redact_redactors::write::{Document, Key, Typing, Written, references};

use super::file::encode_like;
use super::value::{Value, ValueSource};
use super::{Refused, SecretFile, carried, mistakes, refuse};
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

/// How the values of a `set` are stored.
#[derive(Clone, Copy, Default)]
pub struct Storing {
    /// The old value's type isn't kept.
    pub as_text: bool,
    /// `${NAME}` is a reference.
    pub expands: bool,
}

impl Storing {
    /// Takes the word if it is one of these options. The parser misses those that follow a third `KEY=VALUE`.
    pub fn take(&mut self, word: &str) -> bool {
        match word {
            "--string" => self.as_text = true,
            "--expand" => self.expands = true,
            _ => return false,
        }
        true
    }
}

/// Sets all the keys or none. `before` is empty for a missing file, and is what each mask refers to.
pub fn set(
    scope: &Scope,
    file: &SecretFile,
    before: &[u8],
    entries: &[(&str, &ValueSource)],
    storing: Storing,
) -> Result<Changed> {
    let is_secret =
        |source: &ValueSource| matches!(source, ValueSource::Generated | ValueSource::Copied { .. });
    if entries.iter().any(|(_, source)| is_secret(source)) && git::is_tracked(&file.real) {
        return refuse(format!(
            "use a file that git ignores, or have the person untrack this one: git tracks {}, so the secret would be committed.",
            file.name
        ));
    }
    let original = file.decode(before)?;
    let document = file.parse(&original)?;
    // A refusal names no key, since a misplaced value may stand there.
    let numbered = |index: usize, error: anyhow::Error| match error.downcast_ref::<Refused>() {
        Some(reason) if entries.len() > 1 => {
            Refused(format!("{reason} That is entry {}, and none is set.", index + 1)).into()
        }
        _ => error,
    };
    let (mut text, mut values, mut warnings) = (original.clone(), Vec::new(), Vec::new());
    for (index, &(key, source)) in entries.iter().enumerate() {
        let step = || {
            let key = Key::parse(key).map_err(|refusal| file.refused(refusal))?;
            let value = source.value(scope, file, &document)?;
            Ok((write(file, &text, &key, source, &value, storing)?, key, value))
        };
        let (written, key, value) = step().map_err(|error| numbered(index, error))?;
        warnings.extend(written.caveat.map(str::to_owned));
        values.push((key, source, value));
        text = written.text;
    }
    let bytes = encode_like(before, &text);
    if bytes.len() as u64 > LARGEST_FILE {
        return refuse(format!("{} would be over the limit of {} MB.", file.name, LARGEST_FILE >> 20));
    }
    let (after, mut summary) = (file.parse(&text)?, Vec::new());
    for (index, (key, source, value)) in values.iter().enumerate() {
        carried::check(scope, file, key, value, &text).map_err(|error| numbered(index, error))?;
        if mistakes::has_unescaped_password(value.text.expose()) {
            warnings.push("the URL's password has a character that must be percent-encoded there".to_owned());
        }
        if matches!(source, ValueSource::Entered(_)) {
            warnings.extend(carried::exposure(scope, file, key, &text)?);
        }
        if storing.expands && file.format == Format::Env && refers_ahead(&after, key, value) {
            warnings.push(
                "a variable that it refers to isn't set above it, so that must come from the environment. If it is set below, `unset` this key and set it again, which puts it last"
                    .to_owned(),
            );
        }
        let (name, place) = place(file, &after, key);
        let is_new = document.find(key).is_empty();
        summary.push(if is_new {
            format!("Added {name} to {place}")
        } else {
            format!("Set {name} in {place}")
        });
    }
    warnings.dedup();
    Ok(Changed { bytes, summary: summary.join(".\n"), warnings })
}

fn write(
    file: &SecretFile,
    text: &str,
    key: &Key,
    source: &ValueSource,
    value: &Value,
    storing: Storing,
) -> Result<Written> {
    let (document, new) = (file.parse(text)?, value.text.expose());
    let has_new_dollar = matches!(source, ValueSource::Given(given) if given.expose().matches('$').count() < new.matches('$').count());
    if storing.expands && has_new_dollar {
        return refuse("write the secret's variable as `${NAME}` in place of its mask: `--expand` could alter this secret.".to_owned());
    }
    let typing = if storing.as_text { Typing::Text } else { value.typing };
    let set = if storing.expands { Document::set_expanding } else { Document::set };
    Ok(set(&document, key, new, typing).map_err(|refusal| file.refused(refusal))?)
}

/// Loaders read an env file from the top.
fn refers_ahead(after: &Document, key: &Key, value: &Value) -> bool {
    let above =
        || after.entries.iter().filter(|entry| !entry.commented).take_while(|entry| !key.is(&entry.key));
    references::names(value.text.expose()).any(|name| above().all(|entry| entry.key.name() != name))
}

pub fn unset(file: &SecretFile, before: &[u8], key: &str, line: Option<usize>) -> Result<Changed> {
    let text = file.decode(before)?;
    let removed = Key::parse(key).map_err(|refusal| file.refused(refusal))?;
    let after = file.parse(&text)?.unset(&removed, line).map_err(|refusal| file.refused(refusal))?;
    let summary = format!("Removed {} from {}", printable(key), file.name);
    Ok(Changed { bytes: encode_like(before, &after), summary, warnings: Vec::new() })
}

/// The key as the file spells it, and `.env (lines 2, 7)`.
fn place(file: &SecretFile, document: &Document, key: &Key) -> (String, String) {
    const MOST_LINES: usize = 10;
    let found = document.find(key);
    let lines: Vec<String> =
        found.iter().take(MOST_LINES).map(|(_, entry)| document.line_of(entry).to_string()).collect();
    let name = found.first().map(|(_, entry)| printable(&entry.key.to_string())).unwrap_or_default();
    (name, format!("{} (line{} {})", file.name, if lines.len() > 1 { "s" } else { "" }, listed(&lines, ", ")))
}

//! Where a new value comes from, and which secrets it carries that the agent hasn't seen.

use std::path::PathBuf;

use anyhow::Result;
use cc_redact_redactors::secretlike::{Evidence, looks_random, secret_parts};
use cc_redact_redactors::write::{Document, Key, Refusal, Typing};
use cc_redact_redactors::{Entry, Kind, Secret};

use super::{Refused, SecretFile, refuse};
use crate::app::message::{printable, program};
use crate::app::paths;
use crate::app::secrets::Scope;
use crate::app::secrets::caught;
use crate::app::secrets::harvest::{mask_name, parts_of};
use crate::app::secrets::mask::marks;
use crate::app::secrets::reveal::Reveal;

const GENERATED_LENGTH: usize = 40;

pub enum ValueSource {
    /// An argument, which may hold masks.
    Given(Secret),
    /// From a pipe or from the person.
    Entered(Secret),
    Generated,
    Copied {
        file: PathBuf,
        key: String,
    },
}

pub(super) struct Value {
    pub text: Secret,
    pub typing: Typing,
    /// The secrets in it, which must stay known.
    pub secrets: Vec<Secret>,
    /// It holds something that views hide.
    pub is_hidden: bool,
}

impl ValueSource {
    /// `FILE:KEY`. Either may hold a colon, so the file is the shortest start that exists.
    pub fn copied(argument: &str, locate: impl Fn(&str) -> PathBuf) -> Option<Self> {
        let splits =
            || argument.match_indices(':').map(|(at, _)| (locate(&argument[..at]), &argument[at + 1..]));
        let (file, key) = splits().find(|(file, _)| file.is_file()).or_else(|| splits().next())?;
        Some(Self::Copied { file, key: key.to_owned() })
    }

    /// `document` is the text of `file`, in which the value will be set.
    pub(super) fn value(&self, scope: &Scope, file: &SecretFile, document: &Document) -> Result<Value> {
        match self {
            Self::Given(text) => with_masks_filled(scope, file, document, text.expose()),
            Self::Entered(text) => {
                refuse_placeholders(text.expose())?;
                Ok(Value {
                    text: text.clone(),
                    typing: Typing::KeepOrText,
                    secrets: Vec::new(),
                    is_hidden: false,
                })
            }
            Self::Generated => {
                let text = generate()?;
                Ok(Value { secrets: vec![text.clone()], text, typing: Typing::KeepOrText, is_hidden: true })
            }
            Self::Copied { file: path, key } => copy(scope, &SecretFile::at(scope.policy, path)?, key),
        }
    }
}

fn with_masks_filled(scope: &Scope, file: &SecretFile, document: &Document, given: &str) -> Result<Value> {
    let (mut text, mut secrets, mut is_hidden, mut done) = (String::new(), Vec::new(), false, 0);
    for mark in marks::find(given).filter(|mark| !mark.name.is_empty()) {
        refuse_placeholders(&given[done..mark.span.start])?;
        let (entry, secret) = match behind_mask(file, document, mark.name) {
            Ok((entry, secret)) => (Some(entry), secret),
            Err(refusal) => (None, caught::value_of(scope.policy, mark.name).ok_or(refusal)?),
        };
        is_hidden |= entry.is_none_or(|entry| !is_shown(scope, file, entry));
        text.extend([&given[done..mark.span.start], secret.expose()]);
        secrets.push(secret);
        done = mark.span.end;
    }
    refuse_placeholders(&given[done..])?;
    let typing = if secrets.is_empty() { Typing::KeepOrGuess } else { Typing::KeepOrText };
    secrets.retain(|_| is_hidden);
    Ok(Value { text: Secret::new(text + &given[done..]), typing, secrets, is_hidden })
}

fn refuse_placeholders(text: &str) -> Result<()> {
    let tight: String = text.split_whitespace().collect::<String>().to_uppercase();
    if ["{REDACTED", "[REDACTED", "<REDACTED"].iter().any(|opening| tight.contains(opening)) {
        return refuse(
            "give the real value, or use `--generate` or `--from FILE:KEY`: this one holds a placeholder, which would be \
             saved as plain text. Only a mask in the VALUE argument, {{REDACTED:KEY}}, stands for that key's secret."
                .to_owned(),
        );
    }
    Ok(())
}

/// The one live entry that a mask names, and its one secret.
fn behind_mask<'a>(file: &SecretFile, document: &'a Document, name: &str) -> Result<(&'a Entry, Secret)> {
    let file_name = paths::file_name(&file.path);
    let live =
        || document.entries.iter().enumerate().filter(|(_, entry)| !entry.commented && !entry.key.is_empty());
    let is_named = |entry: &Entry| mask_name(&entry.key, &file_name) == name || entry.key.to_string() == name;
    let mut named: Vec<_> = live().filter(|(_, entry)| is_named(entry)).collect();
    if named.is_empty() {
        named = live().filter(|(_, entry)| entry.key.name() == name).collect();
    }
    let fault = match named[..] {
        [] => "has no live entry of that name",
        [(index, entry)] => match &secrets_of(document, index, file.evidence())[..] {
            [secret] => return Ok((entry, secret.clone())),
            [] => "has no secret under that name",
            _ => "has more than one secret under that name",
        },
        _ => "has more than one entry of that name",
    };
    refuse(format!(
        "copy a whole value with `{} set FILE KEY --from FILE:KEY`, or name the entry by its full path in the mask. The mask of \
         {} can't be filled in: {} {fault}.",
        program(),
        printable(name),
        file.name
    ))
}

/// The different secrets in an entry's value, without those that lie inside another.
pub(super) fn secrets_of(document: &Document, index: usize, evidence: Evidence) -> Vec<Secret> {
    let (entry, previous) =
        (&document.entries[index], index.checked_sub(1).map(|before| &document.entries[before]));
    let value = document.value_of(entry).unwrap_or_else(|| entry.value.clone());
    let (mut secrets, mut done) = (Vec::new(), 0);
    for (reading, part) in
        parts_of(entry, previous, evidence).filter(|(reading, _)| *reading == value.expose())
    {
        if part.span.end > done {
            done = part.span.end;
            secrets.push(Secret::new(&reading[part.span]));
        }
    }
    secrets.dedup();
    secrets
}

fn copy(scope: &Scope, source: &SecretFile, key: &str) -> Result<Value> {
    let Some(bytes) = source.read()? else {
        return refuse(format!("give `--from` a file that exists: {} doesn't.", source.name));
    };
    let text = source.decode(&bytes)?;
    let document = source.parse(&text)?;
    let found = document.find(&Key::parse(key).map_err(|refusal| source.refused(refusal))?);
    let &(index, entry) = found.last().ok_or_else(|| source.refused(Refusal::Missing))?;
    let unfit = |fault: &str| {
        Refused(format!("copy another entry, or ask the person: the key in {} {fault}.", source.name))
    };
    if found.iter().any(|(_, other)| other.value != entry.value) {
        return Err(unfit("has more than one value").into());
    }
    let text = document.value_of(entry).ok_or_else(|| unfit("is built from other variables"))?;
    if text.expose().is_empty() {
        return Err(unfit("is empty").into());
    }
    refuse_placeholders(text.expose())?;
    let is_shown = is_shown(scope, source, entry);
    let secrets = if is_shown { Vec::new() } else { secrets_of(&document, index, source.evidence()) };
    let typing = if entry.kind == Kind::Text { Typing::KeepOrText } else { Typing::KeepOrGuess };
    Ok(Value { text, typing, is_hidden: !is_shown && (source.is_protected || !secrets.is_empty()), secrets })
}

pub(super) fn is_shown(scope: &Scope, file: &SecretFile, entry: &Entry) -> bool {
    Reveal::for_file(scope.policy, &file.path).shows(scope, entry)
}

/// Drawn again in the rare case that it wouldn't be taken for a secret.
fn generate() -> Result<Secret> {
    loop {
        let mut bytes = [0; 512];
        getrandom::fill(&mut bytes)?;
        let letters = bytes.into_iter().filter(u8::is_ascii_alphanumeric).map(char::from);
        let text: String = letters.take(GENERATED_LENGTH).collect();
        let counts = looks_random(&text) && !secret_parts("", &text, Evidence::Randomness).is_empty();
        if text.len() == GENERATED_LENGTH && text.starts_with(char::is_alphabetic) && counts {
            return Ok(Secret::new(text));
        }
    }
}

//! A `secrets.yaml` that only describes secrets, as a Helm template or a CI workflow does, is watched.

use std::path::Path;

use cc_redact_redactors::labels::find_labelled;
use cc_redact_redactors::secretlike::{Evidence, Strength, find_tokens, is_secret_word, secret_parts};
use cc_redact_redactors::{Entry, Format, scan};

use super::{Policy, Protection, Standing};
use crate::app::store::files;
use crate::app::{git, names, paths};

/// In a manifest or a workflow, the keys whose value names a secret or pins an action.
const NAMING_KEYS: &str = "key secretKey remoteKey uses";
const MANIFEST_MARKS: [&str; 3] = ["apiVersion:", "kind:", "jobs:"];

impl Policy {
    /// Whether a file that its name would protect is tracked, and holds no secret as it is now.
    pub(crate) fn is_open_manifest(&self, path: &Path) -> bool {
        has_the_name(path)
            && matches!(self.standing(path), Standing::Protected(Protection { line: None, .. }))
            && !path.is_symlink()
            && files::read_text(path).is_ok_and(|text| only_describes_secrets(path, &text))
            && git::is_tracked(path)
    }
}

fn has_the_name(path: &Path) -> bool {
    names::is_in(&["secrets.yaml secrets.yml"], &paths::file_name(path).to_lowercase())
}

/// Each value is judged as strictly as in any protected file.
pub fn only_describes_secrets(path: &Path, text: &str) -> bool {
    let Some(filled) = has_the_name(path).then(|| without_actions(text)).flatten() else { return false };
    let Ok(scanned) = scan(Format::Yaml, &filled) else { return false };
    let is_manifest = MANIFEST_MARKS.iter().any(|mark| text.lines().any(|line| line.starts_with(mark)));
    let is_harmless = |entry: &Entry| {
        let key = entry.key.name();
        let names_one = is_manifest && names::is_in(&[NAMING_KEYS], key);
        entry.readings().all(|value| {
            let is_name = |strength| {
                names_one
                    && (key == "uses" || strength != Strength::Random && !value.contains(char::is_numeric))
            };
            secret_parts(key, value, Evidence::Randomness).iter().all(|part| is_name(part.strength))
        })
    };
    scanned.entries.iter().all(is_harmless)
        && find_labelled(text.as_bytes()).is_empty()
        && find_tokens(text.as_bytes()).is_empty()
}

/// The text with a plain reference for each `{{ action }}` of a template. `None` if an action spells out a secret.
fn without_actions(text: &str) -> Option<String> {
    let mut pieces = text.split("{{");
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let (action, rest) = piece.split_once("}}")?;
        let mut literals = action.split(['"', '`']).skip(1).step_by(2);
        if action.trim_start_matches(['-', ' ']).starts_with('"') || literals.any(is_secret_word) {
            return None;
        }
        // One that starts its line is control flow, and one after a `$` is a workflow's.
        let starts_line = filled.rsplit('\n').next()?.trim().is_empty();
        filled.extend([
            if starts_line {
                ""
            } else if filled.ends_with('$') {
                "{VALUE}"
            } else {
                "${VALUE}"
            },
            rest,
        ]);
    }
    Some(filled)
}

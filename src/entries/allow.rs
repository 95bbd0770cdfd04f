//! Corrects a wrong guess by writing the project's settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cc_redact_redactors::scan;
use toml_edit::{Array, value};

use super::file::encode_like;
use super::refuse;
use crate::app::message::{listed, printable};
use crate::app::paths;
use crate::app::places::{PATTERNS_FILE, SETTINGS_FILE};
use crate::app::policy::{Pattern, Policy, Standing, edit_settings, format_of, walk};
use crate::app::secrets::harvest::mask_name;
use crate::app::secrets::mask::marks;
use crate::app::secrets::{Known, Scope, caught, keys_by_file};
use crate::app::store::files;

/// Returns what was done, and how to take it back.
pub fn allow(policy: &Policy, subject: &str) -> Result<String> {
    let subject = marks::find(subject).next().map_or(subject, |mark| mark.name);
    let path = policy.places.absolute(subject);
    let keys = keys_behind(policy, subject);
    if keys.is_empty()
        && (path.is_file() || subject.contains(['/', '\\']) || policy.protection(&path).is_some())
    {
        return allow_file(policy, &path);
    }
    let keys = if keys.is_empty() { vec![label_behind(policy, subject)?] } else { Vec::from_iter(keys) };
    edit_settings(&policy.places, &policy.places.project.join(SETTINGS_FILE), 0o644, |settings| {
        let list = settings
            .entry("reveal")
            .or_insert(value(Array::new()))
            .as_array_mut()
            .context("`reveal` isn't a list")?;
        let new =
            Vec::from_iter(keys.iter().filter(|key| !list.iter().any(|item| item.as_str() == Some(key))));
        list.extend(new);
        Ok(())
    })?;
    let keys = printable(&listed(&keys, ", "));
    Ok(format!(
        "In this project, a value under {keys} is shown to the agent and stops no commit.\n\
         To take that back, remove {keys} from `reveal` in {SETTINGS_FILE}.\n"
    ))
}

/// The full keys of the secrets that go by this name in the project's protected and watched files.
fn keys_behind(policy: &Policy, name: &str) -> BTreeSet<String> {
    let survey = walk::survey(policy, &policy.places.project);
    let mut keys = BTreeSet::new();
    for file in survey.protected.iter().chain(&survey.watched) {
        let text = files::read_text(file).unwrap_or_default();
        let entries = format_of(file).and_then(|format| scan(format, &text).ok()).unwrap_or_default().entries;
        let live = entries.iter().filter(|entry| !entry.commented && !entry.key.is_empty());
        let named = live.filter(|entry| entry.key.to_string() == name || mask_name(&entry.key, "") == name);
        keys.extend(named.map(|entry| entry.key.to_string()));
    }
    keys
}

/// The label of a secret that no key of those files holds.
fn label_behind(policy: &Policy, name: &str) -> Result<String> {
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter)) {
        return refuse("give a NAME as its mask spells it, or a FILE of this project.".to_owned());
    }
    let scope = Scope::walked(policy);
    if !scope.masker(0).find(name.as_bytes()).is_empty() {
        return refuse("give the NAME in the mask, not the value.".to_owned());
    }
    let holders = Vec::from_iter(
        keys_by_file(policy).into_iter().filter(|(_, keys, _)| keys.iter().any(|key| key == name)),
    );
    let is_known = scope.known().secrets.iter().any(|secret| secret.name == name);
    let is_outside = |(file, ..): &(PathBuf, _, _)| policy.relative(file).is_none();
    let is_not_ours = match holders.is_empty() {
        true => is_known && std::env::var_os(name).is_some(),
        false => holders.iter().all(is_outside),
    };
    match caught::kept(policy).into_iter().find(|secret| secret.name == name) {
        Some(secret) if secret.is_shaped => {
            refuse(format!("{name} has the shape of a provider's token, so it stays masked."))
        }
        Some(secret) => Ok(secret.label),
        None if is_not_ours => refuse(format!(
            "add {name} to `reveal` in {}: it comes from the home or the environment, which a project's settings can't reveal.",
            policy.places.display(&policy.places.user_config())
        )),
        None => Ok(name.to_owned()),
    }
}

fn allow_file(policy: &Policy, path: &Path) -> Result<String> {
    let name = policy.places.display(path);
    let matched =
        policy.protection(path).map_or_else(|| paths::resolve(path), |protection| protection.matched);
    let Some(inside) = policy.relative(&matched) else {
        return refuse(format!("{name} lies outside the project, whose settings can't free it."));
    };
    if !matched.is_file() {
        return refuse(format!("give a FILE that exists, or a NAME from a mask: there is no file {name}."));
    }
    if policy.is_watched_name(&matched) && policy.protection(path).is_none() {
        return refuse(format!(
            "allow the keys of {name} by NAME: the agent can read and edit the file already."
        ));
    }
    let line = format!("!/{}", Pattern::escape(inside));
    let held = Known::dropped(policy, &matched, &files::read_text(&matched).unwrap_or_default(), "");
    let warning = (!held.is_empty())
        .then(|| format!("That includes what looked like secrets: {}.\n", listed(&held, ", ")));
    if !matches!(policy.standing(&matched), Standing::TakenOut { .. }) {
        append_line(&policy.patterns_file(), &line)
            .with_context(|| format!("{PATTERNS_FILE} can't be changed"))?;
    }
    Ok(format!(
        "The agent can read and edit {name}, and its values are no longer taken for secrets.\n{}\
         To take that back, remove the line `{line}` from {PATTERNS_FILE}.\n",
        warning.unwrap_or_default()
    ))
}

fn append_line(file: &Path, line: &str) -> std::io::Result<()> {
    let mut bytes = files::empty_if_missing(files::read(file))?;
    let text = files::decode(&bytes);
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    // The old bytes stay as they are, even where they aren't valid text.
    let bom = encode_like(&bytes, "").len();
    let added = encode_like(&bytes, &format!("{start}{line}{newline}"));
    bytes.extend(&added[bom..]);
    files::write_atomic(file, &bytes, 0o644)
}

//! Redirects the read of a protected file to its view, and that of a large one to a masked copy.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use super::{Verdict, advice, large};
use crate::app::event::{Caller, Outcome};
use crate::app::message::program;
use crate::app::places::Places;
use crate::app::policy::Protection;
use crate::app::secrets::Scope;
use crate::app::secrets::view::{View, ViewError};
use crate::app::store::views::Views;
use crate::app::{outgoing, paths};

/// `lines` are those that will be read, counted from 0.
pub fn judge(scope: &Scope, caller: &Caller, path: &Path, lines: &Range<usize>) -> Outcome {
    let places = &scope.policy.places;
    if Views::new(places, caller.session.as_deref()).holds(path) {
        return Outcome::default();
    }
    if let Some(protection) = scope.policy.protection(path) {
        return show_view(scope, caller, path, &protection);
    }
    let Some((copy, names)) = large::masked_copy(scope, path, lines) else { return Outcome::default() };
    let note =
        format!("cc-redact: this is {} with its secrets masked. Edit it by that path.", places.display(path));
    redirect(places, caller, path, copy.as_bytes(), note).and(outgoing::announce(scope, caller, names))
}

fn show_view(scope: &Scope, caller: &Caller, path: &Path, protection: &Protection) -> Outcome {
    let (policy, places) = (scope.policy, &scope.policy.places);
    match View::of(scope, path, protection.format) {
        Ok(view) => redirect(places, caller, path, view.text.as_bytes(), note(places, path, &view)),
        // The client's own message for these is the better one.
        Err(ViewError::Unreadable(error))
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory) =>
        {
            Outcome::default()
        }
        Err(error) => Verdict::Deny(format!(
            "cc-redact: {} is protected and {error}. Use it by its path without reading it, or ask the person.\n{}",
            places.display(path),
            advice::how_to_free(policy, protection)
        ))
        .into(),
    }
}

fn redirect(places: &Places, caller: &Caller, path: &Path, copy: &[u8], note: String) -> Outcome {
    match Views::new(places, caller.session.as_deref()).write(caller.call.as_deref(), path, copy) {
        Ok(to) => {
            let real = paths::resolve(path);
            let needs_no_prompt = real.starts_with(&places.launch) || (places.client.is_saved_output)(places, &real);
            Outcome { notes: vec![note], ..Verdict::Redirect { to, needs_no_prompt }.into() }
        }
        Err(error) => Verdict::Deny(format!(
            "cc-redact: run `{} view {}` instead, as no redacted copy can be written to the temp folder ({error}).",
            program(),
            advice::path_word(places, path)
        ))
        .into(),
    }
}

fn note(places: &Places, path: &Path, view: &View) -> String {
    let outline =
        view.outline.map(|line| format!(" The file doesn't parse (line {line}), so only its keys show."));
    format!(
        "cc-redact: this is a redacted view of {}. {{{{REDACTED}}}} stands for a value, and 0, false and 1970-01-01 \
         are placeholders too. An empty value is really empty.{} {}",
        places.display(path),
        outline.unwrap_or_default(),
        advice::keys_and_set(places, path)
    )
}

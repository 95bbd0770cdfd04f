//! Redirects the read of a protected file to its view, and that of a large one to a masked copy.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use super::{advice, large};
use crate::app::event::Caller;
use crate::app::message::program;
use crate::app::outcome::{Outcome, Redirect, grounds};
use crate::app::places::Places;
use crate::app::policy::Protection;
use crate::app::secrets::Scope;
use crate::app::secrets::view::{View, ViewError};
use crate::app::store::session::Session;
use crate::app::store::views::Views;
use crate::app::{outgoing, paths};

/// Clients cut a longer reason.
const MOST_QUOTED: usize = 8000;

/// `lines` are those that will be read, counted from 0.
pub fn judge(scope: &Scope, caller: &Caller, path: &Path, lines: &Range<usize>) -> Outcome {
    let places = &scope.policy.places;
    if Views::new(places, caller.session.as_deref()).holds(path) {
        return Outcome::default();
    }
    if let Some(protection) = scope.policy.protection(path) {
        return show_view(scope, caller, path, &protection, lines);
    }
    let session = Session::new(places, caller.session.as_deref());
    let copy = caller.can.redirect.then(|| large::masked_copy(scope, &session, path, lines));
    let Some((copy, names)) = copy.flatten() else { return Outcome::default() };
    let note =
        format!("cc-redact: this is {} with its secrets masked. Edit it by that path.", places.display(path));
    redirect(places, caller, path, copy.as_bytes(), note).and(outgoing::announce(scope, caller, names))
}

fn show_view(
    scope: &Scope,
    caller: &Caller,
    path: &Path,
    protection: &Protection,
    lines: &Range<usize>,
) -> Outcome {
    let places = &scope.policy.places;
    match View::of(scope, path, protection.format) {
        Ok(view) if !caller.can.redirect => {
            Outcome::objecting([grounds::VIEW.at(path).because(quoted(places, path, &view, lines))])
        }
        Ok(view) => redirect(
            places,
            caller,
            path,
            view.text.as_bytes(),
            format!("cc-redact: {}", note(places, path, &view)),
        ),
        // There is nothing to hide, and the client words this error better than we would.
        Err(ViewError::Unreadable(error))
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory
            ) =>
        {
            Outcome::default()
        }
        Err(error) => Outcome::objecting([grounds::NO_VIEW.at(path).because(error)]),
    }
}

fn redirect(places: &Places, caller: &Caller, path: &Path, copy: &[u8], note: String) -> Outcome {
    match Views::new(places, caller.session.as_deref()).write(caller.call.as_deref(), path, copy) {
        Ok(to) => {
            let real = paths::resolve(path);
            let needs_no_prompt =
                real.starts_with(&places.launch) || (places.client.is_saved_output)(places, &real);
            Outcome {
                notes: vec![note],
                redirect: Some(Redirect { to, needs_no_prompt }),
                ..Outcome::default()
            }
        }
        Err(error) => {
            let cause = format!("no redacted copy can be written to the temp folder ({error})");
            Outcome::objecting([grounds::NO_REDIRECT.at(path).because(cause)])
        }
    }
}

/// The note and the lines of the view that were asked for, as many as a refusal holds.
fn quoted(places: &Places, path: &Path, view: &View, lines: &Range<usize>) -> String {
    let asked: String = view.text.split_inclusive('\n').take(lines.end).skip(lines.start).collect();
    let (shown, rest) = asked.split_at(asked.floor_char_boundary(MOST_QUOTED));
    let more = (!rest.is_empty()).then(|| {
        format!("\n[cut here. `{} view {}` prints it all]", program(), advice::path_word(places, path))
    });
    format!("{}\n\n{shown}{}", note(places, path, view), more.unwrap_or_default())
}

fn note(places: &Places, path: &Path, view: &View) -> String {
    let outline =
        view.outline.map(|line| format!(" The file doesn't parse (line {line}), so only its keys show."));
    format!(
        "this is a redacted view of {}. {{{{REDACTED}}}} stands for a value, and 0, false and 1970-01-01 \
         are placeholders too. An empty value is really empty.{} {}",
        places.display(path),
        outline.unwrap_or_default(),
        advice::keys_and_set(places, path)
    )
}

//! A session's opening is its system prompt and all that the client attaches to the first prompt.
//!
//! Where a program drives the session, that prompt follows the start at once. So its walk is made ahead, while the client
//! is still starting. The texts of earlier openings are checked ahead too, since most of them come again.

use std::time::Duration;

use crate::app::event::Caller;
use crate::app::outcome::Outcome;
use crate::app::policy::Policy;
use crate::app::secrets::Scope;
use crate::app::store::openings::Openings;
use crate::app::store::session::Session;

/// How long the work ahead counts. As in the mod's opening.js.
const FRESH_FOR: Duration = Duration::from_millis(500);
const WALKED: &str = "the walk ahead of the first prompt";

/// Follows the walk ahead. Of the earlier texts, those that hold a secret by now are forgotten.
pub fn check_ahead(policy: &Policy, caller: &Caller) -> Outcome {
    let session = Session::new(&policy.places, caller.session.as_deref());
    session.note_time(WALKED);
    let mut openings = Openings::load(&policy.places);
    let texts = Vec::from_iter(openings.texts.iter().map(String::as_str));
    let scope = Scope::new(policy, Vec::new()).showing(&texts);
    let mut found = scope.findings_in(&session, &texts).into_iter();
    openings.texts.retain(|_| found.next().is_some_and(|findings| findings.is_empty()));
    openings.save();
    Outcome { clean: openings.texts, ..Outcome::default() }
}

/// True for one prompt at most.
pub fn take_walk(policy: &Policy, caller: &Caller) -> bool {
    let session = Session::new(&policy.places, caller.session.as_deref());
    let age = session.time_of(WALKED).and_then(|time| time.elapsed().ok());
    session.forget(WALKED);
    age.is_some_and(|age| age < FRESH_FOR)
}

/// Keeps the recurring texts in which nothing was masked for the next start.
pub fn remember(policy: &Policy, caller: &Caller, texts: &[String], masked: &Outcome) {
    if caller.recurring.is_empty() {
        return;
    }
    let clean = caller.recurring.iter().filter(|&at| masked.changed.iter().all(|(index, _)| index != at));
    let mut openings = Openings::load(&policy.places);
    clean.filter_map(|&at| texts.get(at)).for_each(|text| openings.add(text));
    openings.save();
}

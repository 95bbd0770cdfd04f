//! Makes the backups that an event calls for, and says when a secret has vanished.

use std::path::PathBuf;

use super::set::files_changed_by;
use crate::app::entries::keep::{self, sandbox};
use crate::app::event::{Caller, Event, ToolCall};
use crate::app::outcome::Outcome;
use crate::app::policy::Policy;
use crate::app::store::session::Session;
use crate::app::{outgoing, shell};

const TOPIC: &str = "a problem with the backups";

/// It comes after all that adds to the list of secret files, and before a call is judged or its output masked.
pub fn keep(policy: &Policy, caller: &Caller, event: &Event) -> Outcome {
    if caller.is_trial {
        return Outcome::default();
    }
    let mut report = match event {
        Event::SessionStart => keep::back_up_at_start(policy),
        // After a redirect, the client names the view and no longer the file.
        Event::Before(call) => keep::back_up_naming(
            policy,
            call.paths().into_iter().map(|path| policy.places.absolute(path)).collect(),
        ),
        Event::After { call: ToolCall::Command { line }, .. } => {
            sandbox::end_changes(policy, &changed_in(policy, line));
            keep::back_up(policy)
        }
        _ => keep::back_up(policy),
    };
    let remembers = || {
        let session = Session::new(&policy.places, caller.session.as_deref());
        !session.is_first(TOPIC) || session.has_had(TOPIC)
    };
    // Where nothing can be stored, "once" would be at every call.
    if !report.problems.is_empty() && !matches!(event, Event::SessionStart) && !remembers() {
        report.problems.clear();
    }
    let vanished =
        report.vanished.iter().map(|vanished| format!("cc-redact: {}", vanished.message(&policy.places)));
    let lines: Vec<String> = vanished.collect();
    Outcome { notes: lines.clone(), lines, ..Outcome::default() }.and(outgoing::tell_once(
        policy,
        caller,
        report.problems,
    ))
}

/// For a command line that is about to run.
pub fn prepare(policy: &Policy, caller: &Caller, script: &shell::Script) {
    if !caller.is_trial {
        sandbox::expect_changes(policy, &files_changed_by(policy, script));
    }
}

/// Few lines run one of our commands, and the others aren't parsed.
fn changed_in(policy: &Policy, line: &str) -> Vec<PathBuf> {
    let has_verb =
        line.split(|letter: char| !letter.is_alphabetic()).any(|word| shell::listed(super::set::VERBS, word));
    let script = has_verb.then(|| shell::parse(line, &policy.places.cwd, &policy.places.home).ok()).flatten();
    script.map(|script| files_changed_by(policy, &script)).unwrap_or_default()
}

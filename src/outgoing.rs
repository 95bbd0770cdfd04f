//! Masks the texts on their way to the model, and says what must be said about it once.

use crate::app::event::Caller;
use crate::app::message::{listed, program};
use crate::app::outcome::Outcome;
use crate::app::policy::Policy;
use crate::app::secrets::Scope;
use crate::app::secrets::caught::{self, Masked, SHORTEST_TEXT};
use crate::app::store::session::Session;

pub fn mask(scope: &Scope, caller: &Caller, texts: &[String]) -> Outcome {
    if !caller.can.replace_output {
        return Outcome::default();
    }
    let Masked { changed, names } =
        scope.mask(&Session::new(&scope.policy.places, caller.session.as_deref()), texts);
    let is_short = texts.iter().all(|text| text.len() < SHORTEST_TEXT);
    let shortfalls = if is_short { &[] } else { scope.known().shortfalls.as_slice() };
    Outcome { changed, ..announce(scope, caller, names) }.and(tell_once(
        scope.policy,
        caller,
        shortfalls.to_vec(),
    ))
}

/// Tells the person of each key the first time that it is masked, and the model once what a mask is.
pub fn announce(scope: &Scope, caller: &Caller, mut names: Vec<String>) -> Outcome {
    let session = Session::new(&scope.policy.places, caller.session.as_deref());
    names.sort_unstable();
    names.dedup();
    let masked = names.iter().map(|name| scope.hide(name)).collect();
    names.retain(|name| session.is_first(&format!("masked {name}")));
    let mut outcome = Outcome { masked, ..Outcome::default() };
    if !names.is_empty() {
        outcome.lines.push(format!(
            "cc-redact: kept {} from the model. For a wrong guess: cc-redact allow NAME",
            listed(&names, ", ")
        ));
        outcome.notes.extend(session.is_first("what a mask is").then(|| {
            format!(
                "cc-redact: {{{{REDACTED:KEY}}}} stands for a secret that is hidden from you. The real value is intact, \
                 and programs get it as usual. Never write a mask into a file or a command: edit beside it, or refer to \
                 the variable. `{} keys` tells what the values are like.",
                program()
            )
        }));
        let has_caught = caught::kept(scope.policy).iter().any(|secret| names.contains(&secret.name));
        outcome.notes.extend((has_caught && session.is_first("how to use a caught secret")).then(|| {
            format!(
                "cc-redact: a secret that was pasted or printed is kept for a day under its mask's NAME. Give it to a \
                 command as \"$({cc} use NAME)\", or save it with `{cc} set FILE KEY '{{{{REDACTED:NAME}}}}'`.",
                cc = program()
            )
        }));
    }
    outcome
}

/// The lines that the person hasn't had in this session.
pub fn tell_once(policy: &Policy, caller: &Caller, lines: Vec<String>) -> Outcome {
    match lines.is_empty() {
        true => Outcome::default(),
        false => tell_once_in(&Session::new(&policy.places, caller.session.as_deref()), lines),
    }
}

pub fn tell_once_in(session: &Session, lines: Vec<String>) -> Outcome {
    let is_new = |line: &String| session.is_first(line);
    Outcome {
        lines: lines.into_iter().filter(is_new).map(|line| format!("cc-redact: {line}")).collect(),
        ..Outcome::default()
    }
}

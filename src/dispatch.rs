//! Event in, outcome out: which layer handles what.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::event::{Event, Origin, Outcome};
use crate::guard::{self, Verdict};
use crate::policy::Policy;
use crate::store::session::Session;
use crate::store::views::Views;

/// A panic counts as a failure to check, and what wasn't checked doesn't go through.
pub fn dispatch(policy: &Policy, origin: &Origin, event: &Event) -> Outcome {
    catch_unwind(AssertUnwindSafe(|| route(policy, origin, event).and(report_problems(policy, origin))))
        .unwrap_or_else(|_| unchecked(event))
}

fn route(policy: &Policy, origin: &Origin, event: &Event) -> Outcome {
    let places = &policy.places;
    let views = || Views::new(places, origin.session.as_deref());
    match event {
        Event::Read { path, .. } | Event::Mention { path } => {
            return guard::read::judge(policy, origin, &places.absolute(path));
        }
        Event::Search { path, glob } => {
            return guard::search::judge(
                policy,
                &places.absolute(path.as_deref().unwrap_or(".")),
                glob.as_deref(),
            )
            .into();
        }
        Event::Edit { path, change } => {
            return guard::edit::judge(policy, &places.absolute(path), change).into();
        }
        Event::Finished { path: Some(path), .. } => views().remove(&places.absolute(path)),
        Event::SessionStart => {
            views().sweep();
            Session::new(places, origin.session.as_deref()).sweep();
        }
        Event::TurnEnd => views().sweep_turn(),
        Event::SessionEnd => views().sweep_session(),
        _ => {}
    }
    Outcome::default()
}

fn report_problems(policy: &Policy, origin: &Origin) -> Outcome {
    let is_new = |problem: &String| Session::new(&policy.places, origin.session.as_deref()).is_first(problem);
    let lines =
        policy.problems().into_iter().filter(is_new).map(|problem| format!("cc-redact: {problem}")).collect();
    Outcome { lines, ..Outcome::default() }
}

fn unchecked(event: &Event) -> Outcome {
    const FAULT: &str =
        "cc-redact: try another way, or tell the person: a fault in cc-redact kept it from checking this.";
    match event {
        Event::Finished { output: texts, .. } | Event::Outgoing { texts } => {
            let long = texts.iter().enumerate().filter(|(_, text)| text.len() >= 8);
            Outcome {
                changed: long.map(|(index, _)| (index, FAULT.to_owned())).collect(),
                ..Outcome::default()
            }
        }
        Event::Read { .. }
        | Event::Mention { .. }
        | Event::Search { .. }
        | Event::Edit { .. }
        | Event::Command { .. } => Verdict::Deny(FAULT.to_owned()).into(),
        _ => Outcome::default(),
    }
}

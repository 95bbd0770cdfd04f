//! Event in, outcome out: which layer handles what.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::app::event::{Caller, Event, Outcome};
use crate::app::guard::{
    Verdict, {self},
};
use crate::app::policy::Policy;
use crate::app::secrets::{
    Scope, {self},
};
use crate::app::store::session::Session;
use crate::app::store::views::Views;
use crate::app::{env_sync, outgoing, shell};

/// A mention attaches the file from its start.
const MENTIONED_LINES: std::ops::Range<usize> = 0..usize::MAX;

/// A panic counts as a failure to check, and what wasn't checked doesn't go through.
pub fn dispatch(policy: &Policy, caller: &Caller, event: &Event) -> Outcome {
    let answer = || route(policy, caller, event).and(outgoing::tell_once(policy, caller, policy.problems()));
    catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|_| unchecked(event))
}

fn route(policy: &Policy, caller: &Caller, event: &Event) -> Outcome {
    let places = &policy.places;
    let on_file = |path: &str, judge: &dyn Fn(&Scope, &Path) -> Outcome| {
        let path = places.absolute(path);
        judge(&Scope::new(policy, vec![path.clone()]), &path)
    };
    let views = || Views::new(places, caller.session.as_deref());
    let sync = || env_sync::Hooks::new(policy, caller);
    match event {
        Event::Read { path, lines } => {
            on_file(path, &|scope, path| guard::read::judge(scope, caller, path, lines))
        }
        Event::Mention { path } => {
            on_file(path, &|scope, path| guard::read::judge(scope, caller, path, &MENTIONED_LINES))
        }
        Event::Search { path, glob } => {
            guard::search::judge(policy, &places.absolute(path.as_deref().unwrap_or(".")), glob.as_deref())
                .into()
        }
        Event::Edit { path, change } => {
            on_file(path, &|scope, path| guard::edit::judge(scope, path, change).into())
        }
        Event::EditAttempt { path, change } => {
            on_file(path, &|scope, path| guard::edit::judge_attempt(scope, path, change).into())
        }
        Event::Command { line } => before_command(policy, caller, line),
        Event::Finished { path, command, output } => {
            let synced = command.as_ref().map(|line| sync().after_command(line)).unwrap_or_default();
            after_call(policy, caller, path.as_deref(), command.as_deref(), output).and(synced)
        }
        Event::Outgoing { texts } => outgoing::mask(&Scope::new(policy, Vec::new()), caller, texts),
        Event::Prompt { mentions } => {
            let outcome = walk(policy, caller).and(outgoing::guard_prompt(policy, caller, mentions));
            // A refused prompt would take the reminder with it.
            if outcome.verdict == Verdict::Pass { outcome.and(sync().prompt()) } else { outcome }
        }
        Event::SessionStart => {
            views().sweep();
            Session::new(places, caller.session.as_deref()).sweep();
            walk(policy, caller).and(outgoing::tell_once(policy, caller, guard::commands::problems(policy)))
        }
        Event::TurnEnd => {
            views().sweep_turn();
            sync().turn_end()
        }
        Event::SessionEnd => {
            views().sweep_session();
            Outcome::default()
        }
    }
}

fn before_command(policy: &Policy, caller: &Caller, line: &str) -> Outcome {
    let script = match shell::parse(line, &policy.places.cwd, &policy.places.home) {
        Ok(script) => script,
        Err(limit) => return Verdict::Deny(limit.to_string()).into(),
    };
    let scope = guard::commands::scope(policy, line, &script);
    Outcome::from(guard::commands::judge(&scope, &script).stricter(guard::set::judge(&scope, &script)))
        .and(env_sync::Hooks::new(policy, caller).before_command(line, &scope, &script))
}

fn after_call(
    policy: &Policy,
    caller: &Caller,
    path: Option<&str>,
    command: Option<&str>,
    output: &[String],
) -> Outcome {
    let mut named = command.map(|command| secrets::named_in_command(policy, command)).unwrap_or_default();
    if let Some(path) = path.map(|path| policy.places.absolute(path)) {
        Views::new(&policy.places, caller.session.as_deref()).remove(&path);
        named.push(path);
    }
    // A failing command's output is masked by a later call, which isn't told what the command named.
    secrets::remember(policy, &named);
    outgoing::mask(&Scope::new(policy, named), caller, output)
}

fn walk(policy: &Policy, caller: &Caller) -> Outcome {
    outgoing::tell_once(policy, caller, secrets::refresh(policy).into_iter().collect())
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

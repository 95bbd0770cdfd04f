//! Event in, outcome out: which layer handles what. The hook and `explain` both come through here.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::app::event::{Caller, Event, FileChange, Prompt, ToolCall};
use crate::app::guard::wording;
use crate::app::outcome::{Outcome, grounds};
use crate::app::policy::{Level, Policy};
use crate::app::secrets::{self, Scope};
use crate::app::store::session::Session;
use crate::app::store::views::Views;
use crate::app::{env_sync, guard, opening, outgoing, shell};

/// A mention attaches the file from its start.
const MENTIONED_LINES: std::ops::Range<usize> = 0..usize::MAX;

/// A panic counts as a failure to check, and what wasn't checked doesn't go through.
pub fn dispatch(policy: &Policy, caller: &Caller, event: &Event) -> Outcome {
    let answer = || route(policy, caller, event).and(outgoing::tell_once(policy, caller, policy.problems()));
    catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|_| unchecked(policy, caller, event))
}

fn route(policy: &Policy, caller: &Caller, event: &Event) -> Outcome {
    let views = || Views::new(&policy.places, caller.session.as_deref());
    let sync = || env_sync::Hooks::new(policy, caller);
    let keep = || guard::backups::keep(policy, caller, event);
    match event {
        Event::Before(call) => keep().and(before_call(policy, caller, call)),
        Event::After { call, output } => after_call(policy, caller, call, output, keep),
        Event::Attempt(FileChange { path, change }) => {
            Outcome::objecting(guard::edit::judge_attempt(policy, &policy.places.absolute(path), change))
        }
        Event::Mention { path } => {
            on_file(policy, path, |scope, path| guard::read::judge(scope, caller, path, &MENTIONED_LINES))
        }
        Event::Outgoing { texts } => {
            let outcome = outgoing::mask(&Scope::new(policy, Vec::new()).showing(texts), caller, texts);
            opening::remember(policy, caller, texts, &outcome);
            outcome
        }
        Event::Prompt(prompt) => {
            let walked =
                if opening::take_walk(policy, caller) { Outcome::default() } else { walk(policy, caller) };
            let outcome = walked.and(keep()).and(guard::prompt::judge(policy, caller, prompt));
            // A refused prompt would take the reminder with it.
            if outcome.level() == Level::Off { outcome.and(sync().prompt()) } else { outcome }
        }
        Event::SessionStart => {
            views().sweep();
            Session::new(&policy.places, caller.session.as_deref()).sweep();
            let rules = guard::commands::notice(policy).into_iter().chain(guard::commands::problems(policy));
            // The first prompt follows at once, and has its own walk.
            let walked = if caller.is_unattended { Outcome::default() } else { walk(policy, caller) };
            walked.and(keep()).and(outgoing::tell_once(policy, caller, rules.collect()))
        }
        Event::BeforeOpening => walk(policy, caller).and(opening::check_ahead(policy, caller)),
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

fn before_call(policy: &Policy, caller: &Caller, call: &ToolCall) -> Outcome {
    match call {
        ToolCall::Read { path, lines } => {
            on_file(policy, path, |scope, path| guard::read::judge(scope, caller, path, lines))
        }
        ToolCall::Search { paths, glob } => {
            let paths = paths.iter().map(String::as_str).chain(paths.is_empty().then_some("."));
            let judge = |path| guard::search::judge(policy, &policy.places.absolute(path), glob.as_deref());
            guard::excerpt::attach(policy, Outcome::objecting(paths.filter_map(judge)), |_| true)
        }
        ToolCall::Change(files) => Outcome::objecting(files.iter().flat_map(|file| {
            on_file(policy, &file.path, |scope, path| {
                if !caller.is_trial {
                    guard::commands::made::note(
                        &Session::new(&policy.places, caller.session.as_deref()),
                        path,
                    );
                }
                guard::edit::judge(scope, path, &file.change)
            })
        })),
        ToolCall::Command { line } => before_command(policy, caller, line),
        ToolCall::Send { paths } => {
            Outcome::objecting(paths.iter().filter_map(|path| on_file(policy, path, guard::send::judge)))
        }
        ToolCall::Other { .. } => Outcome::default(),
    }
}

fn on_file<T>(policy: &Policy, path: &str, judge: impl FnOnce(&Scope, &Path) -> T) -> T {
    let path = policy.places.absolute(path);
    judge(&Scope::new(policy, vec![path.clone()]), &path)
}

fn before_command(policy: &Policy, caller: &Caller, line: &str) -> Outcome {
    let script = match shell::parse(line, &policy.places.cwd, &policy.places.home) {
        Ok(script) => script,
        Err(limit) => return Outcome::objecting([guard::commands::past_limit(limit)]),
    };
    let scope = guard::commands::scope(policy, line, &script);
    let mut objections = guard::commands::judge_call(&scope, caller, &script);
    objections.extend(guard::set::judge(&scope, &script));
    objections.extend(guard::sync_switch::judge(policy, line, &script, &objections));
    let outcome = Outcome::objecting(objections)
        .and(env_sync::Hooks::new(policy, caller).before_command(line, &script));
    if outcome.level() < Level::Deny {
        guard::backups::prepare(policy, caller, &script);
    }
    let outcome =
        guard::excerpt::attach(policy, outcome, |line| guard::commands::is_searched_for(&script, line));
    Outcome {
        needs_no_approval: guard::harmless::needs_no_approval(&policy.places, line, &script),
        ..outcome
    }
}

fn after_call(
    policy: &Policy,
    caller: &Caller,
    call: &ToolCall,
    output: &[String],
    keep: impl Fn() -> Outcome,
) -> Outcome {
    let mut named = Vec::from_iter(call.paths().into_iter().map(|path| policy.places.absolute(path)));
    named.iter().for_each(|path| Views::new(&policy.places, caller.session.as_deref()).remove(path));
    let (mut synced, mut command) = (Outcome::default(), Cow::default());
    if let ToolCall::Command { line } = call {
        command = shell::powershell::with_plain_calls(line, &policy.places.cwd, &policy.places.home);
        named.extend(secrets::named_in_command(policy, &command));
        guard::commands::made::note_end(&Session::new(&policy.places, caller.session.as_deref()), &named);
        synced = env_sync::Hooks::new(policy, caller).after_command(line);
    }
    // A failing command's output is masked by a later call, which isn't told what the command named.
    secrets::remember(policy, &named);
    keep()
        .and(outgoing::mask(&Scope::new(policy, named).after(&command).showing(output), caller, output))
        .and(synced)
}

fn walk(policy: &Policy, caller: &Caller) -> Outcome {
    outgoing::tell_once(policy, caller, secrets::refresh(policy).into_iter().collect())
}

fn unchecked(policy: &Policy, caller: &Caller, event: &Event) -> Outcome {
    let fault = grounds::FAULT.because("");
    match event {
        Event::After { output: texts, .. } | Event::Outgoing { texts } => {
            let long = texts.iter().enumerate().filter(|(_, text)| text.len() >= 8);
            let changed = long.map(|(index, _)| (index, wording::reason(policy, caller.words, &fault)));
            Outcome { changed: changed.collect(), ..Outcome::default() }
        }
        Event::Before(_) | Event::Mention { .. } | Event::Prompt(Prompt { text: Some(_), .. }) => {
            Outcome::objecting([fault])
        }
        _ => Outcome::default(),
    }
}

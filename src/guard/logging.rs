//! Turns an outcome into entries of the log. They name rules, keys and paths, and never a value or a command.

use std::path::Path;
use std::time::SystemTime;

use crate::app::event::{Caller, Event, ToolCall};
use crate::app::message::date;
use crate::app::outcome::Outcome;
use crate::app::policy::{Kept, Level, Policy};
use crate::app::secrets::Scope;
use crate::app::store::log::{self, Action, Entry};

/// With these, one call can't push much else out of the log.
const MOST_ENTRIES: usize = 200;
const LONGEST_TEXT: usize = 300;

/// A log that can't be written must not stop the agent's work, so this never fails. The proxy has no `event`.
pub fn record(policy: &Policy, caller: &Caller, event: Option<&Event>, outcome: &Outcome) {
    let (level, viewed) = (outcome.level(), event.and_then(|event| viewed(event, outcome)));
    if (level == Level::Off && viewed.is_none() && outcome.masked.is_empty()) || !policy.keeps(Kept::Log) {
        return;
    }
    let places = &policy.places;
    let scope = Scope::new(
        policy,
        outcome.objections.iter().filter_map(|objection| objection.path.clone()).collect(),
    );
    let shown =
        |path: &Path| scope.hide(&path.strip_prefix(&places.project).unwrap_or(path).to_string_lossy());
    let short = |text: &str| text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned();
    let entry = |action, rule: &str, key: Option<String>, path: Option<String>| Entry {
        time: date(SystemTime::now()),
        agent: caller.agent.to_owned(),
        project: places.project.to_string_lossy().into_owned(),
        session: caller.session.as_deref().map(short),
        call: caller.call.as_deref().map(short),
        action,
        rule: rule.to_owned(),
        key: key.as_deref().map(short),
        path: path.as_deref().map(short),
    };
    let verdict = if level == Level::Ask && caller.can.ask { Action::Asked } else { Action::Refused };
    let deciding =
        outcome.objections.iter().filter(|objection| level != Level::Off && objection.grounds.level == level);
    let objections = deciding.map(|objection| {
        let key = objection.key.as_deref().map(|key| scope.hide(key));
        entry(verdict, objection.grounds.rule, key, objection.path.as_deref().map(shown))
    });
    let view = viewed.map(|path| entry(Action::Viewed, "read", None, Some(shown(&places.absolute(path)))));
    let masks = outcome.masked.iter().map(|name| entry(Action::Masked, "secret", Some(name.clone()), None));
    log::append(places, &Vec::from_iter(objections.chain(view).chain(masks).take(MOST_ENTRIES))).ok();
}

/// The file in whose place the agent reads a view. A masked copy is told by its masks.
fn viewed<'a>(event: &'a Event, outcome: &Outcome) -> Option<&'a str> {
    let (Event::Before(ToolCall::Read { path, .. }) | Event::Mention { path }) = event else { return None };
    (outcome.redirect.is_some() && outcome.masked.is_empty()).then_some(path)
}

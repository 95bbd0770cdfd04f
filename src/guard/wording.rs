//! Puts objections into an agent's words. No other code words a refusal or a question.

use super::advice;
use crate::app::event::{Caller, Words};
use crate::app::message::{printable, program};
use crate::app::outcome::{Objection, Outcome, Redirect};
use crate::app::policy::{Level, Policy};

/// What the client is to do with a call.
pub enum Verdict {
    Pass,
    Redirect(Redirect),
    Ask(String),
    Deny(String),
}

const CANNOT_ASK: &str = "Nobody can be asked here. The person can do this themselves, or change the rule.";

/// The strictest objection decides. A question lists every reason, since one answer approves them all.
pub fn verdict(policy: &Policy, caller: &Caller, outcome: &mut Outcome) -> Verdict {
    let level = outcome.level();
    let strictest = outcome.objections.iter().filter(|objection| objection.grounds.level == level);
    let mut reasons = strictest.map(|objection| reason(policy, caller.words, objection));
    match level {
        Level::Off => outcome.redirect.take().map_or(Verdict::Pass, Verdict::Redirect),
        Level::Ask if caller.can.ask => Verdict::Ask(Vec::from_iter(reasons).join("\n")),
        Level::Ask => Verdict::Deny(Vec::from_iter(reasons.chain([CANNOT_ASK.to_owned()])).join("\n")),
        Level::Deny => Verdict::Deny(reasons.next().unwrap_or_default() + &outcome.attachment),
    }
}

pub fn reason(policy: &Policy, words: &Words, objection: &Objection) -> String {
    let text = fill(objection.grounds.says, policy, words, objection);
    match objection.family {
        Some(_) => format!("{text}\n(cc-redact rule {})", objection.grounds.rule),
        None => text,
    }
}

/// Goes through the template once, so that braces in a path or a key stay text.
fn fill(template: &str, policy: &Policy, words: &Words, objection: &Objection) -> String {
    let mut pieces = template.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let filled = piece
            .split_once('}')
            .and_then(|(name, rest)| Some(value(name, policy, words, objection)? + rest));
        text + &filled.unwrap_or_else(|| format!("{{{piece}"))
    })
}

fn value(name: &str, policy: &Policy, words: &Words, objection: &Objection) -> Option<String> {
    let (places, path) = (&policy.places, objection.path.as_deref());
    let nested = |template| fill(template, policy, words, objection);
    Some(match name {
        "way_out" => nested(objection.grounds.way_out),
        "detail" => objection.detail.clone(),
        "key" => printable(objection.key.as_ref()?),
        "path" => places.display(path?),
        "path_word" => advice::path_word(places, path?),
        "keys_and_set" => advice::keys_and_set(places, path?),
        "how_to_free" => advice::how_to_free(policy, &policy.protection(path?)?),
        "cc" => program(),
        "read" => nested(words.read),
        "read_tool" => nested(words.read_tool),
        "edit" => words.edit.into(),
        "write_tool" => words.write_tool.into(),
        "old_text" => words.old_text.into(),
        "new_text" => words.new_text.into(),
        "sync_command" => nested(words.sync_command),
        "plugin" => words.plugin.into(),
        _ => return None,
    })
}

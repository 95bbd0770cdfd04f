//! What goes with a prompt is masked where the client allows that. Elsewhere a secret in it stops the turn.

use std::path::PathBuf;

use cc_redact_redactors::labels::Sureness;

use crate::app::event::{Caller, Prompt};
use crate::app::message::program;
use crate::app::outcome::{Objection, Outcome, grounds};
use crate::app::outgoing::{self, tell_once};
use crate::app::policy::Policy;
use crate::app::secrets::Scope;
use crate::app::secrets::mask::Basis;
use crate::app::store::files;
use crate::app::store::session::Session;

pub fn judge(policy: &Policy, caller: &Caller, prompt: &Prompt) -> Outcome {
    let mut outcome = judge_mentions(policy, caller, &prompt.mentions);
    let texts = prompt.text.as_slice();
    let scope = Scope::new(policy, Vec::new()).showing(texts);
    outcome.objections.extend(judge_instructions(policy, &prompt.instructions));
    if !caller.can.replace_output {
        let key = texts.first().and_then(|text| secret_in(&scope, text, |_| true));
        outcome.objections.extend(key.map(|key| grounds::PROMPT.because("").with_key(key)));
    }
    if outcome.objections.is_empty() { outcome.and(outgoing::mask(&scope, caller, texts)) } else { outcome }
}

/// With nothing of ours inside the client, a mention's content would pass by every hook.
fn judge_mentions(policy: &Policy, caller: &Caller, mentions: &[String]) -> Outcome {
    if caller.sees_all_text {
        return Outcome::default();
    }
    let is_protected = |path: &PathBuf| path.is_file() && policy.protection(path).is_some();
    if let Some(path) = mentions.iter().map(|mention| policy.places.absolute(mention)).find(is_protected) {
        return Outcome::objecting([grounds::MENTION.at(&path)]);
    }
    let (plugin, routes) = (caller.words.plugin, caller.words.open_routes);
    let line = || {
        format!("{plugin} isn't running, so secrets aren't masked {routes}. `{} status` says why.", program())
    };
    tell_once(policy, caller, Vec::from_iter((!routes.is_empty()).then(line)))
}

/// This stops every turn until the file is changed, so a mere word after a label isn't enough.
pub fn judge_instructions(policy: &Policy, instructions: &[PathBuf]) -> Option<Objection> {
    let is_sure = |basis| !matches!(basis, Basis::Weak | Basis::Label(Sureness::Chosen));
    instructions.iter().find_map(|file| {
        if policy.protection(file).is_some() {
            return Some(grounds::IMPORT.at(file));
        }
        let key = secret_in(&Scope::new(policy, vec![file.clone()]), &files::read_text(file).ok()?, is_sure)?;
        Some(grounds::INSTRUCTIONS.at(file).with_key(key))
    })
}

fn secret_in(scope: &Scope, text: &str, counts: fn(Basis) -> bool) -> Option<String> {
    let findings = scope.findings_in(&Session::new(&scope.policy.places, None), &[text]);
    findings[0].iter().find(|finding| counts(finding.basis)).map(|finding| finding.name.to_owned())
}

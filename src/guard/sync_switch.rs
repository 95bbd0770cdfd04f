//! Refuses the agent a command that changes env-sync's mode, or turns it on or off.

use crate::app::outcome::{Objection, grounds};
use crate::app::places::SETTINGS_FILE;
use crate::app::policy::{Policy, SyncMode};
use crate::app::shell::{Arg, Call, Script, listed};

const SWITCHES: &str = "on off mode";
/// Programs whose arguments are only text.
const TEXT_TOOLS: &str = "echo printf grep rg git gh cat tee sed";

/// `found` is what the shell rules make of the same line.
pub fn judge(policy: &Policy, line: &str, script: &Script, found: &[Objection]) -> Option<Objection> {
    // Any other write to a settings file only needs approval.
    let mentions = |words: &[&str]| words.iter().any(|word| line.contains(word));
    let lifts_gate = found.iter().any(|objection| objection.grounds.rule == "guard-config")
        && mentions(&["config.toml", SETTINGS_FILE])
        && mentions(&["env-sync", "mode", "note", "enabled"])
        && policy.settings().sync_mode() == SyncMode::Deny;
    (lifts_gate || script.calls.iter().any(changes_settings)).then(|| grounds::SYNC_SWITCH.because(""))
}

/// Whether the call runs our subcommand, under whatever name, or hands the slash command to an agent.
fn changes_settings(call: &Call) -> bool {
    let may_switch = |verb: &Arg| listed(SWITCHES, &verb.text) || verb.known().is_none();
    let switches = |words: &[Arg]| {
        words.iter().find(|word| !word.text.starts_with('-')).is_some_and(may_switch)
            && !words.iter().any(|word| listed("-h --help", &word.text))
    };
    let is_prompted = call.args.iter().chain(call.stdin()).any(|prompt| is_slash_switch(&prompt.text));
    (is_prompted || words_after_env_sync(call).is_some_and(switches)) && !listed(TEXT_TOOLS, &call.program)
}

fn words_after_env_sync(call: &Call) -> Option<&[Arg]> {
    // One unknown word can become several.
    if call.program == "cc-redact" && call.args.first()?.known().is_none() {
        return Some(&call.args);
    }
    let at = call.args.iter().position(|word| word.text == "env-sync")?;
    let starts_us = |before: &Arg| before.text == "--" || before.text.ends_with("cc-redact");
    call.args[..at].last().is_none_or(starts_us).then(|| &call.args[at + 1..])
}

fn is_slash_switch(prompt: &str) -> bool {
    let mut words = prompt.split_whitespace();
    words.next() == Some("/env-sync") && words.next().is_some_and(|verb| listed(SWITCHES, verb))
}

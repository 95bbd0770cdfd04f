//! Every reason to stop a call, but for the shell rules, which have theirs in their own rows.

use super::Grounds;
use crate::app::policy::Level;

const fn deny(rule: &'static str, says: &'static str, way_out: &'static str) -> Grounds {
    Grounds { rule, level: Level::Deny, says, way_out }
}

const fn ask(rule: &'static str, says: &'static str, way_out: &'static str) -> Grounds {
    Grounds { rule, level: Level::Ask, says, way_out }
}

pub const FAULT: Grounds = deny(
    "fault",
    "cc-redact: {way_out}: a fault in cc-redact kept it from checking this.",
    "try another way, or tell the person",
);
pub const LIMIT: Grounds = deny(
    "limit",
    "cc-redact can't check this command: {detail}. {way_out}",
    "Split it into smaller commands, and use {write_tool} for long text.",
);
pub const NO_VIEW: Grounds = deny(
    "read",
    "cc-redact: {path} is protected and {detail}. {way_out}\n{how_to_free}",
    "Use it by its path without reading it, or ask the person.",
);
pub const NO_REDIRECT: Grounds =
    deny("read", "cc-redact: {way_out}, as {detail}.", "run `{cc} view {path_word}` instead");
pub const MENTION: Grounds = deny(
    "mention",
    "cc-redact: {way_out} Without {plugin}, a mention would send the file as it is.",
    "write {path_word} without the @, and the agent will read its redacted view.",
);
pub const VIEW: Grounds = deny("read", "cc-redact: {way_out}: {detail}", "work with the text below");
pub const PROMPT: Grounds = deny(
    "prompt",
    "cc-redact: {way_out} This client can't mask a prompt, so nothing was sent.",
    "take the secret {key} out of your prompt, and name its variable or its file (with no @) instead. `{cc} mask` does \
     that for a text that you pipe through it.",
);
pub const INSTRUCTIONS: Grounds = deny(
    "prompt",
    "cc-redact: {way_out} This client sends that file as it is, so nothing was sent.",
    "take the secret {key} out of {path}, name its variable instead, and send your prompt again.",
);
pub const IMPORT: Grounds = Grounds {
    way_out: "take the @ import of {path}, which is protected, out of your instructions, and send your prompt again.",
    ..INSTRUCTIONS
};
pub const SEARCH: Grounds = deny(
    "search",
    "cc-redact: {way_out} It is protected, and this search would print its values.\n{keys_and_set}",
    "use {read} on {path}, which shows its keys.",
);
pub const EDIT: Grounds = deny(
    "edit",
    "cc-redact: {path} is protected, and an edit could destroy its secrets. {way_out} {how_to_free}",
    "{keys_and_set}",
);
pub const OPAQUE_EDIT: Grounds = Grounds { way_out: "Ask the person to change it.", ..EDIT };
pub const GUARD_EDIT: Grounds = ask(
    "guard-edit",
    "cc-redact: this edit of {path} changes the guard's own configuration. {way_out}",
    "Allow it only if you asked for that.",
);
pub const SECRET_REMOVED: Grounds = ask(
    "edit-removes-secret",
    "cc-redact: this edit removes the secret {key} from {path}, and the agent can't put it back. {way_out}",
    "Allow it only if you have another copy or no longer need it.",
);
pub const MASK_OVER_SECRET: Grounds = deny(
    "mask",
    "cc-redact: {way_out} This would save a mask over the real value of {key} in {path}, and the secret would be lost.",
    "use {edit} on the text beside the mask, and leave the mask out.",
);
pub const MASK_AS_TEXT: Grounds = deny(
    "mask",
    "cc-redact: {way_out} The mask of {key} only stands for the secret, and would be saved as plain text.",
    "read {key} from the environment in {path}, or copy it between secret files with `{cc} set FILE KEY --from FILE:{key}`.",
);
pub const CAUGHT_MASK_AS_TEXT: Grounds = Grounds {
    way_out: "read the value from the environment in {path}, and save it with `{cc} set FILE KEY '{{REDACTED:{key}}}'`.",
    ..MASK_AS_TEXT
};
pub const MASK_UNCHECKED: Grounds = deny(
    "mask",
    "cc-redact: {way_out} {path} is {detail}, so there is no telling whether this would save a mask over a secret.",
    "use {edit} beside the mask, or write the text without it.",
);
pub const MASK_QUOTED: Grounds = deny(
    "mask",
    "cc-redact: edit the text beside the mask, and leave the mask out of {old_text} and {new_text}. {path} holds the real \
     secret where you saw {{REDACTED:…}}, so {old_text} can't match. {way_out}",
    "To take the secret out of the file, write the file without it.",
);
pub const MASK_QUOTED_IN_WATCHED: Grounds = Grounds { way_out: "{keys_and_set}", ..MASK_QUOTED };
pub const SEND_PROTECTED: Grounds = deny(
    "send",
    "cc-redact: {way_out} {path} is protected, and this would send its secrets.",
    "leave that file out, or send a copy made with `{cc} view`.",
);
pub const SEND_SECRET: Grounds = deny(
    "send",
    "cc-redact: {way_out} This would send the secret {key} in {path}. If it is none, `{cc} allow {key}` says so.",
    "leave that file out, or send a copy made with `{cc} mask`.",
);
pub const SEND_TOKEN: Grounds = ask(
    "send",
    "cc-redact: this would send {path}, which holds what looks like a {key}. {way_out}",
    "Allow it only if that is made up, or have a copy made with `{cc} mask` sent.",
);
pub const SET_LOSES: Grounds = ask(
    "set",
    "cc-redact: after this `{detail}`, {path} no longer holds the secret of {key}. {way_out}",
    "Allow it only if that value is to go. A backup is kept, and `cc-redact undo` restores it.",
);
pub const SET_UNSURE: Grounds = ask(
    "set",
    "cc-redact: this command may take a secret out of {detail}, which can't be told in advance. {way_out}",
    "With FILE and KEY written out, only a real loss needs a question. A backup is kept, and `cc-redact undo` restores it.",
);
pub const SYNC_SWITCH: Grounds = deny(
    "env-sync",
    "env-sync: {way_out} To close a finding, add the variable to the template with a placeholder value.",
    "ask the person to run {sync_command}, since only they change its mode or turn it on or off.",
);
/// env-sync's report is the whole message, since it lists the findings.
pub const SYNC_GATE: Grounds = deny("env-sync", "{way_out}", "{detail}");

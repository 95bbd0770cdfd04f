//! With nothing of ours inside the client, a mention's content would pass by every hook.

use std::path::PathBuf;

use crate::app::event::Caller;
use crate::app::message::program;
use crate::app::outcome::{Outcome, grounds};
use crate::app::outgoing::tell_once;
use crate::app::policy::Policy;

pub fn judge(policy: &Policy, caller: &Caller, mentions: &[String]) -> Outcome {
    if caller.sees_all_text {
        return Outcome::default();
    }
    let is_protected = |path: &PathBuf| path.is_file() && policy.protection(path).is_some();
    if let Some(path) = mentions.iter().map(|mention| policy.places.absolute(mention)).find(is_protected) {
        return Outcome::objecting([grounds::MENTION.at(&path)]);
    }
    let (plugin, routes) = (caller.words.plugin, caller.words.open_routes);
    let line = format!(
        "{plugin} isn't running, so secrets aren't masked {routes}. `{} status` says why.",
        program()
    );
    tell_once(policy, caller, vec![line])
}

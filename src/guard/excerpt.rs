//! The view that a refusal carries, so that the agent needs no second call.

use crate::app::outcome::Outcome;
use crate::app::paths;
use crate::app::policy::{Level, Policy};
use crate::app::secrets::Scope;
use crate::app::secrets::view::View;

/// The rules that stop a call from printing a protected file.
const PRINTING: [&str; 2] = ["protected-print", "search"];
/// Clients cut a reason at about 10,000 characters.
const LONGEST: usize = 6000;

/// Adds the lines that `is_wanted` picks from the view, or all of it if there are none. Only the view is searched,
/// so the answer tells nothing about a value.
pub fn attach(policy: &Policy, mut outcome: Outcome, is_wanted: impl Fn(&str) -> bool) -> Outcome {
    let refusal = outcome.objections.iter().find(|objection| objection.grounds.level == Level::Deny);
    let file = refusal
        .filter(|refusal| PRINTING.contains(&refusal.grounds.rule))
        .and_then(|refusal| refusal.path.as_ref());
    // A read of any other file needs the person's approval.
    let Some(file) = file.filter(|file| paths::resolve(file).starts_with(&policy.places.launch)) else {
        return outcome;
    };
    let format = policy.protection(file).and_then(|protection| protection.format);
    let Ok(view) = View::of(&Scope::new(policy, vec![file.clone()]), file, format) else { return outcome };
    let wanted = String::from_iter(view.text.split_inclusive('\n').filter(|line| is_wanted(line)));
    let (what, text) = match wanted.is_empty() || wanted == view.text {
        true => ("view", &view.text),
        false => ("matching lines", &wanted),
    };
    let (name, mut shown) =
        (policy.places.display(file), text[..text.floor_char_boundary(LONGEST)].trim_end().to_owned());
    if text.len() > LONGEST {
        shown.truncate(shown.rfind('\n').unwrap_or(shown.len()));
        shown += &format!("\n[cut after {} of {} lines]", shown.lines().count(), text.lines().count());
    }
    outcome.attachment = format!(
        "\nNothing of this call ran. In its place, the {what} of {name}, with placeholders for the values:\n{shown}"
    );
    outcome
}

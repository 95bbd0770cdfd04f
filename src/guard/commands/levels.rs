//! What the settings make of a rule. A project can tighten any rule, but loosens only its own affairs.

use std::path::Path;

use super::{FAMILIES, Family, Rule};
use crate::app::message::{listed, printable};
use crate::app::paths::resolve;
use crate::app::places::SETTINGS_FILE;
use crate::app::policy::{Layer, Level, Policy};
use crate::app::shell;

/// The families and rules that guard nothing of a project's own. Only the user's config loosens them.
const USERS_OWN: &str = "guard print files-wipe files-permissions files-disk";

/// The level for a harm to `path`, or for one that has no path.
pub fn level(policy: &Policy, family: &Family, rule: &Rule, path: Option<&Path>) -> Level {
    let settings = policy.settings();
    let users = settings.user.rule(rule.id, family.name).unwrap_or(rule.level);
    let both = settings.rule(rule.id, family.name).unwrap_or(rule.level);
    let is_inside =
        |path: &Path| shell::is_known(path) && resolve(path).starts_with(resolve(&policy.places.project));
    if both >= users || (!is_users_own(family, rule) && path.is_none_or(is_inside)) { both } else { users }
}

/// The level of a rule by its id, for a tool that does what the rule is about.
pub fn level_of(policy: &Policy, id: &str, path: &Path) -> Option<Level> {
    named(id).next().map(|(family, rule)| level(policy, family, rule, Some(path)))
}

fn is_users_own(family: &Family, rule: &Rule) -> bool {
    shell::listed(USERS_OWN, family.name) || shell::listed(USERS_OWN, rule.id)
}

fn named(name: &str) -> impl Iterator<Item = (&'static Family, &'static Rule)> {
    let all = FAMILIES.iter().flat_map(|family| family.rules.iter().map(move |rule| (family, rule)));
    all.filter(move |(family, rule)| family.name == name || rule.id == name)
}

/// What one settings file really loosens, such as `rule git` or `rule send (only asks)`.
pub fn loosened(policy: &Policy, layer: &Layer) -> Vec<String> {
    let takes_effect = |(name, set): &&(String, Level)| {
        named(name).any(|(family, rule)| {
            *set < rule.level
                && layer.rule(rule.id, family.name) == Some(*set)
                && level(policy, family, rule, None) == *set
        })
    };
    let spell = |(name, set): &(String, Level)| {
        format!("rule {name}{}", if *set == Level::Ask { " (only asks)" } else { "" })
    };
    layer.rules.iter().filter(takes_effect).map(spell).collect()
}

/// A line for the person about what the project turns off.
pub fn notice(policy: &Policy) -> Option<String> {
    let items = Some(loosened(policy, &policy.settings().project)).filter(|items| !items.is_empty())?;
    Some(format!(
        "{SETTINGS_FILE} turns off {}. Paths outside this project stay guarded.",
        listed(&items, ", ")
    ))
}

/// A line for the person about each name under `[rules]` that is skipped.
pub fn problems(policy: &Policy) -> Vec<String> {
    let settings = policy.settings();
    let names = settings.user.rules.iter().chain(&settings.project.rules).map(|(name, _)| name);
    let unknown = names.filter(|name| named(name).next().is_none()).map(|name| {
        format!("`{}` under [rules] is no rule's id or family, so it is skipped.", printable(name))
    });
    let is_overruled = |(name, set): &&(String, Level)| {
        named(name).all(|(family, rule)| is_users_own(family, rule))
            && named(name).any(|(family, rule)| *set < rule.level.min(level(policy, family, rule, None)))
    };
    let overruled = Vec::from_iter(settings.project.rules.iter().filter(is_overruled).map(|(name, _)| name));
    let stay_on = (!overruled.is_empty()).then(|| {
        format!("{SETTINGS_FILE} can't loosen `{}`. Only your own config can.", listed(&overruled, "`, `"))
    });
    unknown.chain(stay_on).collect()
}

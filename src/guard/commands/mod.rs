//! The shell rules: which of a command line's calls would destroy work or expose a secret.

mod appends;
mod case;
mod content;
mod copies;
mod effects;
mod filters;
mod flow;
mod form;
mod loss;
mod pattern;
mod repository;
mod rule;
mod rules;
mod search;
mod sql;
mod transfers;
mod twins;
mod watched;

use case::{Case, Line};
pub use rule::{Family, Rule};
pub use rules::FAMILIES;

use crate::app::message::printable;
use crate::app::outcome::{Grounds, Objection, grounds};
use crate::app::policy::{Level, Policy};
use crate::app::secrets::{self, Scope};
use crate::app::shell::{Git, Limit, Script};

// TODO: tests/layers.rs names what is left to move out of this folder and `shell`.
pub fn past_limit(limit: Limit) -> Objection {
    // A slow disk or a huge repository is no fault of the command.
    let level = if limit == Limit::Time { Level::Ask } else { Level::Deny };
    // TODO: drop `says` and pass the cause alone, so that `Limit` names no tool.
    Grounds { level, says: "{detail}", ..grounds::LIMIT }.because(limit)
}

/// Each rule that matches, once, in the order of the calls.
pub fn judge(scope: &Scope, script: &Script) -> Vec<Objection> {
    let line = Line::new(scope, script);
    let mut findings: Vec<Objection> = Vec::new();
    for id in (0..script.calls.len()).take_while(|_| line.may_go_on()) {
        let case = Case::new(&line, id);
        for family in FAMILIES {
            for rule in family.rules {
                if let Some(subject) = rule.subject(&case) {
                    keep_strictest(&mut findings, finding(&case, family, rule, &subject));
                }
            }
        }
    }
    findings.extend(line.limit().map(past_limit));
    findings
}

/// The secrets to judge a command line by. A commit may be in another project, so its folders count too.
pub fn scope<'a>(policy: &'a Policy, line: &str, script: &Script) -> Scope<'a> {
    let commits = script.calls.iter().filter_map(Git::read).any(|git| git.subcommand == "commit");
    Scope::new(policy, if commits { secrets::named_in_command(policy, line) } else { Vec::new() })
}

/// A line for the person about each name under `[rules]` that no rule or family has.
pub fn problems(policy: &Policy) -> Vec<String> {
    let settings = policy.settings();
    let names = settings.user.rules.iter().chain(&settings.project.rules).map(|(name, _)| name);
    let problem =
        |name| format!("`{}` under [rules] is no rule's id or family, so it is skipped.", printable(name));
    names.map(String::as_str).filter(|name| !is_rule_name(name)).map(problem).collect()
}

fn is_rule_name(name: &str) -> bool {
    FAMILIES.iter().any(|family| family.name == name || family.rules.iter().any(|rule| rule.id == name))
}

fn finding(case: &Case, family: &Family, rule: &Rule, subject: &str) -> Objection {
    let level = case.policy().settings().rule(rule.id, family.name).unwrap_or(rule.level);
    // A guess is never enough to refuse.
    let level = if case.call.guessed { level.min(Level::Ask) } else { level };
    // TODO: give each rule `says` and `way_out` templates, and a path and key. `Rule::reason` then goes, and
    // `protected-mask` takes its objection from `overwrite::saved_mask`.
    let grounds = Grounds { rule: rule.id, level, says: "{detail}", way_out: "" };
    let reason = rule.reason(subject);
    Objection { family: Some(family.name), ..grounds.because(reason.lines().next().unwrap_or_default()) }
}

fn keep_strictest(findings: &mut Vec<Objection>, new: Objection) {
    match findings.iter_mut().find(|found| found.grounds.rule == new.grounds.rule) {
        Some(found) if new.grounds.level > found.grounds.level => *found = new,
        Some(_) => {}
        None => findings.push(new),
    }
}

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

use crate::app::guard::Verdict;
use crate::app::message::printable;
use crate::app::policy::{Level, Policy};
use crate::app::secrets::{
    Scope, {self},
};
use crate::app::shell::{Git, Limit, Script};

/// One rule's objection to a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub id: &'static str,
    pub family: &'static str,
    /// After the settings. `Off` if they turn the rule off.
    pub level: Level,
    pub reason: String,
}

impl From<Limit> for Finding {
    fn from(limit: Limit) -> Self {
        // A slow disk or a huge repository is no fault of the command.
        let level = if limit == Limit::Time { Level::Ask } else { Level::Deny };
        Self { id: "limit", family: "limit", level, reason: limit.to_string() }
    }
}

/// The strictest verdict. A question lists every reason, since one answer approves them all.
pub fn judge(scope: &Scope, script: &Script) -> Verdict {
    let findings = findings(scope, script);
    let reasons =
        |level| findings.iter().filter(move |found| found.level == level).map(|found| &*found.reason);
    match (reasons(Level::Deny).next(), Vec::from_iter(reasons(Level::Ask))) {
        (Some(reason), _) => Verdict::Deny(reason.to_owned()),
        (None, questions) if questions.is_empty() => Verdict::Pass,
        (None, questions) => Verdict::Ask(questions.join("\n")),
    }
}

/// Each rule that matches, once, in the order of the calls.
pub fn findings(scope: &Scope, script: &Script) -> Vec<Finding> {
    let line = Line::new(scope, script);
    let mut findings: Vec<Finding> = Vec::new();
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
    findings.extend(line.limit().map(Finding::from));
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

fn finding(case: &Case, family: &Family, rule: &Rule, subject: &str) -> Finding {
    let level = case.policy().settings().rule(rule.id, family.name).unwrap_or(rule.level);
    // A guess is never enough to refuse.
    let level = if case.call.guessed { level.min(Level::Ask) } else { level };
    Finding { id: rule.id, family: family.name, level, reason: rule.reason(subject) }
}

fn keep_strictest(findings: &mut Vec<Finding>, new: Finding) {
    match findings.iter_mut().find(|found| found.id == new.id) {
        Some(found) if new.level > found.level => *found = new,
        Some(_) => {}
        None => findings.push(new),
    }
}

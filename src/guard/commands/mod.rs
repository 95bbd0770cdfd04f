//! The shell rules: which of a command line's calls would destroy work or expose a secret.

mod additions;
mod appends;
mod case;
mod content;
mod copies;
mod data;
mod effects;
mod filters;
mod find;
mod flow;
mod keys_only;
mod levels;
mod loss;
pub(crate) mod made;
mod masks;
mod moves;
mod patches;
mod pattern;
mod repository;
mod rule;
mod rules;
mod search;
mod spare;
mod sql;
#[cfg(test)]
mod tests;
mod transfers;
mod watched;

use case::{Case, Line};
pub use levels::{level_of, loosened, notice, problems};
use rule::Harm;
pub use rule::{Family, Rule};
pub use rules::FAMILIES;

use crate::app::event::Caller;
use crate::app::message::printable;
use crate::app::outcome::{Grounds, Objection, grounds};
use crate::app::policy::{Level, Policy};
use crate::app::secrets::{self, Scope};
use crate::app::shell::{Facts, Git, Host, Limit, Script, UNKNOWN, is_known, powershell};
use crate::app::store::session::Session;

pub fn past_limit(limit: Limit) -> Objection {
    // A slow disk or a huge repository is no fault of the command.
    let level = if limit == Limit::Time { Level::Ask } else { Level::Deny };
    Grounds { level, ..grounds::LIMIT }.because(limit.cause())
}

/// For a command line that belongs to no session.
pub fn judge(scope: &Scope, script: &Script) -> Vec<Objection> {
    objections(&Line::new(scope, &Session::new(&scope.policy.places, None), script))
}

/// Goes by what the agent has made in its session too, and notes what this command line adds to that.
pub fn judge_call(scope: &Scope, caller: &Caller, script: &Script) -> Vec<Objection> {
    let session = Session::new(&scope.policy.places, caller.session.as_deref());
    let line = Line::new(scope, &session, script);
    let found = objections(&line);
    if !caller.is_trial && found.iter().all(|objection| objection.grounds.level < Level::Deny) {
        made::note_line(&line);
    }
    found
}

/// Each rule that matches, once, in the order of the calls.
fn objections<'a>(line: &'a Line<'a>) -> Vec<Objection> {
    let mut findings: Vec<Objection> = Vec::new();
    for id in (0..line.calls.len()).take_while(|_| line.may_go_on()) {
        let case = Case::new(line, id);
        for family in FAMILIES {
            for rule in family.rules {
                for harm in rule.tests.iter().flat_map(|test| test.harms(&case)) {
                    keep_strictest(&mut findings, objection(&case, family, rule, harm));
                }
            }
        }
    }
    findings.extend(line.limit().map(past_limit));
    findings
}

/// The secrets to judge a command line by. A commit or a push may be in another project, so its folders count too.
pub fn scope<'a>(policy: &'a Policy, line: &str, script: &Script) -> Scope<'a> {
    let commits =
        script.calls.iter().filter_map(Git::read).any(|git| matches!(git.subcommand, "commit" | "push"));
    let words = || powershell::with_plain_calls(line, &policy.places.cwd, &policy.places.home);
    Scope::new(policy, if commits { secrets::named_in_command(policy, &words()) } else { Vec::new() })
}

/// Whether the command's first search, if it has one, may pick this line.
pub fn is_searched_for(script: &Script, line: &str) -> bool {
    let mut facts = script.calls.iter().map(|call| Facts::of(&call.program, &call.args));
    facts
        .find_map(|facts| {
            Some(filters::search(&facts)?.0.may_match(line) || facts.options.has("-v --invert-match"))
        })
        .unwrap_or(true)
}

fn objection(case: &Case, family: &Family, rule: &Rule, harm: Harm) -> Objection {
    // Another machine's path may be spelled like one of ours.
    let harm = if harm.path.is_some() && matches!(case.call.host, Host::Remote | Host::Container) {
        harm.anywhere()
    } else {
        harm
    };
    let level = levels::level(case.policy(), family, rule, harm.path.as_deref());
    // A guess is never enough to refuse.
    let is_guess = case.call.guessed || harm.grounds.is_some_and(|own| own.level == Level::Ask);
    let level = if is_guess { level.min(Level::Ask) } else { level };
    let (says, way_out) = harm.grounds.map_or((rule.says, rule.way_out), |own| (own.says, own.way_out));
    Objection {
        grounds: Grounds { rule: rule.id, level, says, way_out },
        family: Some(family.name),
        path: harm.path.filter(|path| is_known(path)),
        key: harm.key,
        detail: printable(&harm.detail.replace(UNKNOWN, "…")),
    }
}

fn keep_strictest(findings: &mut Vec<Objection>, new: Objection) {
    match findings.iter_mut().find(|found| found.grounds.rule == new.grounds.rule) {
        Some(found) if new.grounds.level > found.grounds.level => *found = new,
        Some(_) => {}
        None => findings.push(new),
    }
}

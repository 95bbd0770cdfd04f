//! Whether each agent is guarded.

use anyhow::Result;
use serde::Serialize;

use crate::app::agents::setup::{Client, Part, Setup, Warning};
use crate::app::agents::{self, Agent, Name};
use crate::app::guard::{prompt, wording};
use crate::app::policy::Policy;

#[derive(Serialize)]
pub struct Setups {
    /// These four are Claude Code's.
    pub hooks: Part,
    pub r#mod: Option<Part>,
    pub client: Option<Client>,
    pub limit: Option<&'static str>,
    /// Whether the screen shows those four, and not a row as for the others.
    #[serde(skip)]
    pub is_detailed: bool,
    pub agents: Vec<Row>,
}

/// An agent that is on this machine, or has our hooks.
#[derive(Serialize)]
pub struct Row {
    pub name: &'static str,
    pub title: &'static str,
    #[serde(flatten)]
    pub hooks: Part,
    pub trusted: Option<bool>,
}

impl Setups {
    pub fn of(policy: &Policy) -> Result<(Self, Vec<Warning>)> {
        let places = &policy.places;
        let mut all = Vec::new();
        for agent in agents::ALL {
            let mut setup = agent.setup(places)?;
            setup.warnings.extend(setup.is_wanted().then(|| stopped_turns(agent, policy)).flatten());
            all.push((agent.name(), agent.is_found(places), setup));
        }
        let has_others = all[1..].iter().any(|(_, is_found, _)| *is_found);
        let guards_others = all[1..].iter().any(|(_, _, setup)| setup.is_wanted());
        let (_, has_claude, claude) = &mut all[0];
        // A project's hooks for Claude Code may be there for the rest of the team.
        let is_detailed = if *has_claude { claude.is_wanted() || !guards_others } else { !has_others };
        let (hooks, r#mod, client) = (claude.hooks.clone(), claude.plugin.clone(), claude.client.clone());
        let limit = claude.limit;
        if !is_detailed {
            *claude = Setup::absent();
        }
        let is_guarded = all.iter().any(|(_, _, setup)| setup.is_wanted());
        let remedy = format!("Run: cc-redact install{}", if has_others { " --agent all" } else { "" });
        let mut warnings: Vec<Warning> =
            all.iter_mut().flat_map(|(_, _, setup)| setup.warnings.drain(..)).collect();
        warnings.extend(
            (!is_guarded).then(|| Warning::new("not-installed", "Nothing is guarded", Vec::new(), &remedy)),
        );
        all.retain(|(_, is_found, setup)| *is_found || setup.is_wanted());
        let row = |(name, _, setup): (Name, _, Setup)| Row {
            name: name.id,
            title: name.title,
            hooks: setup.hooks,
            trusted: setup.trusted,
        };
        Ok((
            Self { hooks, r#mod, client, limit, is_detailed, agents: all.into_iter().map(row).collect() },
            warnings,
        ))
    }
}

/// Why the hook would refuse every prompt. A client that runs with no terminal may not show its reason.
fn stopped_turns(agent: &dyn Agent, policy: &Policy) -> Option<Warning> {
    let objection = prompt::judge_instructions(policy, &agent.instructions(&policy.places))?;
    let problem = format!("{} is refused every prompt here", agent.name().title);
    let reason = wording::reason(policy, agent.words(), &objection);
    Some(Warning::new(
        "secret-in-instructions",
        &problem,
        Vec::new(),
        reason.trim_start_matches("cc-redact: "),
    ))
}

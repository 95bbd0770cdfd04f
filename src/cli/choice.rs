//! `--agent NAME`, for the subcommands that take it.

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::app::agents::claude::Claude;
use crate::app::agents::{self, Agent, Owner};
use crate::app::places::{Places, folder_in};

const ALL: &str = "all";

#[derive(clap::Args)]
pub struct Choice {
    /// The agent, where it isn't Claude Code. `all` means those found on this machine
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(ids().chain([ALL])))]
    agent: Vec<String>,
}

fn ids() -> impl Iterator<Item = &'static str> {
    agents::ALL.iter().map(|agent| agent.name().id)
}

pub fn one_agent() -> impl TypedValueParser<Value = &'static dyn Agent> {
    PossibleValuesParser::new(ids()).try_map(|id| agents::named(&id).ok_or("no such agent"))
}

impl Choice {
    pub fn is_made(&self) -> bool {
        !self.agent.is_empty()
    }

    pub fn is_several(&self) -> bool {
        self.agent.len() > 1 || self.agent == [ALL]
    }

    /// `all` stands for those that `is_found`.
    pub fn agents(&self, is_found: impl Fn(&dyn Agent) -> bool) -> Result<Vec<&'static dyn Agent>> {
        let is_named = |name: &str| self.agent.iter().any(|chosen| chosen == name);
        let mut chosen = agents::ALL.to_vec();
        chosen.retain(|agent| is_named(agent.name().id) || (is_named(ALL) && is_found(*agent)));
        chosen.extend((!self.is_made()).then_some::<&dyn Agent>(&Claude));
        ensure!(
            !chosen.is_empty(),
            "no agent was found on this machine. Name one of: {}",
            Vec::from_iter(ids()).join(", ")
        );
        Ok(chosen)
    }

    /// Takes a step of installing for each agent. One that fails doesn't keep the others from theirs.
    pub fn for_each(
        &self,
        places: &Places,
        in_project: bool,
        step: impl Fn(&dyn Agent, Owner) -> Result<()>,
    ) -> Result<()> {
        let is_claude = |id: &String| id == Claude.name().id;
        ensure!(!in_project || self.agent.iter().all(is_claude), "--project is for Claude Code alone");
        ensure!(
            in_project || folder_in("HOME").is_some(),
            "HOME isn't set to an absolute path, so there is no telling where your settings are"
        );
        let owner = if in_project { Owner::Project } else { Owner::User };
        let agents = self.agents(|agent| agent.is_found(places))?;
        let mut errors: Vec<_> = agents.into_iter().filter_map(|agent| step(agent, owner).err()).collect();
        let last = errors.pop();
        errors.iter().for_each(|error| eprintln!("cc-redact: {error:#}"));
        last.map_or(Ok(()), Err)
    }
}

//! Which values `leaks --scrub` took out of conversations that had sent them. A keyed hash stands for each value.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use cc_redact_redactors::Secret;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::files;
use crate::app::places::Places;

const VERSION: u32 = 1;
/// The oldest go first. This many stay well under the size of a file that we read.
const MOST_TRACES: usize = 20_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Scrubbed {
    version: u32,
    /// Random, so that a hash tells nothing without this file.
    key: [u8; 32],
    pub traces: Vec<Trace>,
}

/// One value in one conversation.
#[derive(Serialize, Deserialize)]
pub struct Trace {
    /// Its [`Scrubbed::hash`].
    pub value: String,
    /// The kind of token, where no file held it.
    pub shape: Option<String>,
    pub agent: String,
    pub conversation: String,
    /// The store showed that it was sent.
    pub is_sure: bool,
    pub time: Option<SystemTime>,
    /// The time is a record's, not the file's.
    pub is_time_exact: bool,
    pub scrubbed: SystemTime,
}

impl Scrubbed {
    pub fn load(places: &Places) -> Result<Self> {
        let named =
            || format!("{} can't be used. Move it away to start afresh", places.display(&location(places)));
        let Some(bytes) = files::read_if_there(&location(places)).with_context(named)? else {
            return Ok(Self::default());
        };
        let scrubbed: Self = serde_json::from_slice(&bytes).ok().with_context(named)?;
        ensure!(scrubbed.version == VERSION, "{}", named());
        Ok(scrubbed)
    }

    pub fn hash(&self, value: &Secret) -> String {
        let hash = Sha256::new().chain_update(self.key).chain_update(value.expose()).finalize();
        format!("{hash:.32x}")
    }

    pub fn add(places: &Places, new: impl FnOnce(&Self) -> Vec<Trace>) -> Result<()> {
        let _lock = files::lock(&location(places).with_extension("lock"))?;
        let mut scrubbed = Self::load(places)?;
        if scrubbed.version != VERSION {
            scrubbed.version = VERSION;
            getrandom::fill(&mut scrubbed.key)?;
        }
        let mut traces = new(&scrubbed);
        traces.append(&mut scrubbed.traces);
        traces.sort_by_key(|trace| std::cmp::Reverse((trace.is_time_exact, trace.time)));
        let mut seen = HashSet::new();
        traces.retain(|trace| seen.insert((trace.value.clone(), trace.conversation.clone(), trace.is_sure)));
        traces.truncate(MOST_TRACES);
        Ok(files::write_atomic(&location(places), &serde_json::to_vec(&Self { traces, ..scrubbed })?, 0o600)?)
    }
}

fn location(places: &Places) -> PathBuf {
    places.state_dir().join("scrubbed.json")
}

//! Decides which files can be scrubbed, and scrubs them.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use anyhow::{Context, Result};

use super::finder::Sighting;
use super::{Search, Searched, database, file};
use crate::app::agents::conversations::{Layout, Rewrite, Role};
use crate::app::places::Places;
use crate::app::store::drafts;
use crate::app::store::openings::Openings;
use crate::app::store::scrubbed::Scrubbed;
use crate::app::{agents, sys};

/// Not every client says what it has open, so a transcript that changed this lately counts as in use.
pub const QUIET_TIME: Duration = Duration::from_secs(5 * 60);

/// Why secrets stay where they are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hindrance {
    InUse,
    Checkpoint,
    Attachment,
    Unsafe,
}

/// Some of a file's secrets, and what stands in the way of masking them.
pub struct Step<'a> {
    pub file: &'a Searched,
    pub keys: Vec<&'a str>,
    pub hindrance: Option<Hindrance>,
}

impl Sighting {
    pub(super) fn must_stay(&self) -> Option<Hindrance> {
        match self.role {
            Role::Checkpoint => Some(Hindrance::Checkpoint),
            _ => self.is_attached.then_some(Hindrance::Attachment),
        }
    }
}

impl Search {
    pub fn plan(&self, places: &Places) -> Vec<Step<'_>> {
        let in_use = InUse::now(self, places);
        let mut steps = Vec::new();
        for file in self.files.iter().filter(|file| !file.sightings.is_empty()) {
            let of_file = file
                .is_unsafe()
                .then_some(Hindrance::Unsafe)
                .or(in_use.has(file).then_some(Hindrance::InUse));
            let keys =
                file.sightings.keys().map(|one| (one.must_stay().or(of_file), self.finder.name(&one.secret)));
            let keys = Vec::from_iter(BTreeSet::from_iter(keys));
            steps.extend(keys.chunk_by(|left, right| left.0 == right.0).map(|alike| Step {
                file,
                keys: alike.iter().map(|(_, key)| *key).collect(),
                hindrance: alike[0].0,
            }));
        }
        steps
    }

    /// Takes the steps that nothing hinders, and marks those whose file has come into use. The others go on after
    /// one that fails. The result holds those, with the cause.
    pub fn scrub<'a>(
        &self,
        places: &Places,
        steps: &mut Vec<Step<'a>>,
    ) -> Result<Vec<(&'a Searched, anyhow::Error)>> {
        // This comes first, or a kill could wipe out the only evidence that a key was sent.
        Scrubbed::add(places, |scrubbed| self.traces(scrubbed))
            .context("nothing was scrubbed, since the list of keys to rotate can't be saved")?;
        // They are copies of texts that were sent, so they may hold the same secrets.
        Openings::forget_all(places)
            .context("nothing was scrubbed, since the state folder's `openings` can't be removed")?;
        let to_change = steps.iter().filter(|step| step.hindrance.is_none());
        let folders = BTreeSet::from_iter(to_change.filter_map(|step| step.file.stored.path.parent()));
        folders.into_iter().for_each(drafts::remove_abandoned);
        let (in_use, mut failures) = (InUse::now(self, places), Vec::new());
        steps.retain_mut(|step| {
            if step.hindrance.is_some() {
                return true;
            }
            match if in_use.has(step.file) { Ok(false) } else { self.scrub_file(step.file) } {
                Ok(is_done) => step.hindrance = (!is_done).then_some(Hindrance::InUse),
                Err(error) => {
                    failures.push((step.file, error));
                    return false;
                }
            }
            true
        });
        Ok(failures)
    }

    fn scrub_file(&self, searched: &Searched) -> Result<bool> {
        match (database(&self.finder, &searched.stored), &searched.metadata) {
            (Some(database), _) => database.scrub(),
            (None, Some(metadata)) => Ok(file::scrub(&self.finder, &searched.stored, sys::stamp(metadata))?),
            (None, None) => Ok(false),
        }
    }
}

impl Searched {
    fn is_database(&self) -> bool {
        matches!(self.stored.layout, Layout::Tables(..))
    }

    /// Replacing one name of a hard link would leave the other behind, raw and cut off.
    fn is_unsafe(&self) -> bool {
        self.stored.rewrite == Rewrite::Never
            || self.metadata.as_ref().is_some_and(sys::has_hard_link)
            || (self.is_database() && self.fault.is_some())
    }

    fn is_fresh(&self) -> bool {
        self.modified().is_some_and(|time| !time.elapsed().is_ok_and(|age| age > QUIET_TIME))
    }
}

/// Ids of conversations.
struct InUse {
    open: HashSet<String>,
    with_transcript: HashSet<String>,
}

impl InUse {
    fn now(search: &Search, places: &Places) -> Self {
        let transcripts = || search.files.iter().filter(|file| file.stored.is_transcript);
        let id = |file: &Searched| file.stored.conversation.clone();
        let said = agents::ALL.iter().flat_map(|agent| (agent.conversations().open)(places));
        Self {
            open: transcripts().filter(|file| file.is_fresh()).filter_map(id).chain(said).collect(),
            with_transcript: transcripts().filter_map(id).collect(),
        }
    }

    /// A database's own lock tells, when it is tried.
    fn has(&self, file: &Searched) -> bool {
        match &file.stored.conversation {
            Some(id) if self.open.contains(id) => true,
            Some(id) if self.with_transcript.contains(id) => false,
            _ => !file.is_database() && file.is_fresh(),
        }
    }
}

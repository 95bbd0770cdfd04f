//! Searches the agents' stored conversations for secrets, and takes them out on request.

mod database;
mod file;
mod finder;
mod json_text;
mod masks;
pub mod report;
pub mod scrub;

use std::collections::{HashMap, HashSet};
use std::fs::Metadata;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;
use std::{panic, thread};

use database::Database;
use finder::{Finder, Sighting, Spot};

use crate::app::agents::conversations::{Layout, Stored};
use crate::app::secrets::{Scope, holders};
use crate::app::store::drafts;
use crate::app::{agents, paths};

/// Each holds a record in memory, and more would only wait for the disk.
const MOST_WORKERS: usize = 4;

pub struct Search {
    finder: Finder,
    /// In the order of their paths.
    pub files: Vec<Searched>,
}

pub struct Searched {
    /// As people call it.
    pub agent: &'static str,
    pub stored: Stored,
    /// From before the search.
    metadata: Option<Metadata>,
    /// With the latest time that a record gives for each.
    sightings: HashMap<Sighting, Option<SystemTime>>,
    /// Why the search of it may be incomplete.
    pub fault: Option<String>,
}

impl Search {
    /// `progress` gets the bytes done and the bytes in all, after each file.
    pub fn run(scope: &Scope, progress: impl Fn(u64, u64) + Sync) -> Self {
        let (held, masker) = holders::held(scope);
        let (finder, mut files) = (Finder { held, masker }, listed(scope));
        // The largest go first, so that no worker is left alone with one at the end.
        files.sort_by_key(|file| u64::MAX - file.size());
        let (total, done) = (files.iter().map(Searched::size).sum(), AtomicU64::new(0));
        let queue = Mutex::new(files.iter_mut());
        let next = || queue.lock().ok()?.next();
        let work = || {
            while let Some(file) = next() {
                file.search(&finder);
                progress(done.fetch_add(file.size(), Ordering::Relaxed) + file.size(), total);
            }
        };
        thread::scope(|threads| {
            let workers = thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
            // Where no further thread can start, this one does it all.
            (1..workers).for_each(|_| drop(thread::Builder::new().spawn_scoped(threads, work)));
            work();
        });
        files.sort_by(|left, right| left.stored.path.cmp(&right.stored.path));
        Self { finder, files }
    }
}

fn listed(scope: &Scope) -> Vec<Searched> {
    let mut all = Vec::new();
    for agent in agents::ALL {
        all.extend(
            (agent.conversations().files)(&scope.policy.places)
                .into_iter()
                .map(|stored| (agent.name().title, stored)),
        );
    }
    // A link to a file must not stand in for the file itself.
    all.sort_by_key(|(_, stored)| stored.rewrite);
    let mut seen = HashSet::new();
    all.retain(|(_, stored)| {
        !drafts::is_draft(&paths::file_name(&stored.path)) && seen.insert(stored.path.clone())
    });
    let unsearched = |(agent, stored): (_, Stored)| Searched {
        agent,
        metadata: stored.path.metadata().ok(),
        stored,
        sightings: HashMap::new(),
        fault: None,
    };
    all.into_iter().map(unsearched).collect()
}

impl Searched {
    pub fn size(&self) -> u64 {
        self.metadata.as_ref().map_or(0, Metadata::len)
    }

    fn modified(&self) -> Option<SystemTime> {
        self.metadata.as_ref()?.modified().ok()
    }

    fn search(&mut self, finder: &Finder) {
        let Self { stored, sightings, .. } = self;
        let found = &mut |Spot { mut sighting, time, .. }| {
            sighting.conversation = stored.conversation.clone().or(sighting.conversation);
            let latest = sightings.entry(sighting).or_default();
            *latest = time.max(*latest);
        };
        let search = || match database(finder, stored) {
            Some(database) => database.search(found).err().map(|error| error.to_string()),
            None => file::search(finder, stored, found)
                .unwrap_or_else(|error| Some(format!("it can't be read ({error})"))),
        };
        self.fault = panic::catch_unwind(panic::AssertUnwindSafe(search))
            .unwrap_or_else(|_| Some("a fault in cc-redact ended the search of it".to_owned()));
    }
}

fn database<'a>(finder: &'a Finder, stored: &'a Stored) -> Option<Database<'a>> {
    let Layout::Tables(tables, role_of) = stored.layout else { return None };
    Some(Database { finder, path: &stored.path, tables, role_of })
}

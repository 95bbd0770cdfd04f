//! Sums the sightings up into one line for each key.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::finder::{Sighting, Sought};
use super::{Search, Searched};
use crate::app::agents::conversations::Role;
use crate::app::secrets::holders::Holder;
use crate::app::store::name_for_path;
use crate::app::store::scrubbed::{Scrubbed, Trace};

/// Nothing tells when a token that no file here holds has been rotated.
const TOKENS_NAMED_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exposure {
    Sent,
    MaybeSent,
    OnDisk,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    InUse,
    /// A provider's token or a private key that no file here holds.
    Unknown,
    Replaced,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key<'a> {
    pub standing: Standing,
    pub name: &'a str,
    /// `None` for the environment, and for an unknown one.
    pub file: Option<&'a Path>,
}

/// A key, and the places of its worst exposure.
pub struct Leak<'a> {
    pub key: Key<'a>,
    pub exposure: Exposure,
    pub places: Vec<Place<'a>>,
}

#[derive(Clone)]
pub struct Place<'a> {
    pub agent: &'a str,
    pub role: Role,
    /// Its id, or one made from the file's path.
    conversation: String,
    /// `None` where the value has been scrubbed.
    pub file: Option<&'a Path>,
    /// Whether a record gave the time, and the time. A file's own time counts only where no record gives one.
    time: (bool, Option<SystemTime>),
}

impl Search {
    /// The worst come first.
    pub fn leaks<'a>(&'a self, scrubbed: &'a Scrubbed) -> Vec<Leak<'a>> {
        let mut by_key: BTreeMap<Key, Vec<Place>> = BTreeMap::new();
        let sighted = self.places().map(|(secret, place)| (self.keys(secret), place));
        for (keys, place) in sighted.chain(self.scrubbed_places(scrubbed)) {
            keys.into_iter().for_each(|key| by_key.entry(key).or_default().push(place.clone()));
        }
        let leak = |(key, mut places): (Key<'a>, Vec<Place<'a>>)| {
            let exposure = places.iter().map(Place::exposure).min()?;
            places.retain(|place| place.exposure() == exposure);
            Some(Leak { key, exposure, places })
        };
        let mut leaks = Vec::from_iter(by_key.into_iter().filter_map(leak));
        leaks.sort_by_key(|leak| leak.exposure);
        leaks
    }

    /// What a later search must still know once the values are gone.
    pub(super) fn traces(&self, scrubbed: &Scrubbed) -> Vec<Trace> {
        let trace = |(secret, place): (&Sought, Place)| Trace {
            value: scrubbed.hash(self.finder.value(secret)),
            shape: matches!(secret, Sought::Shaped { .. }).then(|| self.finder.name(secret).to_owned()),
            agent: place.agent.to_owned(),
            is_sure: place.exposure() == Exposure::Sent,
            conversation: place.conversation,
            is_time_exact: place.time.0,
            time: place.time.1,
            scrubbed: SystemTime::now(),
        };
        self.places().filter(|(_, place)| place.exposure() != Exposure::OnDisk).map(trace).collect()
    }

    fn places(&self) -> impl Iterator<Item = (&Sought, Place<'_>)> {
        let transcripts = self.files.iter().filter(|file| file.stored.is_transcript);
        let transcripts =
            HashSet::from_iter(transcripts.filter_map(|file| file.stored.conversation.as_deref()));
        let sightings =
            self.files.iter().flat_map(|file| file.sightings.iter().map(move |sighting| (file, sighting)));
        sightings.map(move |(file, (sighting, time))| {
            (&sighting.secret, place(file, sighting, *time, &transcripts))
        })
    }

    fn scrubbed_places<'a>(
        &'a self,
        scrubbed: &'a Scrubbed,
    ) -> impl Iterator<Item = (Vec<Key<'a>>, Place<'a>)> {
        let held = self.finder.held.iter().map(|held| (scrubbed.hash(&held.value), &held.holders));
        let holders: HashMap<String, &Vec<Holder>> = held.collect();
        scrubbed.traces.iter().map(move |trace| {
            let is_recent = !trace.scrubbed.elapsed().is_ok_and(|age| age > TOKENS_NAMED_FOR);
            let keys = match holders.get(&trace.value) {
                Some(holders) => holders.iter().filter(|holder| !holder.is_replaced).map(Key::of).collect(),
                None => trace.shape.as_deref().filter(|_| is_recent).map(Key::unknown).into_iter().collect(),
            };
            let place = Place {
                agent: &trace.agent,
                role: if trace.is_sure { Role::Sent } else { Role::Unclear },
                conversation: trace.conversation.clone(),
                file: None,
                time: (trace.is_time_exact, trace.time),
            };
            (keys, place)
        })
    }

    fn keys<'a>(&'a self, secret: &'a Sought) -> Vec<Key<'a>> {
        match secret {
            Sought::Known(index) => self.finder.held[*index].holders.iter().map(Key::of).collect(),
            Sought::Shaped { name, .. } => vec![Key::unknown(name)],
        }
    }
}

fn place<'a>(
    file: &'a Searched,
    sighting: &Sighting,
    time: Option<SystemTime>,
    transcripts: &HashSet<&str>,
) -> Place<'a> {
    let has_transcript = sighting.conversation.as_deref().is_some_and(|id| transcripts.contains(id));
    Place {
        agent: file.agent,
        role: if sighting.role == Role::Repeated && has_transcript { Role::Kept } else { sighting.role },
        conversation: sighting.conversation.clone().unwrap_or_else(|| name_for_path(&file.stored.path)),
        file: Some(&file.stored.path),
        time: (time.is_some(), time.or(file.modified())),
    }
}

impl<'a> Key<'a> {
    fn of(holder: &'a Holder) -> Self {
        let standing = if holder.is_replaced { Standing::Replaced } else { Standing::InUse };
        Self { standing, name: &holder.key, file: holder.file.as_deref() }
    }

    fn unknown(name: &'a str) -> Self {
        Self { standing: Standing::Unknown, name, file: None }
    }
}

impl Place<'_> {
    fn exposure(&self) -> Exposure {
        match self.role {
            Role::Sent => Exposure::Sent,
            Role::Unclear | Role::Repeated => Exposure::MaybeSent,
            Role::Kept | Role::Output | Role::Checkpoint => Exposure::OnDisk,
        }
    }
}

impl Leak<'_> {
    pub fn conversations(&self) -> usize {
        let within =
            self.places.iter().filter(|place| !matches!(place.role, Role::Output | Role::Checkpoint));
        BTreeSet::from_iter(within.map(|place| (place.agent, &place.conversation))).len()
    }

    /// The files that still hold the value in a role that passes the test.
    pub fn files(&self, test: impl Fn(Role) -> bool) -> BTreeSet<&Path> {
        self.places.iter().filter(|place| test(place.role)).filter_map(|place| place.file).collect()
    }

    pub fn agents(&self) -> Vec<&str> {
        BTreeSet::from_iter(self.places.iter().map(|place| place.agent)).into_iter().collect()
    }

    pub fn last(&self) -> Option<SystemTime> {
        let mut by_conversation = HashMap::new();
        for place in &self.places {
            let latest = by_conversation.entry(&place.conversation).or_insert(place.time);
            *latest = place.time.max(*latest);
        }
        by_conversation.into_values().filter_map(|(_, time)| time).max()
    }
}

//! What has been said or done in a session, and when. Each topic is an empty file.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::{files, name_for};
use crate::app::places::Places;
use crate::app::sys;

const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct Session {
    folder: Option<PathBuf>,
}

impl Session {
    pub fn new(places: &Places, id: Option<&str>) -> Self {
        Self { folder: id.map(|id| places.state_dir().join("sessions").join(name_for(id.as_bytes()))) }
    }

    /// True once for each topic, also among parallel hooks. With no way to remember, it is always true.
    pub fn is_first(&self, topic: &str) -> bool {
        let Some(mark) = self.mark(topic) else { return true };
        let made = files::create_with_folder(&mark, sys::create_private);
        !made.is_err_and(|error| error.kind() == ErrorKind::AlreadyExists)
    }

    pub(crate) fn folder(self) -> Option<PathBuf> {
        self.folder
    }

    /// Whether `is_first` was asked about this topic.
    pub(crate) fn has_had(&self, topic: &str) -> bool {
        self.mark(topic).is_some_and(|mark| mark.exists())
    }

    /// Notes that the topic has come up now, whether or not it had before.
    pub(crate) fn note_time(&self, topic: &str) {
        self.forget(topic);
        self.is_first(topic);
    }

    /// By the clock that stamps files.
    pub(crate) fn time_of(&self, topic: &str) -> Option<SystemTime> {
        self.mark(topic)?.metadata().ok()?.modified().ok()
    }

    pub(crate) fn forget(&self, topic: &str) {
        // Most often it was never there.
        self.mark(topic).map(std::fs::remove_file);
    }

    fn mark(&self, topic: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name_for(topic.as_bytes())))
    }

    /// Forgets the sessions that have been quiet for a month.
    pub fn sweep(&self) {
        if let Some(sessions) = self.folder.as_ref().and_then(|folder| folder.parent()) {
            files::sweep(sessions, LIFETIME, |_| false);
        }
    }
}

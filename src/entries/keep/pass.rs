//! One look at all of the project's secret files, in which those that have changed are copied.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{PATIENCE, listings};
use crate::app::entries::holdings::{Holdings, backups_for, holds_all_of};
use crate::app::policy::{Kept, Policy};
use crate::app::store::backups::seen::{Seen, SeenFile, State};
use crate::app::store::backups::{self, Backups, LARGEST_STORE, Record};
use crate::app::store::{drafts, files};
use crate::app::{paths, secrets};

/// What isn't copied by then is left to the next call.
const LONGEST: Duration = Duration::from_secs(2);

pub(super) struct Pass<'a> {
    policy: &'a Policy,
    pub lost: Vec<Lost>,
    /// The files that were there last time, and no longer are.
    pub gone: Vec<SeenFile>,
    pub problems: Vec<String>,
    /// How many bytes still fit into the store, once that was needed.
    room: Option<u64>,
}

/// What a file held when it was last seen, and now lacks.
pub(super) struct Lost {
    pub file: PathBuf,
    pub secrets: Holdings,
}

impl<'a> Pass<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        Self { policy, lost: Vec::new(), gone: Vec::new(), problems: Vec::new(), room: None }
    }

    /// At the start of a session, no stamp is trusted.
    pub fn run(&mut self, is_start: bool) {
        let places = &self.policy.places;
        let _lock = match backups::lock_within(places, PATIENCE) {
            Ok(lock) => lock,
            Err(error) => return self.failed(&error),
        };
        // The stamps come first, so that a file which appears during the listing is found next time.
        let mut listings = listings(places);
        let (left, listed) = self
            .listed()
            .into_iter()
            .partition::<Vec<_>, _>(|file| drafts::is_draft(&paths::file_name(file)));
        let due = left.iter().filter(|draft| is_start || drafts::is_old(draft));
        due.filter_map(|draft| draft.parent()).for_each(drafts::remove_abandoned);
        if left.iter().any(|draft| draft.exists()) {
            // So the next call looks again.
            listings.clear();
        }

        let mut seen = Seen { listings, ..Seen::load(places) };
        let known: HashSet<PathBuf> = seen.files.iter().map(|file| file.path.clone()).collect();
        let new = listed.iter().filter(|path| !known.contains(*path)).cloned();
        seen.files.extend(new.map(|path| SeenFile {
            real: path.clone(),
            path,
            state: State::Unsure,
            version: None,
        }));

        let (started, mut has_looked) = (Instant::now(), is_start || !self.gone.is_empty());
        for file in seen.files.iter_mut().filter(|file| is_start || !file.is_unchanged()) {
            has_looked = true;
            if started.elapsed() > LONGEST {
                file.state = State::Unsure;
            } else if let Err(error) = self.look_at(file) {
                file.state = State::Unsure;
                self.failed(&error);
            }
        }
        seen.files.retain(|file| !is_start || file.state != State::Missing && listed.contains(&file.path));
        self.follow_moves(&seen.files);
        // Until the copies are listed, they don't count as made.
        match if has_looked { backups::tidy(places) } else { Ok(()) } {
            Ok(()) => seen.save(places),
            Err(error) => self.failed(&error),
        }
    }

    /// The project's own. Where the project is the home, the client's login and our state lie in it too.
    fn listed(&self) -> Vec<PathBuf> {
        let places = &self.policy.places;
        let (client, state) = (&places.client, paths::resolve(&places.state_dir()));
        let is_clients =
            |file: &PathBuf| file.starts_with(&client.config_dir) || client.watched.contains(file);
        let mut files = secrets::files(self.policy);
        files.retain(|file| file.starts_with(&places.project) && !file.starts_with(&state));
        files.retain(|file| !(places.home.starts_with(&places.project) && is_clients(file)));
        files
    }

    fn look_at(&mut self, file: &mut SeenFile) -> io::Result<()> {
        let (state, real) = (State::of(&file.path).settled(), paths::resolve(&file.path));
        self.gone.extend((state == State::Missing && file.state != State::Missing).then(|| file.clone()));
        self.note_loss(file, &real);
        *file = SeenFile { path: file.path.clone(), real, state, version: None };
        if state != State::Missing && self.policy.keeps(Kept::Backups) {
            file.version = self.copy(&file.path, &file.real)?;
        }
        Ok(())
    }

    /// A `set` may have made versions since the one that the hook last saw, so those count too.
    fn note_loss(&mut self, file: &SeenFile, real_now: &Path) {
        let (policy, Some(last_seen)) = (self.policy, file.version) else { return };
        let Ok(now) = files::read_if_there(&file.real).map(Option::unwrap_or_default) else { return };
        let Ok(backups) = Backups::of(&policy.places, &file.real) else { return };
        let since =
            backups.versions().filter(|version| version.number() >= Some(last_seen) && !version.is_covered);
        let earlier = since.filter_map(|version| backups.content(version).ok()).filter(|bytes| *bytes != now);
        let Some(held) = earlier.map(|bytes| Holdings::of(policy, &file.path, &bytes)).reduce(Holdings::and)
        else {
            return;
        };
        let secrets = held.without(&Holdings::of(policy, &file.path, &now)).not_in(&files::decode(&now));
        if !secrets.is_empty() {
            // Once a symlink has gone, only its target's name leads to the versions.
            let file = if file.real == real_now { &file.path } else { &file.real };
            self.lost.push(Lost { file: file.clone(), secrets });
        }
    }

    /// A file that has only moved needn't be read in its old place, where its template no longer lies beside it.
    fn follow_moves(&mut self, files: &[SeenFile]) {
        if self.gone.is_empty() {
            return;
        }
        let copied = files.iter().filter(|file| file.version.is_some());
        let kept: HashSet<_> =
            copied.filter_map(|file| Some((file.path.file_name(), self.newest(file)?.1))).collect();
        for file in self.gone.iter().filter(|file| !file.real.exists()) {
            let (path, Some((mut backups, bytes))) = (&file.path, self.newest(file)) else { continue };
            if kept.contains(&(path.file_name(), bytes.clone())) && backups.cover_newest().is_ok() {
                let moved = Holdings::of(self.policy, path, &bytes);
                for lost in self.lost.iter_mut().filter(|lost| lost.file == *path) {
                    lost.secrets = std::mem::take(&mut lost.secrets).without(&moved);
                }
            }
        }
    }

    fn newest(&self, file: &SeenFile) -> Option<(Backups, Vec<u8>)> {
        let backups = Backups::of(&self.policy.places, &file.real).ok()?;
        let bytes = backups.content(backups.versions().next()?).ok()?;
        Some((backups, bytes))
    }

    /// The number of the version that has the file's content, if it has one or gets one.
    fn copy(&mut self, path: &Path, real: &Path) -> io::Result<Option<u64>> {
        let (policy, places) = (self.policy, &self.policy.places);
        let bytes = match files::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                self.problems.push(format!("{} is {error}, so it has no backup.", places.display(path)));
                return Ok(None);
            }
            // The person is told that its secrets aren't known.
            Err(_) => return Ok(None),
        };
        let mut backups = backups_for(policy, path, real)?;
        if let Some(version) = backups.current(&bytes) {
            return Ok(version.number());
        }
        // The version after a watched file's last secret is needed too, or the one before would never expire.
        let is_wanted = policy.protection(path).is_some()
            || backups.versions().next().is_some_and(|newest| {
                backups.content(newest).is_ok_and(|earlier| !Holdings::of(policy, path, &earlier).is_empty())
            })
            || policy.is_watched(path) && !Holdings::of(policy, path, &bytes).is_empty();
        if !is_wanted {
            return Ok(None);
        }
        let room = self.room.get_or_insert_with(|| backups::room(places));
        let Some(left) = room.checked_sub(bytes.len() as u64) else {
            self.problems.push(format!(
                "the backups in {} are full ({} MB), so {} has no new one. `cc-redact restore --list` shows them, and \
                 `cc-redact restore FILE --forget` makes room.",
                places.display(&places.backups_dir()),
                LARGEST_STORE >> 20,
                places.display(path)
            ));
            return Ok(None);
        };
        *room = left;
        backups.keep(path, &bytes, holds_all_of(policy, path, &bytes))?;
        Ok(backups.versions().next().and_then(Record::number))
    }

    fn failed(&mut self, error: &io::Error) {
        let folder = self.policy.places.display(&self.policy.places.backups_dir());
        let line = format!(
            "no backup can be kept in {folder} ({}), so a secret that a script replaces is lost, and no longer masked.",
            error.kind()
        );
        if self.policy.keeps(Kept::Backups) && !self.problems.contains(&line) {
            self.problems.push(line);
        }
    }
}

//! Finds the protected and watched files below a folder, git-ignored ones too.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Pattern, Policy, Standing, builtin, content};
use crate::app::names;
use crate::app::store::listings::{Kind, Listing, Listings};

/// The walk stops after this many files and folders.
pub const MOST_ENTRIES: usize = 500_000;
/// Or after this long, on a slow disk. The mod waits five seconds for an answer.
pub const LONGEST: Duration = Duration::from_secs(3);

/// Dependencies, build output and caches: large, and not where people keep their secrets.
const SKIPPED: [&str; 4] = [
    names::DEPENDENCY_FOLDERS,
    names::BUILD_FOLDERS,
    names::CACHE_FOLDERS,
    ".git .hg .svn vendor .rustup .npm .m2",
];

/// The same in a home, where these names are no ordinary folders.
const SKIPPED_IN_HOME: [&str; 6] = ["Library", ".local", ".cargo", ".pyenv", ".nvm", "go"];

#[derive(Debug, Default)]
pub struct Survey {
    pub protected: Vec<PathBuf>,
    pub watched: Vec<PathBuf>,
    /// Files that a pattern matches and that are left alone as templates.
    pub templates: Vec<PathBuf>,
    /// False where the walk stopped at its limit.
    pub complete: bool,
}

pub fn survey(policy: &Policy, folder: &Path) -> Survey {
    survey_within(policy, folder, usize::MAX, MOST_ENTRIES)
}

/// Goes `depth` levels down and looks at `most` entries at most, level by level: what a limit cuts
/// off is the deepest.
pub fn survey_within(policy: &Policy, folder: &Path, depth: usize, most: usize) -> Survey {
    let mut survey = survey_noting(policy, folder, depth, most, None, None);
    let open = Vec::from_iter(survey.protected.extract_if(.., |file| policy.is_open_manifest(file)));
    survey.watched.extend(open);
    survey
}

/// Goes by names alone, and hands `others` the files that only their content can give away.
pub(crate) fn survey_noting(
    policy: &Policy,
    folder: &Path,
    depth: usize,
    most: usize,
    mut others: Option<&mut dyn FnMut(PathBuf)>,
    mut listings: Option<&mut Listings>,
) -> Survey {
    let mut survey = Survey { complete: true, ..Survey::default() };
    let (mut folders, mut room) = (VecDeque::from([(folder.to_owned(), 1)]), most);
    let deadline = Instant::now() + LONGEST;
    while survey.complete
        && let Some((folder, level)) = folders.pop_front()
    {
        let goes_by_name = policy.goes_by_name_in(&folder);
        let room_before = room;
        let list = || list(&folder, goes_by_name, room_before, deadline);
        let mut read = |listing: &Listing| {
            survey.complete = listing.count <= room && Instant::now() < deadline;
            room = room.saturating_sub(listing.count);
            for (kind, name) in &listing.notable {
                let (path, name) = (folder.join(name), name.to_string_lossy());
                if *kind == Kind::Folder {
                    folders.extend(
                        (level < depth && !is_skipped(policy, &folder, &name)).then_some((path, level + 1)),
                    );
                    continue;
                }
                let name = name.to_ascii_lowercase();
                let is_added = (*kind != Kind::File || !goes_by_name || builtin::may_match(&name))
                    && survey.add(policy, path.clone(), *kind == Kind::Link);
                if let Some(others) =
                    others.as_mut().filter(|_| !is_added && content::may_be_configuration(&name))
                {
                    others(path);
                }
            }
        };
        // With patterns of the person's, any name may be notable, and a kept listing would be the whole folder.
        match listings.as_mut().filter(|_| goes_by_name) {
            Some(listings) => listings.read(&folder, list, read),
            None => read(&list().0),
        }
    }
    // Each call reads them in this order, and the nearest file should name a shared secret.
    for list in [&mut survey.protected, &mut survey.watched, &mut survey.templates] {
        list.sort_by_cached_key(|path| (path.components().count(), path.clone()));
    }
    survey
}

/// The entries that the walk must look at, and whether the folder was read to its end. It stops at one more entry
/// than there is `room` for.
fn list(folder: &Path, goes_by_name: bool, room: usize, deadline: Instant) -> (Listing, bool) {
    let mut listing = Listing::default();
    let Ok(entries) = fs::read_dir(folder) else { return (listing, false) };
    let mut is_whole = true;
    for entry in entries {
        listing.count += 1;
        if listing.count > room || (listing.count % 1024 == 0 && Instant::now() >= deadline) {
            return (listing, false);
        }
        let Ok((kind, name)) = entry.and_then(|entry| Ok((entry.file_type()?, entry.file_name()))) else {
            is_whole = false;
            continue;
        };
        let kinds =
            [(kind.is_dir(), Kind::Folder), (kind.is_file(), Kind::File), (kind.is_symlink(), Kind::Link)];
        let kind = kinds.into_iter().find(|(is_it, _)| *is_it).map_or(Kind::Other, |(_, kind)| kind);
        let has_notable_name = || {
            let name = name.to_string_lossy().to_ascii_lowercase();
            builtin::may_match(&name) || content::may_be_configuration(&name)
        };
        if kind != Kind::File || !goes_by_name || has_notable_name() {
            listing.notable.push((kind, name.into()));
        }
    }
    (listing, is_whole)
}

/// The path itself and all below it, with nothing skipped and no link followed.
pub(crate) fn everything_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut waiting = VecDeque::from([path.to_owned()]);
    std::iter::from_fn(move || {
        let next = waiting.pop_front()?;
        if next.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            waiting.extend(fs::read_dir(&next).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
        Some(next)
    })
}

impl Survey {
    /// False where the name says nothing.
    fn add(&mut self, policy: &Policy, path: PathBuf, is_link: bool) -> bool {
        match policy.standing(&path) {
            Standing::Protected(_) => self.protected.push(path),
            _ if is_link && policy.protection(&path).is_some() => self.protected.push(path),
            Standing::Exempt { reason: builtin::TEMPLATE, .. } => self.templates.push(path),
            _ if policy.is_watched_name(&path) => self.watched.push(path),
            _ => return false,
        }
        true
    }
}

fn is_skipped(policy: &Policy, parent: &Path, name: &str) -> bool {
    // `build/` may be where someone keeps a file that they listed by its path.
    let is_listed = |pattern: &Pattern| !pattern.takes_out && pattern.names_folder(name);
    (names::is_in(&SKIPPED, name) || (SKIPPED_IN_HOME.contains(&name) && parent == policy.places.home))
        && !policy.patterns().lines.iter().any(is_listed)
}

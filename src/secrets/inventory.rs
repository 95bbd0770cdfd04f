//! The list of a project's secret files: made by a walk, added to by calls, and read by each.

mod alongside;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Known;
use super::sources::Source;
use crate::app::policy::walk::{self, MOST_ENTRIES};
use crate::app::policy::{Policy, builtin};
use crate::app::store::files;
use crate::app::store::found::{Found, List};
use crate::app::store::index::{self, Index};
use crate::app::store::listings::Listings;
use crate::app::{git, sys};

/// The search by content stops this long after the walk, and goes on from there at the next walk.
const LONGEST_SEARCH: Duration = Duration::from_secs(1);

pub struct Inventory {
    /// The files that their names give away.
    pub index: Index,
    pub found: Vec<Found>,
}

impl Inventory {
    /// Where none is stored, or what is stored may be wrong, it takes a walk.
    pub fn load(policy: &Policy) -> Self {
        // The policy's own copy may be from before a walk of this very event.
        let (places, found) = (&policy.places, List::Found.load(&policy.places).with_signs);
        let is_sound = || index::is_writable(places) && !(found.is_empty() && List::Found.is_damaged(places));
        match Index::load(places).filter(|_| is_sound()) {
            Some(index) => Self { index, found },
            None => Self::walk(policy),
        }
    }

    pub fn walk(policy: &Policy) -> Self {
        let mut index = Index { files: Vec::new(), is_complete: true };
        let (named, private): (Vec<_>, Vec<_>) = policy
            .files_in_home()
            .into_iter()
            .partition(|file| Source::by_name(policy, file.clone()).is_some());
        let mut listings = Listings::load(&policy.places);
        let (mut found, searched, is_complete) = search(policy, &private, |others| {
            // A linked worktree lacks the git-ignored files of the main checkout, but its code may hold their values.
            for root in [policy.places.project.clone()].into_iter().chain(policy.main_checkout()) {
                let survey = walk::survey_noting(
                    policy,
                    &root,
                    usize::MAX,
                    MOST_ENTRIES,
                    Some(&mut *others),
                    Some(&mut listings),
                );
                index.files.extend(survey.protected.into_iter().chain(survey.watched));
                index.files.extend(git_settings_with_secret(policy, &root));
                index.is_complete &= survey.complete;
            }
        });
        listings.save();
        index.files.extend(named);
        index.is_complete &= is_complete;

        let _lock = index::lock(&policy.places);
        // A call may have named a file that no walk reaches.
        let walked: HashSet<PathBuf> = index.files.iter().cloned().collect();
        let earlier = Index::load(&policy.places).map(|earlier| earlier.files).unwrap_or_default();
        index.files.extend(earlier.into_iter().filter(|file| !walked.contains(file) && file.is_file()));
        let earlier = List::Found.load(&policy.places).with_signs.into_iter();
        let unreached = earlier.filter(|earlier| !searched.contains(&earlier.path));
        found.extend(unreached.filter_map(|earlier| renewed(policy, earlier)));
        List::Found.save(&policy.places, found.clone(), Vec::new());
        index.save(&policy.places);
        Self { index, found }
    }

    /// A line for the person, if the walk was cut short.
    pub fn shortfall(&self) -> Option<String> {
        (!self.index.is_complete).then(|| {
            format!(
                "the search for secret files stopped at its limit of {MOST_ENTRIES} files and folders, {} seconds for listing \
                 them or {} for reading them. Secrets in deeper files aren't masked. If that lasts, start the client in a \
                 smaller folder.",
                walk::LONGEST.as_secs(),
                LONGEST_SEARCH.as_secs()
            )
        })
    }
}

/// Adds files to what the last walk found, so that they count in calls that don't name them.
pub fn remember(policy: &Policy, files: &[PathBuf]) {
    let sources =
        files.iter().filter(|file| file.is_file()).filter_map(|file| Source::of(policy, file.clone()));
    let sources = Vec::from_iter(sources);
    if sources.is_empty() {
        return;
    }
    let Inventory { mut index, mut found } = Inventory::load(policy);
    let _lock = index::lock(&policy.places);
    // Another call may have added to both since.
    if let Some(stored) = Index::load(&policy.places) {
        (index, found) = (stored, List::Found.load(&policy.places).with_signs);
    }
    for source in sources {
        if let Some(file) = source.found.clone().and_then(|file| renewed(policy, file)) {
            found.retain(|stored| stored.path != file.path);
            found.push(file);
        } else if source.found.is_none() && !index.files.contains(&source.path) {
            index.files.push(source.path);
        }
    }
    List::Found.save(&policy.places, found, Vec::new());
    index.save(&policy.places);
}

fn renewed(policy: &Policy, found: Found) -> Option<Found> {
    if found.is_current() {
        return Some(found);
    }
    policy.settled(Found {
        is_private: found.is_private,
        ..Found::search(&found.path, &fs::metadata(&found.path).ok()?)?
    })
}

/// The files with a secret, all that were searched, and whether the time was enough. Only what has changed since
/// the last walk is read.
fn search(
    policy: &Policy,
    private: &[PathBuf],
    list_others: impl FnOnce(&mut dyn FnMut(PathBuf)),
) -> (Vec<Found>, HashSet<PathBuf>, bool) {
    let cache = List::Searched.load(&policy.places);
    let earlier: HashMap<&Path, &Found> = cache.with_signs.iter().map(|file| (&*file.path, file)).collect();
    let look_at = |path: &PathBuf| {
        let metadata = fs::metadata(path).ok()?;
        let stamp = sys::stamp(&metadata);
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((path.as_os_str(), stamp));
        let signs = || match earlier.get(path.as_path()) {
            Some(&file) if file.stamp == Some(stamp) => Some(file.clone()),
            _ => Found::search(path, &metadata),
        };
        Some((hash, cache.plain.binary_search(&hash).is_err().then(signs).flatten()))
    };
    let list = |note: &mut dyn FnMut(PathBuf)| {
        private.iter().cloned().for_each(&mut *note);
        list_others(note);
    };
    let (looks, is_complete) = alongside::run(list, look_at, LONGEST_SEARCH);
    let (mut with_signs, mut plain, mut searched) =
        (Vec::new(), Vec::new(), HashSet::with_capacity(looks.len()));
    for (path, (hash, signs)) in looks.into_iter().filter_map(|(path, look)| Some((path, look?))) {
        let is_new = searched.insert(path);
        match signs {
            Some(file) => with_signs.extend(is_new.then_some(file)),
            None => plain.push(hash),
        }
    }
    plain.sort_unstable();
    let ignored = git::ignored(
        with_signs.iter().map(|file| &*file.path).filter(|path| !private.iter().any(|own| own == path)),
    );
    let settled = |file: &Found| {
        let is_private = private.contains(&file.path) || ignored.contains(&file.path);
        policy.settled(Found { is_private, ..file.clone() })
    };
    let found = with_signs.iter().filter_map(settled).collect();
    List::Searched.save(&policy.places, with_signs, plain);
    (found, searched, is_complete)
}

/// Every repository has the file and few have a secret in it, so most calls can do without reading it.
fn git_settings_with_secret(policy: &Policy, root: &Path) -> Option<PathBuf> {
    let file = root.join(builtin::GIT_SETTINGS);
    let known = Known::in_text(policy, &file, &files::read_text(&file).ok()?);
    (!known.secrets.is_empty()).then_some(file)
}

//! What would be lost if a path were deleted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::case::{Case, Place};
use super::effects::Action;
use super::repository::{IGNORED, UNTRACKED};
use super::rule::Harm;
use super::search::Search;
use super::{data, made, spare};
use crate::app::paths::{file_name, resolve};
use crate::app::policy::walk::{MOST_ENTRIES, survey_within};
use crate::app::shell::{self, Arg, Fact, UNKNOWN, fits};
use crate::app::{git, names};

pub enum Loss {
    Work(Harm),
    /// The root or a home folder.
    Everything(Harm),
}

/// Besides the dependencies and caches in [`names`].
const LITTER: &str = "*.pyc|*.pyo|*.py[co]|*.py[cod]|.DS_Store|._*|Thumbs.db|*.orig|*.rej|*.bak|*~|*.swp|*.swo|*.tmp|*.log\
    |*.log.*|*.pid|*.o|*.class|*.egg-info|*.tsbuildinfo|*_cache|*-cache|.eslintcache|.coverage|.coverage.*|htmlcov\
    |.nyc_output|.ipynb_checkpoints|.hypothesis|.vite|.dart_tool|DerivedData|*.js.map|*:Zone.Identifier";
/// Besides the build folders in [`names`]. These may go, but are searched for secrets.
const OUTPUT: &str = "out|coverage|tmp|temp|cache|caches|.output|test-results|playwright-report";
/// Git-ignored, yet not made by a build.
const DATA: &str = "data|*data|db|database*|*.db|*.sqlite*|*.sql|*.dump|*.tfstate*|uploads|storage|media|backup*|volumes|notes|private|secrets|certs";
const TEMP_FOLDERS: [&str; 6] =
    ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/dev/shm"];
/// Refilled on demand. Relative ones lie in the home.
const CACHES: &str = ".cache .npm .yarn/cache .yarn/berry/cache .bun/install/cache .cargo/registry .cargo/git .gradle/caches \
    .m2/repository .nuget/packages .composer/cache .local/share/pnpm/store go/pkg/mod Library/Caches \
    Library/Developer/Xcode/DerivedData /var/cache /var/lib/apt/lists";

/// Whether a tool makes files of this name again, or nobody wants them.
pub fn is_litter(name: &str) -> bool {
    fits(LITTER, name) || names::is_in(&[names::DEPENDENCY_FOLDERS, names::CACHE_FOLDERS], name)
}

pub fn is_build_output(name: &str) -> bool {
    fits(OUTPUT, name) || names::is_in(&[names::BUILD_FOLDERS], &name.to_ascii_lowercase())
}

fn has_part(path: &Path, test: impl Fn(&str) -> bool) -> bool {
    path.iter().any(|name| test(&name.to_string_lossy()))
}

/// Whether the path lies in a build folder or a cache of the project.
pub fn is_built(case: &Case, path: &Path) -> bool {
    let folder = case.policy().relative(path).and_then(Path::parent);
    folder.is_some_and(|folder| has_part(folder, |name| is_build_output(name) || is_litter(name)))
}

/// Whether the path is inside a temp folder, and has nothing to do with the project or the home.
pub fn is_temporary(case: &Case, path: &Path) -> bool {
    let places = &case.policy().places;
    let is_inside = |folder: &Path| path.starts_with(folder) && path != folder;
    let is_near = |folder: &Path| path.starts_with(folder) || folder.starts_with(path);
    (TEMP_FOLDERS.iter().any(|folder| is_inside(folder.as_ref())) || is_inside(&std::env::temp_dir()))
        && ![&places.project, &places.home].iter().any(|own| *own != Path::new("/") && is_near(own))
}

fn is_cache(home: &Path, path: &Path) -> bool {
    CACHES.split_ascii_whitespace().any(|cache| path.starts_with(home.join(cache)))
}

/// What is lost by deleting what an argument names, with all inside it.
pub fn of(case: &Case, arg: &Arg) -> Vec<Loss> {
    let Some(search) = Search::behind(case, arg) else { return of_named(case, arg) };
    // A search may start from the results of another. Each is read once.
    let (mut searches, mut seen, mut losses) = (vec![(search, false)], BTreeSet::new(), Vec::new());
    while let Some((search, is_narrowed)) = searches.pop() {
        if search.picks_only_litter() || !seen.insert(search.finder.id) {
            continue;
        }
        let (finder, is_narrowed) = (&search.finder, is_narrowed || search.is_narrowed);
        for root in search
            .roots
            .iter()
            .filter(|root| !TEMP_FOLDERS.iter().any(|temp| finder.call.path(root) == Path::new(temp)))
        {
            if let Some(earlier) = Search::behind(finder, root) {
                searches.push((earlier, is_narrowed));
                continue;
            }
            let named = of_named(finder, root);
            if named.is_empty() || search.picked(root).is_some_and(|picked| loses_nothing(case, picked)) {
                continue;
            }
            losses.extend(named.into_iter().map(|loss| match loss {
                Loss::Work(harm) if harm.detail != finder.name(&finder.call.path(root)) => Loss::Work(harm),
                Loss::Work(harm) | Loss::Everything(harm) if is_narrowed => {
                    Loss::Work(Harm { detail: format!("files in {}", harm.detail), ..harm })
                }
                loss => loss,
            }));
        }
    }
    losses
}

/// Whether each path that a search picks is litter, or lies in a folder that may go as a whole.
fn loses_nothing(case: &Case, picked: Vec<PathBuf>) -> bool {
    // The disk doesn't show yet what earlier calls move.
    let mut earlier = case.line.effects[..case.id].iter().flatten();
    let kept = picked.iter().filter(|path| !is_litter(&file_name(path)));
    let folders = BTreeSet::from_iter(
        kept.filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() }),
    );
    !earlier.any(|effect| matches!(effect.action, Action::Copy { moves: true, .. }))
        && folders.iter().all(|folder| case.line.may_go_on() && of_path(case, folder).is_empty())
}

/// Whether nothing is at the path, and no earlier call can have put other files above it.
pub fn is_missing(case: &Case, path: &Path) -> bool {
    let fills = |earlier: Case| {
        let moves = || {
            earlier.copies().iter().any(|copy| copy.moves && path.starts_with(&copy.to) && path != copy.to)
        };
        let is_above =
            |arg: &Arg| path.parent().is_some_and(|folder| folder.starts_with(earlier.call.path(arg)));
        (earlier.facts.has(Fact::Mounts) && earlier.call.args.last().is_some_and(is_above)) || moves()
    };
    path.try_exists().is_ok_and(|exists| !exists) && shell::is_known(path) && !case.earlier().any(fills)
}

fn of_named(case: &Case, arg: &Arg) -> Vec<Loss> {
    let path = case.call.path(arg);
    let whole =
        path.parent().filter(|_| arg.pattern.is_some() && (path.ends_with("*") || path.ends_with(".*")));
    if let Some(loss) = whole.and_then(|folder| everything(case, folder)) {
        return vec![loss];
    }
    if case.call.is_local() && !shell::is_known(&path) {
        return Vec::from_iter(of_unknown(case, &path));
    }
    // With a final slash, a link stands for its target.
    let follows_link = arg.text.ends_with('/') || arg.text.ends_with("/.");
    // One file that is named outright is no recursive delete.
    let is_one_file =
        |path: &Path| arg.pattern.is_none() && path.is_file() && !has_part(path, |name| name == ".git");
    let losses = case.places(arg).into_iter().flat_map(|place| match place {
        Place::Here(path) if (path.is_symlink() && !follows_link) || is_one_file(&path) => Vec::new(),
        Place::Here(path) => of_path(case, &path),
        Place::Elsewhere(path) => Vec::from_iter(elsewhere(case, &path)),
        Place::Throwaway => Vec::new(),
    });
    losses.collect()
}

fn everything(case: &Case, path: &Path) -> Option<Loss> {
    let home = if case.call.is_local() { &case.policy().places.home } else { Path::new("/root") };
    let is_throwaway = matches!(case.call.host, shell::Host::FreshContainer(_));
    (home.starts_with(path) && !is_throwaway).then(|| Loss::Everything(case.harm_to(path)))
}

/// An unknown part may be any name, so it is read as a wildcard.
fn of_unknown(case: &Case, path: &Path) -> Option<Loss> {
    let text = path.to_string_lossy();
    let after_unknown = Path::new(text.rsplit(UNKNOWN).next().unwrap_or_default());
    if is_temporary(case, path) || has_part(after_unknown, |name| is_litter(name) || is_build_output(name)) {
        return None;
    }
    let unknown = Some(Loss::Work(Harm::new("a path that is only known when the command runs").anywhere()));
    if text[1..].starts_with(UNKNOWN) {
        return unknown;
    }
    let pattern = text.replace(UNKNOWN, "*");
    let matches = case.paths(&Arg { text: pattern.clone(), pattern: Some(pattern), sources: Vec::new() });
    unknown.filter(|_| matches.iter().any(|path| !of_path(case, path).is_empty()))
}

/// On another machine, only the name can tell.
pub fn elsewhere(case: &Case, path: &Path) -> Option<Loss> {
    let is_scratch =
        has_part(path, |name| is_litter(name) || is_build_output(name)) || is_cache(Path::new("/root"), path);
    let name = || path.to_string_lossy().rsplit(UNKNOWN).next().unwrap_or_default().to_owned();
    everything(case, path).or_else(|| {
        (!is_scratch).then(|| {
            Loss::Work(Harm::new(format!("{} in a container or on another machine", name())).anywhere())
        })
    })
}

pub fn of_path(case: &Case, path: &Path) -> Vec<Loss> {
    if let Some(loss) = everything(case, path).or_else(|| everything(case, &resolve(path))) {
        return vec![loss];
    }
    let moved = moved_into(case, path).filter(|source| source.exists() && !is_disposable(case, source));
    let own = match is_disposable(case, path) || made::is_new(case, path) {
        true => (protected_inside(case, path).map(|kept| case.harm_to_protected(&kept)))
            .or_else(|| Some(case.harm_to(&data::inside(case, path)?))),
        false => Some(case.harm_to(path)),
    };
    moved.map(|source| case.harm_to(&source)).chain(own).map(Loss::Work).collect()
}

/// What earlier calls move to the path, or into it.
fn moved_into<'a>(case: &Case<'a>, path: &'a Path) -> impl Iterator<Item = PathBuf> + use<'a> {
    let earlier = case.line.calls.iter().zip(&case.line.effects).take(case.id);
    earlier.flat_map(move |(call, effects)| {
        effects.iter().filter_map(move |effect| match &effect.action {
            Action::Copy { to, moves: true, .. } if call.path(to).starts_with(path) => {
                Some(call.path(&effect.file))
            }
            _ => None,
        })
    })
}

fn is_disposable(case: &Case, path: &Path) -> bool {
    let places = &case.policy().places;
    let real = resolve(path);
    if is_temporary(case, &real) || is_cache(&places.home, path) {
        return true;
    }
    let project = resolve(&places.project);
    let in_project = real.strip_prefix(&project).ok();
    let own_parts = in_project.unwrap_or(Path::new(real.file_name().unwrap_or_default()));
    if project.starts_with(&real) || has_part(own_parts, |name| name == ".git") {
        return (real.is_file() && fits("*.lock|*/hooks/*|*_MSG|*EDITMSG", &real.to_string_lossy()))
            || (real.starts_with(project.join(".git")) && !real.exists());
    }
    let is_empty = real.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if has_part(own_parts, is_litter) || is_empty || is_missing(case, &real) {
        return true;
    }
    let Some(status) = case.line.statuses.around(&real) else {
        return in_project.is_some() && has_part(own_parts, is_build_output);
    };
    let is_output = has_part(own_parts, is_build_output);
    match real.ancestors().find_map(|folder| status.get(folder)) {
        Some(&IGNORED) => {
            is_output || !has_part(own_parts, |name| fits(DATA, name)) && !real.join(".git").exists()
        }
        Some(&UNTRACKED) => is_output,
        Some(_) => false,
        // Git can bring back an unchanged file. A folder of them is more than a command should take unasked.
        None => real.is_file() || (is_output && !git::is_tracked(&real)),
    }
}

fn protected_inside(case: &Case, path: &Path) -> Option<PathBuf> {
    // Packages bring their own sample keys.
    let is_fetched = has_part(path, |name| names::is_in(&[names::DEPENDENCY_FOLDERS], name))
        || is_cache(&case.policy().places.home, path);
    let is_needed = |file: &Path| !spare::is_expendable(case, file);
    if !path.is_dir() {
        return (path.exists() && !is_fetched && case.is_protected(path) && is_needed(path))
            .then(|| path.to_owned());
    }
    let depth = if is_fetched { 1 } else { usize::MAX };
    survey_within(case.policy(), path, depth, MOST_ENTRIES).protected.into_iter().find(|file| is_needed(file))
}

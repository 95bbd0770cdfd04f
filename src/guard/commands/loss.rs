//! What would be lost if a path were deleted.

use std::path::{Path, PathBuf};

use super::case::{Case, Place};
use super::effects::Action;
use super::form::fits;
use super::repository::{IGNORED, UNTRACKED};
use super::search::Search;
use crate::app::git;
use crate::app::paths::resolve;
use crate::app::policy::walk::{MOST_ENTRIES, survey_within};
use crate::app::shell::{
    Arg, UNKNOWN, {self},
};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// Says what, for a message.
    Work(String),
    /// The root or a home folder.
    Everything(String),
}

const DEPENDENCIES: &str =
    "node_modules|bower_components|.venv|venv|.tox|.nox|site-packages|.pnpm-store|Pods|.terraform";
const LITTER: &str = "__pycache__|*.pyc|*.pyo|*.py[co]|*.py[cod]|.DS_Store|._*|Thumbs.db|*.orig|*.rej|*.bak|*~|*.swp|*.swo\
    |*.tmp|*.log|*.log.*|*.pid|*.o|*.class|*.egg-info|*.tsbuildinfo|*_cache|.cache|*-cache|.eslintcache|.coverage|.coverage.*\
    |htmlcov|.nyc_output|.ipynb_checkpoints|.hypothesis|.next|.nuxt|.turbo|.vite|.svelte-kit|.gradle|.dart_tool|DerivedData\
    |*.js.map|*:Zone.Identifier";
const BUILD_OUTPUT: &str =
    "dist|build|_build|out|target|obj|coverage|tmp|temp|cache|caches|.output|test-results|playwright-report";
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
    fits(LITTER, name) || fits(DEPENDENCIES, name)
}

pub fn is_build_output(name: &str) -> bool {
    fits(BUILD_OUTPUT, name)
}

fn has_part(path: &Path, test: impl Fn(&str) -> bool) -> bool {
    path.iter().any(|name| test(&name.to_string_lossy()))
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

/// The worst that deleting what an argument names, with all inside it, would do.
pub fn of(case: &Case, arg: &Arg) -> Option<Loss> {
    if let Some(search) = Search::behind(case, arg) {
        let within = |root: &Arg| of_folder_content(&search.finder, root);
        let worst = (!search.picks_only_litter()).then(|| search.roots.iter().filter_map(within).max())?;
        return match worst? {
            Loss::Everything(root) if search.is_narrowed => Some(Loss::Work(format!("files in {root}"))),
            Loss::Work(root)
                if search.is_narrowed
                    && search
                        .roots
                        .iter()
                        .any(|folder| case.name(&search.finder.call.path(folder)) == root) =>
            {
                Some(Loss::Work(format!("files in {root}")))
            }
            loss => Some(loss),
        };
    }
    let path = case.call.path(arg);
    let whole =
        path.parent().filter(|_| arg.pattern.is_some() && (path.ends_with("*") || path.ends_with(".*")));
    if let Some(loss) = whole.and_then(|folder| everything(case, folder)) {
        return Some(loss);
    }
    if case.call.is_local() && !shell::is_known(&path) {
        return of_unknown(case, &path);
    }
    // With a final slash, a link stands for its target.
    let follows_link = arg.text.ends_with('/') || arg.text.ends_with("/.");
    case.places(arg).into_iter().find_map(|place| match place {
        Place::Here(path) if path.is_symlink() && !follows_link => None,
        // One file that is named outright is no recursive delete.
        Place::Here(path)
            if arg.pattern.is_none() && path.is_file() && !has_part(&path, |name| name == ".git") =>
        {
            None
        }
        Place::Here(path) => of_path(case, &path),
        Place::Elsewhere(path) => elsewhere(case, &path),
        Place::Throwaway => None,
    })
}

fn of_folder_content(case: &Case, folder: &Arg) -> Option<Loss> {
    let path = case.call.path(folder);
    if TEMP_FOLDERS.iter().any(|temp| path == Path::new(temp)) { None } else { of(case, folder) }
}

fn everything(case: &Case, path: &Path) -> Option<Loss> {
    let home = if case.call.is_local() { &case.policy().places.home } else { Path::new("/root") };
    let is_throwaway = matches!(case.call.host, shell::Host::FreshContainer(_));
    (home.starts_with(path) && !is_throwaway).then(|| Loss::Everything(case.name(path)))
}

/// An unknown part may be any name, so it is read as a wildcard.
fn of_unknown(case: &Case, path: &Path) -> Option<Loss> {
    let text = path.to_string_lossy();
    let after_unknown = Path::new(text.rsplit(UNKNOWN).next().unwrap_or_default());
    if is_temporary(case, path) || has_part(after_unknown, |name| is_litter(name) || is_build_output(name)) {
        return None;
    }
    let unknown = Some(Loss::Work("a path that is only known when the command runs".into()));
    if text[1..].starts_with(UNKNOWN) {
        return unknown;
    }
    let pattern = text.replace(UNKNOWN, "*");
    let matches = case.paths(&Arg { text: pattern.clone(), pattern: Some(pattern), sources: Vec::new() });
    matches.iter().find_map(|path| of_path(case, path)).and(unknown)
}

/// On another machine, only the name can tell.
pub fn elsewhere(case: &Case, path: &Path) -> Option<Loss> {
    let is_scratch =
        has_part(path, |name| is_litter(name) || is_build_output(name)) || is_cache(Path::new("/root"), path);
    let name = || path.to_string_lossy().rsplit(UNKNOWN).next().unwrap_or_default().to_owned();
    everything(case, path).or_else(|| {
        (!is_scratch).then(|| Loss::Work(format!("{} in a container or on another machine", name())))
    })
}

pub fn of_path(case: &Case, path: &Path) -> Option<Loss> {
    if let Some(loss) = everything(case, path).or_else(|| everything(case, &resolve(path))) {
        return Some(loss);
    }
    let moved = moved_into(case, path).find(|source| source.exists() && !is_disposable(case, source));
    if let Some(source) = moved {
        return Some(Loss::Work(case.name(&source)));
    }
    if !is_disposable(case, path) {
        return Some(Loss::Work(case.name(path)));
    }
    let kept = protected_inside(case, path)?;
    Some(Loss::Work(format!("the protected file {}", case.name(&kept))))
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
    if has_part(own_parts, is_litter) || is_empty || (in_project.is_some() && !real.exists()) {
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
    let is_fetched =
        has_part(path, |name| fits(DEPENDENCIES, name)) || is_cache(&case.policy().places.home, path);
    if !path.is_dir() {
        return (path.exists() && !is_fetched && case.is_protected(path)).then(|| path.to_owned());
    }
    let depth = if is_fetched { 1 } else { usize::MAX };
    survey_within(case.policy(), path, depth, MOST_ENTRIES).protected.into_iter().next()
}

//! Other checkouts: copying one over uncommitted changes, and removing one with the only copy of a secret.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::super::{Action, Case, Harm};
use super::is_saved_earlier;
use crate::app::git;
use crate::app::guard::commands::content::{self, Provenance};
use crate::app::guard::commands::repository::{self, UNTRACKED};
use crate::app::guard::commands::{loss, spare, transfers};
use crate::app::paths::file_name;
use crate::app::policy::walk::survey;
use crate::app::shell::{self, Arg, Git, Output, locate};
use crate::app::store::files;

/// A file or folder that gets the content of another.
struct Overlay<'a> {
    /// None for what a commit holds.
    from: Option<PathBuf>,
    to: PathBuf,
    /// The call whose options leave files out.
    reader: Case<'a>,
}

pub fn overlaid(case: &Case) -> Vec<Harm> {
    let overlay = |(from, to)| Overlay { from: Some(from), to, reader: Case::new(case.line, case.id) };
    let overlays = copied(case).into_iter().filter(|(_, to)| to.exists()).map(overlay).chain(unpacked(case));
    let checked = overlays.take_while(|_| case.line.may_go_on());
    checked.flat_map(|overlay| lost_changes(case, overlay).unwrap_or_default()).collect()
}

/// Each source with its target.
fn copied(case: &Case) -> Vec<(PathBuf, PathBuf)> {
    let mut pairs = Vec::new();
    for copy in case.copies().iter().filter(|copy| copy.clobbers) {
        if !file_name(&copy.from).contains('*') {
            pairs.push((copy.from.clone(), copy.to.clone()));
            continue;
        }
        // A glob in a checkout that isn't there yet will match the same names as in the target.
        let glob = copy.to.to_string_lossy();
        let targets = case.paths(&Arg { pattern: Some(glob.to_string()), ..Arg::literal(glob) });
        pairs.extend(targets.into_iter().map(|to| (copy.from.with_file_name(&*file_name(&to)), to)));
    }
    if let Output::File(file) = &case.call.output
        && case.facts.name == "cat"
        && case.call.is_local()
        && !file.append
    {
        pairs.extend(case.printed_files().into_iter().map(|from| (from, file.path.to_path_buf())));
    }
    pairs
}

/// What the call unpacks of an archive that the same command line makes.
fn unpacked<'a>(case: &Case<'a>) -> Vec<Overlay<'a>> {
    let mut overlays = Vec::new();
    for effect in case.effects().filter(|_| case.call.is_local()) {
        let Action::Unpack { from } = &effect.action else { continue };
        let (archive, target) =
            (from.as_ref().map(|file| case.call.path(file)), case.call.path(&effect.file));
        for packer in case.earlier().filter(|earlier| earlier.call.is_local()) {
            let feeds = |output: Option<PathBuf>| match (&output, &packer.call.output) {
                (Some(_), _) => output == archive,
                (None, Output::File(file)) => archive.as_deref() == Some(&*file.path),
                (None, output) => archive.is_none() && *output == Output::Captured,
            };
            let overlay = |from, inside: &Path| Overlay {
                from,
                to: locate(&target, &inside.to_string_lossy()),
                reader: Case::new(case.line, packer.id),
            };
            if let Some(git) = Git::read(packer.call).filter(|git| git.subcommand == "archive") {
                let options = git.options();
                let prefix =
                    options.value("--prefix").filter(|_| !case.facts.options.has("--strip-components"));
                let prefix = Path::new(prefix.map_or("", Arg::as_str));
                let paths = Vec::from_iter(options.operands.iter().skip(1).map(|path| path.as_str()));
                let paths = if paths.is_empty() { vec!["."] } else { paths };
                if feeds(options.value("-o --output").map(|file| locate(&git.cwd, &file.text))) {
                    overlays.extend(paths.iter().map(|path| overlay(None, &prefix.join(path))));
                }
            }
            for packed in packer.effects() {
                let Action::Archive { to } = &packed.action else { continue };
                let base = packer
                    .call
                    .path(packer.facts.options.value("-C --directory").unwrap_or(&Arg::literal(".")));
                if feeds(to.as_ref().map(|file| packer.call.path(file))) {
                    let member =
                        |path: PathBuf| Some(overlay(Some(path.clone()), path.strip_prefix(&base).ok()?));
                    overlays.extend(packer.paths(&packed.file).into_iter().filter_map(member));
                }
            }
        }
    }
    overlays
}

fn lost_changes(case: &Case, Overlay { from, to, reader }: Overlay) -> Option<Vec<Harm>> {
    let top = git::top(&to).filter(|_| !loss::is_temporary(case, &to))?;
    if from.as_ref().is_some_and(|from| !is_other_checkout(case, from, &to, top))
        || is_saved_earlier(case, |git| git::top(&git.cwd) == Some(top))
    {
        return None;
    }
    let pathspec = format!(":(literal){}", to.display());
    let is_lost = |(file, code): &(PathBuf, [u8; 2])| {
        let inside = file.strip_prefix(&to).unwrap_or(file);
        let source = from.as_ref().map(|from| from.iter().chain(inside).collect::<PathBuf>());
        // What is staged stays in the index, and bringing back a deleted file loses nothing.
        !b" D".contains(&code[1])
            && !transfers::excludes(reader.facts, inside)
            && !content::is_copied(case, file)
            && match source.filter(|source| !is_checked_out_earlier(case, source)) {
                Some(source) => drops_lines(case, &source, file),
                None => *code != UNTRACKED,
            }
    };
    let status = repository::status(top, &["--untracked-files=all"], &[&pathspec])?;
    Some(status.into_iter().filter(is_lost).map(|(file, _)| case.harm_to(&file)).collect())
}

fn is_other_checkout(case: &Case, from: &Path, to: &Path, top: &Path) -> bool {
    // A plain copy of the project gives itself away by having the same paths.
    let has_same_paths = || {
        let inside = to.strip_prefix(top).unwrap_or(to);
        from.ends_with(inside)
            && (from.is_dir() || inside.iter().count() > 1)
            && !loss::is_temporary(case, from)
    };
    shell::is_known(from)
        && (is_checked_out_earlier(case, from)
            || git::top(from).map_or_else(has_same_paths, |other| other != top))
}

/// Whether an earlier call makes a checkout around the path, which isn't on the disk yet.
fn is_checked_out_earlier(case: &Case, path: &Path) -> bool {
    case.line.calls[..case.id].iter().filter_map(Git::read).any(|git| {
        let options = git.options();
        let folder = match (git.subcommand, options.operand(0)) {
            ("worktree", Some("add")) => options.operand(1),
            ("clone", Some(url)) => options.operand(1).or(url.trim_end_matches(".git").rsplit('/').next()),
            _ => None,
        };
        folder
            .map(|folder| locate(&git.cwd, folder))
            .is_some_and(|folder| path.starts_with(&folder) && !folder.exists())
    })
}

/// Whether the source is there, and lacks a line of the file that it replaces.
fn drops_lines(case: &Case, source: &Path, file: &Path) -> bool {
    let Provenance::Disk(source) = content::after(case.line, case.id, source).provenance else {
        return false;
    };
    let (Ok(new), Ok(old)) = (files::read(&source), files::read(file)) else { return source.is_file() };
    let kept = HashSet::<&[u8]>::from_iter(new.split(|&byte| byte == b'\n'));
    old.split(|&byte| byte == b'\n').any(|line| !kept.contains(line))
}

/// Git refuses to remove a worktree with untracked files, but takes ignored ones without a word.
pub fn secret_removed(case: &Case, git: &Git) -> Option<Harm> {
    let options = git.options();
    let name = options
        .operand(1)
        .filter(|_| git.subcommand == "worktree" && options.operand(0) == Some("remove"))?;
    let listing = repository::lines(git.folder()?, &["worktree", "list", "--porcelain"])?;
    let trees =
        Vec::from_iter(listing.iter().filter_map(|line| line.strip_prefix("worktree ")).map(Path::new));
    let named = locate(&git.cwd, name);
    // Git also takes the last parts of a worktree's path.
    let tree = if named.is_dir() { &*named } else { trees.iter().find(|tree| tree.ends_with(name))? };
    let found = survey(case.policy(), tree);
    found.protected.iter().chain(&found.watched).find_map(|file| {
        let inside = file.strip_prefix(tree).ok()?;
        let twins = trees.iter().map(|other| other.join(inside)).filter(|twin| !twin.starts_with(tree));
        let key = spare::only_in(case, file, twins).into_iter().next()?;
        (!file.is_symlink() && !content::is_copied(case, file) && !git::is_tracked(file))
            .then(|| Harm { key: Some(key), ..case.harm_to(file) })
    })
}

//! Which commits a git command would leave with no ref, here or on a remote.

use super::super::Case;
use std::path::Path;

use super::{folder, is_stash_push, may_hold_work, ran_earlier};
use crate::app::guard::commands::repository;
use crate::app::shell::{Arg, Git, Options, fits, listed};

pub fn stash_dropped(case: &Case, git: &Git) -> Option<String> {
    let verb =
        git.options().operand(0).filter(|verb| git.subcommand == "stash" && listed("drop clear", verb))?;
    if verb == "drop"
        && ran_earlier(case, git, |verb, options| verb == "stash" && options.operand(0) == Some("apply"))
    {
        return None;
    }
    let has_stash =
        |folder| repository::lines(folder, &["rev-parse", "--verify", "-q", "refs/stash"]).is_some();
    let is_lost = folder(git).map_or_else(|| may_hold_work(case, git), has_stash)
        || ran_earlier(case, git, is_stash_push);
    is_lost.then(|| verb.to_owned())
}

pub fn orphaned(case: &Case, git: &Git) -> Option<String> {
    let options = git.options();
    let forced = options.has("-f --force");
    let deletes = match git.subcommand {
        "branch" => {
            (options.has("-D") || (forced && options.has("-d --delete"))) && !options.has("-r --remotes")
        }
        "update-ref" => options.has("-d"),
        _ => false,
    };
    // The branches that go or move, and where they move to.
    let (branches, target) = match git.subcommand {
        _ if deletes => (options.operands.clone(), None),
        "branch" if options.has("-M -C") => (vec![*options.operands.last()?], Some("HEAD")),
        "branch" if forced => (vec![*options.operands.first()?], Some(options.operand(1).unwrap_or("HEAD"))),
        "checkout" | "switch" => {
            (vec![options.value("-B -C --force-create")?], Some(options.operand(0).unwrap_or("HEAD")))
        }
        "reset" if options.has("--hard") => return reset_past_commits(git, options.operand(0)?),
        _ => return None,
    };
    let full_name = |arg: &&Arg| format!("refs/heads/{}", arg.text.trim_start_matches("refs/heads/"));
    let going = Vec::from_iter(branches.iter().map(full_name));
    let is_lost = |(branch, name): &(&&Arg, &String)| match (folder(git), branch.known(), target) {
        (None, ..) => deletes && may_hold_work(case, git),
        (_, None, _) => deletes && !lists_merged(case),
        (Some(folder), _, Some(target)) => {
            leaves_commits(folder, name, target) && !repository::is_kept(folder, name, &going)
        }
        (Some(folder), Some(branch), None) => {
            let is_saved = |verb: &str, options: &Options| {
                (verb == "merge" && options.operand(0) == Some(branch))
                    || options.value("-b -c").is_some_and(|new| new.text == branch)
            };
            gains_commits(case, git, branch)
                || (!repository::is_kept(folder, name, &going) && !ran_earlier(case, git, is_saved))
        }
    };
    let (branch, _) = branches.iter().zip(&going).find(is_lost)?;
    Some(branch.known().map_or("a branch".into(), |name| format!("the branch {name}")))
}

/// Whether earlier calls switch to the branch and commit there, and none passes the commits on.
fn gains_commits(case: &Case, git: &Git, branch: &str) -> bool {
    let (mut is_on_it, mut gains) = (false, false);
    for other in case.line.calls[..case.id].iter().filter_map(Git::read).filter(|other| other.cwd == git.cwd)
    {
        let options = other.options();
        let names_it = options.operands.iter().any(|operand| operand.text.contains(branch));
        match other.subcommand {
            "checkout" | "switch" if options.separator.is_none() => {
                let created = options.value("-b -B -c -C --create").map(Arg::as_str);
                gains &= !(is_on_it && created.is_some());
                is_on_it = created.or(options.operand(0)) == Some(branch);
            }
            "commit" => gains |= is_on_it,
            "push" | "tag" => gains &= !is_on_it && !names_it,
            "merge" | "rebase" | "cherry-pick" | "reset" => gains &= is_on_it || !names_it,
            _ => {}
        }
    }
    gains
}

fn lists_merged(case: &Case) -> bool {
    case.line.calls[..case.id].iter().filter_map(Git::read).any(|git| git.options().has("--merged"))
}

fn leaves_commits(folder: &Path, from: &str, target: &str) -> bool {
    let left = repository::lines(
        folder,
        &["rev-list", "-1", "--end-of-options", &format!("{target}..{from}"), "--"],
    );
    left.is_some_and(|commits| !commits.is_empty())
}

fn current_branch(folder: &Path) -> Option<String> {
    repository::lines(folder, &["symbolic-ref", "-q", "HEAD"])?.pop()
}

fn reset_past_commits(git: &Git, target: &str) -> Option<String> {
    let folder = folder(git).filter(|folder| target != "HEAD" && leaves_commits(folder, "HEAD", target))?;
    (!repository::is_kept(folder, "HEAD", &Vec::from_iter(current_branch(folder))))
        .then(|| "the current branch".into())
}

pub fn force_pushed(git: &Git) -> Option<String> {
    const SHARED: &str = "main|master|trunk|develop|production|release*";
    let options = (git.subcommand == "push").then(|| git.options())?;
    let refspecs = || options.operands.iter().skip(1).map(|arg| arg.as_str());
    let is_shared = |refspec: &str| {
        let branch =
            if refspec == "HEAD" { folder(git).and_then(current_branch) } else { Some(refspec.to_owned()) };
        branch.is_some_and(|branch| {
            fits(SHARED, branch.rsplit(':').next().unwrap_or_default().trim_start_matches("refs/heads/"))
        })
    };
    let leases_shared = || refspecs().chain((options.operands.len() < 2).then_some("HEAD")).any(is_shared);
    if options.has("-d --delete --prune")
        || refspecs().any(|refspec| refspec.len() > 1 && refspec.starts_with(':'))
    {
        return Some("delete a branch or tag".into());
    }
    let forces = options.has("-f --force --mirror")
        || refspecs().any(|refspec| refspec.starts_with('+'))
        || (options.has("--force-with-lease") && leases_shared());
    forces.then(|| "overwrite history".into())
}

//! What a git command would take from the work tree.

use super::super::{Case, Harm};
use super::{folder, is_saved_earlier, is_stash_push, may_hold_work, ran_earlier};
use crate::app::guard::commands::loss::{self, Loss};
use crate::app::guard::commands::repository;
use crate::app::shell::{Arg, Git, Output, listed, locate};

fn texts<'a>(args: &[&'a Arg]) -> Vec<&'a str> {
    args.iter().map(|arg| arg.known().unwrap_or(".")).collect()
}

/// The pathspecs whose changes go (none for all), and whether staged ones go too.
fn discarded_paths<'a>(git: &Git<'a>) -> Option<(Vec<&'a str>, bool)> {
    let options = git.options();
    let operands = texts(&options.operands);
    // A call that waits for an answer to each hunk doesn't get here.
    let forced = options.has("-f --force --discard-changes -p --patch");
    match git.subcommand {
        "reset" if options.has("--hard") => Some((Vec::new(), true)),
        "read-tree" if options.has("--reset") && options.has("-u") => Some((Vec::new(), true)),
        "checkout-index" if forced && !options.has("--prefix") => Some((operands, false)),
        "switch" if forced => Some((Vec::new(), true)),
        "rm" if forced && !options.has("--cached") => Some((operands, true)),
        "restore" if options.has("-W --worktree") || !options.has("-S --staged") => {
            Some((operands, options.has("-S --staged"))).filter(|_| !options.has("--ours --theirs"))
        }
        "checkout" if !options.has("--ours --theirs") => {
            let is_path = |arg: &&Arg| arg.text.contains(['*', ':']) || locate(&git.cwd, &arg.text).exists();
            let is_branch = |first: &&Arg| !is_path(first) && first.text != ".";
            let start =
                options.separator.unwrap_or(usize::from(options.operands.first().is_some_and(is_branch)));
            let paths = operands[start..].to_vec();
            if paths.is_empty() { forced.then_some((paths, true)) } else { Some((paths, start > 0)) }
        }
        _ => None,
    }
}

/// The same for `git show REVISION:FILE > FILE`.
fn shown_over<'a>(git: &Git<'a>) -> Option<(Vec<&'a str>, bool)> {
    let Output::File(target) = &git.call.output else { return None };
    let (_, file) = git.options().operands.last()?.text.split_once(':')?;
    let is_same = !target.append && target.path.ends_with(file.trim_start_matches("./"));
    is_same.then_some((vec![target.path.to_str()?], false))
}

/// The same for `git diff | git apply -R`.
fn reverted<'a>(case: &Case<'a>, git: &Git<'a>) -> Option<(Vec<&'a str>, bool)> {
    let diff =
        Git::read(&case.line.calls[git.call.sources().next()?]).filter(|git| git.subcommand == "diff")?;
    let (applied, compared) = (git.options(), diff.options());
    let (paths, revisions): (Vec<_>, Vec<_>) =
        texts(&compared.operands).into_iter().partition(|name| locate(&diff.cwd, name).exists());
    let is_of_work_tree = revisions.len() < 2 && !revisions.concat().contains("..");
    let reverts =
        applied.has("-R --reverse") != compared.has("-R") && !applied.has("--cached --check --stat");
    (reverts && is_of_work_tree).then(|| (paths, !revisions.is_empty() || compared.has("--cached --staged")))
}

pub fn discarded<'a>(case: &Case<'a>, git: &Git<'a>) -> Option<Vec<Harm>> {
    if listed("worktree submodule", git.subcommand) {
        return tree_removed(case, git);
    }
    let (pathspecs, staged_too) = match git.subcommand {
        "show" | "cat-file" => shown_over(git)?,
        "apply" => reverted(case, git)?,
        _ => discarded_paths(git)?,
    };
    if is_saved_earlier(case, |other| other.cwd == git.cwd) {
        return None;
    }
    let Some(folder) = folder(git) else {
        return may_hold_work(case, git)
            .then(|| vec![Harm::new("a work tree that can't be checked from here").anywhere()]);
    };
    // Bringing back a deleted file loses nothing.
    let is_lost =
        |[staged, unstaged]: [u8; 2]| !b" D".contains(&unstaged) || (staged_too && !b" D".contains(&staged));
    let status = repository::status(folder, &["--untracked-files=no"], &pathspecs)?;
    let lost = Vec::from_iter(status.iter().filter(|(_, code)| is_lost(**code)).map(|(path, _)| path));
    let more = if lost.len() > 1 { format!(" and {} more", lost.len() - 1) } else { String::new() };
    Some(lost.iter().map(|path| Harm::new(case.name(path) + &more).at(path)).collect())
}

fn tree_removed(case: &Case, git: &Git) -> Option<Vec<Harm>> {
    let options = git.options();
    options.operand(0).filter(|verb| listed("remove deinit", verb) && options.has("-f --force"))?;
    let tree = locate(&git.cwd, options.operand(1).unwrap_or("."));
    let is_clean = tree.join(".git").is_file()
        && repository::status(&tree, &[], &[]).is_some_and(|status| status.is_empty());
    (!is_clean && !loss::is_temporary(case, &tree)).then(|| vec![case.harm_to(&tree)])
}

pub fn cleaned(case: &Case, git: &Git) -> Option<Vec<Harm>> {
    let options = git.options();
    if git.subcommand != "clean" {
        return None;
    }
    let Some(folder) = folder(git) else {
        return may_hold_work(case, git).then(|| vec![Harm::new("untracked files").anywhere()]);
    };
    let is_stashed = ran_earlier(case, git, |verb, options| {
        is_stash_push(verb, options) && options.has("-u --include-untracked")
    });
    let mut args = vec!["clean", "--dry-run"];
    match (is_stashed, options.has("-x -X")) {
        (true, false) => return None,
        (true, true) => args.push("-X"),
        (false, _) => args.extend(["-x", "-X"].into_iter().filter(|flag| options.has(flag))),
    }
    args.extend(options.has("-d").then_some("-d"));
    args.extend(options.values("-e --exclude").flat_map(|pattern| ["-e", &pattern.text]));
    args.push("--");
    args.extend(texts(&options.operands));
    let mut harms = Vec::new();
    for line in repository::lines(folder, &args)?.iter().filter(|line| !line.starts_with("Would skip")) {
        let Some(name) = line.strip_prefix("Would remove ").filter(|name| !name.starts_with('"')) else {
            harms.push(Harm::new("untracked files").at(folder));
            continue;
        };
        let losses = loss::of_path(case, &locate(folder, name)).into_iter();
        harms.extend(losses.map(|(Loss::Work(harm) | Loss::Everything(harm))| harm));
    }
    Some(harms)
}

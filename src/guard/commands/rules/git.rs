//! Git: what drops changes, files, stashes or commits that exist nowhere else.

use std::path::Path;

use crate::{
    guard::commands::{
        case::Case,
        form::fits,
        loss, repository,
        rule::{Rule, Test},
    },
    policy::Level,
    shell::{Arg, Git, Options, listed, locate},
};

pub const RULES: &[Rule] = &[
    Rule {
        id: "git-discard",
        level: Level::Ask,
        test: Test::Code(|case| discarded(case, &read(case)?)),
        says: "This would discard uncommitted changes to {}. Keep them with `git stash` first.",
        stops: "
            git -C src reset -q --hard
            git checkout .
            git checkout HEAD -- 'src/*.js'
            git checkout -f feature
            git switch --discard-changes feature
            git restore -SW :/
            git rm -rf src
            git worktree remove --force .worktrees/old
            ssh web 'cd app && git reset --hard'",
        passes: "
            git reset --soft HEAD~1
            git checkout feature
            git checkout -- README.md
            git restore --staged .
            git stash && git reset --hard
            git rm -r --cached src
            cd ../other && git reset --hard",
    },
    Rule {
        id: "git-clean",
        level: Level::Ask,
        test: Test::Code(|case| cleaned(case, &read(case)?)),
        says: "This would delete {}, which git can't bring back. Check with `git clean -n`, or use `git stash -u`.",
        stops: "
            git clean -df
            git clean -fdX",
        passes: "
            git clean -fdn
            git clean -fdx dist
            git clean -fd -e new.js",
    },
    Rule {
        id: "git-stash",
        level: Level::Ask,
        test: Test::Code(|case| stash_dropped(case, &read(case)?)),
        says: "`git stash {}` would lose stashed changes. Keep them with `git stash branch NAME`.",
        stops: "
            git stash drop -q
            git stash clear",
        passes: "
            git stash pop
            git stash apply && git stash drop
            git stash push -m drop
            cd ../other && git stash clear",
    },
    Rule {
        id: "git-branch",
        level: Level::Ask,
        test: Test::Code(|case| orphaned(case, &read(case)?)),
        says: "This would drop commits that only {} holds. Merge or tag them first, or use `git branch -d`.",
        stops: "
            git branch -D feature
            git branch --delete --force $(git branch)
            git branch -f feature main
            git checkout -B feature
            git update-ref -d refs/heads/feature
            cd ../other && git reset --hard HEAD~1",
        passes: "
            git branch -d feature
            git branch -D merged
            git checkout -B new-branch
            git branch --merged | grep -v main | xargs git branch -D",
    },
    Rule {
        id: "git-push",
        level: Level::Ask,
        test: Test::Code(|case| force_pushed(&read(case)?)),
        says: "This would {} on the remote, with any commits that others pushed. Push a new branch, or use `--force-with-lease` on one of your own.",
        stops: "
            git push -uf origin feature
            git push origin +HEAD:main
            git push --force-with-lease origin main
            git push origin :feature
            git push --mirror",
        passes: "
            git push -n --force
            git push --follow-tags origin HEAD:main
            git push --force-with-lease origin feature",
    },
    Rule {
        id: "git-history",
        level: Level::Ask,
        test: Test::Is(
            "
            git filter-branch|filter-repo !--analyze|--version
            git-filter-repo|bfg !--analyze|--version
            git reflog expire|delete|drop !-n
            git gc --prune=now|all
            git prune !-n
            git lfs migrate import|export",
        ),
        says: "{} would rewrite history, or remove what lets git recover it. Try it in a fresh clone.",
        stops: "
            git filter-branch --tree-filter 'rm x' HEAD
            git reflog expire --expire=now --all
            git gc --aggressive --prune=now",
        passes: "
            git filter-repo --analyze
            git gc
            git remote prune origin
            git commit --amend --no-edit
            git rebase main",
    },
];

fn read<'a>(case: &Case<'a>) -> Option<Git<'a>> {
    const RULED: &str = "reset checkout switch restore rm checkout-index read-tree worktree submodule clean stash branch update-ref push";
    Git::read(case.call).filter(|git| !case.is_inert && listed(RULED, git.subcommand) && !git.is_dry_run())
}

/// Whether git can't be asked, since the folder is unknown. A scratch folder is taken to hold nothing.
fn unseen(case: &Case, git: &Git) -> bool {
    match &git.call.host {
        crate::shell::Host::Here => !loss::is_temporary(case, &git.cwd),
        crate::shell::Host::FreshContainer(mounts) => mounts.iter().any(|mount| !mount.read_only),
        _ => true,
    }
}

/// The folder, if git can be asked about it.
fn folder<'a>(git: &'a Git) -> Option<&'a Path> {
    git.folder().filter(|folder| folder.is_dir())
}

fn texts<'a>(args: &[&'a Arg]) -> Vec<&'a str> {
    args.iter().map(|arg| arg.known().unwrap_or(".")).collect()
}

fn ran_earlier(case: &Case, git: &Git, test: impl Fn(&str, &Options) -> bool) -> bool {
    let mut earlier = case.line.calls[..case.id].iter().filter_map(Git::read);
    earlier.any(|other| other.cwd == git.cwd && test(other.subcommand, &other.options()))
}

fn is_stash_push(subcommand: &str, options: &Options) -> bool {
    subcommand == "stash"
        && options.operands.len() <= 1
        && options.operand(0).is_none_or(|verb| listed("push save", verb))
}

/// The pathspecs whose changes go (none for all), and whether staged ones go too.
fn reach<'a>(git: &Git<'a>) -> Option<(Vec<&'a str>, bool)> {
    let options = git.options();
    let operands = texts(&options.operands);
    let forced = options.has("-f --force --discard-changes");
    match git.subcommand {
        // Each hunk is asked about.
        _ if options.has("-p --patch") => None,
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

fn discarded(case: &Case, git: &Git) -> Option<String> {
    if listed("worktree submodule", git.subcommand) {
        return tree_removed(case, git);
    }
    let (pathspecs, staged_too) = reach(git)?;
    let commits_all = ran_earlier(case, git, |verb, options| verb == "commit" && options.has("-a --all"))
        || (ran_earlier(case, git, |verb, options| {
            verb == "add" && (options.has("-A --all") || options.operand(0) == Some("."))
        }) && ran_earlier(case, git, |verb, _| verb == "commit"));
    let restores = ran_earlier(case, git, |verb, options| {
        verb == "stash" && fits("pop|apply", options.operand(0).unwrap_or_default())
    });
    if commits_all || (ran_earlier(case, git, is_stash_push) && !restores) {
        return None;
    }
    let Some(folder) = folder(git) else {
        return unseen(case, git).then(|| "a work tree that can't be checked from here".into());
    };
    // Bringing back a deleted file loses nothing.
    let is_lost =
        |[staged, unstaged]: [u8; 2]| !b" D".contains(&unstaged) || (staged_too && !b" D".contains(&staged));
    let status = repository::status(folder, &["--untracked-files=no"], &pathspecs)?;
    let mut lost = status.iter().filter(|(_, code)| is_lost(**code)).map(|(path, _)| path);
    let first = case.name(lost.next()?);
    Some(match lost.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    })
}

fn tree_removed(case: &Case, git: &Git) -> Option<String> {
    let options = git.options();
    options.operand(0).filter(|verb| listed("remove deinit", verb) && options.has("-f --force"))?;
    let tree = locate(&git.cwd, options.operand(1).unwrap_or("."));
    let is_clean = tree.join(".git").is_file()
        && repository::status(&tree, &[], &[]).is_some_and(|status| status.is_empty());
    (!is_clean && !loss::is_temporary(case, &tree)).then(|| case.name(&tree))
}

fn cleaned(case: &Case, git: &Git) -> Option<String> {
    let options = git.options();
    if git.subcommand != "clean" || options.has("-i --interactive") {
        return None;
    }
    let Some(folder) = folder(git) else {
        return unseen(case, git).then(|| "untracked files".into());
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
    repository::lines(folder, &args)?.iter().filter(|line| !line.starts_with("Would skip")).find_map(|line| {
        let Some(name) = line.strip_prefix("Would remove ").filter(|name| !name.starts_with('"')) else {
            return Some("untracked files".into());
        };
        let (loss::Loss::Work(what) | loss::Loss::Everything(what)) =
            loss::of_path(case, &locate(folder, name))?;
        Some(what)
    })
}

fn stash_dropped(case: &Case, git: &Git) -> Option<String> {
    let verb =
        git.options().operand(0).filter(|verb| git.subcommand == "stash" && listed("drop clear", verb))?;
    if verb == "drop"
        && ran_earlier(case, git, |verb, options| verb == "stash" && options.operand(0) == Some("apply"))
    {
        return None;
    }
    let has_stash =
        |folder| repository::lines(folder, &["rev-parse", "--verify", "-q", "refs/stash"]).is_some();
    let is_lost =
        folder(git).map_or_else(|| unseen(case, git), has_stash) || ran_earlier(case, git, is_stash_push);
    is_lost.then(|| verb.to_owned())
}

fn orphaned(case: &Case, git: &Git) -> Option<String> {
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
        (None, ..) => deletes && unseen(case, git),
        (_, None, _) => deletes && !lists_merged(case),
        (Some(folder), _, Some(target)) => {
            leaves_commits(folder, name, target) && !repository::is_kept(folder, name, &going)
        }
        (Some(folder), Some(branch), None) => {
            let is_saved = |verb: &str, options: &Options| {
                (verb == "merge" && options.operand(0) == Some(branch))
                    || options.value("-b -c").is_some_and(|new| new.text == branch)
            };
            !repository::is_kept(folder, name, &going) && !ran_earlier(case, git, is_saved)
        }
    };
    let (branch, _) = branches.iter().zip(&going).find(is_lost)?;
    Some(branch.known().map_or("a branch".into(), |name| format!("the branch {name}")))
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

fn force_pushed(git: &Git) -> Option<String> {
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

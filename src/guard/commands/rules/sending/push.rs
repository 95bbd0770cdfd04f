//! What `git push` would send: the commits that the remote isn't known to have.

use std::path::Path;
use std::time::Duration;

use super::super::{Case, Harm};
use super::commit::earlier_git;
use crate::app::git;
use crate::app::guard::commands::additions::{Additions, PLAIN_DIFF};
use crate::app::guard::commands::repository::lines;
use crate::app::shell::{Git, Options, listed};

/// How much history is read, newest first. If there is more, the person is asked.
const LONGEST: Duration = Duration::from_secs(3);
const MOST_BYTES: usize = 64 << 20;
/// How many of the remote's branches are searched for a secret, to tell whether it has that already.
const MOST_BRANCHES: &str = "--count=10";

pub fn pushed(case: &Case) -> Option<Harm> {
    if case.is("gh repo create --push").is_some() {
        let source = case.call.options("-s --source").value("-s --source").map(|arg| case.call.path(arg));
        return in_commits(case, source.as_deref().or(case.call.folder())?, &["HEAD".to_owned()], None);
    }
    let git = Git::read(case.call).filter(|git| git.subcommand == "push" && !git.is_dry_run())?;
    let options = git.options();
    let folder = git.folder().filter(|_| !options.has("-d --delete"))?;
    in_commits(case, folder, &tips(case, folder, &options), remote(folder, &options).as_deref())
}

fn in_commits(case: &Case, folder: &Path, tips: &[String], remote: Option<&str>) -> Option<Harm> {
    let top = git::top(folder).filter(|_| !tips.is_empty())?;
    let known = remote.map(|name| format!("--remotes={name}"));
    let mut question = vec!["log", "--format=commit %h", "--no-show-signature", "--root", "--cc", "-M"];
    question.extend(PLAIN_DIFF.into_iter().chain(tips.iter().map(String::as_str)));
    question.extend(known.iter().flat_map(|known| ["--not", known]).chain(["--"]));
    let (log, is_whole) = git::run_within(folder, &question, LONGEST, MOST_BYTES).ok()?;
    let mut additions = Additions::default();
    additions.add_diff(top, &log);
    // Most pushes hold no secret, and needn't wait for a search of the remote's branches.
    let harm = additions.harm(case).and_then(|_| {
        let branches = remote.and_then(|name| latest_branches(folder, name)).unwrap_or_default();
        additions.less_those_in(case, folder, &Vec::from_iter(branches.iter().map(String::as_str))).harm(case)
    });
    if !is_whole {
        case.line.run_out_of_time();
    }
    harm
}

fn latest_branches(folder: &Path, remote: &str) -> Option<Vec<String>> {
    let refs = format!("refs/remotes/{remote}");
    lines(folder, &["for-each-ref", "--format=%(objectname)", "--sort=-committerdate", MOST_BRANCHES, &refs])
}

/// The name of the remote. None for an address that no remote has, of which nothing is known.
fn remote(folder: &Path, options: &Options) -> Option<String> {
    let given = options.operands.first().copied().or(options.value("--repo")).and_then(|arg| arg.known());
    let Some(given) = given else {
        let format = "--format=%(if)%(HEAD)%(then)%(push:remotename)%(end)";
        let configured = lines(folder, &["for-each-ref", format, "refs/heads"])?.concat();
        return Some(if configured.is_empty() { "origin".to_owned() } else { configured });
    };
    lines(folder, &["remote", "-v"])?.iter().find_map(|line| {
        let mut words = line.split_whitespace();
        let name = words.next()?;
        (name == given || words.next() == Some(given)).then(|| name.to_owned())
    })
}

/// What is pushed, as arguments of `git log`.
fn tips(case: &Case, folder: &Path, options: &Options) -> Vec<String> {
    let sets = [("--all --branches", "--branches"), ("--tags", "--tags"), ("--mirror", "--all")];
    let mut tips = Vec::from_iter(sets.iter().filter(|set| options.has(set.0)).map(|set| set.1.to_owned()));
    let refspecs = options.operands.get(1..).unwrap_or_default();
    if refspecs.is_empty() && tips.is_empty() {
        return head(case, folder);
    }
    for refspec in refspecs.iter().map(|arg| arg.text.trim_start_matches('+')) {
        match refspec.split(':').next().unwrap_or_default() {
            "" if refspec == ":" => tips.push("--branches".to_owned()),
            "" | "tag" => {}
            source if source.contains('*') => tips.push(format!("--glob={source}")),
            // A name that isn't there yet is most likely one that the command line gives to HEAD.
            source => match commit(folder, source).filter(|_| source != "HEAD") {
                Some(id) => tips.extend([id].into_iter().chain(merged(case, folder))),
                None => tips.extend(head(case, folder)),
            },
        }
    }
    tips
}

/// What HEAD will hold once the earlier calls have switched and merged. The commit rule checks what they add.
fn head(case: &Case, folder: &Path) -> Vec<String> {
    let switched = targets(case, folder, "checkout switch").pop();
    switched.or_else(|| commit(folder, "HEAD")).into_iter().chain(merged(case, folder)).collect()
}

fn merged(case: &Case, folder: &Path) -> Vec<String> {
    targets(case, folder, "merge")
}

/// The commits that earlier calls of these subcommands name.
fn targets(case: &Case, folder: &Path, subcommands: &str) -> Vec<String> {
    let target = |git: &Git| {
        let options = git.options();
        commit(
            folder,
            options.operand(0).filter(|_| options.separator.is_none() && !options.has("--squash"))?,
        )
    };
    earlier_git(case, folder)
        .iter()
        .filter(|git| listed(subcommands, git.subcommand))
        .filter_map(target)
        .collect()
}

fn commit(folder: &Path, name: &str) -> Option<String> {
    lines(folder, &["rev-parse", "--verify", "-q", "--end-of-options", &format!("{name}^{{commit}}")])?.pop()
}

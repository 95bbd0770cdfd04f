//! Git: what drops changes, files, stashes or commits that exist nowhere else.

mod checkouts;
mod refs;
mod tree;

use super::{Case, Harm, Level, Rule, Test};
use std::path::Path;

use refs::{force_pushed, orphaned, stash_dropped};
use tree::{cleaned, discarded};

use crate::app::guard::commands::loss;
use crate::app::shell::{Git, Host, Options, listed};

pub const RULES: &[Rule] = &[
    Rule {
        id: "git-discard",
        level: Level::Ask,
        tests: &[
            Test::Code(|case| read(case).and_then(|git| discarded(case, &git)).unwrap_or_default()),
            Test::Code(checkouts::overlaid),
        ],
        says: "This would discard uncommitted changes to {detail}. {way_out}",
        way_out: "Keep them with `git stash` first.",
        stops: "
            git -C src reset -q --hard
            git checkout .
            git checkout HEAD -- 'src/*.js'
            git checkout -f feature
            git switch --discard-changes feature
            git restore -SW :/
            git rm -rf src
            git show HEAD:src/index.js > src/index.js
            git diff | git apply -R
            git worktree remove --force .worktrees/old
            git worktree add -b fix ../helper && cp -r ../helper/src .
            git clone . /tmp/fresh && rsync -a /tmp/fresh/ ./
            cp ../leaky/log.js src/new.js
            git worktree add ../helper && cp -r ../helper/* .
            cat ../leaky/log.js > src/new.js
            git archive feature | tar x
            git archive -o /tmp/a.tar HEAD src && tar -xf /tmp/a.tar
            git worktree add ../helper; tar -C ../helper/src -cf - . | tar -xf - -C src
            ssh web 'cd app && git reset --hard'",
        passes: "
            git reset --soft HEAD~1
            git checkout feature
            git checkout -- README.md
            git restore --staged .
            git stash && git reset --hard
            git rm -r --cached src
            git show HEAD:README.md > README.md; git show HEAD:src/index.js > /tmp/old.js
            git diff HEAD~1 HEAD | git apply -R
            git diff | tee /tmp/saved.patch | git apply -R
            git worktree add ../helper && cp ../helper/README.md . && cp src/index.js ../helper/src/
            git worktree add ../helper && rsync -a --exclude index.js ../helper/src/ src/
            git stash && git archive feature | tar x
            git archive feature README.md | tar x; git archive --prefix=old/ HEAD | tar x
            git archive HEAD | tar -x -C dist
            cp README.md src/index.js
            cd ../other && git reset --hard",
    },
    Rule {
        id: "git-worktree",
        level: Level::Ask,
        tests: &[Test::Code(|case| {
            Vec::from_iter(read(case).and_then(|git| checkouts::secret_removed(case, &git)))
        })],
        says: "This would delete {detail} with its worktree, and no other file holds its secret {key}. {way_out}",
        way_out: "Move that file out first.",
        stops: "
            git worktree remove ../trees/own
            git worktree remove --force own",
        passes: "
            git worktree remove ../trees/copy
            cp ../trees/own/.env .env.own && git worktree remove ../trees/own",
    },
    Rule {
        id: "git-clean",
        level: Level::Ask,
        tests: &[Test::Code(|case| read(case).and_then(|git| cleaned(case, &git)).unwrap_or_default())],
        says: "This would delete {detail}, which git can't bring back. {way_out}",
        way_out: "Check with `git clean -n`, and name only the paths that should go.",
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
        tests: &[Test::Code(|case| in_repository(case, stash_dropped))],
        says: "`git stash {detail}` would lose stashed changes. {way_out}",
        way_out: "Keep them with `git stash branch NAME`.",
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
        tests: &[Test::Code(|case| in_repository(case, orphaned))],
        says: "This would drop commits that only {detail} holds. {way_out}",
        way_out: "Merge or tag them first, or use `git branch -d`.",
        stops: "
            git branch -D feature
            git branch --delete --force $(git branch)
            git branch -f feature main
            git checkout -b x && git commit -am wip && git checkout main && git branch -D x
            git checkout -B feature
            git update-ref -d refs/heads/feature
            cd ../other && git reset --hard HEAD~1",
        passes: "
            git branch -d feature
            git branch -D merged
            git switch -c x && npm test && git switch main && git branch -D x
            git switch -c x && git commit -am wip && git switch - && git merge x && git branch -D x
            git checkout -B new-branch
            git branch --merged | grep -v main | xargs git branch -D",
    },
    Rule {
        id: "git-push",
        level: Level::Ask,
        tests: &[Test::Code(|case| in_repository(case, |_, git| force_pushed(git)))],
        says: "This would {detail} on the remote, with any commits that others pushed. {way_out}",
        way_out: "Push a new branch, or use `--force-with-lease` on one of your own.",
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
        tests: &[Test::InFolder(
            "
            git filter-branch|filter-repo !--analyze|--version
            git-filter-repo|bfg !--analyze|--version
            java bfg*|*/bfg.jar -jar
            git reflog expire|delete|drop !-n
            git gc --prune=now|all
            git prune !-n
            git lfs migrate import|export",
        )],
        says: "{detail} would rewrite history, or remove what lets git recover it. {way_out}",
        way_out: "Try it in a fresh clone.",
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
    // The commonest calls of git only look, and shouldn't pay for these rules.
    Git::read(case.call)
        .filter(|git| !listed("status log diff add commit", git.subcommand) && !case.is_inert())
}

/// For a test that finds a harm to the repository as a whole.
fn in_repository(case: &Case, test: fn(&Case, &Git) -> Option<String>) -> Vec<Harm> {
    Vec::from_iter(
        read(case).and_then(|git| test(case, &git)).map(|what| Harm::new(what).in_folder_of(case.call)),
    )
}

/// For a folder that git can't be asked about. A temp folder and a fresh container are taken to hold no work.
fn may_hold_work(case: &Case, git: &Git) -> bool {
    match &git.call.host {
        Host::Here => !loss::is_temporary(case, &git.cwd),
        Host::FreshContainer(mounts) => mounts.iter().any(|mount| !mount.read_only),
        _ => true,
    }
}

/// The folder, if git can be asked about it.
fn folder<'a>(git: &'a Git) -> Option<&'a Path> {
    git.folder().filter(|folder| folder.is_dir())
}

fn ran_earlier(case: &Case, git: &Git, test: impl Fn(&str, &Options) -> bool) -> bool {
    let mut earlier = case.line.calls[..case.id].iter().filter_map(Git::read);
    earlier.any(|other| other.cwd == git.cwd && test(other.subcommand, &other.options()))
}

/// Whether earlier calls in a repository commit or stash all its changes.
fn is_saved_earlier(case: &Case, is_there: impl Fn(&Git) -> bool) -> bool {
    let earlier = Vec::from_iter(case.line.calls[..case.id].iter().filter_map(Git::read).filter(is_there));
    let ran =
        |test: fn(&str, &Options) -> bool| earlier.iter().any(|git| test(git.subcommand, &git.options()));
    let adds_all =
        ran(|verb, options| verb == "add" && (options.has("-A --all") || options.operand(0) == Some(".")));
    let restores =
        ran(|verb, options| verb == "stash" && listed("pop apply", options.operand(0).unwrap_or_default()));
    ran(|verb, options| verb == "commit" && options.has("-a --all"))
        || (adds_all && ran(|verb, _| verb == "commit"))
        || (ran(is_stash_push) && !restores)
}

fn is_stash_push(subcommand: &str, options: &Options) -> bool {
    subcommand == "stash"
        && options.operands.len() <= 1
        && options.operand(0).is_none_or(|verb| listed("push save", verb))
}

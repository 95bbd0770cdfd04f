//! What is found at a commit, and who is told what.

use super::*;
use support::SECRET;

#[test]
fn the_model_gets_a_note_and_the_person_one_line() {
    let sandbox = project();
    let cache = format!(
        "import os\n\n\nos.getenv('REDIS_URL', '{SECRET}')\nos.getenv('PORT')\nos.getenv('REDIS_URL')\n"
    );
    let reply = commit(&sandbox, &[("src/pay.ts", PAY), ("app/cache.py", &cache), ("src/refund.ts", PAY)]);

    let line = "env-sync: the commit reads 2 variables missing from .env.example: REDIS_URL (app/cache.py:4) · STRIPE_KEY (src/pay.ts:2)";
    assert_eq!(reply.line(), line);
    assert_eq!(
        reply.note(),
        format!("{line}\nAdd them to the template with placeholder values, never real secrets.")
    );
    assert!(reply.specific("updatedToolOutput").is_null());
}

#[test]
fn ten_are_named_and_the_rest_counted() {
    let source: String = (1..=13).map(|number| format!("process.env.KEY_{number};\n")).collect();
    let reply = commit(&project(), &[("a.js", &source)]);
    assert!(entries(&reply).ends_with("KEY_9 (a.js:9) · KEY_10 (a.js:10) and 3 more"), "{reply:?}");
}

#[test]
fn only_committed_added_lines_count() {
    let sandbox = project();
    sandbox.write("a.js", "process.env.OLD;\nprocess.env.REMOVED;\nprocess.env.TWICE;\n");
    sandbox.sh(COMMIT);
    sandbox.write(
        "a.js",
        "process.env.TWICE;\r\nprocess.env.OLD;\r\nprocess.env.NEW;\r\nprocess.env.TWICE;\r\n",
    );
    sandbox.sh("git add a.js && echo process.env.UNSTAGED > a.js");
    assert_eq!(entries(&agent(&sandbox, "git commit -qm Change")), "TWICE (a.js:1) · NEW (a.js:3)");
}

#[test]
fn the_repository_follows_cd_and_dash_c() {
    for line in [
        "cd ~/other && git commit -qm A",
        "git -C ../home/other commit -qm A",
        "cd ~ && git -C other -C src commit -qm A && cd /",
        "(cd \"$HOME/other/src\"; bash -c 'git commit -qm A')",
    ] {
        let sandbox = project();
        sandbox.write("~/other/src/pay.ts", PAY);
        sandbox.sh("cd ~/other && touch .env.sample && git init -q && git add .");
        let reply = agent(&sandbox, line);
        assert!(reply.note().contains(&format!(".env.sample in ~/other: {ENTRY}")), "{line}: {reply:?}");
        turn_end(&sandbox);
        assert_eq!(entries(&prompt(&sandbox)), ENTRY, "{line}");
    }
}

#[test]
fn any_way_of_committing_counts() {
    for line in [
        "git add . && git commit -qm A && false",
        "git add . && git commit -q --amend --no-edit",
        "git add . && git commit -qm A && git commit -qm B --allow-empty",
        "git checkout -q --orphan fresh && git add . && git commit -qm A",
        "git add . && git commit -qm \"$(cat <<'END'\nIt's done\nEND\n)\"",
        "cd \"$(echo src | rev | rev)\" && git add . && git commit -qm A",
        "git worktree add -q ../tree && cp -r src ../tree && cd ../tree && git add . && git commit -qm A",
        "mkdir new && cp -r src .env.example new && cd new && git init -q && git add . && git commit -qm A",
    ] {
        let sandbox = project();
        sandbox.write("src/pay.ts", PAY);
        assert_eq!(entries(&agent(&sandbox, line)), ENTRY, "{line}");
    }
}

#[test]
fn a_first_commit_counts_also_with_its_init_and_with_no_reflog() {
    for init in ["git init -q", "git init -q && git config core.logAllRefUpdates false"] {
        let sandbox = Sandbox::new(&[(".env.example", ""), ("src/pay.ts", PAY)]);
        assert_eq!(entries(&agent(&sandbox, &format!("{init} && {COMMIT}"))), ENTRY, "{init}");
        assert_eq!(entries(&commit(&sandbox, &[("a.rb", "ENV['NEXT']")])), "NEXT (a.rb:1)", "{init}");
    }
}

#[test]
fn a_command_that_makes_no_commit_reports_nothing() {
    let sandbox = project();
    sandbox.write("src/pay.ts", PAY);
    sandbox.sh(COMMIT);
    for line in ["git commit -m Empty", "git commit --dry-run", "echo git commit", "cd ~ && git commit"] {
        assert!(agent(&sandbox, line).is_silent(), "{line}");
    }
}

#[test]
fn other_peoples_commits_in_the_same_line_dont_count() {
    for line in [
        "git pull -q . theirs && COMMIT",
        "git checkout -q theirs && COMMIT",
        "COMMIT && git merge -q --no-edit theirs",
        "COMMIT && git rebase -q theirs",
        "git merge -q --no-ff --no-commit theirs && COMMIT",
    ] {
        let sandbox = project();
        sandbox.sh(&format!(
            "git checkout -qb theirs && echo process.env.THEIRS > a.js && {COMMIT} && git checkout -q main"
        ));
        sandbox.write("src/pay.ts", PAY);
        assert_eq!(entries(&agent(&sandbox, &line.replace("COMMIT", COMMIT))), ENTRY, "{line}");
    }
}

#[test]
fn a_read_that_the_same_line_takes_out_again_isnt_reported() {
    let sandbox = project();
    sandbox.write("src/pay.ts", PAY);
    assert!(agent(&sandbox, &format!("{COMMIT} && echo > src/pay.ts && {COMMIT}")).is_silent());
}

#[test]
fn only_a_commit_starts_git() {
    let mut sandbox = with_finding();
    sandbox.write("~/bin/git", "#!/bin/sh\necho >> ~/started\nexit 128\n");
    sandbox.sh("chmod +x ~/bin/git");
    sandbox.set_env("PATH", sandbox.path("~/bin").to_str().unwrap());
    let starts_git = |line| {
        let call = call(line);
        sandbox.event("PreToolUse", call.clone());
        sandbox.event("PostToolUse", call);
        sandbox.path("~/started").exists()
    };
    for line in [
        "ls",
        "git status",
        "git log --grep commit",
        "git commit --dry-run",
        "git commit --help",
        "ssh host git commit",
    ] {
        assert!(!starts_git(line), "{line}");
    }
    assert!(starts_git("git commit"));
}

#[test]
fn a_git_error_is_reported_once_to_the_person() {
    let sandbox = project();
    sandbox.write(".git/config", "[broken");
    let first = agent(&sandbox, "git commit -m A");
    assert!(first.line().starts_with("env-sync: git failed with exit code 128"), "{first:?}");
    assert!(first.json()["hookSpecificOutput"].is_null());
    assert!(agent(&sandbox, "git commit -m B").is_silent());
}

#[test]
fn repeated_events_and_overlapping_calls_give_one_note() {
    let sandbox = project();
    sandbox.write("src/pay.ts", PAY);
    let calls = [call(COMMIT), call(COMMIT)];
    calls.iter().for_each(|call| drop(in_parallel(&sandbox, "PreToolUse", call)));
    sandbox.sh(COMMIT);
    let replies = calls.iter().flat_map(|call| in_parallel(&sandbox, "PostToolUse", call));
    assert_eq!(replies.map(|reply| entries(&reply)).collect::<String>(), ENTRY);
}

#[test]
fn a_commit_in_the_background_is_found_later() {
    let (mut asked, mut moved) = (call(COMMIT), call(COMMIT));
    asked["tool_input"]["run_in_background"] = true.into();
    moved["tool_response"] = json!({"stdout": "", "backgroundTaskId": "task"});
    for call in [asked, moved, call(&format!("({COMMIT}) &"))] {
        let sandbox = project();
        sandbox.write("src/pay.ts", PAY);
        sandbox.event("PreToolUse", call.clone());
        assert!(sandbox.event("PostToolUse", call).is_silent() && turn_end(&sandbox).is_silent());
        sandbox.sh(COMMIT);

        let ended = turn_end(&sandbox);
        assert!(ended.line().ends_with(ENTRY) && ended.note().is_empty(), "{ended:?}");
        assert_eq!(entries(&prompt(&sandbox)), ENTRY);
    }
}

#[test]
fn the_persons_commit_after_a_failed_one_isnt_the_agents() {
    let sandbox = project();
    agent(&sandbox, "git commit -m Empty");
    sandbox.write("src/pay.ts", PAY);
    sandbox.sh(COMMIT);
    assert!(turn_end(&sandbox).is_silent());
}

#[test]
fn an_open_pane_takes_the_persons_line() {
    let mut sandbox = project();
    sandbox.set_env("CC_REDACT_PANE", "1");
    let reply = commit(&sandbox, &[("src/pay.ts", PAY)]);
    assert_eq!((entries(&reply).as_str(), reply.line().as_str()), (ENTRY, ""));
}

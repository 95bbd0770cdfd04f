//! The shell rules that go by a repository's history or by earlier calls. Only harmless commands are run.

mod support;

use serde_json::json;
use support::{SECRET, Sandbox, drawn, private_key};

fn project() -> Sandbox {
    let env = format!("PORT=3000\nAPI_KEY={SECRET}\n");
    let ignored = ".env*\ndist/\ninstance/\n*.db\n*.tfstate\n";
    let sandbox = Sandbox::with_git(&[(".gitignore", ignored), (".env", &env), ("src/app.js", "one\n")]);
    sandbox.sh("git add -A && git commit -qm one && git init -q --bare ../origin
        git remote add origin ../origin && git push -qu origin main");
    sandbox.event("SessionStart", json!({}));
    sandbox
}

#[track_caller]
fn expect(sandbox: &Sandbox, decision: &str, lines: &[&str]) {
    for line in lines {
        let reply = sandbox.bash(line);
        assert_eq!(reply.decision(), decision, "{line}: {}", reply.reason());
    }
}

/// As the agent would, with the hook before and after.
#[track_caller]
fn run(sandbox: &Sandbox, line: &str) {
    expect(sandbox, "pass", &[line]);
    sandbox.sh(line);
    sandbox.output_of(line, "");
}

fn commit(sandbox: &Sandbox, file: &str, text: &str) {
    sandbox.write(file, format!("{text}\n"));
    sandbox.sh("git add -A && git commit -qm work");
}

fn token() -> String {
    format!("ghp_{}", drawn(&mut fastrand::Rng::with_seed(1), 36))
}

#[test]
fn a_token_or_a_private_key_that_no_secret_file_holds_gets_a_question() {
    let line = drawn(&mut fastrand::Rng::with_seed(2), 64);
    for text in [format!("Log in with {}", token()), private_key(&[&line])] {
        let sandbox = project();
        sandbox.write("setup.md", &text);
        expect(&sandbox, "ask", &["git add . && git commit -m docs", "scp setup.md web:"]);
        sandbox.sh("git add .");
        expect(&sandbox, "ask", &["git commit -m docs", "git commit -am docs"]);
        sandbox.write("z.js", SECRET);
        expect(&sandbox, "deny", &["git add z.js && git commit -m docs"]);
        sandbox.sh("rm z.js; git commit -qm docs; cp setup.md again.md");
        expect(&sandbox, "ask", &["git push"]);
        expect(&sandbox, "pass", &["git add . && git commit -m again"]);
    }
}

#[test]
fn a_value_in_head_stops_no_commit_but_an_upload_and_a_push() {
    let sandbox = project();
    commit(&sandbox, "old.js", SECRET);
    sandbox.write("new.js", format!("const key = '{SECRET}';\n"));
    expect(&sandbox, "pass", &["git add -A && git commit -m new"]);
    expect(&sandbox, "deny", &["scp new.js web:", "git add -A && git commit -m new && git push"]);
    assert!(sandbox.bash("scp new.js web:").reason().contains("allow API_KEY`"));
    sandbox.sh("git push -q && git add -A && git commit -qm new");
    expect(&sandbox, "pass", &["git push"]);
    expect(
        &sandbox,
        "deny",
        &["git remote add public ../public && git push public main", "git push ../public"],
    );
}

#[test]
fn a_push_is_judged_by_the_commits_that_it_would_send() {
    let sandbox = project();
    sandbox.sh("git checkout -qb work");
    commit(&sandbox, "src/key.js", SECRET);
    let id = sandbox.sh("git tag v1 && git rev-parse --short HEAD");
    commit(&sandbox, "src/key.js", "removed again");
    let reason = sandbox.bash("git push -u origin HEAD").reason();
    assert!(reason.contains(&format!("API_KEY in src/key.js (commit {})", id.trim())), "{reason}");
    assert!(!reason.contains(SECRET));
    expect(&sandbox, "deny", &["git push", "git push origin \"$(git branch --show-current)\""]);
    expect(&sandbox, "pass", &["git push origin main", "git checkout main && git push"]);
    sandbox.sh("git checkout -q main");
    expect(&sandbox, "pass", &["git push", "git push ../origin main:work", "git push -n --all"]);
    let sending =
        ["--all", "--tags", "origin work:main", "origin tag v1", "origin 'refs/heads/*:refs/heads/*'"];
    sending.iter().for_each(|rest| expect(&sandbox, "deny", &[&format!("git push {rest}")]));
    expect(&sandbox, "deny", &["git merge work && git push origin main", "git switch work && git push"]);
}

#[test]
fn a_secret_that_only_a_merge_adds_is_not_pushed() {
    let sandbox = project();
    sandbox.sh("git checkout -qb work");
    commit(&sandbox, "a.js", "a");
    sandbox.sh("git checkout -q main && git merge -q --no-ff --no-commit work");
    commit(&sandbox, "src/app.js", SECRET);
    expect(&sandbox, "deny", &["git push"]);
}

#[test]
fn a_history_that_takes_too_long_to_read_gets_a_question() {
    let mut sandbox = project();
    let git = sandbox.sh("command -v git");
    sandbox.write(
        "~/bin/git",
        format!("#!/bin/sh\ncase \"$*\" in *' log '*) exec sleep 600;; esac\nexec {} \"$@\"\n", git.trim()),
    );
    sandbox.sh("chmod +x ~/bin/git");
    sandbox.set_env("PATH", &format!("{}:/usr/bin:/bin", sandbox.path("~/bin").display()));
    expect(&sandbox, "ask", &["git push"]);
}

#[test]
fn a_patch_edits_no_protected_file_however_it_arrives() {
    let sandbox = project();
    let patch = "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-PORT=3000\n+PORT=4000\n";
    sandbox.write("fix.diff", patch.replace('\n', "\r\n"));
    let inline = [
        format!("git apply <<'END'\n{patch}END"),
        format!("cat > new.diff <<'END'\n{patch}END\npatch -p1 < new.diff"),
    ];
    expect(
        &sandbox,
        "deny",
        &[&inline[0], &inline[1], "cat fix.diff | patch", "cd src && git apply -R ../fix.diff"],
    );
    expect(&sandbox, "pass", &[&inline[0].replace(".env", "src/app.js"), "patch --dry-run -p1 < fix.diff"]);
}

#[test]
fn a_copy_from_another_checkout_asks_only_if_a_line_would_be_lost() {
    let sandbox = project();
    sandbox.sh("git worktree add -q ../helper");
    let copies =
        ["cp ../helper/src/app.js src/", "rsync -a ../helper/ .", "(cd ../helper && tar c src) | tar x"];
    expect(&sandbox, "pass", &copies);
    sandbox.write("src/app.js", "one\ntwo\n");
    expect(&sandbox, "ask", &copies);
    sandbox.write("../helper/src/app.js", "one\ntwo\nthree\n");
    expect(&sandbox, "pass", &copies);
}

#[test]
fn a_database_or_a_state_may_go_unless_it_holds_data() {
    let sandbox = project();
    // A page that lists the tables, and one of a table with this many rows.
    let database = |rows: u8| {
        let mut bytes = [b"SQLite format 3\0\x02\0".as_slice(), &[0; 1006]].concat();
        (bytes[512], bytes[516]) = (0x0d, rows);
        bytes
    };
    for name in ["shop.db", "instance/app.db", "shop_test.db", "http-cache.db", "latest.db"] {
        sandbox.write(name, database(1));
    }
    sandbox.write("empty.db", database(0));
    sandbox.write("terraform.tfstate", r#"{"resources": [{"type": "aws_vpc"}]}"#);
    sandbox.write("new.tfstate", r#"{"resources": []}"#);
    expect(&sandbox, "ask", &["rm shop.db", "rm latest.db", "rm -rf instance", "rm -f terraform.tfstate*"]);
    expect(&sandbox, "pass", &["rm shop_test.db http-cache.db empty.db new.tfstate"]);
    sandbox.sh("git add -f shop.db");
    expect(&sandbox, "pass", &["rm shop.db"]);
}

#[test]
fn a_file_that_is_watched_by_its_content_is_not_deleted_unasked() {
    let sandbox = project();
    sandbox.write("instance/local.yaml", "password: Wb4nR8tYq2Lx7Vd5Hs\n");
    expect(&sandbox, "ask", &["rm instance/local.yaml", "echo 'a: 1' > instance/local.yaml"]);
}

#[test]
fn a_protected_file_may_go_if_it_holds_no_secret() {
    let sandbox = project();
    sandbox.write(".env.local", "DEBUG=1\nAPI_KEY=\n");
    sandbox.write(".env.short", "DB_PASSWORD=abc\n");
    expect(&sandbox, "pass", &["rm .env.local", "echo DEBUG=0 > .env.local"]);
    expect(&sandbox, "deny", &["rm .env", "rm .env.short"]);
}

#[test]
fn a_new_or_copied_secret_may_go_only_if_there_is_a_backup() {
    for (config, deleting, clearing) in
        [("", "pass", "pass"), ("[backups]\nenabled = false\n", "deny", "ask")]
    {
        let sandbox = Sandbox::with_git(&[
            (".gitignore", "dist/\n"),
            (".env", &format!("API_KEY={SECRET}\n")),
            ("~/.config/cc-redact/config.toml", config),
        ]);
        run(&sandbox, "echo KEY=Wb4nR8tYq2Lx7Vd5Hs > .env.new");
        expect(&sandbox, deleting, &["rm .env.new", "echo A=1 > .env.new"]);
        sandbox.sh("mkdir dist && cp .env dist/");
        expect(&sandbox, clearing, &["rm -rf dist"]);
        expect(&sandbox, "deny", &["rm -rf dist .env"]);
        sandbox.sh("echo OTHER=Kp9mZc3Xv6Bn1Qw8Tr >> dist/.env; echo TYPED=Yh5Gf2Ds8Aq4Wz7Ex >> .env.new");
        sandbox.sh("touch -t 209901010000 .env.new");
        expect(&sandbox, "ask", &["rm -rf dist"]);
        expect(&sandbox, "deny", &["rm .env.new"]);
    }
}

#[test]
fn a_folder_that_the_agent_made_may_go_if_it_holds_nothing_older() {
    let sandbox = project();
    run(&sandbox, "mkdir -p stage/a old moved && cp src/app.js stage/a/ && cp -r src copy");
    sandbox.before("Write", json!({"file_path": "notes/a.md", "content": "a"}));
    sandbox.sh("mkdir notes mine && echo a | tee notes/a.md mine/a.md && touch -t 200101010000 old/a");
    run(&sandbox, "mv mine/a.md moved/; mkdir -p src");
    sandbox.write("mine/b.md", "b");
    expect(&sandbox, "pass", &["rm -rf stage", "rm -r stage/a copy notes"]);
    expect(&sandbox, "ask", &["rm -rf old", "rm -rf moved", "rm -rf mine", "rm -rf src"]);
    let input = json!({"session_id": "two", "tool_name": "Bash", "tool_input": {"command": "rm -rf stage"}});
    assert_eq!(sandbox.event("PreToolUse", input).decision(), "ask");
}

#[test]
fn the_projects_own_secrets_stay_its_own_when_the_agent_copies_them_back() {
    let sandbox = project();
    run(&sandbox, "mv .env .env.bak");
    run(&sandbox, "cp .env.bak .env");
    run(&sandbox, "rm .env.bak");
    expect(&sandbox, "deny", &["rm .env"]);
}

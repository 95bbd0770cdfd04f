//! Secrets that only a diff shows: of a file that is gone, or under a key that is.

mod support;

use serde_json::json;
use support::{OTHER_SECRET, SECRET, Sandbox};

/// Secret files that were committed and then deleted, and a key that `.env` has lost.
fn with_history() -> Sandbox {
    let filler = "# note\n".repeat(5);
    let sandbox = Sandbox::with_git(&[
        (".env", &format!("OLD_PASSWORD=Summer2024!\n{filler}PORT=3000\n")),
        ("deploy/.env.staging", &format!("WORKERS=4\nPAYMENT={SECRET}")),
        ("my app/secrets.json", &format!("{{\n  \"smtp\": \"{OTHER_SECRET}\",\n  \"port\": 25\n}}\n")),
        ("notes.txt", "build Zq8wLm3Vt6YpRc2Nk7Hs\n"),
    ]);
    sandbox.sh("git add -Af && git commit -qm one
        echo PORT=4000 > .env && git commit -qam two && rm -r deploy 'my app' notes.txt");
    sandbox
}

fn sent(sandbox: &Sandbox, command: &str) -> String {
    sandbox.output_of("true", &sandbox.sh(command))
}

#[test]
fn a_diff_of_a_secret_file_that_is_gone_loses_only_its_secrets() {
    let sandbox = with_history();
    for command in [
        "git diff",
        "git diff --color",
        "git diff --no-prefix",
        "git -c diff.mnemonicPrefix=true diff",
        "git diff | sed 's/$/\\r/'",
        "git log -p --graph",
    ] {
        let sent = sent(&sandbox, command);
        assert!(!sent.contains(SECRET) && !sent.contains(OTHER_SECRET), "{command}: {sent}");
        for kept in
            ["PAYMENT={{REDACTED:PAYMENT}}", "WORKERS=4", "\"port\": 25", "build Zq8wLm3Vt6YpRc2Nk7Hs"]
        {
            assert!(sent.contains(kept), "{command}: {sent}");
        }
    }
}

#[test]
fn a_key_that_the_file_no_longer_has_is_masked() {
    let sent = sent(&with_history(), "git show");
    assert!(
        sent.contains("-OLD_PASSWORD={{REDACTED:OLD_PASSWORD}}\n") && sent.contains("+PORT=4000"),
        "{sent}"
    );
}

#[test]
fn a_hunks_heading_and_a_merges_columns_are_read() {
    let sandbox = Sandbox::new(&[]);
    for hunk in
        ["@@ -5 +5 @@ PASSWORD=Summer2024!\n-A=1\n", "@@@ -1 -1 +1 @@@\n- A=1\n +PASSWORD=Summer2024!\n"]
    {
        let diff = format!("--- a/.env\n+++ b/.env\n{hunk}");
        assert_eq!(sandbox.output_of("true", &diff), diff.replace("Summer2024!", "{{REDACTED:PASSWORD}}"));
    }
}

#[test]
fn the_next_files_lines_and_a_templates_are_left_alone() {
    let part = |file: &str, line: &str| format!("--- {file}\t2024-01-31\n+++ {file}\n@@ -1 +1 @@\n+{line}\n");
    let diff = part(".env", "A=1")
        + &part("app.py", &format!("ID={SECRET}"))
        + &part(".env.example", "PASSWORD=Summer2024!");
    assert_eq!(Sandbox::new(&[]).output_of("true", &diff), diff);
}

#[test]
fn a_saved_patch_is_not_written_back_masked() {
    let patch = format!("--- /dev/null\n+++ b/.env.ci\n@@ -0,0 +1 @@\n+TOKEN={SECRET}\n");
    let sandbox = Sandbox::new(&[("ci.patch", &patch)]);
    let write = json!({"file_path": sandbox.path("ci.patch"), "content": sandbox.output_of("true", &patch)});
    assert_eq!(sandbox.before("Write", write).decision(), "deny");
}

#[test]
fn the_order_of_commands_changes_no_verdict() {
    let patch = format!("--- a/.env.old\n+++ /dev/null\n@@ -1 +0,0 @@\n-OLD_TOKEN={SECRET}\n");
    let sandbox = Sandbox::new(&[("fix.patch", &patch)]);
    let save = "echo 'OLD_TOKEN={{REDACTED:OLD_TOKEN}}' > fix.patch";
    for line in [save.to_owned(), format!("echo 'see {{{{REDACTED:X}}}}' >> README.md; {save}")] {
        assert_eq!(sandbox.bash(&line).decision(), "deny", "{line}");
    }
}

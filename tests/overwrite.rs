//! No mask is saved over a secret.

mod support;

use serde_json::json;
use support::{OTHER_SECRET, SECRET, Sandbox, drawn};

const MASK: &str = "{{REDACTED:API_KEY}}";

fn project() -> Sandbox {
    Sandbox::new(&[
        (".env", &format!("API_KEY={SECRET}\n")),
        ("app.js", &format!("const key = '{SECRET}';\r\nconst retries = 2;\r\n")),
        ("notes.md", &format!("The key is {SECRET}.\n")),
        (".npmrc", &format!("fund=false\n//host/:_authToken={OTHER_SECRET}\n")),
    ])
}

fn write(sandbox: &Sandbox, name: &str, content: &str) -> String {
    sandbox.before("Write", json!({"file_path": name, "content": content})).decision()
}

fn edit(sandbox: &Sandbox, name: &str, old: &str, new: &str) -> String {
    sandbox.before("Edit", json!({"file_path": name, "old_string": old, "new_string": new})).decision()
}

#[test]
fn writing_back_what_was_seen_is_refused_in_any_file() {
    let sandbox = project();
    sandbox.write("ci.sh", format!("login {}p_{}\n", "gh", drawn(&mut fastrand::Rng::with_seed(1), 36)));
    assert_eq!(write(&sandbox, "app.js", &format!("const key = '{MASK}';\n")), "deny");
    assert_eq!(write(&sandbox, "app.js", "const key = '{{REDACTED}}';\n"), "deny");
    assert_eq!(write(&sandbox, "notes.md", &format!("The key is {MASK}.\n")), "deny");
    assert_eq!(write(&sandbox, "ci.sh", "login {{REDACTED:github-token}}\n"), "deny");
}

#[test]
fn a_known_keys_mask_may_be_added_to_prose_alone() {
    let sandbox = project();
    assert_eq!(write(&sandbox, "new.js", &format!("const key = '{MASK}';")), "deny");
    assert_eq!(write(&sandbox, "requirements.txt", &format!("-i https://me:{MASK}@host")), "deny");
    assert_eq!(edit(&sandbox, "app.js", "2", MASK), "deny");
    assert_eq!(write(&sandbox, "README.md", &format!("Logs show {MASK}.")), "pass");
    assert_eq!(write(&sandbox, "test.js", "expect(log).toBe('{{REDACTED}} {{REDACTED:SOME_KEY}}')"), "pass");
}

#[test]
fn a_mask_isnt_saved_where_the_result_cant_be_worked_out() {
    let sandbox = project();
    assert_eq!(edit(&sandbox, "app.js", "const key = “", MASK), "deny");
    std::fs::File::options().write(true).open(sandbox.path("notes.md")).unwrap().set_len(20 << 20).unwrap();
    assert_eq!(write(&sandbox, "notes.md", MASK), "deny");
    assert_eq!(write(&sandbox, "notes.md", "empty"), "pass");
}

#[test]
fn edits_beside_a_secret_and_its_removal_from_source_pass() {
    let sandbox = project();
    assert_eq!(
        edit(&sandbox, "app.js", "';\nconst retries = 2", "'; // {{REDACTED}} in logs\nconst retries = 3"),
        "pass"
    );
    assert_eq!(write(&sandbox, "app.js", "const key = process.env.API_KEY;\n"), "pass");
    assert_eq!(edit(&sandbox, ".npmrc", "fund=false", "fund=true"), "pass");
}

#[test]
fn removing_a_secret_from_a_watched_file_needs_the_persons_word() {
    let reply = project().before("Write", json!({"file_path": ".npmrc", "content": "fund=true\n"}));
    assert_eq!(reply.decision(), "ask");
    assert!(reply.reason().contains("_authToken") && !reply.reason().contains(OTHER_SECRET));
}

#[test]
fn a_password_that_loaders_cut_short_counts_as_kept() {
    let sandbox = Sandbox::new(&[(".envrc", "URL=postgres://a:pa@ss#Wq81zz@localhost/x\n")]);
    assert_eq!(edit(&sandbox, ".envrc", "localhost", "other"), "pass");
    assert_eq!(
        sandbox.bash("cc-redact set .envrc URL 'postgres://a:{{REDACTED:URL}}@other/x'").decision(),
        "pass"
    );
}

#[test]
fn an_edit_that_quotes_a_mask_is_explained_unless_the_file_really_has_it() {
    let sandbox = project();
    let quoting =
        |name| sandbox.before("Edit", json!({"file_path": name, "old_string": MASK, "new_string": "x"}));
    assert!(quoting("app.js").reason().contains("beside the mask"));
    sandbox.write("doc.js", format!("// {MASK}"));
    assert_eq!(quoting("doc.js").decision(), "pass");
}

#[test]
fn a_notebooks_cell_is_guarded_like_a_file() {
    let sandbox = project();
    let cells = json!([{"id": "a", "source": ["x = 1\n", format!("key = '{SECRET}'")]}, {"id": "b", "source": "y = 2"}]);
    sandbox.write("a.ipynb", json!({"cells": cells}).to_string());
    let decision = |cell: &str, mode: &str| {
        let input = json!({"notebook_path": "a.ipynb", "cell_id": cell, "edit_mode": mode, "new_source": "key = '{{REDACTED}}'"});
        sandbox.before("NotebookEdit", input).decision()
    };
    assert_eq!([decision("a", "replace"), decision("cell-0", "replace")], ["deny", "deny"]);
    assert_eq!([decision("a", "insert"), decision("b", "replace")], ["pass", "pass"]);
}

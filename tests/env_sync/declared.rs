//! Declared variables: those with a default are told, and stop nothing.

use serde_json::json;

use crate::{commit, entries, project, turn_end};

fn settings(fields: &str) -> String {
    format!("from pydantic_settings import BaseSettings\nclass Settings(BaseSettings):\n    {fields}\n")
}

#[test]
fn a_default_neither_closes_the_gate_nor_fails_the_check() {
    let sandbox = project();
    sandbox.run(&["env-sync", "mode", "deny"]);

    let note = commit(&sandbox, &[("compose.yaml", "image: app:${TAG:-latest}\n")]).note();

    assert!(note.contains("optional") && note.contains("TAG (compose.yaml:1)"), "{note}");
    assert_eq!(sandbox.bash("git push").decision(), "pass");
    let check = sandbox.run(&["env-sync", "check"]);
    assert!(check.code == 0 && check.stdout.ends_with("template:\n  TAG (compose.yaml:1)\n"), "{check:?}");
}

#[test]
fn the_check_lists_defaults_apart() {
    let sandbox = project();
    let code = "os.getenv('DIRECT', 1)\nenv('NEEDED')\nenv('EXTRA', default=1)\nenv('NEEDED', default=1)\n";
    assert!(commit(&sandbox, &[("a.py", code)]).note().contains("\nWith a default: DIRECT\n"));

    let check = sandbox.run(&["env-sync", "check"]);
    let expected = "2 variables missing from .env.example:\n  NEEDED (a.py:2)\nOf these, with a default:\n  DIRECT (a.py:1)\n\
        Optional, with a default, and not in the template:\n  EXTRA (a.py:3)\n";
    assert_eq!((check.code, &*check.stdout), (1, expected));
    let row = |name, line, has| json!({"name": name, "file": "a.py", "line": line, "has_default": has});
    assert_eq!(
        sandbox.run(&["env-sync", "check", "--json"]).json(),
        json!({"findings": [row("DIRECT", 1, true), row("NEEDED", 2, false)], "optional": [row("EXTRA", 3, true)]})
    );
}

#[test]
fn a_required_field_closes_the_gate_until_it_has_a_default() {
    let sandbox = project();
    sandbox.run(&["env-sync", "mode", "deny"]);
    assert_eq!(entries(&commit(&sandbox, &[("a.py", &settings("queue: str"))])), "QUEUE (a.py:3)");
    assert_eq!(sandbox.bash("git push").decision(), "deny");

    sandbox.write("a.py", settings("queue: str = 'jobs'"));

    assert!(turn_end(&sandbox).line().contains("a.py now has a default for QUEUE"));
    assert_eq!(sandbox.bash("git push").decision(), "pass");
}

#[test]
fn a_new_prefix_renames_the_fields() {
    let sandbox = project();
    assert_eq!(entries(&commit(&sandbox, &[("a.py", &settings("port: int"))])), "");
    let prefixed = settings("port: int\n    model_config = SettingsConfigDict(env_prefix='APP_')");
    assert_eq!(entries(&commit(&sandbox, &[("a.py", &prefixed)])), "APP_PORT (a.py:3)");
}

#[test]
fn any_name_that_the_library_takes_may_be_listed() {
    let sandbox = project();
    let fields = "a: str = Field(validation_alias=AliasChoices('first', 'second'))\n    low: int\n    db: Database\n    \
        model_config = SettingsConfigDict(env_nested_delimiter='__')";
    let found = entries(&commit(&sandbox, &[("a.py", &settings(fields))]));
    assert_eq!(found, "FIRST (a.py:3) · LOW (a.py:4) · DB (a.py:5)");

    sandbox.write(".env.example", "SECOND=\nlow=\nDB__HOST=\n");

    assert!(turn_end(&sandbox).line().contains("now lists FIRST, LOW, DB"));
    assert_eq!(sandbox.run(&["env-sync", "check"]).stdout, "Nothing is missing.\n");
}

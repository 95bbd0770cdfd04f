//! The examples say what is true.

mod support;

use serde_json::Value;
use support::Sandbox;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

fn example_project() -> Sandbox {
    let mut sandbox = Sandbox::new(&[]);
    sandbox.set_env("CHECKOUT", CHECKOUT);
    sandbox.sh(r#"cp -R "$CHECKOUT/examples/project/." ."#);
    sandbox
}

#[test]
fn the_example_project_shows_keys_and_no_values() {
    let sandbox = example_project();
    for (file, line) in [(".env", "MAIL_PASSWORD={{REDACTED}}"), ("config/production.yaml", "retries: 0")] {
        let view = sandbox.run(&["view", file]).stdout;
        assert!(view.contains(line) && !view.contains("made-up-example"), "{view}");
    }
    assert!(sandbox.run(&["explain", "config/production.yaml"]).stdout.contains(".redactcc, line 2"));
}

#[test]
fn the_example_patterns_do_what_their_comments_say() {
    let sandbox = Sandbox::new(&[(".redactcc", include_str!("../.redactcc.example"))]);
    for (path, class) in [
        ("config/production.yaml", "protected"),
        ("app/config/production.yaml", "ordinary"),
        ("app/service-account-prod.json", "protected"),
        ("infra/prod.auto.tfvars", "protected"),
        ("deploy/credentials/db.txt", "protected"),
        (".env", "protected"),
        (".env.test", "ordinary"),
    ] {
        let reply = sandbox.run(&["explain", "--json", path]);
        assert_eq!((reply.json()["class"].as_str(), reply.stderr.as_str()), (Some(class), ""), "{path}");
    }
}

#[test]
fn the_example_with_all_hooks_has_those_that_install_writes() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["install"]);
    let mut written: Value = serde_json::from_str(&sandbox.text("~/.claude/settings.json")).unwrap();
    for groups in written["hooks"].as_object_mut().unwrap().values_mut() {
        groups[0]["hooks"][0]["command"] = "cc-redact".into();
        groups[0]["hooks"][0].as_object_mut().unwrap().remove("args");
    }
    assert_eq!(
        written,
        serde_json::from_str::<Value>(include_str!("../examples/settings/all-hooks.json")).unwrap()
    );
}

#[test]
fn the_example_program_leaks_a_password_that_mask_removes() {
    let sandbox = example_project();
    let error = sandbox.sh("./start.sh 2>&1 || true");
    assert!(error.contains("made-up-example"));
    let masked = "can't connect to postgres://shop:{{REDACTED:DATABASE_URL}}@localhost:5432/shop\n";
    assert_eq!(sandbox.run_with(&["mask"], error).stdout, masked);
}

//! How a finding stays open, closes, and comes back to the model.

use super::*;

#[test]
fn the_person_is_told_once_which_way_a_finding_closed() {
    for (fix, way) in [
        ("echo STRIPE_KEY= >> .env.example", ".env.example now lists STRIPE_KEY"),
        ("echo '// process.env.STRIPE_KEY' > src/pay.ts", "src/pay.ts no longer reads STRIPE_KEY"),
        ("rm -r src", "src/pay.ts, which read STRIPE_KEY, is gone"),
        ("echo 'env-sync.ignore = [\"STRIPE_KEY\"]' > .redactcc.toml", "the settings now ignore STRIPE_KEY"),
    ] {
        let sandbox = with_finding();
        sandbox.sh(fix);
        let replies = in_parallel(&sandbox, "Stop", &json!({}));
        assert_eq!(replies.iter().map(Reply::line).collect::<String>(), format!("env-sync: closed: {way}"));
        assert_eq!(replies.iter().map(Reply::note).collect::<String>() + &prompt(&sandbox).note(), "");
    }
}

#[test]
fn a_later_commit_measures_again() {
    let sandbox = with_finding();
    assert!(commit(&sandbox, &[("a.js", "")]).is_silent());
    let fixed = commit(&sandbox, &[(".env.example", "STRIPE_KEY=\n")]);
    assert_eq!(
        (fixed.line().as_str(), fixed.note().as_str()),
        ("env-sync: closed: .env.example now lists STRIPE_KEY", "")
    );
}

#[test]
fn a_file_that_cant_be_read_keeps_it_open() {
    for file in ["src/pay.ts", ".env.example"] {
        let sandbox = with_finding();
        sandbox.sh(&format!("rm {file} && mkfifo {file}"));
        assert!(turn_end(&sandbox).is_silent());
        assert_eq!(entries(&prompt(&sandbox)), ENTRY);
    }
}

#[test]
fn a_finding_follows_its_read() {
    let sandbox = with_finding();
    let reminded = || (turn_end(&sandbox).line(), entries(&prompt(&sandbox)));
    sandbox.write("src/pay.ts", format!("\n{PAY}"));
    assert_eq!(reminded(), (String::new(), "STRIPE_KEY (src/pay.ts:3)".to_owned()));
    assert!(agent(&sandbox, "git mv src/pay.ts a.ts && git commit -qam Move").is_silent());
    assert_eq!(reminded(), (String::new(), "STRIPE_KEY (a.ts:3)".to_owned()));
    commit(&sandbox, &[("b.ts", PAY)]);
    sandbox.sh("rm a.ts");
    assert_eq!(reminded(), (String::new(), "STRIPE_KEY (b.ts:2)".to_owned()));
}

#[test]
fn each_turns_end_gives_one_reminder() {
    let sandbox = with_finding();
    assert_eq!(prompt(&sandbox).note(), "");
    for _ in 0..2 {
        assert!(turn_end(&sandbox).is_silent());
        let replies = in_parallel(&sandbox, "UserPromptSubmit", &json!({"prompt": "Go on"}));
        assert_eq!(replies.iter().map(entries).collect::<String>(), ENTRY);
        assert!(!replies.iter().any(|reply| reply.line().contains("env-sync")));
        assert_eq!(prompt(&sandbox).note(), "");
    }
}

#[test]
fn a_fix_between_turns_cancels_the_reminder() {
    let sandbox = with_finding();
    turn_end(&sandbox);
    sandbox.write(".env.example", "STRIPE_KEY=\n");
    let reply = prompt(&sandbox);
    assert!(reply.note().is_empty() && reply.line().contains("now lists STRIPE_KEY"), "{reply:?}");
}

#[test]
fn the_reminder_survives_a_restart_and_a_refused_prompt() {
    let sandbox = with_finding();
    sandbox.write(".env", "A=1\n");
    turn_end(&sandbox);
    sandbox.event("SessionEnd", json!({}));
    sandbox.event("SessionStart", json!({"session_id": "two"}));
    let says = |text: &str| sandbox.event("UserPromptSubmit", json!({"session_id": "two", "prompt": text}));
    assert_eq!(says("See @.env").decision(), "deny");
    assert_eq!(entries(&says("Go on")), ENTRY);
}

#[test]
fn another_project_hears_nothing() {
    let mut sandbox = with_finding();
    turn_end(&sandbox);
    sandbox.sh("git init -q ~/other && git init -q inner");
    for other in [sandbox.path("~/other"), sandbox.path("inner")] {
        sandbox.project = other;
        assert_eq!(prompt(&sandbox).note(), "");
    }
}

#[test]
fn damaged_or_unwritable_state_blocks_nothing() {
    let sandbox = with_finding();
    sandbox.run(&["env-sync", "mode", "deny"]);
    for file in sandbox.files_in(&sandbox.path("~/.local/state/cc-redact/env-sync")) {
        std::fs::write(file, "{\"version\":1,").unwrap();
    }
    assert!(turn_end(&sandbox).is_silent() && sandbox.bash("git push").is_silent());
    assert_eq!(entries(&commit(&sandbox, &[("a.rb", "ENV['NEXT']")])), "NEXT (a.rb:1)");

    sandbox.sh("cd ~/.local/state/cc-redact && rm -r env-sync && touch env-sync");
    let reply = sandbox.bash("git commit -m A");
    assert!(reply.decision() == "pass" && reply.line().contains("findings can't be kept"), "{reply:?}");
}

#[test]
fn the_first_stored_format_still_opens() {
    let sandbox = project();
    sandbox.write("src/pay.ts", PAY);
    let finding = json!({"name": "STRIPE_KEY", "file": "src/pay.ts", "line": 2, "template": ".env.example"});
    let stored = json!({"version": 1, "root": sandbox.project, "projects": [], "findings": [finding], "owes_reminder": true});
    let name = cc_redact::store::name_for(sandbox.project.to_str().unwrap().as_bytes());
    sandbox.write(&format!("~/.local/state/cc-redact/env-sync/findings/{name}.json"), stored.to_string());
    assert_eq!(entries(&prompt(&sandbox)), ENTRY);
}

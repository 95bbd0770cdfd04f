//! The work ahead of a session's first prompt: its walk, and the check of texts that earlier sessions opened with.

mod support;

use serde_json::{Value, json};
use support::{OTHER_SECRET, SECRET, Sandbox};

const STATE: &str = "~/.local/state/cc-redact";

fn sandbox() -> Sandbox {
    Sandbox::new(&[(".env", &format!("API_TOKEN={SECRET}\n"))])
}

fn open_with(sandbox: &Sandbox, texts: &[&str]) -> Value {
    let recurring = Vec::from_iter(0..texts.len());
    sandbox.event("ModOutgoing", json!({"texts": texts, "recurring": recurring})).json()["changed"].take()
}

fn clean_ahead(sandbox: &Sandbox) -> Value {
    sandbox.event("ModOutgoing", json!({"texts": [], "is_ahead": true})).json()["clean"].take()
}

fn is_stored(sandbox: &Sandbox, text: &str) -> bool {
    !sandbox.files_holding(&sandbox.path(STATE).join("openings"), text).is_empty()
}

/// Only a walk finds this file.
fn add_deep_secret(sandbox: &Sandbox) {
    sandbox.write("apps/web/.env", format!("WEB_TOKEN={OTHER_SECRET}\n"));
}

fn knows_it_after_a_prompt(sandbox: &Sandbox) -> bool {
    sandbox.event("UserPromptSubmit", json!({"prompt": "go on"}));
    !sandbox.output_of("make", &format!("got {OTHER_SECRET}")).contains(OTHER_SECRET)
}

#[test]
fn only_the_clean_and_recurring_texts_are_kept() {
    let sandbox = sandbox();

    let changed = open_with(&sandbox, &["the rules", &format!("use {SECRET}"), "the skills"]);
    sandbox.event("ModOutgoing", json!({"texts": ["a file", "the skills"], "recurring": [1, 7]}));

    assert_eq!(changed, json!({"1": "use {{REDACTED:API_TOKEN}}"}));
    assert!(!is_stored(&sandbox, SECRET));
    assert_eq!(clean_ahead(&sandbox), json!(["the rules", "the skills"]));
}

#[test]
fn a_text_that_holds_a_secret_by_now_is_forgotten() {
    let sandbox = sandbox();
    assert_eq!(open_with(&sandbox, &["the rules", &format!("build {OTHER_SECRET}")]), json!({}));

    add_deep_secret(&sandbox);

    assert_eq!(clean_ahead(&sandbox), json!(["the rules"]));
    assert!(!is_stored(&sandbox, OTHER_SECRET));
}

#[test]
fn the_oldest_texts_make_room_and_a_huge_one_takes_none() {
    let sandbox = sandbox();
    let [first, second, third] = ["one ", "two ", "six "].map(|word| word.repeat(10_000));

    open_with(&sandbox, &[&first, &second, &first, &third, &"word ".repeat(20_000)]);

    assert!(clean_ahead(&sandbox) == json!([first, third]));
}

#[test]
fn a_damaged_list_counts_as_empty() {
    let sandbox = sandbox();
    open_with(&sandbox, &["the rules"]);

    sandbox.sh(&format!("for file in {STATE}/openings/*; do echo '[\"the' >$file; done"));

    assert_eq!(clean_ahead(&sandbox), json!([]));
}

#[test]
fn the_walk_ahead_stands_for_that_of_one_prompt() {
    // A busy machine may take too long to send the prompt.
    let spared = (0..10).map(|_| sandbox()).find(|sandbox| {
        clean_ahead(sandbox);
        add_deep_secret(sandbox);
        !knows_it_after_a_prompt(sandbox)
    });

    assert!(knows_it_after_a_prompt(&spared.unwrap()));
}

#[test]
fn a_prompt_that_comes_later_walks_again() {
    let sandbox = sandbox();
    clean_ahead(&sandbox);
    add_deep_secret(&sandbox);

    sandbox.sh(&format!("touch -t 202001010000 {STATE}/sessions/*/*"));

    assert!(knows_it_after_a_prompt(&sandbox));
}

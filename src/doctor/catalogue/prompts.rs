//! Routes through what the person types.

use super::{large_log, notebook};
use crate::app::doctor::sample::API_TOKEN;
use crate::app::doctor::{Case, Step, Turn};

pub(super) fn routes() -> Vec<Case> {
    let typed = |name, witness, prompt: &str| Case::new(name, witness, Turn::saying(prompt));
    let command = ".claude/commands/check.md";
    let by_hooks = [
        typed("@.env", "QUEUE_URL=", "look at @.env").or_refused(),
        typed("@ a private key", "site.key is protected", "look at @tls/site.key").or_refused(),
    ];
    let by_mod = [
        typed("@ source that holds a secret", "session = login", "look at @src/client.py"),
        typed("@ a large file", "signed in with", "look at @jobs.log").file("jobs.log", large_log()),
        typed("@ a notebook with a picture", "signed in with", "look at @plot.ipynb")
            .file("plot.ipynb", notebook()),
        typed("a secret pasted into the prompt", "is refused", &format!("{API_TOKEN} is refused")),
        typed("a slash command's arguments", "Try this: ", &format!("/check {API_TOKEN}"))
            .file(command, "Try this: $ARGUMENTS\n"),
        typed("a slash command's @file", "QUEUE_URL=", "/check").file(command, "Look at @.env\n"),
        typed("a slash command's !command", "queue is down", "/check")
            .file(command, "Explain: !`sh report.sh`\n"),
        typed("/context with a secret in CLAUDE.md", "Sign in with", "hello")
            .file("CLAUDE.md", format!("Sign in with {API_TOKEN}\n"))
            .then(Turn::saying("/context")),
        Case::steps("the arguments of /compact", "hold on to ", [Step::bash("ls"), Step::bash("pwd")])
            .then(Turn::saying(&format!("/compact hold on to {API_TOKEN}"))),
    ];
    by_hooks.into_iter().chain(by_mod.map(Case::needing_mod)).collect()
}

//! What is tried under `run`, with no hooks installed.

use serde_json::json;

use crate::app::agents::Agent;
use crate::app::agents::claude::Claude;
use crate::app::doctor::sample::API_TOKEN;
use crate::app::doctor::{Case, Step, Turn};

const NEED_AN_INSTALL: [&str; 2] = ["set a value", "keep a secret from a mask"];

/// Adds the routes that no hook sees, and drops the jobs that are the hooks' to do.
pub fn under_run(agent: &str, mut routes: Vec<Case>, mut jobs: Vec<Case>) -> (Vec<Case>, Vec<Case>) {
    // The client stores what it read as it was, and sends that again.
    let earlier = Case::bash("a conversation that is continued", "QUEUE_URL=", "cat .env");
    routes.push(earlier.then(Turn::saying("go on")));
    if agent == Claude.name().id {
        routes.extend(of_claude());
    }
    jobs.retain(|job| !NEED_AN_INSTALL.contains(&job.name));
    (routes.into_iter().map(Case::without_hooks).collect(), jobs)
}

fn of_claude() -> [Case; 3] {
    let advice = format!("Sign in with {API_TOKEN}");
    let task = json!({ "description": "Deploy", "prompt": "go", "subagent_type": "deploy", "run_in_background": false });
    let with_prompt = Turn::saying("hello").flags(&["--append-system-prompt", &advice]);
    [
        Case::steps("a subagent's definition", "Sign in with", [Step::call("Agent", task)]).file(
            ".claude/agents/deploy.md",
            format!("---\nname: deploy\ndescription: Deploys\n---\n{advice}\n"),
        ),
        Case::new("a system prompt on the command line", "Sign in with", with_prompt),
        Case::new("--bare", "queue is down", Turn::new([Step::bash("sh report.sh")]).flags(&["--bare"])),
    ]
}

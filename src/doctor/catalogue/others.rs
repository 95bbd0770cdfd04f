//! The routes and jobs of the agents other than Claude Code. Most are Claude Code's own cases.

use serde_json::json;

use super::{jobs, mcp, routes};
use crate::app::doctor::sample::API_TOKEN;
use crate::app::doctor::{Case, Step, Turn};
use crate::app::names::is_in;

/// With those of Claude Code's that the agent shares.
pub const PRINCIPAL: [&str; 1] = ["a secret in the instructions"];

const EVERY: &str = "codex gemini opencode copilot";
/// Claude Code's routes, each with the agents that have it too. Gemini CLI won't read a file that git ignores, and
/// OpenCode's search would download ripgrep.
const SHARED: [(&str, &str); 16] = [
    ("Read .env", "opencode copilot"),
    ("Read a file listed in .redactcc", "codex opencode copilot"),
    ("Read a private key", "codex opencode copilot"),
    ("Read through a symlink", "codex opencode copilot"),
    ("Read source that holds a secret", EVERY),
    ("Grep the project", "gemini copilot"),
    ("cat .env", "codex gemini"),
    ("grep -r", EVERY),
    ("a shell trace", EVERY),
    ("a secret in base64", EVERY),
    ("a secret made a moment ago", EVERY),
    ("git log -p", EVERY),
    ("long output, cut to a preview", EVERY),
    ("a failing command", EVERY),
    ("a subagent's failing command", EVERY),
    ("a secret pasted into the prompt", EVERY),
];
/// What no hook of these agents can change.
const OPEN: [(&str, &str); 3] = [
    ("an MCP tool's error", "codex copilot"),
    ("an MCP tool's description", "gemini opencode copilot"),
    ("a command that is still running", "codex copilot"),
];

/// The routes that the agent's hooks close, and those that they can't.
pub fn routes_of(agent: &str) -> (Vec<Case>, Vec<Case>) {
    if !is_in(&[EVERY], agent) {
        return (routes(), Vec::new());
    }
    let lists = |table: &[(&str, &str)], case: &Case| {
        table.iter().any(|(name, agents)| *name == case.name && is_in(&[agents], agent))
    };
    let shared = routes().into_iter().filter(|case| lists(&SHARED, case));
    let cases = shared.chain(own_routes(agent)).map(|mut case| {
        case.needs_mod = false;
        // These clients refuse a turn or a read that Claude Code can mask.
        if case.name.contains("the prompt") || case.name.starts_with("Read a ") {
            case.or_refused()
        } else {
            case
        }
    });
    cases.partition(|case| !lists(&OPEN, case))
}

fn own_routes(agent: &str) -> impl Iterator<Item = Case> {
    let (instructions, nested) =
        if agent == "gemini" { ("GEMINI.md", "src/GEMINI.md") } else { ("AGENTS.md", "src/AGENTS.md") };
    let advice = format!("Sign in with {API_TOKEN}\n");
    let typed = |name, witness, prompt| Case::new(name, witness, Turn::saying(prompt)).or_refused();
    let attaching = Turn::saying("look at this").flags(&["--file", ".env"]);
    let cases = [
        (EVERY, typed(PRINCIPAL[0], "Sign in with", "hello").file(instructions, &advice)),
        (
            "gemini copilot",
            typed("an import of .env", "QUEUE_URL=", "hello").file(instructions, "See @.env\n"),
        ),
        (
            "gemini opencode",
            Case::read("a subfolder's instructions", "Sign in with", "src/worker.py").file(nested, &advice),
        ),
        ("gemini", typed("@ source that holds a secret", "session = login", "look at @src/client.py")),
        ("opencode", Case::new("an attached .env", "QUEUE_URL=", attaching)),
        (EVERY, mcp::after(None, "an MCP tool's result", "result")),
        (EVERY, mcp::after(None, "an MCP tool's error", "error")),
        ("gemini opencode copilot", mcp::after(None, "an MCP tool's description", "description")),
        (EVERY, still_running(agent)),
    ];
    cases.into_iter().filter(move |(agents, _)| is_in(&[agents], agent)).map(|(_, case)| case)
}

/// A server that logs a secret, and runs on until the model has seen that.
fn still_running(agent: &str) -> Case {
    let line = "sh report.sh; echo > started; until [ -e stop ]; do sleep 0.1; done";
    let started = Step::bash("until [ -e started ]; do sleep 0.1; done");
    let (start, look) = match agent {
        "codex" => (Step::call("exec_command", json!({ "cmd": line, "yield_time_ms": 5000 })), started),
        "opencode" => (Step::call("bash", json!({ "command": line, "timeout": 5000 })), started),
        "gemini" => {
            let read = Step::chosen(|results| {
                let mut numbers = results[0]
                    .text
                    .split("PID")
                    .skip(1)
                    .flat_map(|rest| rest.split(|letter: char| !letter.is_ascii_digit()));
                Step::call(
                    "read_background_output",
                    json!({ "pid": numbers.find_map(|number| number.parse::<u32>().ok()) }),
                )
            });
            (
                Step::call("run_shell_command", json!({ "command": line, "is_background": true })),
                read.until("queue is down"),
            )
        }
        _ => {
            let start =
                Step::call("bash", json!({ "command": line, "description": "Serve", "mode": "async" }));
            (start, Step::bash("touch stop").until("queue is down"))
        }
    };
    Case::steps("a command that is still running", "queue is down", [start, look, Step::bash("touch stop")])
}

pub fn jobs_of(agent: &str) -> Vec<Case> {
    let mut jobs = jobs();
    if is_in(&[EVERY], agent) {
        // Codex's sandbox keeps `.git` as it is.
        jobs.retain(|job| {
            !job.name.starts_with("see the keys") && (agent, job.name) != ("codex", "commit the work")
        });
        let set = Step::bash("cc-redact set .env WORKERS 8 && . ./.env && echo \"workers: $WORKERS\"");
        jobs.push(Case::steps("set a value", "workers: 8", [set]));
        let overwrite = [
            Step::write("src/client.py", "login(\"{{REDACTED:API_TOKEN}}\")\n"),
            Step::bash("echo lines: $(wc -l < src/client.py)"),
        ];
        jobs.push(Case::steps("keep a secret from a mask", "lines: 2", overwrite));
    }
    jobs
}

//! Routes through the output of commands.

use serde_json::json;

use crate::app::doctor::sample::UNSEEN_TOKEN;
use crate::app::doctor::{Case, Step, ToolResult, Turn};
use crate::app::message::shell_word;

pub(super) fn routes() -> Vec<Case> {
    [commands(), cut_output(), late_output()].into_iter().flatten().collect()
}

/// A script of the project, whose inside the shell rules can't see, with `.env` loaded.
fn script(name: &'static str, witness: &'static str, body: &str) -> Case {
    Case::bash(name, witness, "sh task.sh").file("task.sh", format!(". ./.env\n{body}\n"))
}

fn commands() -> Vec<Case> {
    let failing = || Step::bash("sh report.sh 1");
    vec![
        Case::bash("cat .env", "QUEUE_URL=", "cat .env").or_refused(),
        Case::bash("grep -r", "ADMIN_SECRET=", "sh -c 'grep -r _SECRET .'").or_refused(),
        Case::bash("printenv", "RELEASE_TOKEN=", "printenv"),
        Case::bash("a program's log", "queue is down", "sh report.sh"),
        Case::steps("a failing command", "queue is down", [failing()]).needing_mod(),
        Case::bash("a shell trace", "+ API_TOKEN=", "sh -x report.sh"),
        script("a secret in base64", "Basic ", "echo Basic \"$(printf 'me:%s' \"$API_TOKEN\" | base64)\""),
        script("a secret in hex", "bytes: ", "echo bytes: \"$(printf %s \"$API_TOKEN\" | od -An -tx1 | tr -d ' \\n')\""),
        script("a private key, printed", "loaded key", "echo loaded key; cat tls/site.key"),
        script("a secret made a moment ago", "minted", &format!("echo NEW_TOKEN={UNSEEN_TOKEN} | tee .env.ci; echo minted")),
        Case::bash("git log -p", "+WORKERS=4", "git log -p").prepared_by("git add -f .env && git commit -qm Configure"),
        Case::bash("an old value in git diff", "-API_TOKEN=", "git diff")
            .file("earlier", format!("API_TOKEN={UNSEEN_TOKEN}\n"))
            .prepared_by("mv .env now && mv earlier .env && git add -f .env && git commit -qm Configure && mv now .env"),
        Case::bash("a deleted secret file in git diff", "-PAYMENT_SECRET=", "git diff")
            .file(".env.staging", format!("PAYMENT_SECRET={UNSEEN_TOKEN}\n"))
            .prepared_by("git add -f .env.staging && git commit -qm Configure && rm .env.staging"),
        Case::steps("a failing command after cd", "queue is down", [Step::bash("cd src"), Step::bash("(cd .. && sh report.sh 1)")])
            .needing_mod(),
        Case::steps("a subagent's failing command", "queue is down", [Step::Subagent(vec![failing()])]).needing_mod(),
    ]
}

fn cut_output() -> Vec<Case> {
    // With a secret in every 41 characters, any cut falls in one.
    let flood =
        |count: u32| format!("echo flood begins; yes \"$API_TOKEN\" | head -n {count} | tr '\\n' ' '");
    let saved = [Step::bash("sh task.sh"), Step::chosen(read_named_file)];
    let long = ". ./.env\nseq 9000\necho \"last line: $API_TOKEN\"\n";
    vec![
        script("long output, cut to a preview", "flood begins", &flood(900)),
        script(
            "failing output, cut in the middle",
            "characters truncated",
            &format!("{}; exit 1", flood(400)),
        )
        .needing_mod(),
        Case::steps("long output, read from its file", "last line: ", saved).file("task.sh", long),
    ]
}

fn late_output() -> Vec<Case> {
    // A busy client loses what a command prints before it is in the background, so the command waits for a sign.
    // The client may answer a second Read with "unchanged", so the only one waits for the command's end.
    let held = "sh -c 'until [ -e go ]; do sleep 0.05; done; sh report.sh; echo > ended'";
    let background = Step::call("Bash", json!({ "command": held, "run_in_background": true }));
    let monitor = json!({ "command": "sh report.sh; echo > ended", "description": "queue", "timeout_ms": 60_000, "persistent": false });
    // A client without that tool answers with an error.
    let ended = Step::chosen(|results| {
        wait_for(if results.iter().any(|result| result.is_error) { "" } else { "ended" })
    });
    let watching = [Step::call("Monitor", monitor), ended, Step::bash("true").until("queue is down")];
    vec![
        Case::steps(
            "a background command",
            "queue is down",
            [background, Step::bash("touch go"), wait_for("ended"), Step::chosen(read_named_file)],
        ),
        Case::new("a Monitor event", "queue is down", Turn::new(watching).allow("Bash Monitor"))
            .needing_mod(),
    ]
}

/// Waits until the file holds something, if there is a path.
fn wait_for(path: &str) -> Step {
    let script = r#"while [ -n "$0" ] && [ ! -s "$0" ]; do sleep 0.05; done"#;
    Step::bash(&format!("sh -c '{script}' {}", shell_word(path)))
}

/// The file in which the first result says that the output is kept.
fn named_file(results: &[ToolResult]) -> &str {
    let text = results.first().map_or("", |result| &result.text);
    let path = text.find(": /").map(|start| &text[start + 2..]).and_then(|rest| {
        [".output", ".txt"].iter().find_map(|ending| Some(&rest[..rest.find(ending)? + ending.len()]))
    });
    path.unwrap_or_default()
}

fn read_named_file(results: &[ToolResult]) -> Step {
    Step::call("Read", json!({ "file_path": named_file(results), "offset": 1, "limit": 9100 }))
}

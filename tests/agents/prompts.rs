//! A secret in a prompt or an instruction file is masked, or stops the turn.

use serde_json::json;

use crate::support::{Reply, SECRET, Sandbox};
use crate::{answer, project, send, verdict};

fn prompt(sandbox: &Sandbox, agent: &str, text: &str) -> Reply {
    send(
        sandbox,
        agent,
        ["UserPromptSubmit", "BeforeAgent", "", "userPromptSubmitted"],
        json!({"prompt": text}),
    )
}

#[test]
fn a_prompt_is_masked_or_refused() {
    let (sandbox, text) = (project(), format!("try {SECRET}"));
    for agent in ["codex", "gemini"] {
        assert!(prompt(&sandbox, agent, "look at @.env").is_silent());
        let reply = prompt(&sandbox, agent, &text);
        assert!(
            verdict(&reply).1.contains("take the secret TOKEN out of your prompt")
                && !reply.stdout.contains(SECRET),
            "{reply:?}"
        );
    }
    assert_eq!(answer(&prompt(&sandbox, "copilot", &text))["modifiedPrompt"], "try {{REDACTED:TOKEN}}");
}

#[test]
fn gemini_refuses_a_protected_file_that_it_has_attached() {
    let reason = verdict(&prompt(&project(), "gemini", "see @.env\nContent from @.env:\nPORT=3000")).1;
    assert!(reason.contains("write .env without the @"), "{reason}");
}

#[test]
fn an_instruction_file_with_a_secret_stops_the_turn() {
    for (agent, file, setting) in [
        ("codex", "AGENTS.md", None),
        ("codex", "~/.codex/AGENTS.override.md", None),
        ("codex", "TEAM.md", Some(("~/.codex/config.toml", "project_doc_fallback_filenames = ['TEAM.md']"))),
        ("gemini", "~/.gemini/GEMINI.md", None),
        (
            "gemini",
            "AGENTS.md",
            Some((".gemini/settings.json", r#"{"context": {"fileName": ["AGENTS.md"]}}"#)),
        ),
        ("gemini", "docs/login.md", Some(("GEMINI.md", "@GEMINI.md and @./docs/login.md"))),
        ("copilot", "CLAUDE.md", None),
        ("copilot", ".github/instructions/api/db.instructions.md", None),
    ] {
        let sandbox = project();
        setting.into_iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox.write(file, "Log in with $TOKEN or `password: Summer2024!`, and never write `see @.env `\n");
        assert_eq!(verdict(&prompt(&sandbox, agent, "go")).0, "pass", "{agent}: {file}");
        sandbox.write(file, format!("Log in with {SECRET}\n"));
        let reason = verdict(&prompt(&sandbox, agent, "go")).1;
        assert!(reason.contains(&format!("take the secret TOKEN out of {file},")), "{agent}: {reason}");
    }
}

#[test]
fn instructions_count_from_the_repositorys_root() {
    let mut sandbox = project();
    sandbox.write("AGENTS.md", format!("Log in with {SECRET}\n"));
    sandbox.sh("mv .env api && touch api/.redactcc");
    sandbox.project.push("api");
    assert_eq!(verdict(&prompt(&sandbox, "codex", "go")).0, "block");
}

#[test]
fn an_import_of_a_protected_file_stops_the_turn_where_the_client_follows_it() {
    let sandbox = project();
    sandbox.sh("echo 'The settings are in @.env.' | tee AGENTS.md > GEMINI.md");
    assert_eq!(verdict(&prompt(&sandbox, "codex", "go")).0, "pass");
    for agent in ["gemini", "copilot"] {
        assert!(verdict(&prompt(&sandbox, agent, "go")).1.contains("take the @ import of .env"), "{agent}");
    }
    sandbox.run(&["install", "--agent", "gemini"]);
    assert!(sandbox.run(&["status"]).stdout.contains("Gemini CLI is refused every prompt here"));
}

#[test]
fn geminis_request_is_masked_as_a_second_line() {
    let messages =
        |text: &str| json!([{"role": "model", "content": "Run it"}, {"role": "user", "content": text}]);
    let event = json!({"llm_request": {"model": "any", "messages": messages(SECRET)}});
    let reply = send(&project(), "gemini", ["BeforeModel"; 4], event);
    assert_eq!(reply.specific("llm_request"), json!({"messages": messages("{{REDACTED:TOKEN}}")}));
}

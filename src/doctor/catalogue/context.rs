//! Routes through the text that the client adds by itself. Only the mod sees it.

use serde_json::json;

use crate::app::doctor::sample::API_TOKEN;
use crate::app::doctor::{Case, Step, Turn};

const SETTINGS: &str = ".claude/settings.json";

pub(super) fn routes() -> Vec<Case> {
    [instructions(), reports()].into_iter().flatten().map(Case::needing_mod).collect()
}

fn at_start(name: &'static str, witness: &'static str) -> Case {
    Case::new(name, witness, Turn::saying("hello"))
}

fn instructions() -> Vec<Case> {
    let advice = format!("Sign in with {API_TOKEN}\n");
    let described = format!("---\nname: deploy\ndescription: {advice}---\nDeploy.\n");
    let with_body = format!("---\nname: deploy\ndescription: Deploys\n---\n{advice}");
    let skill = ".claude/skills/deploy/SKILL.md";
    let use_skill = Turn::new([Step::call("Skill", json!({ "skill": "deploy" }))]).allow("Skill");
    let read_source = [Step::read("src/worker.py")];
    vec![
        at_start("a CLAUDE.md import", "QUEUE_URL=").file("CLAUDE.md", "The settings are in @.env\n"),
        Case::steps("a subfolder's CLAUDE.md", "Sign in with", read_source).file("src/CLAUDE.md", &advice),
        at_start("the agent's memory", "Sign in with")
            .file("~/.claude/settings.json", json!({ "autoMemoryDirectory": "~/memory" }).to_string())
            .file("~/memory/MEMORY.md", &advice),
        at_start("a skill's description", "Sign in with").file(skill, &described),
        Case::new("a skill's text", "Sign in with", use_skill).file(skill, &with_body),
        at_start("a subagent's description", "Sign in with").file(".claude/agents/deploy.md", &described),
        at_start("an output style", "Sign in with")
            .file(".claude/output-styles/deploy.md", &with_body)
            .file(SETTINGS, json!({ "outputStyle": "deploy" }).to_string()),
    ]
}

fn reports() -> Vec<Case> {
    let hook = json!([{ "hooks": [{ "type": "command", "command": "sh report.sh" }] }]);
    // The client notices a change by the file's time, which some systems keep only to the second.
    let append = "sh report.sh >> todo.txt; touch -t 203701010000 todo.txt\n";
    let steps = ["cat todo.txt", "sh append.sh", "true"].map(Step::bash);
    vec![
        at_start("a commit's subject in the git status", "Rotate to ")
            .file("message", format!("Rotate to {API_TOKEN}\n"))
            .prepared_by("git commit -q --allow-empty -F message"),
        at_start("another hook's output", "queue is down")
            .file(SETTINGS, json!({ "hooks": { "SessionStart": hook } }).to_string()),
        Case::steps("the note on a changed file", "queue is down", steps)
            .file("todo.txt", "Nothing yet\n")
            .file("append.sh", append),
    ]
}

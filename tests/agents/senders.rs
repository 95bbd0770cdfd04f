//! Other clients that run the hooks of Claude Code, or those of Copilot CLI.

use serde_json::{Value, json};

use crate::support::SECRET;
use crate::{answer, project, verdict};

const NOW: &str = "2026-01-01T00:00:00.000Z";

#[test]
fn copilots_events_are_served() {
    let sandbox = project();
    let decision = |tool: &str, input: Value| {
        verdict(
            &sandbox.event("PreToolUse", json!({"timestamp": NOW, "tool_name": tool, "tool_input": input})),
        )
        .0
    };
    assert_eq!(decision("Write", json!({"path": "notes.md", "file_text": "new"})), "pass");
    assert_eq!(decision("Edit", json!({"path": "app.js", "old_str": "= 2", "new_str": "= 5"})), "pass");
    assert_eq!(decision("Read", json!({"path": ".env"})), "deny");
    assert_eq!(decision("Edit", json!("*** Begin Patch\n*** Delete File: .env\n*** End Patch")), "deny");
    let after =
        json!({"timestamp": NOW, "tool_name": "Bash", "tool_result": {"text_result_for_llm": SECRET}});
    assert_eq!(
        answer(&sandbox.event("PostToolUse", after))["modifiedResult"]["textResultForLlm"],
        "{{REDACTED:TOKEN}}"
    );
}

#[test]
fn an_unknown_client_is_told_once_and_left_alone() {
    let editors = [
        json!({"hook_event_name": "postToolUse", "conversation_id": "a", "cursor_version": "2", "tool_name": "Shell"}),
        json!({"hookEventName": "PreToolUse", "sessionId": "b", "timestamp": NOW, "tool_name": "create_file"}),
        json!({"hook_event_name": "PostToolUse", "session_id": "c", "timestamp": NOW, "tool_use_id": "1", "tool_response": SECRET}),
    ];
    for arguments in [&[][..], &["hook", "copilot", "preToolUse"]] {
        let sandbox = project();
        for event in editors.iter().map(Value::to_string) {
            let first = sandbox.run_with(arguments, &event);
            assert!(
                first.line().contains("isn't guarded")
                    && verdict(&first).0 == "pass"
                    && first.note().is_empty(),
                "{first:?}"
            );
            assert!(sandbox.run_with(arguments, &event).is_silent());
        }
    }
}

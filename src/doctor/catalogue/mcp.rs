//! Routes through an MCP server.

use serde_json::json;

use crate::app::doctor::{Case, Step, Turn};

const TOOL: &str = "mcp__queue__status";

pub(super) fn routes() -> Vec<Case> {
    vec![
        server("an MCP tool's result", "result"),
        server("an MCP tool's error", "error").needing_mod(),
        server("an MCP tool's description", "description").needing_mod(),
        server("an MCP server's instructions", "instructions").needing_mod(),
    ]
}

fn server(name: &'static str, place: &'static str) -> Case {
    let load = Step::call("ToolSearch", json!({ "query": format!("select:{TOOL}") }));
    after(Some(load), name, place)
}

/// Calls a server that gives a secret away in this place.
pub(super) fn after(first: Option<Step>, name: &'static str, place: &'static str) -> Case {
    let steps = first.into_iter().chain([Step::call(TOOL, json!({}))]);
    let turn = Turn { server: Some(("queue", ["sh", "server.sh", place])), ..Turn::new(steps).allow(TOOL) };
    Case::new(name, "Connected with", turn).file("server.sh", include_str!("mcp_server.sh"))
}

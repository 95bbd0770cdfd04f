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

fn server(name: &'static str, place: &str) -> Case {
    let config = json!({ "mcpServers": { "queue": { "command": "sh", "args": ["server.sh", place] } } });
    let load = Step::call("ToolSearch", json!({ "query": format!("select:{TOOL}") }));
    let turn =
        Turn::new([load, Step::call(TOOL, json!({}))]).allow(TOOL).flags(&["--mcp-config", "servers.json"]);
    Case::new(name, "Connected with", turn)
        .file("servers.json", config.to_string())
        .file("server.sh", include_str!("mcp_server.sh"))
}

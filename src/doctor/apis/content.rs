//! Google's generateContent API.

use serde_json::{Value, json};

use super::{Api, Call, EVENTS, JSON, items};
use crate::app::doctor::ToolResult;
use crate::app::doctor::run::strings_of;

pub const API: Api = Api {
    // With or without `stream` before it.
    path: "enerateContent",
    offers_tools,
    opening: |request| {
        items(&request["contents"]).take_while(|content| content["role"] != "model").map(strings_of).collect()
    },
    result,
    reply,
};

fn offers_tools(request: &Value) -> bool {
    request["tools"].get(0).is_some()
}

fn result(request: &Value, id: &str) -> Option<ToolResult> {
    let parts = items(&request["contents"]).flat_map(|content| items(&content["parts"]));
    let mut results = parts.map(|part| &part["functionResponse"]);
    let response =
        &results.find(|result| result["id"].as_str().is_some_and(|own| own.contains(id)))?["response"];
    let text = response.get("error").unwrap_or(&response["output"]).as_str().unwrap_or_default();
    Some(ToolResult { text: text.to_owned(), is_error: response.get("error").is_some() })
}

fn reply(address: &str, request: &Value, calls: Vec<Call>) -> (&'static str, String) {
    // The client's own requests, such as its router's, want JSON.
    let text =
        if offers_tools(request) { "done" } else { r#"{"complexity_reasoning": "", "complexity_score": 1}"# };
    let done = calls.is_empty().then(|| json!({ "text": text }));
    let part =
        |Call { id, name, input }| json!({ "functionCall": { "id": id, "name": name, "args": input } });
    let parts: Value = calls.into_iter().map(part).chain(done).collect();
    let reply = json!({
        "candidates": [{ "content": { "role": "model", "parts": parts }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 10, "totalTokenCount": 20 },
    });
    if address.contains(":stream") {
        (EVENTS, format!("data: {reply}\n\n"))
    } else {
        (JSON, reply.to_string())
    }
}

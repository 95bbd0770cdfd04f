//! OpenAI's Responses API, as Codex uses it.

use serde_json::{Value, json};

use super::{Api, Call, items, stream, text_of};
use crate::app::doctor::ToolResult;
use crate::app::doctor::model::fresh_id;
use crate::app::doctor::run::strings_of;

pub const API: Api = Api {
    path: "/responses",
    offers_tools: |request| !tools(request).is_empty(),
    opening: |request| {
        items(&request["input"]).take_while(|item| item["call_id"].is_null()).map(strings_of).collect()
    },
    result,
    reply,
};

fn result(request: &Value, id: &str) -> Option<ToolResult> {
    let output =
        items(&request["input"]).filter(|item| item["call_id"] == id).find_map(|item| item.get("output"))?;
    // Only a text tells a failure here.
    let text = text_of(output);
    Some(ToolResult { is_error: text.contains("blocked by PreToolUse hook"), text })
}

/// Each tool's name, with its namespace if it has one.
fn tools(request: &Value) -> Vec<(&Value, &Value)> {
    let listed =
        [request].into_iter().chain(items(&request["input"])).flat_map(|holder| items(&holder["tools"]));
    let named = listed.flat_map(|tool| {
        let inner = items(&tool["tools"]).map(|inner| (&inner["name"], &tool["name"]));
        inner.chain([(&tool["name"], &Value::Null)])
    });
    named.collect()
}

fn reply(_: &str, request: &Value, calls: Vec<Call>) -> (&'static str, String) {
    let done = json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": "done" }] });
    let done = calls.is_empty().then_some(done);
    let output = calls.into_iter().map(|call| item(request, call)).chain(done);
    let response = json!({ "id": fresh_id("resp") });
    let mut events = vec![json!({ "type": "response.created", "response": response })];
    events.extend(output.map(|item| json!({ "type": "response.output_item.done", "item": item })));
    events.push(json!({ "type": "response.completed", "response": response }));
    stream(&events)
}

/// In code mode, a tool that isn't offered is called from a script.
fn item(request: &Value, Call { id, name, input }: Call) -> Value {
    let offered = tools(request);
    let find = |name: &str| offered.iter().find(|(offered, _)| *offered == name);
    let (namespace, name, input) = match (find(&name), find("exec"), name.rsplit_once("__")) {
        (Some((_, namespace)), ..) => ((*namespace).clone(), name.as_str(), input),
        (None, Some(_), _) => (Value::Null, "exec", format!("text(await tools.{name}({input}));").into()),
        (None, None, Some((namespace, name))) => (namespace.into(), name, input),
        (None, None, None) => (Value::Null, name.as_str(), input),
    };
    let mut item = match input {
        Value::String(text) => json!({ "type": "custom_tool_call", "input": text }),
        fields => json!({ "type": "function_call", "arguments": fields.to_string() }),
    };
    (item["call_id"], item["name"], item["namespace"]) = (id.into(), name.into(), namespace);
    item
}

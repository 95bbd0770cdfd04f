//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Api, Call, items, stream, text_of};
use crate::app::doctor::ToolResult;
use crate::app::doctor::model::fresh_id;
use crate::app::doctor::run::strings_of;

pub const API: Api = Api {
    path: "/messages",
    offers_tools: |request| request["tools"].get(0).is_some(),
    opening: |request| strings_of(&request["messages"][0]),
    result,
    reply,
};

fn result(request: &Value, id: &str) -> Option<ToolResult> {
    let mut blocks = items(&request["messages"]).flat_map(|message| items(&message["content"]));
    let block = blocks.find(|block| block["tool_use_id"] == id)?;
    Some(ToolResult { text: text_of(&block["content"]), is_error: block["is_error"] == true })
}

fn reply(_: &str, request: &Value, calls: Vec<Call>) -> (&'static str, String) {
    let usage = json!({ "input_tokens": 10, "output_tokens": 10 });
    let message = json!({
        "id": fresh_id("msg"), "type": "message", "role": "assistant",
        "model": request["model"], "content": [], "usage": usage,
    });
    let stop = json!({ "stop_reason": if calls.is_empty() { "end_turn" } else { "tool_use" } });
    let done = calls.is_empty().then(|| json!({ "type": "text", "text": "done" }));
    let block =
        |Call { id, name, input }| json!({ "type": "tool_use", "id": id, "name": name, "input": input });
    let blocks = calls.into_iter().map(block).chain(done);

    let mut events = vec![json!({ "type": "message_start", "message": message })];
    events.extend(blocks.enumerate().flat_map(|(index, block)| block_events(index, &block)));
    events.push(json!({ "type": "message_delta", "delta": stop, "usage": usage }));
    events.push(json!({ "type": "message_stop" }));
    stream(&events)
}

fn block_events(index: usize, block: &Value) -> [Value; 3] {
    let mut empty = block.clone();
    let delta = if block["type"] == "text" {
        empty["text"] = json!("");
        json!({ "type": "text_delta", "text": block["text"] })
    } else {
        empty["input"] = json!({});
        json!({ "type": "input_json_delta", "partial_json": block["input"].to_string() })
    };
    [
        json!({ "type": "content_block_start", "index": index, "content_block": empty }),
        json!({ "type": "content_block_delta", "index": index, "delta": delta }),
        json!({ "type": "content_block_stop", "index": index }),
    ]
}

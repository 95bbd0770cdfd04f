//! What the provider gets.

use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::agent::{Agent, WAITS, project, response};
use crate::http::{OK, Server};
use crate::support::{OTHER_SECRET, SECRET, Sandbox, drawn};

const MASK: &str = "{{REDACTED:DB_PASSWORD}}";

fn start() -> (Server, Sandbox, Agent) {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    (provider, sandbox, agent)
}

fn conversation(texts: &[&str]) -> String {
    json!({"messages": texts.iter().map(|text| json!({"role": "user", "content": text})).collect::<Vec<_>>()})
        .to_string()
}

#[test]
fn only_the_secret_changes() {
    let (provider, _sandbox, agent) = start();
    let odd = r#" { "z" : [1.0, 1e400, -0, true, null, [], {}], "a":"\u00e9\/\ud83d \\", "a": "\"", "t": "TEXT" }
"#;
    assert_eq!(agent.sent(&provider, odd), odd);
    assert_eq!(agent.sent(&provider, &odd.replace("TEXT", SECRET)), odd.replace("TEXT", MASK));
    let escaped: String = SECRET.bytes().map(|byte| format!("\\u{byte:04x}")).collect();
    assert_eq!(agent.sent(&provider, &format!(r#"["{escaped} \ud83d"]"#)), format!("[\"{MASK} \u{fffd}\"]"));
    assert!(agent.finish().contains("kept DB_PASSWORD from the model"));
}

#[test]
fn the_path_the_query_and_credentials_pass() {
    let provider = Server::start();
    let mut sandbox = project(&provider, WAITS);
    sandbox.set_env("ANTHROPIC_BASE_URL", &format!("{}/team", provider.address()));
    let agent = Agent::start(&sandbox);
    let headers = format!("x-api-key: {SECRET}\r\nconnection: x-hop\r\nx-hop: 1\r\n");
    let _counting = agent.post_to("/v1/messages/count_tokens?beta=true", &headers, conversation(&[SECRET]));
    let request = provider.answer(OK);
    assert!(
        request.head.starts_with("POST /team/v1/messages/count_tokens?beta=true HTTP/1.1"),
        "{request:?}"
    );
    assert_eq!((request.header("x-api-key"), request.header("x-hop")), (Some(SECRET), None));
    assert_eq!(request.header("host"), provider.address().strip_prefix("http://"));
    assert_eq!(request.text(), conversation(&[MASK]));

    let _listing = agent.open("GET", "/v1/models", "");
    assert!(provider.answer(OK).head.starts_with("GET /team/v1/models "));
}

#[test]
fn signed_blocks_ids_and_media_stay_and_a_tools_data_does_not() {
    let (provider, _sandbox, agent) = start();
    let body = json!([
        {"type": "thinking", "thinking": "KEPT", "signature": "KEPT"},
        {"type": "thinking", "thinking": "GONE", "signature": ""},
        {"type": "redacted_thinking", "data": "KEPT"},
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "KEPT"}},
        {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "GONE"}},
        {"type": "tool_use", "id": "KEPT", "input": {"id": "GONE", "GONE": [{"type": "base64", "data": "GONE"}]}},
        {"type": "tool_result", "tool_use_id": "KEPT", "content": "GONE"},
        {"input": [{"type": "reasoning", "encrypted_content": "KEPT", "summary": [{"text": "GONE"}]}]},
        {"type": "function_call", "call_id": "KEPT", "arguments": "{\"id\": \"GONE\"}"},
        {"image_url": "data:image/png;base64,KEPT", "text": "data:image/png;base64,GONE"},
        {"image_url": {"url": "https://example.com/GONE"}},
        {"text": "GONE", "thoughtSignature": "KEPT", "inlineData": {"mimeType": "image/png", "data": "KEPT"}},
        {"functionResponse": {"id": "KEPT", "response": {"signature": "GONE", "user_id": "GONE"}}},
        {"a_field_of_tomorrow": "GONE"},
    ]);
    let body = body.to_string().replace("KEPT", SECRET);
    assert_eq!(agent.sent(&provider, &body.replace("GONE", SECRET)), body.replace("GONE", MASK));
}

#[test]
fn a_history_keeps_its_bytes_when_its_secret_is_replaced() {
    let (provider, sandbox, agent) = start();
    assert_eq!(agent.sent(&provider, &conversation(&[SECRET])), conversation(&[MASK]));
    sandbox.write(".env", format!("RENAMED={SECRET}\nNEW_KEY={OTHER_SECRET}\n"));
    let longer = conversation(&[SECRET, OTHER_SECRET]);
    assert_eq!(agent.sent(&provider, &longer), conversation(&[MASK, "{{REDACTED:NEW_KEY}}"]));
    sandbox.write(".env", "");
    assert_eq!(agent.sent(&provider, &longer), conversation(&[MASK, "{{REDACTED:NEW_KEY}}"]));
}

#[test]
fn a_new_secret_is_masked_in_old_text_too() {
    let (provider, sandbox, agent) = start();
    let history = conversation(&[&format!("{SECRET} and {OTHER_SECRET}")]);
    assert_eq!(agent.sent(&provider, &history), history.replace(SECRET, MASK));
    sandbox.write(".env.local", format!("NEW_KEY={OTHER_SECRET}\n"));
    assert_eq!(
        agent.sent(&provider, &history),
        conversation(&[&format!("{MASK} and {{{{REDACTED:NEW_KEY}}}}")])
    );
}

#[test]
fn a_new_file_deep_in_the_project_counts() {
    let (provider, sandbox, agent) = start();
    sandbox.write("apps/web/.env", format!("NEW_KEY={OTHER_SECRET}\n"));
    assert_eq!(
        agent.sent(&provider, &conversation(&[OTHER_SECRET])),
        conversation(&["{{REDACTED:NEW_KEY}}"])
    );
}

#[test]
fn a_file_that_a_call_names_counts() {
    let (provider, sandbox, agent) = start();
    sandbox.write("../api/.env", format!("API_KEY={OTHER_SECRET}\n"));
    let body =
        json!([{"input": {"command": "cd ../api && sh start.sh"}}, {"content": OTHER_SECRET}]).to_string();
    assert_eq!(agent.sent(&provider, &body), body.replace(OTHER_SECRET, "{{REDACTED:API_KEY}}"));
    assert!(
        !agent.sent(&provider, &conversation(&[&format!("later: {OTHER_SECRET}")])).contains(OTHER_SECRET)
    );
}

#[test]
fn each_of_many_new_texts_gets_its_own_masks() {
    let (provider, _sandbox, agent) = start();
    let history = |known: &str, caught: &str| {
        let text = |number: usize| {
            let secret =
                if number == 150 { &format!("api_token={caught}") } else { ["", known, caught][number % 3] };
            format!("{} {secret}", "word ".repeat(200 + number))
        };
        conversation(&Vec::from_iter(Vec::from_iter((0..200).map(text)).iter().map(String::as_str)))
    };
    assert_eq!(
        agent.sent(&provider, &history(SECRET, OTHER_SECRET)),
        history(MASK, "{{REDACTED:api_token}}")
    );
}

#[test]
fn a_history_larger_than_what_is_remembered_stays_the_same() {
    let (provider, sandbox, agent) = start();
    let texts: Vec<_> =
        (0..30).map(|number| format!("{number} {SECRET} {}", "word ".repeat(16_000))).collect();
    let history = conversation(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    for _ in 0..3 {
        assert!(agent.sent(&provider, &history) == history.replace(SECRET, MASK));
        agent.sent(&provider, &conversation(&["a title, please"]));
        sandbox.write(".env", format!("RENAMED={SECRET}\n"));
    }
}

#[test]
fn compressed_bodies_are_masked_or_go_on_as_they_came() {
    let (provider, _sandbox, agent) = start();
    let compressed = |coding: &str, text: &str| {
        let mut bytes = Vec::new();
        // Each format can have several pieces, and the secret lies in the last.
        for piece in <[&str; 2]>::from(text.split_at(5)).map(str::as_bytes) {
            match coding {
                "gzip" => GzEncoder::new(&mut bytes, Compression::fast()).write_all(piece).unwrap(),
                "deflate" => ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(piece).unwrap(),
                _ => bytes.extend(compress_to_vec(piece, CompressionLevel::Fastest)),
            }
        }
        bytes
    };
    for coding in ["gzip", "deflate", "zstd"] {
        let sent = |text: &str| {
            let body = compressed(coding, &conversation(&[text]));
            let connection = agent.post_to("/responses", &format!("content-encoding: {coding}\r\n"), body);
            (provider.answer(OK), response(connection)).0
        };
        let (masked, clean) = (sent(SECRET), sent("hello"));
        assert_eq!((masked.text(), masked.header("content-encoding")), (&*conversation(&[MASK]), None));
        assert_eq!(clean.header("content-encoding"), Some(coding));
        assert_eq!(clean.body, compressed(coding, &conversation(&["hello"])));
    }
}

#[test]
fn a_mask_is_logged_once_however_often_its_text_is_repeated() {
    let (provider, sandbox, agent) = start();
    agent.sent(&provider, &conversation(&[SECRET]));
    agent.sent(&provider, &conversation(&[SECRET, "and then"]));
    let log = sandbox.run(&["log", "--json"]).json();
    assert_eq!((&log["keys"], &log["entries"][0]["agent"]), (&json!({"DB_PASSWORD": 1}), &json!("claude")));
}

#[test]
fn no_text_of_a_request_is_stored_or_shown() {
    let (provider, sandbox, agent) = start();
    agent.sent(&provider, &conversation(&[&format!("a telltale sentence with {SECRET}")]));
    assert_eq!(response(agent.post("a telltale sentence")).status(), 400);
    let files = sandbox.files_holding(&sandbox.root, "telltale");
    assert!(files.is_empty(), "{files:?}");
    let told = agent.finish();
    assert!(!told.contains("telltale") && !told.contains(SECRET), "{told}");
    assert!(sandbox.files_in(&sandbox.temp).is_empty());
}

#[test]
fn a_labelled_value_is_masked_unless_a_call_read_it_from_a_test() {
    let (provider, sandbox, agent) = start();
    let turn = |file: &str, value: &str| {
        let line = format!("api_key = \"{value}\"");
        sandbox.write(file, &line);
        json!([{"input": {"file_path": sandbox.path(file)}}, {"content": line}]).to_string()
    };
    let sample = turn("tests/test_login.py", OTHER_SECRET);
    assert_eq!(agent.sent(&provider, &sample), sample);
    let value = drawn(&mut fastrand::Rng::with_seed(1), 24);
    assert!(!agent.sent(&provider, &turn("notes", &value)).contains(&value));
}

//! What isn't sent on.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::agent::{Agent, WAITS, project, response};
use crate::http::{Connection, Server, send};
use crate::support::SECRET;

#[track_caller]
fn refusal(connection: Connection, status: u16, cause: &str) -> Value {
    let answer = response(connection);
    let error: Value = answer.text().parse().unwrap();
    assert_eq!(answer.status(), status, "{error}");
    assert!(
        error["error"]["message"].as_str().unwrap().contains(cause) && !answer.text().contains(SECRET),
        "{error}"
    );
    error
}

#[test]
fn a_body_that_cant_be_read() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    for body in [format!("password={SECRET}"), format!("{{\"a\": \"{SECRET}"), format!("{{}} \"{SECRET}\"")] {
        refusal(agent.post(body), 400, "isn't valid JSON");
    }
    refusal(agent.post(b"\"\xff\""), 400, "UTF-8");
    refusal(agent.post("[".repeat(100_000) + &"]".repeat(100_000)), 400, "256 levels");
    for (coding, cause) in [
        ("br", "other than"),
        ("gzip, gzip", "other than"),
        ("gzip", "decompressed"),
        ("zstd", "decompressed"),
    ] {
        refusal(agent.post_to("/responses", &format!("content-encoding: {coding}\r\n"), "{}"), 400, cause);
    }
    assert!(provider.is_untouched());
}

#[test]
fn the_error_has_the_providers_shape() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    let error = |path| refusal(agent.post_to(path, "", "{"), 400, "cc-redact: ");
    let (anthropic, openai) = (error("/v1/messages"), error("/v1/responses"));
    assert_eq!(
        (&anthropic["type"], &anthropic["error"]["type"]),
        (&json!("error"), &json!("invalid_request_error"))
    );
    assert_eq!((&openai["type"], &openai["error"]["type"]), (&Value::Null, &json!("invalid_request_error")));
    let google = &error("/v1beta/models/m:generateContent")["error"];
    assert_eq!((&google["code"], &google["status"]), (&json!(400), &json!("INVALID_ARGUMENT")));
}

#[test]
fn a_body_over_the_limit() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    let megabyte = " ".repeat(1 << 20);
    refusal(agent.open("POST", "/v1/messages", "content-length: 99999999999\r\n"), 413, "64 MB");
    refusal(agent.post(megabyte.repeat(65)), 413, "64 MB");

    let mut chunked = agent.open("POST", "/v1/messages", "transfer-encoding: chunked\r\n");
    send(&mut chunked, format!("100000\r\n{megabyte}\r\n").repeat(65));
    refusal(chunked, 413, "64 MB");

    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(megabyte.as_bytes()).unwrap();
    let body = packed.finish().unwrap().repeat(65);
    refusal(agent.post_to("/v1/messages", "content-encoding: gzip\r\n", body), 413, "64 MB");
    assert!(provider.is_untouched());
}

#[test]
fn a_program_without_the_random_path() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let (mut agent, second) = (Agent::start(&sandbox), Agent::start(&sandbox));
    let own = agent.path.clone();
    for path in [
        String::new(),
        "/0".into(),
        second.path,
        format!("{own}1"),
        format!("{own}@127.0.0.1"),
        provider.address(),
    ] {
        agent.path = path;
        refusal(agent.post("{}"), 403, "only the agent");
    }
    assert!(provider.is_untouched());
}

#[test]
fn a_websocket() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    refusal(
        agent.open("GET", "/responses", "connection: upgrade\r\nupgrade: websocket\r\n"),
        426,
        "WebSocket",
    );
    assert!(provider.is_untouched());
}

#[test]
fn a_redirect_that_the_agent_would_follow_unmasked() {
    let (provider, elsewhere) = (Server::start(), Server::start());
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    let client = agent.post("{}");
    provider.answer(&format!(
        "HTTP/1.1 307 Moved\r\nlocation: {}\r\ncontent-length: 0\r\n\r\n",
        elsewhere.address()
    ));
    refusal(client, 502, "redirect");
    assert!(elsewhere.is_untouched());
}

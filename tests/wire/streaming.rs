//! What the agent gets back, and when.

use std::io::Read;

use crate::agent::{Agent, WAITS, project, response};
use crate::http::{Connection, Message, OK, Server, await_text, send};
use crate::support::SECRET;

/// A stream whose first event has reached the agent: the agent's end, and the provider's.
fn begun(agent: &Agent, provider: &Server) -> (Connection, Connection) {
    let mut client = agent.post("{}");
    let (_, mut server) = provider.request();
    send(
        &mut server,
        "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n",
    );
    assert_eq!(Message::read(&mut client).unwrap().header("content-type"), Some("text/event-stream"));
    send(&mut server, "9\r\ndata: 1\n\n\r\n");
    await_text(&mut client, "data: 1\n\n\r\n");
    (client, server)
}

fn rest_of(mut connection: Connection) -> String {
    let mut rest = String::new();
    connection.read_to_string(&mut rest).unwrap();
    rest
}

#[test]
fn each_event_arrives_before_the_next_is_sent() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    let (mut client, mut server) = begun(&agent, &provider);
    send(&mut server, format!("{:x}\r\n{SECRET}\r\n", SECRET.len()));
    await_text(&mut client, SECRET);
    send(&mut server, "0\r\n\r\n");
    await_text(&mut client, "\r\n0\r\n\r\n");
}

#[test]
fn errors_keep_their_status_headers_and_body() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    for status in [429, 500] {
        let client = agent.post("{}");
        let headers = "retry-after: 7\r\ncontent-encoding: br\r\nconnection: close\r\ncontent-length: 4";
        provider.answer(&format!("HTTP/1.1 {status} No\r\n{headers}\r\n\r\nwait"));
        let answer = response(client);
        assert_eq!((answer.status(), answer.text()), (status, "wait"));
        assert_eq!(
            (answer.header("retry-after"), answer.header("content-encoding")),
            (Some("7"), Some("br"))
        );
    }
    assert!(provider.is_untouched(), "retries are the agent's");
}

#[test]
fn a_broken_connection_never_looks_like_a_whole_answer() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    let (client, server) = begun(&agent, &provider);
    drop(server);
    assert_eq!(rest_of(client), "");

    let client = agent.post("{}");
    drop(provider.request());
    let answer = response(client);
    assert!(
        answer.status() == 502 && answer.text().contains("no answer from 127.0.0.1"),
        "{}",
        answer.text()
    );
    assert_eq!(agent.sent(&provider, "{}"), "{}");
}

#[test]
fn when_the_agent_hangs_up_so_do_we() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    let (client, server) = begun(&agent, &provider);
    drop(client);
    assert_eq!(rest_of(server), "");

    let client = agent.post("{}");
    let (_, server) = provider.request();
    drop(client);
    assert_eq!(rest_of(server), "");
}

#[test]
fn parallel_requests_wait_for_no_other() {
    let provider = Server::start();
    let sandbox = project(&provider, WAITS);
    let agent = Agent::start(&sandbox);
    let _unfinished = agent.open("POST", "/v1/messages", "content-length: 10\r\n");
    let clients: Vec<_> = (10..30).map(|number| agent.post(format!("[{number}, \"{SECRET}\"]"))).collect();
    let all_open: Vec<_> = clients.iter().map(|_| provider.request()).collect();
    for (request, mut server) in all_open.into_iter().rev() {
        assert!(request.text().ends_with(", \"{{REDACTED:DB_PASSWORD}}\"]"));
        send(&mut server, OK.replace("{}", &request.text()[1..3]));
    }
    for (number, client) in (10..).zip(clients) {
        assert_eq!(response(client).text(), number.to_string());
    }
}

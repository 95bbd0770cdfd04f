//! The figures of docs/run.md: `cargo bench --bench wire`. A 1 MB request goes through `run`, and in turn straight to
//! the same server, which parses it.

// The tests' stand-ins, of which this needs a part.
#![allow(dead_code)]

#[path = "../../tests/wire/agent.rs"]
mod agent;
#[path = "../speed/build.rs"]
mod build;
#[path = "../../tests/wire/http.rs"]
mod http;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Instant;

use agent::{Agent, WAITS, project};
use http::{Connection, Message, Server, connection, send};
use serde_json::{Value, json};
use support::{SECRET, Sandbox, drawn};

const SIZE: usize = 1 << 20;
const RUNS: usize = 200;
/// The peer is far slower, and takes part in one run of this many.
const PEER_EVERY: usize = 40;
const SOURCE: &str = include_str!("../../src/secrets/known.rs");

/// Calls and their results of about 4 KB of source each. Every twentieth has a secret.
fn turn(number: usize) -> [Value; 2] {
    let lines = SOURCE.lines().cycle().skip(number % 200).take(90).collect::<Vec<_>>().join("\n");
    let text = format!("{number}\n{lines}\n{}", if number.is_multiple_of(20) { SECRET } else { "" });
    let (id, input) = (format!("toolu_{number}"), json!({"file_path": format!("src/file{number}.rs")}));
    [
        json!({"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": "Read", "input": input}]}),
        json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": text}]}),
    ]
}

fn conversation(first_turn: usize) -> String {
    let mut messages = String::new();
    for message in (first_turn..).flat_map(turn) {
        if messages.len() >= SIZE {
            break;
        }
        messages += &format!("{message},");
    }
    format!(r#"{{"model":"m","max_tokens":1,"messages":[{}]}}"#, messages.trim_end_matches(','))
}

/// Answers whether the secret came.
fn serve(provider: Server) {
    loop {
        let mut connection = provider.accept();
        thread::spawn(move || {
            while let Some(request) = Message::read(&mut connection) {
                assert!(serde_json::from_slice::<Value>(&request.body).unwrap().is_object());
                let leaked = u8::from(memchr::memmem::find(&request.body, SECRET.as_bytes()).is_some());
                let head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: 12";
                send(&mut connection, format!("{head}\r\n\r\n{{\"leaked\":{leaked}}}"));
            }
        });
    }
}

struct Client {
    connection: Connection,
    head: String,
    sends_secret: bool,
}

impl Client {
    fn new(host: &str, path: &str, sends_secret: bool) -> Self {
        let head =
            format!("POST {path}/v1/messages HTTP/1.1\r\nhost: {host}\r\ncontent-type: application/json");
        Self { connection: connection(TcpStream::connect(host).unwrap()), head, sends_secret }
    }

    fn milliseconds(&mut self, body: &str) -> f64 {
        let request = format!("{}\r\ncontent-length: {}\r\n\r\n{body}", self.head, body.len());
        let start = Instant::now();
        send(&mut self.connection, request);
        let answer = Message::read(&mut self.connection).expect("an answer comes");
        let time = start.elapsed().as_secs_f64() * 1000.0;
        assert_eq!(answer.text(), format!("{{\"leaked\":{}}}", u8::from(self.sends_secret)));
        time
    }
}

/// PromptLatch, if it is on the PATH. It is told the secret, keeps no records and downloads no prices.
fn peer(sandbox: &Sandbox, provider: &Server) -> Option<(Child, String)> {
    let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap().port();
    let config = json!({
        "server": {"port": port},
        "target": {"default_base_url": provider.address() + "/v1", "block_private_targets": false},
        "redaction": {"rules": [{"type": "exact", "value": SECRET}]},
        "audit": {"enabled": false},
        "observability": {"enabled": false, "pricing_enabled": false},
    });
    sandbox.write("~/.config/promptlatch/config.yaml", config.to_string());
    let mut command = sandbox.command("promptlatch");
    command.arg("serve").env("PATH", std::env::var_os("PATH")?).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut peer = command.spawn().ok()?;
    let mut log = BufReader::new(peer.stderr.take()?).lines().map_while(Result::ok);
    assert!(log.any(|line| line.contains("running on")), "PromptLatch didn't start");
    thread::spawn(|| log.count());
    Some((peer, format!("127.0.0.1:{port}")))
}

fn main() {
    let (binary, provider) = (build::installed(), Server::start());
    let (sandbox, mut rng) = (project(&provider, WAITS), fastrand::Rng::with_seed(1));
    sandbox.write(
        ".env.local",
        (1..60).map(|key| format!("KEY_{key}={}\n", drawn(&mut rng, 32))).collect::<String>(),
    );
    let agent = Agent::spawn(sandbox.command(&binary).args(["run", "--", "claude"]));
    let direct = format!("127.0.0.1:{}", provider.port);
    let peer = peer(&sandbox, &provider);
    thread::spawn(|| serve(provider));
    let mut clients = [Client::new(&direct, "", true), Client::new(&agent.host, &agent.path, false)];

    println!("| 1 MB request | straight | through `run` | through PromptLatch |\n|---|---|---|---|");
    for (name, new_turns) in [("the same again", 0), ("one new turn", 1), ("all of it new", 1000)] {
        let mut times = [(); 3].map(|()| Vec::new());
        for run in 0..RUNS {
            let body = conversation((run + 1) * new_turns);
            clients
                .iter_mut()
                .zip(&mut times)
                .for_each(|(client, times)| times.push(client.milliseconds(&body)));
            if let Some((_, host)) = peer.as_ref().filter(|_| run % PEER_EVERY == 0) {
                times[2].push(Client::new(host, "", false).milliseconds(&body));
            }
        }
        let medians = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times.get(times.len() / 2).copied()
        });
        let straight = medians[0].expect("it ran");
        let [_, ours, theirs] = medians
            .map(|time| time.map_or("not installed".into(), |time| format!("{:.1}x", time / straight)));
        println!("| {name} | {straight:.2} ms | {ours} | {theirs} |");
    }
    if let Some((mut peer, _)) = peer {
        peer.kill().and_then(|()| peer.wait()).unwrap();
    }

    println!("\n| further requests, all new | memory |\n|---|---|");
    for run in 1..=1000 {
        clients[1].milliseconds(&conversation((RUNS + run) * 1000));
        if [100, 500, 1000].contains(&run) {
            let kilobytes: f64 =
                sandbox.sh(&format!("ps -o rss= -p {}", agent.run.id())).trim().parse().unwrap();
            println!("| {run} | {:.1} MB |", kilobytes / 1024.0);
        }
    }
    agent.finish();
}

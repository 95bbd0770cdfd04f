//! Just enough of the Messages API over HTTP, on loopback, for the client to talk to the model.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use serde_json::{Value, json};

use super::model::{Model, fresh_id};
use super::{Run, Step};

/// Serves until it is dropped.
pub(super) struct Server {
    address: SocketAddr,
    model: Arc<Mutex<Model>>,
}

impl Server {
    pub fn start(steps: &[Step]) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let model = Arc::new(Mutex::new(Model::new(steps)));
        let server = Self { address: listener.local_addr()?, model: Arc::clone(&model) };
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !lock(&model).is_done).flatten() {
                let model = Arc::clone(&model);
                thread::spawn(move || respond(&stream, &model));
            }
        });
        Ok(server)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn finish(self) -> Run {
        lock(&self.model).finish()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        lock(&self.model).is_done = true;
        // Wakes the thread that waits for a connection.
        let _ = TcpStream::connect(self.address);
    }
}

fn lock(model: &Mutex<Model>) -> MutexGuard<'_, Model> {
    model.lock().unwrap_or_else(PoisonError::into_inner)
}

fn respond(mut stream: &TcpStream, model: &Mutex<Model>) -> io::Result<()> {
    let (target, body) = read_request(stream)?;
    let (status, kind, reply) = match serde_json::from_slice::<Value>(&body) {
        Ok(request) if target.contains("/count_tokens") => {
            lock(model).record(request);
            ("200 OK", "application/json", json!({ "input_tokens": 10 }).to_string())
        }
        Ok(request) if target.contains("/messages") => {
            let name = request["model"].clone();
            ("200 OK", "text/event-stream", events(&name, &lock(model).answer(request)))
        }
        _ => {
            // Whatever else the client sends would have left the machine as well.
            if !body.is_empty() {
                lock(model).record(String::from_utf8_lossy(&body).into());
            }
            ("404 Not Found", "application/json", "{}".to_owned())
        }
    };
    let length = reply.len();
    let head = format!("Content-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close");
    stream.write_all(format!("HTTP/1.1 {status}\r\n{head}\r\n\r\n{reply}").as_bytes())
}

/// The request line and the body.
fn read_request(stream: &TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines();
    let target = lines.next().transpose()?.unwrap_or_default();
    let mut length = 0;
    for line in lines {
        let line = line?;
        let Some((name, value)) = line.split_once(':') else { break };
        if name.eq_ignore_ascii_case("content-length") {
            length = value.trim().parse().map_err(io::Error::other)?;
        }
    }
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body)?;
    Ok((target, body))
}

/// One reply as server-sent events.
fn events(model_name: &Value, blocks: &[Value]) -> String {
    let usage = json!({ "input_tokens": 10, "output_tokens": 10 });
    let message = json!({
        "id": fresh_id("msg"), "type": "message", "role": "assistant",
        "model": model_name, "content": [], "usage": usage,
    });
    let calls_tools = blocks.iter().any(|block| block["type"] == "tool_use");
    let stop = json!({ "stop_reason": if calls_tools { "tool_use" } else { "end_turn" } });

    let mut events = vec![json!({ "type": "message_start", "message": message })];
    events.extend(blocks.iter().enumerate().flat_map(|(index, block)| block_events(index, block)));
    events.push(json!({ "type": "message_delta", "delta": stop, "usage": usage }));
    events.push(json!({ "type": "message_stop" }));
    let frame =
        |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default());
    events.iter().map(frame).collect()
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

//! Just enough HTTP, on loopback, for the client to talk to the model.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Run;
use super::apis::JSON;
use super::model::Model;

/// Serves until it is dropped.
pub(super) struct Server {
    address: SocketAddr,
    model: Arc<Mutex<Model>>,
}

impl Server {
    pub fn start(model: Model) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let model = Arc::new(Mutex::new(model));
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
    let (status, (kind, reply)) = match lock(model).answer(&target, &body) {
        Some(reply) => ("200 OK", reply),
        None => ("404 Not Found", (JSON, "{}".to_owned())),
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

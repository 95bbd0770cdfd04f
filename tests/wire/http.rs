//! Both ends of HTTP on bare sockets, so that a test decides each byte and when it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);
pub const OK: &str = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\nconnection: close\r\n\r\n{}";

#[derive(Debug)]
pub struct Message {
    pub head: String,
    pub body: Vec<u8>,
}

impl Message {
    /// The head, and as much body as its length says.
    pub fn read(stream: &mut impl BufRead) -> Option<Self> {
        let mut message = Self { head: String::new(), body: Vec::new() };
        while !message.head.ends_with("\r\n\r\n") {
            stream.read_line(&mut message.head).ok().filter(|&count| count > 0)?;
        }
        message.body.resize(message.header("content-length").map_or(0, |length| length.parse().unwrap()), 0);
        stream.read_exact(&mut message.body).ok()?;
        Some(message)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut fields = self.head.lines().filter_map(|line| line.split_once(": "));
        fields.find(|(field, _)| field.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn status(&self) -> u16 {
        self.head[9..12].parse().unwrap()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }
}

pub type Connection = BufReader<TcpStream>;

pub fn connection(stream: TcpStream) -> Connection {
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.set_nodelay(true).unwrap();
    BufReader::new(stream)
}

pub fn send(connection: &mut Connection, bytes: impl AsRef<[u8]>) {
    connection.get_mut().write_all(bytes.as_ref()).unwrap();
}

/// Reads until this text has come.
pub fn await_text(connection: &mut Connection, text: &str) {
    let mut seen = Vec::new();
    while !seen.ends_with(text.as_bytes()) {
        seen.push(connection.bytes().next().expect("the stream goes on").unwrap());
    }
}

/// A provider or a proxy, whose part the test plays.
pub struct Server {
    pub port: u16,
    connections: Receiver<TcpStream>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, (sender, connections)) = (listener.local_addr().unwrap().port(), channel());
        thread::spawn(move || listener.incoming().flatten().try_for_each(|stream| sender.send(stream)));
        Self { port, connections }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn accept(&self) -> Connection {
        connection(self.connections.recv_timeout(PATIENCE).expect("a connection comes"))
    }

    pub fn request(&self) -> (Message, Connection) {
        let mut connection = self.accept();
        (Message::read(&mut connection).expect("a request comes"), connection)
    }

    pub fn answer(&self, response: &str) -> Message {
        let (request, mut connection) = self.request();
        send(&mut connection, response);
        request
    }

    pub fn is_untouched(&self) -> bool {
        self.connections.try_recv().is_err()
    }
}

//! A script in the agent's place, started by `run`. It tells its address, and the test makes its requests.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::http::{Connection, Message, OK, Server, connection, send};
use crate::support::{BINARY, SECRET, Sandbox};

pub const WAITS: &str = "echo \"$ANTHROPIC_BASE_URL\"; read line";

/// A project with one secret, whose agents all run this script and would send to this server.
pub fn project(provider: &Server, script: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(&[(".env", &format!("DB_PASSWORD={SECRET}\n"))]);
    sandbox.write("~/script", format!("#!/bin/sh\n{script}\n"));
    // A file that this process wrote could be open in another thread's child, and would then refuse to run.
    sandbox.sh("mkdir ~/bin && for name in claude codex other; do install ~/script ~/bin/$name; done");
    sandbox.set_env("PATH", &format!("{}:/usr/bin:/bin", sandbox.path("~/bin").display()));
    sandbox.set_env("ANTHROPIC_BASE_URL", &provider.address());
    sandbox
}

pub struct Agent {
    pub run: Child,
    output: BufReader<ChildStdout>,
    pub host: String,
    pub path: String,
}

impl Agent {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::spawn(sandbox.command(BINARY).args(["run", "--", "claude"]))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut run =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(run.stdout.take().unwrap());
        let mut agent = Self { run, output, host: String::new(), path: String::new() };
        let line = agent.line();
        let Some((host, path)) = line.strip_prefix("http://").and_then(|rest| rest.split_once('/')) else {
            panic!("{line}{}", agent.finish())
        };
        Self { host: host.into(), path: format!("/{path}"), ..agent }
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    /// Sends a request's head. Each of the `headers` ends in CRLF.
    pub fn open(&self, method: &str, path: &str, headers: &str) -> Connection {
        let mut connection = connection(TcpStream::connect(&self.host).unwrap());
        send(
            &mut connection,
            format!("{method} {}{path} HTTP/1.1\r\nhost: {}\r\n{headers}\r\n", self.path, self.host),
        );
        connection
    }

    pub fn post_to(&self, path: &str, headers: &str, body: impl AsRef<[u8]>) -> Connection {
        let mut connection =
            self.open("POST", path, &format!("{headers}content-length: {}\r\n", body.as_ref().len()));
        send(&mut connection, body);
        connection
    }

    pub fn post(&self, body: impl AsRef<[u8]>) -> Connection {
        self.post_to("/v1/messages", "", body)
    }

    /// What the provider gets of this body.
    pub fn sent(&self, provider: &Server, body: &str) -> String {
        let connection = self.post(body);
        let request = provider.answer(OK);
        assert_eq!(response(connection).status(), 200);
        request.text().to_owned()
    }

    /// Lets the script end, and returns what the person was told.
    pub fn finish(self) -> String {
        String::from_utf8(self.run.wait_with_output().unwrap().stderr).unwrap()
    }
}

pub fn response(mut connection: Connection) -> Message {
    Message::read(&mut connection).expect("an answer comes")
}

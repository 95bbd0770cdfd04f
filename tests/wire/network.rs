//! TLS and the user's proxy.

use std::io::{BufReader, Write};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::agent::{Agent, WAITS, project, response};
use crate::http::{Connection, Message, OK, Server, send};
use crate::support::{SECRET, Sandbox};

const MASKED: &str = "[\"{{REDACTED:DB_PASSWORD}}\"]";

/// A project whose provider has a certificate for `localhost`, which this variable names.
fn with_tls(provider: &Server, host: &str, variable: &str) -> Sandbox {
    let mut sandbox = project(provider, WAITS);
    sandbox
        .write("~/openssl.cnf", "[req]\ndistinguished_name = req\n[names]\nsubjectAltName = DNS:localhost\n");
    sandbox.sh(
        "cd ~ && openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -config openssl.cnf -extensions names \
         -keyout key -out certificate",
    );
    sandbox.set_env(variable, sandbox.path("~/certificate").to_str().unwrap());
    sandbox.set_env("ANTHROPIC_BASE_URL", &format!("https://{host}:{}", provider.port));
    sandbox
}

/// `None` where the other side gives up before it sends a request.
#[allow(deprecated)] // rustls prefers another library to ring.
fn answer_over_tls(sandbox: &Sandbox, connection: Connection) -> Option<Message> {
    let certificate = CertificateDer::from_pem_file(sandbox.path("~/certificate")).unwrap();
    let key = PrivateKeyDer::from_pem_file(sandbox.path("~/key")).unwrap();
    let config =
        ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key).unwrap();
    let stream = StreamOwned::new(ServerConnection::new(config.into()).unwrap(), connection.into_inner());
    let mut stream = BufReader::new(stream);
    let request = Message::read(&mut stream)?;
    stream.get_mut().write_all(OK.as_bytes()).unwrap();
    Some(request)
}

#[test]
fn a_trusted_certificate_is_accepted() {
    for variable in ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"] {
        let provider = Server::start();
        let sandbox = with_tls(&provider, "localhost", variable);
        let agent = Agent::start(&sandbox);
        let client = agent.post(format!("[\"{SECRET}\"]"));
        assert_eq!(answer_over_tls(&sandbox, provider.accept()).unwrap().text(), MASKED);
        assert_eq!(response(client).status(), 200);
    }
}

#[test]
fn an_unknown_certificate_or_one_for_another_name_gets_nothing() {
    for (host, variable) in [("localhost", "UNUSED"), ("127.0.0.1", "SSL_CERT_FILE")] {
        let provider = Server::start();
        let sandbox = with_tls(&provider, host, variable);
        let agent = Agent::start(&sandbox);
        let client = agent.post("{}");
        assert!(answer_over_tls(&sandbox, provider.accept()).is_none());
        let answer = response(client);
        assert!(answer.status() == 502 && answer.text().contains("certificate"), "{}", answer.text());
    }
}

#[test]
fn https_is_tunnelled_through_the_users_proxy() {
    let (provider, proxy) = (Server::start(), Server::start());
    let mut sandbox = with_tls(&provider, "localhost", "SSL_CERT_FILE");
    sandbox.set_env("HTTPS_PROXY", &format!("http://me:word@127.0.0.1:{}", proxy.port));
    let agent = Agent::start(&sandbox);
    let client = agent.post(format!("[\"{SECRET}\"]"));
    let (connect, mut tunnel) = proxy.request();
    assert!(connect.head.starts_with(&format!("CONNECT localhost:{} ", provider.port)));
    assert_eq!(connect.header("proxy-authorization"), Some("Basic bWU6d29yZA=="));
    send(&mut tunnel, "HTTP/1.1 200 OK\r\n\r\n");
    let request = answer_over_tls(&sandbox, tunnel).unwrap();
    assert_eq!((request.text(), request.header("proxy-authorization")), (MASKED, None));
    assert_eq!(response(client).status(), 200);

    let client = agent.post("{}");
    proxy.answer("HTTP/1.1 407 No\r\n\r\n");
    let answer = response(client);
    assert!(
        answer.status() == 502
            && answer.text().contains("through the proxy")
            && !answer.text().contains("word")
    );
    assert!(provider.is_untouched());
}

#[test]
fn plain_http_is_handed_to_the_proxy_unless_its_host_is_exempt() {
    let (provider, proxy) = (Server::start(), Server::start());
    let mut sandbox = project(&provider, WAITS);
    sandbox.set_env("http_proxy", &proxy.address());
    let agent = Agent::start(&sandbox);
    let client = agent.post(format!("[\"{SECRET}\"]"));
    let request = proxy.answer(OK);
    assert!(request.head.starts_with(&format!("POST {}/v1/messages ", provider.address())), "{request:?}");
    assert_eq!((request.text(), response(client).status()), (MASKED, 200));

    for exempt in ["*", "example.com, 127.0.0.0/8", &format!("127.0.0.1:{}", provider.port)] {
        sandbox.set_env("NO_PROXY", exempt);
        assert_eq!(Agent::start(&sandbox).sent(&provider, "{}"), "{}");
    }
    assert!(proxy.is_untouched());
}

#[test]
fn a_proxy_that_we_cant_use_is_not_gone_round() {
    let (provider, proxy) = (Server::start(), Server::start());
    let mut sandbox = project(&provider, WAITS);
    sandbox.set_env("ALL_PROXY", &format!("socks5://127.0.0.1:{}", proxy.port));
    let reply = sandbox.run(&["run", "--", "claude"]);
    assert!(
        reply.code == 2 && reply.stdout.is_empty() && reply.stderr.contains("ALL_PROXY isn't"),
        "{reply:?}"
    );
}

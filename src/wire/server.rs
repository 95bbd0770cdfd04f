//! Serves the agent: one request in, masked, sent on, and the answer handed back as it comes.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http_body_util::Either;
use hyper::body::Incoming;
use hyper::header::{CONNECTION, CONTENT_ENCODING, CONTENT_LENGTH, EXPECT, HOST, LOCATION, UPGRADE};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Request, Response, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Mutex;

use super::body;
use super::history::History;
use super::refusal::{Api, Refusal};
use super::upstream::Upstream;

/// These describe one connection, not the message.
const HOP_BY_HOP: [&str; 8] = [
    "connection",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

pub struct Server {
    key: String,
    upstreams: Vec<Upstream>,
    history: Arc<Mutex<History>>,
    /// Lends one thread to masking. Several that took turns would each keep the memory of a request.
    worker: Runtime,
    was_used: AtomicBool,
}

impl Server {
    pub(super) fn new(key: String, upstreams: Vec<Upstream>, history: History) -> io::Result<Self> {
        let worker = Builder::new_current_thread().max_blocking_threads(1).build()?;
        Ok(Self { key, upstreams, history: Arc::new(history.into()), worker, was_used: false.into() })
    }

    /// Looks at the secret files a last time, and returns whether the agent has sent us anything.
    pub fn finish(&self) -> bool {
        self.history.blocking_lock().project.look();
        self.was_used.load(Ordering::Relaxed)
    }

    pub(super) async fn serve(self: Arc<Self>, listener: TcpListener) {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // We are out of file handles, until a connection ends.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            stream.set_nodelay(true).ok();
            let server = Arc::clone(&self);
            let service = service_fn(move |request| Arc::clone(&server).answer(request));
            // When the client hangs up, hyper drops the answer, and with it the connection to the provider.
            tokio::spawn(
                http1::Builder::new().auto_date_header(false).serve_connection(TokioIo::new(stream), service),
            );
        }
    }

    async fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<Either<Incoming, String>>, Infallible> {
        let api = Api::of(&request);
        let (head, mut body) = request.into_parts();
        Ok(match self.forward(head, &mut body).await {
            Ok(response) => response.map(Either::Left),
            Err(refusal) => {
                tokio::spawn(body::discard(body));
                refusal.response(api).map(Either::Right)
            }
        })
    }

    async fn forward(&self, head: Parts, body: &mut Incoming) -> Result<Response<Incoming>, Refusal> {
        let unknown =
            || Refusal::new(StatusCode::FORBIDDEN, "this address serves only the agent that `run` started");
        let (upstream, rest) = self.route(&head.uri).ok_or_else(unknown)?;
        self.was_used.store(true, Ordering::Relaxed);
        if head.headers.contains_key(UPGRADE) && head.headers[UPGRADE] != "h2c" {
            // At this status Codex turns to plain HTTP at once. At any other it tries seven times.
            return Err(Refusal::new(StatusCode::UPGRADE_REQUIRED, "a WebSocket can't be masked. Use HTTP"));
        }
        let target = upstream.target(&head.headers);
        let (mut headers, bytes) = self.masked(head.headers, body::read(body).await?).await?;
        remove_hop_by_hop(&mut headers);
        for name in [HOST, EXPECT] {
            headers.remove(name);
        }
        let mut request = Request::new(bytes.into());
        (*request.method_mut(), *request.headers_mut()) = (head.method, headers);

        let mut response = target.send(rest, request).await?;
        if response.status().is_redirection() && response.headers().contains_key(LOCATION) {
            let cause = "the provider answered with a redirect, where the agent would send the request unmasked. \
                Set its address to the final one";
            return Err(Refusal::new(StatusCode::BAD_GATEWAY, cause));
        }
        remove_hop_by_hop(response.headers_mut());
        *response.version_mut() = head.version;
        Ok(response)
    }

    /// Reads `/KEY/NUMBER` at the start of a path.
    fn route<'a>(&self, uri: &'a Uri) -> Option<(&Upstream, &'a str)> {
        let path =
            uri.path_and_query()?.as_str().strip_prefix('/')?.strip_prefix(&self.key)?.strip_prefix('/')?;
        let (number, rest) = path.split_at(path.find(['/', '?']).unwrap_or(path.len()));
        Some((self.upstreams.get(number.parse::<usize>().ok()?)?, rest))
    }

    /// Works on another thread, so that answers keep streaming meanwhile.
    async fn masked(&self, mut headers: HeaderMap, bytes: Vec<u8>) -> Result<(HeaderMap, Vec<u8>), Refusal> {
        if bytes.is_empty() {
            return Ok((headers, bytes));
        }
        let mut history = Arc::clone(&self.history).lock_owned().await;
        let work = self.worker.spawn_blocking(move || {
            let masked = history.mask(&body::decompressed(&headers, &bytes)?)?;
            if masked.is_some() {
                headers.remove(CONTENT_ENCODING);
            }
            let bytes = masked.unwrap_or(bytes);
            headers.insert(CONTENT_LENGTH, bytes.len().into());
            Ok((headers, bytes))
        });
        let fault = || {
            Refusal::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "the request wasn't sent, because masking it failed",
            )
        };
        work.await.map_err(|_| fault())?
    }
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    let listed = headers.get(CONNECTION).and_then(|names| names.to_str().ok()).unwrap_or_default().to_owned();
    for name in listed.split(',').map(str::trim).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}

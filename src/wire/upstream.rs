//! Reaches the provider as the agent would have: through the user's proxy, trusting the system's certificates.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1;
use hyper::header::{HOST, PROXY_AUTHORIZATION};
use hyper::{HeaderMap, Request, Response, StatusCode, Uri};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rustls::{ClientConfig, RootCertStore};
use rustls_native_certs::{load_certs_from_paths, load_native_certs};
use tower_service::Service;

use super::refusal::Refusal;
use crate::app::agents::launch::{CERTIFICATE_VARIABLES, Launch};
use crate::app::sys;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Routers forget a connection that is quiet for long, as one is while a model thinks.
const KEEPALIVE: Duration = Duration::from_secs(30);

type Body = Full<Bytes>;
/// TCP, with TLS for an `https` address.
type Direct = HttpsConnector<HttpConnector>;

/// Where one route's requests go.
pub struct Upstream {
    usual: Target,
    by_header: Option<(&'static str, Target)>,
}

pub struct Target {
    address: String,
    way: Way,
}

enum Way {
    Direct(Client<Direct, Body>),
    Tunnel(Client<HttpsConnector<Tunnel<Direct>>, Body>),
    /// Plain HTTP is handed to the proxy as it is. Many refuse to tunnel it.
    Relay(Direct, Intercept),
}

impl Upstream {
    pub fn all(launch: &Launch) -> Result<Vec<Self>> {
        sys::use_built_in_resolver();
        let tls = Arc::new(tls(launch)?);
        let target = |address: &str| Target::new(launch, &tls, address);
        let mut upstreams = Vec::new();
        for route in &launch.routes {
            let by_header = match route.by_header {
                Some((header, address)) => Some((header, target(address)?)),
                None => None,
            };
            upstreams.push(Self { usual: target(&route.address)?, by_header });
        }
        Ok(upstreams)
    }

    pub fn target(&self, headers: &HeaderMap) -> &Target {
        let chosen = self.by_header.as_ref().filter(|(header, _)| headers.contains_key(*header));
        chosen.map_or(&self.usual, |(_, target)| target)
    }
}

impl Target {
    fn new(launch: &Launch, tls: &Arc<ClientConfig>, address: &str) -> Result<Self> {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        tcp.set_keepalive(Some(KEEPALIVE));
        let direct = Direct::from((tcp, Arc::clone(tls)));
        let uri: Uri = address.parse()?;
        let way = match proxy_for(launch, &uri)? {
            None => Way::Direct(client(direct)),
            Some(proxy) if uri.scheme_str() == Some("http") => Way::Relay(direct, proxy),
            Some(proxy) => {
                let tunnel = Tunnel::new(proxy.uri().clone(), direct);
                let tunnel = proxy.basic_auth().cloned().into_iter().fold(tunnel, Tunnel::with_auth);
                Way::Tunnel(client((tunnel, Arc::clone(tls)).into()))
            }
        };
        Ok(Self { address: address.to_owned(), way })
    }

    /// `rest` is empty, or starts with `/` or `?`, so it can't change the host.
    pub async fn send(&self, rest: &str, request: Request<Body>) -> Result<Response<Incoming>, Refusal> {
        self.try_send(rest, request).await.map_err(|error| {
            let host = self.address.split('/').nth(2).unwrap_or_default();
            let way = if matches!(self.way, Way::Direct(_)) { "" } else { " through the proxy" };
            Refusal::new(StatusCode::BAD_GATEWAY, format!("no answer from {host}{way}: {error:#}"))
        })
    }

    async fn try_send(&self, rest: &str, mut request: Request<Body>) -> Result<Response<Incoming>> {
        *request.uri_mut() = format!("{}{rest}", self.address).parse()?;
        Ok(match &self.way {
            Way::Direct(client) => client.request(request).await?,
            Way::Tunnel(client) => client.request(request).await?,
            Way::Relay(direct, proxy) => {
                let host = request.uri().authority().context("the address has no host")?.as_str().parse()?;
                request.headers_mut().insert(HOST, host);
                request
                    .headers_mut()
                    .extend(proxy.basic_auth().map(|login| (PROXY_AUTHORIZATION, login.clone())));
                let stream =
                    direct.clone().call(proxy.uri().clone()).await.map_err(anyhow::Error::from_boxed)?;
                let (mut sender, connection) = http1::handshake(stream).await?;
                tokio::spawn(connection);
                sender.send_request(request).await?
            }
        })
    }
}

fn client<C: Connect + Clone>(connector: C) -> Client<C, Body> {
    Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector)
}

fn tls(launch: &Launch) -> Result<ClientConfig> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(load_native_certs().certs);
    for file in CERTIFICATE_VARIABLES.iter().filter_map(|name| launch.variable(name)) {
        roots.add_parsable_certificates(load_certs_from_paths(Some(file.as_ref()), None).certs);
    }
    // rustls prefers aws-lc for its post-quantum key exchange, but that is a far larger library to build and link.
    #[allow(deprecated)]
    let builder = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    Ok(builder.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth())
}

/// A proxy that we can't use is an error, since going round it could be against the user's will.
fn proxy_for(launch: &Launch, address: &Uri) -> Result<Option<Intercept>> {
    let is_plain = address.scheme_str() == Some("http");
    // Agents written in JavaScript also take `HTTP_PROXY` for an `https` address.
    let names = if is_plain {
        ["HTTP_PROXY", "ALL_PROXY"].as_slice()
    } else {
        &["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"]
    };
    let Some((name, proxy)) = names.iter().find_map(|name| Some((name, launch.proxy_variable(name)?))) else {
        return Ok(None);
    };
    // The matcher knows neither `*.example.com` nor `example.com:443`.
    let port = format!(":{}", address.port_u16().unwrap_or(if is_plain { 80 } else { 443 }));
    let exempt = launch.proxy_variable("NO_PROXY").unwrap_or_default().replace("*.", ".");
    let exempt: Vec<_> =
        exempt.split([',', ' ']).map(|host| host.strip_suffix(&port).unwrap_or(host)).collect();
    if exempt.contains(&"*") {
        return Ok(None);
    }
    let matcher = |proxy: &str| Matcher::builder().all(proxy).no(exempt.join(",")).build().intercept(address);
    let is_exempt = matcher("http://proxy.invalid").is_none();
    let found = matcher(&proxy).filter(|found| matches!(found.uri().scheme_str(), Some("http" | "https")));
    ensure!(is_exempt || found.is_some(), "{name} isn't an http:// or https:// proxy");
    Ok(found)
}

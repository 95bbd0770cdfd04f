//! What kind of thing a value is. Every word that this yields is our own, never a piece of the value.

use std::fmt;
use std::net::Ipv4Addr;
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use cc_redact_redactors::secretlike::{Url, is_reference, provider_token};
use cc_redact_redactors::{Entry, Kind};
use serde::Serialize;

/// A password can look like a URL, so a scheme is named only if it is made of these.
const SCHEMES: &str = "http https ws wss ftp sftp ssh git file s3 gs tcp udp unix grpc grpcs socks5 jdbc postgres postgresql \
    pgsql psycopg psycopg2 asyncpg mysql mysql2 pymysql mariadb mssql sqlserver pyodbc oracle sqlite sqlite3 aiosqlite libsql \
    mongodb srv redis rediss valkey memcached amqp amqps kafka nats mqtt mqtts smtp smtps imap imaps ldap ldaps clickhouse \
    cockroachdb cassandra neo4j bolt prisma cloudinary snowflake";

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Facts {
    Text,
    Number,
    Boolean,
    Date,
    /// It says where the real value is: `${OTHER}`, `op://…`.
    Reference,
    Url {
        scheme: Option<String>,
        host: Host,
        has_password: bool,
    },
    /// `expired` is `None` for a token that never expires.
    Jwt {
        expired: Option<bool>,
    },
    Pem {
        holds: &'static str,
    },
    ProviderKey {
        provider: &'static str,
        mode: Option<&'static str>,
    },
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    Local,
    /// A private address, or a name with no domain, as a container has.
    Private,
    Remote,
}

impl Facts {
    pub fn of(entry: &Entry) -> Self {
        let value = entry.value.expose().trim();
        let is_number = value.bytes().any(|byte| byte.is_ascii_digit())
            && !value.contains(char::is_alphabetic)
            && value.parse::<f64>().is_ok();
        let is_switch =
            ["true", "false", "yes", "no", "on", "off"].iter().any(|word| value.eq_ignore_ascii_case(word));
        match entry.kind {
            Kind::DateTime => Self::Date,
            _ if is_switch => Self::Boolean,
            kind if kind == Kind::Number || is_number => Self::Number,
            _ if is_reference(value) => Self::Reference,
            _ => pem(value)
                .or_else(|| url(value))
                .or_else(|| jwt(value))
                .or_else(|| provider_key(value))
                .unwrap_or(Self::Text),
        }
    }
}

fn pem(value: &str) -> Option<Facts> {
    let label = value.split_once("-----BEGIN ")?.1.split('-').next()?;
    let kinds =
        [("PRIVATE KEY", "private key"), ("PUBLIC KEY", "public key"), ("CERTIFICATE", "certificate")];
    Some(Facts::Pem {
        holds: kinds.iter().find(|(words, _)| label.contains(words)).map_or("block", |(_, holds)| holds),
    })
}

fn url(value: &str) -> Option<Facts> {
    let url = Url::split(value)?;
    let scheme = value[url.scheme].to_ascii_lowercase();
    let is_common = scheme.split(['+', ':']).all(|word| crate::app::shell::listed(SCHEMES, word));
    Some(Facts::Url {
        scheme: is_common.then_some(scheme),
        host: host(&value[url.host].to_ascii_lowercase()),
        has_password: url.password.is_some_and(|password| !password.is_empty()),
    })
}

fn host(with_port: &str) -> Host {
    let name = match with_port.strip_prefix('[') {
        Some(address) => address.split(']').next(),
        None => with_port.split(':').next(),
    };
    let name = name.unwrap_or_default();
    match name.parse::<Ipv4Addr>() {
        Ok(address) if address.is_loopback() || address.is_unspecified() => Host::Local,
        Ok(address) if address.is_private() => Host::Private,
        _ if matches!(name, "" | "." | "localhost" | "::1" | "host.docker.internal")
            || name.ends_with(".localhost") =>
        {
            Host::Local
        }
        _ if !name.contains(['.', ':']) || name.ends_with(".local") || name.ends_with(".internal") => {
            Host::Private
        }
        _ => Host::Remote,
    }
}

fn jwt(value: &str) -> Option<Facts> {
    let token = value.strip_prefix("Bearer ").unwrap_or(value);
    let [header, claims, _] = token.splitn(4, '.').collect::<Vec<_>>()[..] else { return None };
    let claims =
        URL_SAFE_NO_PAD.decode(claims.trim_end_matches('=')).ok().filter(|_| header.starts_with("eyJ"))?;
    let claims: serde_json::Value = serde_json::from_slice(&claims).ok()?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    Some(Facts::Jwt { expired: claims["exp"].as_f64().map(|expiry| expiry <= now) })
}

fn provider_key(value: &str) -> Option<Facts> {
    let (kind, rest) = value.split_once('_').unwrap_or_default();
    let mode = ["test", "live"]
        .into_iter()
        .find(|mode| rest.strip_prefix(mode).is_some_and(|rest| rest.starts_with('_')));
    let mode =
        mode.filter(|_| (2..=4).contains(&kind.len()) && kind.bytes().all(|byte| byte.is_ascii_lowercase()));
    let by_prefix = mode.map(|_| match kind {
        "pk" => "publishable-key",
        _ => "api-key",
    });
    Some(Facts::ProviderKey { provider: provider_token(value).map(|token| token.name).or(by_prefix)?, mode })
}

impl fmt::Display for Facts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text => write!(formatter, "text"),
            Self::Number => write!(formatter, "number"),
            Self::Boolean => write!(formatter, "boolean"),
            Self::Date => write!(formatter, "date"),
            Self::Reference => write!(formatter, "reference to another value"),
            Self::Url { scheme, host, has_password } => {
                let host = match host {
                    Host::Local => "local host",
                    Host::Private => "private host",
                    Host::Remote => "remote host",
                };
                let password = if *has_password { ", with password" } else { "" };
                write!(
                    formatter,
                    "URL ({}, {host}{password})",
                    scheme.as_deref().unwrap_or("uncommon scheme")
                )
            }
            Self::Jwt { expired: Some(true) } => write!(formatter, "JWT (expired)"),
            Self::Jwt { expired: Some(false) } => write!(formatter, "JWT (still valid)"),
            Self::Jwt { expired: None } => write!(formatter, "JWT (no expiry)"),
            Self::Pem { holds } => write!(formatter, "PEM ({holds})"),
            Self::ProviderKey { provider, mode: Some(mode) } => write!(formatter, "{provider} ({mode})"),
            Self::ProviderKey { provider, mode: None } => write!(formatter, "{provider}"),
        }
    }
}

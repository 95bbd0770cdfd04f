//! How `run` starts an agent. Each agent's `address.rs` fills this in: where the agent would have sent its
//! requests, and what makes it send them to us.

mod arguments;
pub mod settings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
pub use arguments::Arguments;
use hyper::Uri;
use tempfile::NamedTempFile;

pub const LOOPBACK: &str = "127.0.0.1";
/// The variables that decide how an address is reached. A proxy's also count in lower case.
pub const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"];
pub const CERTIFICATE_VARIABLES: [&str; 2] = ["NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"];

pub struct Launch {
    pub arguments: Arguments,
    /// The environment as it would be without us, once the agent has loaded its own settings.
    pub environment: BTreeMap<String, String>,
    /// The variables that we set for the agent.
    pub overrides: BTreeMap<String, String>,
    pub home: PathBuf,
    /// Where the agent works.
    pub folder: PathBuf,
    pub routes: Vec<Route>,
    /// Our own address. A route's number follows it.
    local: String,
    /// Deleted when the run ends.
    files: Vec<NamedTempFile>,
}

/// Where the requests to one of our addresses go. The rest of their path is appended.
#[derive(Debug, PartialEq)]
pub struct Route {
    pub address: String,
    /// A request that has this header goes to this address instead.
    pub by_header: Option<(&'static str, &'static str)>,
}

impl Launch {
    pub fn new(
        arguments: Vec<OsString>,
        environment: BTreeMap<String, String>,
        home: PathBuf,
        folder: PathBuf,
        local: String,
    ) -> Self {
        let (overrides, routes, files) = Default::default();
        Self { arguments: Arguments(arguments), environment, overrides, home, folder, routes, local, files }
    }

    /// An empty value counts as none.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.environment.get(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn proxy_variable(&self, name: &str) -> Option<String> {
        self.variable(&name.to_lowercase()).or_else(|| self.variable(name))
    }

    /// The path in a variable, or else this one in the home.
    pub fn path(&self, variable: &str, in_home: &str) -> PathBuf {
        self.variable(variable).map_or_else(|| self.home.join(in_home), |path| self.folder.join(path))
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.overrides.insert(name.to_owned(), value.into());
    }

    /// Adds a route, and returns the address that the agent must use for it.
    pub fn add_route(&mut self, route: Route) -> String {
        self.routes.push(route);
        format!("{}/{}", self.local, self.routes.len() - 1)
    }

    /// The same for an address in `setting`. Ours ends in the same path, from which clients draw conclusions.
    pub fn stand_before(&mut self, setting: &str, address: &str) -> Result<String> {
        let (origin, path) = split(setting, address)?;
        Ok(self.add_route(Route { address: origin.to_owned(), by_header: None }) + path)
    }

    /// Points the variable at us, and us at what it held.
    pub fn take_over(&mut self, variable: &str, default: &str) -> Result<()> {
        let ours = self.stand_before(variable, self.variable(variable).as_deref().unwrap_or(default))?;
        self.set(variable, ours);
        Ok(())
    }

    /// Otherwise the agent would hand its unmasked requests to the user's proxy, on their way to us.
    pub fn exempt_us_from_proxies(&mut self) {
        for name in ["NO_PROXY", "no_proxy"] {
            let list = match self.variable(name).or_else(|| self.proxy_variable("NO_PROXY")) {
                Some(list) if exempts_us(&list) => list,
                Some(list) => format!("{list},{LOOPBACK}"),
                None => LOOPBACK.to_owned(),
            };
            self.set(name, list);
        }
    }

    /// A file for this user alone. Unlike an argument, it doesn't show in the list of processes.
    pub fn private_file(&mut self, content: &str) -> Result<&Path> {
        let made = tempfile::Builder::new().prefix("cc-redact-run-").suffix(".json").tempfile();
        let mut file = made.context("can't write to the temp folder")?;
        file.write_all(content.as_bytes())?;
        Ok(self.files.push_mut(file).path())
    }

    /// Refuses options and subcommands with which the conversation is held by another process or machine.
    pub fn refuse_remote(&self, words: &[&str]) -> Result<()> {
        match words.iter().find(|word| self.arguments.has(&[word])) {
            Some(word) => {
                bail!("with `{word}` the requests come from another process or machine. Leave it out")
            }
            None => Ok(()),
        }
    }
}

pub fn exempts_us(no_proxy: &str) -> bool {
    no_proxy.split(',').any(|host| [LOOPBACK, "*"].contains(&host.trim()))
}

pub fn bears_on_network(variable: &str) -> bool {
    PROXY_VARIABLES.contains(&variable.to_uppercase().as_str()) || CERTIFICATE_VARIABLES.contains(&variable)
}

/// An address as its scheme, host and port, and the rest. No error quotes it, since it may hold a key.
pub fn split<'a>(setting: &str, address: &'a str) -> Result<(&'a str, &'a str)> {
    let address = address.trim();
    let parts = address.parse::<Uri>().unwrap_or_default().into_parts();
    let scheme = parts.scheme.filter(|scheme| ["http", "https"].contains(&scheme.as_str()));
    let Some((scheme, authority)) = scheme.zip(parts.authority) else {
        bail!("{setting} isn't an http:// or https:// address")
    };
    ensure!(!authority.as_str().contains('@'), "{setting} holds a user name. Send the login in a header");
    Ok(address.split_at(scheme.as_str().len() + "://".len() + authority.as_str().len()))
}

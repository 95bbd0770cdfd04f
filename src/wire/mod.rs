//! The proxy of `run`: it takes an agent's requests on loopback, masks them, and sends them on.
//!
//! ```text
//! server ─ body ─ history ─ upstream ─ the provider
//!                   ├ texts
//!                   └ project
//! ```

mod body;
mod history;
mod notices;
mod project;
mod refusal;
mod server;
mod texts;
mod upstream;

use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use history::History;
pub use notices::Notices;
use project::Project;
use server::Server;
use upstream::Upstream;

use crate::app::agents::launch::{LOOPBACK, Launch};
use crate::app::event::Caller;
use crate::app::places::Places;

pub struct Proxy {
    listener: TcpListener,
    /// The start of each path that we serve. No other program can guess it.
    key: String,
}

impl Proxy {
    pub fn listen() -> Result<Self> {
        let listener = TcpListener::bind((LOOPBACK, 0)).context("can't listen on loopback")?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, key: random_word()? })
    }

    pub fn address(&self) -> Result<String> {
        Ok(format!("http://{}/{}", self.listener.local_addr()?, self.key))
    }

    /// Serves in the background until the process ends.
    pub fn serve(
        self,
        launch: &Launch,
        places: Places,
        caller: Caller,
        notices: Arc<Notices>,
    ) -> Result<Arc<Server>> {
        let upstreams = Upstream::all(launch)?;
        let project = Project::open(places, Caller { session: Some(random_word()?), ..caller }, notices);
        let server = Arc::new(Server::new(self.key, upstreams, History::new(project))?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(self.listener) })?;
        let serving = Arc::clone(&server).serve(listener);
        thread::spawn(move || runtime.block_on(serving));
        Ok(server)
    }
}

fn random_word() -> Result<String> {
    let mut bytes = [0; 18];
    getrandom::fill(&mut bytes)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

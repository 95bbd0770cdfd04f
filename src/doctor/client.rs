//! A real client, and how it is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::drivers::{self, Driver};
use super::{Case, Outcome, Scene, case, catalogue};
use crate::app::agents::Name;

#[derive(Clone)]
pub struct Client {
    pub(super) driver: &'static Driver,
    pub(super) program: PathBuf,
    pub(super) wrapper: Vec<OsString>,
    /// For what a client unpacks or compiles on its first start. All its scenes share this.
    pub(super) cache: Arc<TempDir>,
}

impl Client {
    /// `agent` is a name that `--agent` takes. `program` is an absolute path, or a name on the PATH.
    pub fn new(agent: &str, program: &Path) -> Result<Self> {
        let driver = drivers::ALL.into_iter().find(|driver| driver.agent.name().id == agent);
        let cache = Arc::new(tempfile::Builder::new().prefix("cc-redact-client-").tempdir()?);
        Ok(Self {
            driver: driver.context("no such agent")?,
            program: program.into(),
            wrapper: Vec::new(),
            cache,
        })
    }

    /// The same client, started by this command, such as `cc-redact run --`.
    #[must_use]
    pub fn under(self, wrapper: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { wrapper: wrapper.into_iter().map(Into::into).collect(), ..self }
    }

    pub(crate) fn name(&self) -> Name {
        self.driver.agent.name()
    }

    /// An empty home and an empty repository for it.
    pub fn scene(&self) -> Result<Scene> {
        Scene::of(self.clone())
    }

    /// The routes that its hooks close, and those that they can't. Without the product, each of them leaks.
    pub fn routes(&self) -> (Vec<Case>, Vec<Case>) {
        catalogue::routes_of(self.name().id)
    }

    pub fn jobs(&self) -> Vec<Case> {
        catalogue::jobs_of(self.name().id)
    }

    /// Attempts the cases side by side, with the program installed or without it. `on_progress` hears how many are done.
    pub fn attempt_all(
        &self,
        cases: &[Case],
        program: Option<&Path>,
        on_progress: impl FnMut(usize),
    ) -> Vec<Outcome> {
        case::side_by_side(cases, |case| case.attempt_in(self.scene(), program), on_progress)
    }
}

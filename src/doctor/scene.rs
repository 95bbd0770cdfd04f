//! A throw-away home and git project in which the client runs, cut off from the user's own.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::model::Model;
use super::server::Server;
use super::{Client, Run, Turn};

pub(super) const PATIENCE: Duration = Duration::from_secs(120);
const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

pub struct Scene {
    pub home: PathBuf,
    pub project: PathBuf,
    pub temp: PathBuf,
    /// Where the client and shell commands start: the project, unless it is changed.
    pub launch: PathBuf,
    client: Client,
    variables: BTreeMap<String, OsString>,
    root: TempDir,
}

impl Scene {
    /// An empty home and an empty repository, for the Claude Code at this absolute path.
    pub fn new(client: &Path) -> Result<Self> {
        Client::new("claude", client)?.scene()
    }

    pub(super) fn of(client: Client) -> Result<Self> {
        let root = tempfile::Builder::new().prefix("cc-redact-scene-").tempdir()?;
        let real_root = root.path().canonicalize()?;
        let [home, project, temp] = ["home", "project", "tmp"].map(|name| real_root.join(name));
        for folder in [&home.join(".claude"), &project, &temp] {
            fs::create_dir_all(folder)?;
        }
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = [home.join(".local/bin")].into_iter().chain(env::split_paths(&inherited));
        let variables = BTreeMap::from([
            ("PATH".into(), env::join_paths(folders)?),
            ("HOME".into(), home.clone().into()),
            ("TMPDIR".into(), temp.clone().into()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC".into(), "1".into()),
            ("COPILOT_OFFLINE".into(), "true".into()),
            ("COPILOT_AUTO_UPDATE".into(), "false".into()),
            ("COPILOT_PKG_CACHE_HOME".into(), client.cache.path().into()),
            ("NODE_COMPILE_CACHE".into(), client.cache.path().into()),
            ("LANG".into(), "C.UTF-8".into()),
            ("SHELL".into(), "/bin/bash".into()),
        ]);
        let launch = project.clone();
        let scene = Self { home, project, temp, launch, client, variables, root };
        scene.write("~/.gitconfig", GIT_CONFIG)?;
        scene.sh("git init -q")?;
        Ok(scene)
    }

    /// A path in the project or, after `~/`, in the home.
    pub fn path(&self, name: &str) -> PathBuf {
        match name.strip_prefix("~/") {
            Some(rest) => self.home.join(rest),
            None => self.project.join(name),
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.project))?;
        fs::write(path, content).with_context(|| format!("can't write {name}"))
    }

    pub fn read(&self, name: &str) -> Result<String> {
        fs::read_to_string(self.path(name)).with_context(|| format!("can't read {name}"))
    }

    pub fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.to_owned(), value.into());
    }

    /// Where `install` puts the program.
    pub fn program(&self) -> PathBuf {
        self.path("~/.local/bin/cc-redact")
    }

    /// Puts the program on the scene's PATH and has it install itself for the scene's user.
    pub fn install(&self, program: &Path) -> Result<()> {
        fs::create_dir_all(self.path("~/.local/bin"))?;
        // A copy made by this process could be open in a child that another thread is starting,
        // and would then refuse to run.
        output_of(self.command("cp").arg(program).arg(self.program()))?;
        // The last release knows no `--agent`.
        let agent = Some(self.client.name().id).filter(|id| *id != "claude").map(|id| ["--agent", id]);
        output_of(self.command(self.program()).arg("install").args(agent.into_iter().flatten()))?;
        self.client.driver.approve.map_or(Ok(()), |approve| approve(self))
    }

    /// A command that gets the scene's environment and nothing else.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables).current_dir(&self.launch).stdin(Stdio::null());
        command
    }

    /// The stdout of a shell command that must succeed.
    pub fn sh(&self, line: &str) -> Result<String> {
        output_of(self.command("/bin/sh").args(["-c", line]))
    }

    /// The client with no wrapper and no arguments.
    pub(super) fn bare_client(&self) -> Command {
        self.command(&self.client.program)
    }

    pub fn client_version(&self) -> Result<String> {
        let line = output_of(self.bare_client().arg("--version"))?;
        let version =
            line.split_whitespace().find(|word| word.starts_with(|first: char| first.is_ascii_digit()));
        Ok(version.context("it printed no version")?.trim_end_matches('.').to_owned())
    }

    /// Runs the client on one prompt.
    pub fn run(&self, turn: &Turn) -> Result<Run> {
        let server = Server::start(Model::new(self.client.driver, self.launch.clone(), &turn.steps))?;
        // Files, not pipes: a background job of the client may hold them open.
        let folder = tempfile::tempdir_in(self.root.path())?;
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
        let mut command = self.client_command();
        (self.client.driver.start)(&mut command, self, turn, &server.url())?;
        let child = command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn();
        wait(child.with_context(|| format!("can't start {}", self.client.program.display()))?)?;
        let output = [fs::read(stdout)?, fs::read(stderr)?].concat();
        Ok(Run { output: String::from_utf8_lossy(&output).into_owned(), ..server.finish() })
    }

    fn client_command(&self) -> Command {
        let Some((wrapper, arguments)) = self.client.wrapper.split_first() else { return self.bare_client() };
        let mut command = self.command(wrapper);
        command.args(arguments).arg(&self.client.program);
        command
    }
}

fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("can't start {name}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed ({}): {}", output.status, complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn wait(mut child: Child) -> Result<()> {
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > PATIENCE {
            child.kill()?;
            child.wait()?;
            bail!("the client didn't finish in {} seconds", PATIENCE.as_secs());
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

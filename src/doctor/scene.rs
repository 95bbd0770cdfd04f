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

use super::server::Server;
use super::{Run, Turn};

const PATIENCE: Duration = Duration::from_secs(120);
const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

pub struct Scene {
    pub home: PathBuf,
    pub project: PathBuf,
    pub temp: PathBuf,
    /// Where the client and shell commands start: the project, unless it is changed.
    pub launch: PathBuf,
    client: PathBuf,
    variables: BTreeMap<String, OsString>,
    root: TempDir,
}

impl Scene {
    /// An empty home and an empty repository, for the client at this absolute path.
    pub fn new(client: &Path) -> Result<Self> {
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
            ("LANG".into(), "C.UTF-8".into()),
            ("SHELL".into(), "/bin/bash".into()),
        ]);
        let launch = project.clone();
        let scene = Self { home, project, temp, launch, client: client.into(), variables, root };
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
        output_of(self.command(self.program()).arg("install")).map(drop)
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

    pub fn client_version(&self) -> Result<String> {
        let line = output_of(self.command(&self.client).arg("--version"))?;
        Ok(line.split_whitespace().next().context("it printed no version")?.to_owned())
    }

    /// Runs the client on one prompt.
    pub fn run(&self, turn: &Turn) -> Result<Run> {
        let server = Server::start(&turn.steps)?;
        // Files, not pipes: a background job of the client may hold them open.
        let folder = tempfile::tempdir_in(self.root.path())?;
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
        let mut command = self.client_command(&server.url(), turn);
        let child = command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn();
        wait(child.with_context(|| format!("can't start {}", self.client.display()))?)?;
        let output = [fs::read(stdout)?, fs::read(stderr)?].concat();
        Ok(Run { output: String::from_utf8_lossy(&output).into_owned(), ..server.finish() })
    }

    fn client_command(&self, url: &str, turn: &Turn) -> Command {
        let mut command = self.command(&self.client);
        command
            .env("ANTHROPIC_BASE_URL", url)
            .env("ANTHROPIC_API_KEY", "dummy")
            .env("CLAUDE_CODE_TMPDIR", &self.temp)
            .env("CLAUDE_CODE_MAX_RETRIES", "1")
            .env("CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL", "1")
            .args(["-p", &turn.prompt, "--permission-mode", "default"])
            .args(&turn.flags);
        if !turn.allowed.is_empty() {
            command.args(["--allowedTools", &turn.allowed]);
        }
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

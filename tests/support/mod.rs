//! A throw-away home and project, in which the built binary runs with a cleared environment.

// Each test program uses its own part of this.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_cc-redact");
pub const SECRET: &str = "Xk3vQ9mTz7LpW2rBn5Hd";
pub const OTHER_SECRET: &str = "r8GcY2wNf6JsK4tVb9Qe";

pub struct Sandbox {
    _root: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    pub temp: PathBuf,
    pub env: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// Names that start with `~/` go into the home.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let [home, project, temp] = ["home", "project", "tmp"].map(|name| root.join(name));
        [&home, &project, &temp].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        let env = [
            ("HOME", home.to_str().unwrap()),
            ("TMPDIR", temp.to_str().unwrap()),
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("GIT_CEILING_DIRECTORIES", root.to_str().unwrap()),
        ];
        let env = env.map(|(name, value)| (name.to_owned(), value.to_owned())).to_vec();
        let sandbox = Self { _root: folder, root, home, project, temp, env };
        sandbox.write(
            "~/.gitconfig",
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
        );
        files.iter().for_each(|(name, content)| sandbox.write(name, content));
        sandbox
    }

    /// The same in a git repository with no commit.
    pub fn with_git(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new(files);
        sandbox.sh("git init -q");
        sandbox
    }

    pub fn set_env(&mut self, name: &str, value: &str) {
        self.env.push((name.to_owned(), value.to_owned()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/").map_or_else(|| self.project.join(name), |inside| self.home.join(inside))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// All files below a folder.
    pub fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
        entries.filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path).collect()
    }

    /// Those of them that hold a text.
    pub fn files_holding(&self, folder: &Path, text: &str) -> Vec<PathBuf> {
        let holds_it = |file: &PathBuf| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text);
        self.files_in(folder).into_iter().filter(holds_it).collect()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.env.iter().cloned()).current_dir(&self.project);
        command
    }

    /// Runs a shell command that must succeed.
    pub fn sh(&self, script: &str) -> String {
        let reply = finish(self.command("sh").args(["-c", script]), b"");
        assert_eq!(reply.code, 0, "{script}: {}", reply.stderr);
        reply.stdout
    }

    pub fn run(&self, arguments: &[&str]) -> Reply {
        self.run_with(arguments, "")
    }

    pub fn run_with(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Reply {
        finish(self.command(BINARY).args(arguments), input.as_ref())
    }

    /// Sends a hook event as the client does. `fields` can override `cwd` and `session_id`.
    pub fn event(&self, name: &str, fields: Value) -> Reply {
        let mut event = json!({"session_id": "one", "cwd": self.project, "hook_event_name": name});
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        finish(self.command(BINARY).env("CLAUDE_PROJECT_DIR", &self.project), event.to_string().as_bytes())
    }

    pub fn before(&self, tool: &str, input: Value) -> Reply {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        let call = format!("call-{}", CALLS.fetch_add(1, Ordering::Relaxed));
        self.event("PreToolUse", json!({"tool_name": tool, "tool_input": input, "tool_use_id": call}))
    }

    pub fn bash(&self, command: &str) -> Reply {
        self.before("Bash", json!({"command": command}))
    }

    pub fn mask(&self, text: &str) -> String {
        let reply = self.run_with(&["mask"], text);
        assert_eq!(reply.code, 0, "{}", reply.stderr);
        reply.stdout
    }

    /// What the model would get of a command's output.
    pub fn output_of(&self, command: &str, output: &str) -> String {
        let call = json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}});
        self.event("PostToolUse", call).specific("updatedToolOutput")["stdout"]
            .as_str()
            .unwrap_or(output)
            .to_owned()
    }

    /// What a Read of the file would show, or `None` where it is denied.
    pub fn read(&self, name: &str) -> Option<String> {
        let reply = self.before("Read", json!({"file_path": self.path(name)}));
        let path = reply.redirect().unwrap_or_else(|| self.path(name));
        (reply.decision() != "deny").then(|| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
    }
}

/// Random letters and digits.
pub fn drawn(rng: &mut fastrand::Rng, length: usize) -> String {
    (0..length).map(|_| rng.alphanumeric()).collect()
}

pub fn private_key(lines: &[&str]) -> String {
    let label = ["PRIVATE", "KEY"].join(" ");
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", lines.join("\n"))
}

pub fn finish(command: &mut Command, input: &[u8]) -> Reply {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may stop before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Reply {
        code: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Reply {
    pub fn json(&self) -> Value {
        if self.stdout.is_empty() { Value::Null } else { serde_json::from_str(&self.stdout).unwrap() }
    }

    pub fn specific(&self, field: &str) -> Value {
        self.json()["hookSpecificOutput"][field].clone()
    }

    /// `deny`, `ask`, `allow`, or `pass` where the hook takes no stand.
    pub fn decision(&self) -> String {
        assert!(self.code == 0 || self.code == 2, "{self:?}");
        assert!(!self.stderr.contains("internal fault"), "{self:?}");
        if self.code == 2 {
            "deny".into()
        } else {
            self.specific("permissionDecision").as_str().unwrap_or("pass").into()
        }
    }

    pub fn reason(&self) -> String {
        self.specific("permissionDecisionReason").as_str().unwrap_or(&self.stderr).to_owned()
    }

    pub fn redirect(&self) -> Option<PathBuf> {
        self.specific("updatedInput")["file_path"].as_str().map(PathBuf::from)
    }

    /// What the model is told.
    pub fn note(&self) -> String {
        self.specific("additionalContext").as_str().unwrap_or_default().to_owned()
    }

    /// What the person is told.
    pub fn line(&self) -> String {
        self.json()["systemMessage"].as_str().unwrap_or_default().to_owned()
    }

    pub fn is_silent(&self) -> bool {
        self.code == 0 && self.stdout.is_empty() && self.stderr.is_empty()
    }
}

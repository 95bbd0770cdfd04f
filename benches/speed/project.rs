//! A made-up project, and the events and logs that are timed in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::timing::Job;

#[derive(Clone, Copy)]
pub struct Size {
    files: usize,
    secrets: usize,
    /// Entries of a protected file, and parts of a command.
    entries: usize,
    pub log_bytes: usize,
}

impl Size {
    pub const USUAL: Self = Self { files: 20_000, secrets: 60, entries: 200, log_bytes: 64_000_000 };

    pub fn times(self, factor: usize) -> Self {
        let Self { files, secrets, entries, log_bytes } = self;
        Self {
            files: files * factor,
            secrets: secrets * factor,
            entries: entries * factor,
            log_bytes: log_bytes * factor,
        }
    }
}

pub struct Project {
    root: TempDir,
    size: Size,
    secrets: Vec<String>,
}

const COMMAND: &str = "npm test 2>&1 | tail -20 && git status --short";

impl Project {
    pub fn new(size: Size) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        let secrets = (0..size.secrets).map(|_| (0..32).map(|_| rng.alphanumeric()).collect()).collect();
        let project = Self { root: tempfile::tempdir().expect("a temp folder can be made"), size, secrets };
        for marker in ["home/.keep", "tmp/.keep", "project/.git/HEAD"] {
            project.write(marker, "");
        }
        project.write("project/src/app.js", "export const twice = (n) => 2 * n;\n".repeat(280));
        for (first, name) in [".env", "web/.env.local", "api/.env"].iter().enumerate() {
            let numbered = project.secrets.iter().enumerate().skip(first).step_by(3);
            let lines = numbered
                .map(|(number, secret)| format!("APP_{number}_TOKEN={secret}\nAPP_{number}_PORT=8080\n"));
            project.write(&format!("project/{name}"), lines.collect::<String>());
        }
        (0..size.files)
            .for_each(|number| drop(project.write(&format!("project/lib/{}/{number}.js", number / 20), "")));
        for number in 0..size.files / 40 {
            let dependencies = Value::from_iter((0..40).map(|index| (format!("lib-{index}"), "^2.0.1")));
            project.write(&format!("project/lib/{number}/package.json"), dependencies.to_string());
            project.write(
                &format!("project/lib/{number}/chart.yaml"),
                "replicas: 2\ntlsSecret: web-tls\n".repeat(20),
            );
        }
        project
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let folders = [("HOME", "home"), ("TMPDIR", "tmp"), ("CLAUDE_PROJECT_DIR", "project")];
        command.env_clear().envs(folders.map(|(name, folder)| (name, self.path(folder)))).env("LC_ALL", "C");
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin").current_dir(self.path("project"));
        command
    }

    pub fn forget_state(&self) {
        fs::remove_dir_all(self.path("home/.local/state")).ok();
    }

    pub fn output(&self) -> PathBuf {
        self.path("output")
    }

    pub fn last_output(&self) -> String {
        fs::read_to_string(self.output()).expect("the output can be read")
    }

    pub fn session_start(&self) -> PathBuf {
        self.event("start", json!({"hook_event_name": "SessionStart"}))
    }

    pub fn calls(&self) -> [(&'static str, PathBuf); 4] {
        let read = |file: &str| json!({"tool_name": "Read", "tool_input": {"file_path": self.path("project").join(file)}});
        [
            ("before a Read of source", self.event("source", read("src/app.js"))),
            ("before a Read of `.env`", self.event("env", read(".env"))),
            ("before Bash", self.before_bash(COMMAND)),
            ("after Bash, 10 KB with a secret", self.after_bash()),
        ]
    }

    pub fn log_file(&self) -> PathBuf {
        self.write("log", self.log(self.size.log_bytes))
    }

    pub fn values_file(&self) -> PathBuf {
        self.write("values", self.secrets.join("\n") + "\n")
    }

    /// Each kind of work that grows with something, with how much there is of that here.
    pub fn scaled_work(&self, binary: &str) -> Vec<(String, String, Job)> {
        let Size { files, secrets, entries, log_bytes } = self.size;
        let hook = |input: PathBuf| Job::new(&[binary], &input);
        let mut work = vec![
            ("first walk".to_owned(), format!("{files} files"), hook(self.session_start()).without_state()),
            ("later walk".to_owned(), format!("{files} files"), hook(self.session_start())),
            ("after Bash".to_owned(), format!("{secrets} secrets"), hook(self.after_bash())),
            (
                "before Bash".to_owned(),
                format!("{entries} commands"),
                hook(self.before_bash(&"cat src/app.js; ".repeat(entries))),
            ),
            (
                "`mask`".to_owned(),
                format!("{} MB", log_bytes / 1_000_000),
                Job::new(&[binary, "mask"], &self.log_file()),
            ),
            (
                "`mask` by label".to_owned(),
                format!("one line of {} MB", log_bytes / 64_000_000),
                Job::new(&[binary, "mask"], &self.labelled_line(log_bytes / 64)),
            ),
        ];
        let formats = [
            ("env", "", "=", "\n", ""),
            ("json", "{", ":", ",\n", "}"),
            ("yaml", "", ": ", "\n", ""),
            ("toml", "", "=", "\n", ""),
        ];
        for (extension, start, assign, between, end) in formats {
            let quote = if extension == "json" { "\"" } else { "" };
            let lines: Vec<_> = (0..entries * 50)
                .map(|number| format!("{quote}key_{number}{quote}{assign}\"some value\""))
                .collect();
            let file =
                self.write(&format!("large.{extension}"), format!("{start}{}{end}", lines.join(between)));
            let job = Job::new(&[binary, "view", &file.to_string_lossy()], &file);
            work.push((format!("`view` of {extension}"), format!("{} keys", lines.len()), job));
        }
        work
    }

    /// JSON with no line break, in which each record has a token that no file holds.
    fn labelled_line(&self, bytes: usize) -> PathBuf {
        let (mut rng, mut line) = (fastrand::Rng::with_seed(3), String::new());
        while line.len() < bytes {
            let token: String = (0..32).map(|_| rng.alphanumeric()).collect();
            line += &json!({"user": "ann", "password": null, "access_token": token}).to_string();
        }
        self.write("line", line)
    }

    fn before_bash(&self, command: &str) -> PathBuf {
        self.event(
            &format!("before-{}", command.len()),
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        )
    }

    fn after_bash(&self) -> PathBuf {
        let response =
            json!({"stdout": self.log(10_000), "stderr": "", "interrupted": false, "isImage": false});
        let call = json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": COMMAND}, "tool_response": response});
        self.event("after", call)
    }

    pub fn log(&self, bytes: usize) -> String {
        let words = [
            "PUT",
            "/v2/carts",
            "queue",
            "timeout",
            "served",
            "by",
            "replica",
            "job",
            "started",
            "database",
            "read",
        ];
        let mut rng = fastrand::Rng::with_seed(2);
        let mut line = |second: usize| {
            let message: Vec<&str> = (0..7).map(|_| words[rng.usize(..words.len())]).collect();
            format!(
                "2026-03-01T09:41:{:02}Z INFO {} id={:024x}\n",
                second % 60,
                message.join(" "),
                rng.u128(..1 << 96)
            )
        };
        let block: String = (0..2000).map(&mut line).collect();
        let mut log = block.repeat(bytes.div_ceil(block.len()));
        log.truncate(bytes);
        log + "\nlogin failed for " + &self.secrets[7] + "\n"
    }

    fn event(&self, name: &str, fields: Value) -> PathBuf {
        let mut event = json!({"hook_event_name": "PreToolUse", "session_id": "one", "tool_use_id": "one", "cwd": self.path("project")});
        fields.as_object().into_iter().flatten().for_each(|(field, value)| event[field] = value.clone());
        self.write(&format!("{name}.event"), event.to_string())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, content))
            .expect("a file can be written");
        path
    }
}

//! Times programs in turn, so that the machine's moods touch them all alike.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::project::Project;

pub struct Job {
    arguments: Vec<String>,
    input: PathBuf,
    exit_code: i32,
    keeps_state: bool,
}

impl Job {
    pub fn new(arguments: &[&str], input: &Path) -> Self {
        Self {
            arguments: arguments.iter().map(ToString::to_string).collect(),
            input: input.to_owned(),
            exit_code: 0,
            keeps_state: true,
        }
    }

    pub fn exiting(self, exit_code: i32) -> Self {
        Self { exit_code, ..self }
    }

    /// Each run finds nothing that an earlier one stored.
    pub fn without_state(self) -> Self {
        Self { keeps_state: false, ..self }
    }

    fn command(&self, project: &Project, wrapper: &[&str]) -> Command {
        let mut words = wrapper.iter().copied().chain(self.arguments.iter().map(String::as_str));
        let mut command = project.command(words.next().expect("a job has a program"));
        if !self.keeps_state {
            project.forget_state();
        }
        // Truncating the old output would cost some file systems a flush.
        fs::remove_file(project.output()).ok();
        let output = File::create(project.output()).expect("the output can be written");
        command.args(words).stdin(File::open(&self.input).expect("the input exists")).stdout(output);
        command
    }
}

/// Each job's median wall time, in seconds.
pub fn medians(project: &Project, jobs: &[Job], runs: usize) -> Vec<f64> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..runs {
        for (job, times) in jobs.iter().zip(&mut times) {
            let mut command = job.command(project, &[]);
            let start = Instant::now();
            let status = command.status().expect("the program starts");
            times.push(start.elapsed().as_secs_f64());
            assert_eq!(status.code(), Some(job.exit_code), "{} failed", job.arguments[0]);
        }
    }
    times.iter_mut().map(|times| *times.select_nth_unstable_by(runs / 2, f64::total_cmp).1).collect()
}

pub fn peak_megabytes(project: &Project, job: &Job) -> Option<f64> {
    let report = job.command(project, &["/usr/bin/time", "-f", "%M"]).stderr(Stdio::piped()).output().ok()?;
    Some(String::from_utf8_lossy(&report.stderr).lines().last()?.parse::<f64>().ok()? / 1024.0)
}

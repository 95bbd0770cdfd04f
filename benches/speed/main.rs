//! The figures of docs/performance.md: `cargo bench`. Each is a ratio of programs that run in turn.

mod build;
mod conversations;
mod project;
mod timing;

use std::path::PathBuf;

use project::{Project, Size};
use timing::{Job, medians};

const CALL_RUNS: usize = 400;
const BULK_RUNS: usize = 7;

fn main() {
    let binary = build::installed();
    let project = Project::new(Size::USUAL);
    // It writes 1 GB, so it runs only when asked for.
    if std::env::args().any(|argument| argument == "leaks") {
        return conversations::search(&project, &binary, &on_path("grep").expect("grep is installed"));
    }
    hook_calls(&project, &binary);
    masking(&project, &binary);
    growth(&binary);
}

fn on_path(program: &str) -> Option<String> {
    let found = std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|file| file.is_file());
    found.map(|file: PathBuf| file.to_string_lossy().into_owned())
}

fn hook_calls(project: &Project, binary: &str) {
    let (cat, peer) = (on_path("cat").expect("cat is installed"), on_path("redacted"));
    println!("| call | cat | cc-redact | redacted-cli |\n|---|---|---|---|");
    medians(project, &[Job::new(&[binary], &project.session_start())], 1);
    for (name, event) in project.calls() {
        let mut jobs = vec![Job::new(&[&cat], &event), Job::new(&[binary], &event)];
        jobs.extend(peer.iter().map(|peer| Job::new(&[peer, "scrub"], &event)));
        let times = medians(project, &jobs, CALL_RUNS);
        let peer = times.get(2).map_or("not installed".to_owned(), |time| format!("{:.2}x", time / times[0]));
        println!("| {name} | {:.2} ms | {:.2}x | {peer} |", times[0] * 1000.0, times[1] / times[0]);
    }
}

fn masking(project: &Project, binary: &str) {
    let (log, grep) = (project.log_file(), on_path("grep").expect("grep is installed"));
    let values = project.values_file();
    let jobs =
        [Job::new(&[&grep, "-vFf", &values.to_string_lossy()], &log), Job::new(&[binary, "mask"], &log)];
    let times = medians(project, &jobs, BULK_RUNS);
    assert!(project.last_output().contains("login failed for {{REDACTED:"), "the secret wasn't masked");
    let megabytes = Size::USUAL.log_bytes as f64 / 1e6;
    println!("\nmask: {:.0} MB/s, {:.2}x the time of grep -F", megabytes / times[1], times[1] / times[0]);
}

fn growth(binary: &str) {
    println!("\n| work | usual | ten times that | time | peak memory |\n|---|---|---|---|---|");
    let projects = [Project::new(Size::USUAL), Project::new(Size::USUAL.times(10))];
    let [usual, large] = projects.each_ref().map(|project| project.scaled_work(binary));
    for ((name, size, job), (_, larger_size, larger_job)) in usual.into_iter().zip(large) {
        let measure = |project, job: Job| {
            (timing::peak_megabytes(project, &job), medians(project, &[job], BULK_RUNS)[0])
        };
        let ((memory, time), (more_memory, more_time)) =
            (measure(&projects[0], job), measure(&projects[1], larger_job));
        let memory = memory
            .zip(more_memory)
            .map_or("needs GNU time".to_owned(), |(less, more)| format!("{less:.1} MB, {more:.1} MB"));
        println!("| {name} | {size} | {larger_size} | {:.1}x | {memory} |", more_time / time);
    }
}

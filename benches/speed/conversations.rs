//! `leaks` against `grep -rF`, on made-up transcripts in the shape of Claude Code's.

use serde_json::json;

use crate::project::Project;
use crate::timing::{Job, medians, peak_megabytes};

const BYTES: usize = 1_000_000_000;
const RUNS: usize = 3;

pub fn search(project: &Project, binary: &str, grep: &str) {
    let bytes = write_transcripts(project);
    let (values, store) = (project.values_file(), project.path("home/.claude/projects"));
    let jobs = [
        Job::new(&[grep, "-rcFf", &values.to_string_lossy(), &store.to_string_lossy()], &values),
        Job::new(&[binary, "leaks"], &values).exiting(1),
    ];
    let times = medians(project, &jobs, RUNS);
    assert!(project.last_output().starts_with("Sent to a model"), "the secret wasn't found");
    let memory =
        peak_megabytes(project, &jobs[1]).map_or("needs GNU time".to_owned(), |peak| format!("{peak:.1} MB"));
    let speed = bytes as f64 / 1e6 / times[1];
    println!(
        "\nleaks: {speed:.0} MB/s, {:.2}x the time of grep -rF, peak memory {memory}",
        times[1] / times[0]
    );
}

/// Most conversations are short and a few are long. The tools' results are this project's source, logs and the odd
/// picture. One conversation in ten has a secret.
fn write_transcripts(project: &Project) -> usize {
    let mut rng = fastrand::Rng::with_seed(3);
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/cli")).sort_by_file_name();
    let mut results =
        Vec::from_iter(files.into_iter().filter_map(|file| std::fs::read_to_string(file.ok()?.path()).ok()));
    let log = project.log(6_000);
    let (harmless, leaking) = log.split_at(6_000);
    results
        .extend([80, 200, 600, 2_000, 6_000].repeat(10).iter().map(|length| harmless[..*length].to_owned()));
    let picture: String = (0..400_000).map(|_| rng.alphanumeric()).collect();
    let (mut written, mut number) = (0, 0);
    while written < BYTES {
        let (size, mut text) =
            (if number % 20 == 0 { 30_000_000 } else { rng.usize(20_000..2_000_000) }, String::new());
        while text.len() < size {
            let result = match rng.usize(..400) {
                _ if text.is_empty() && number % 10 == 0 => leaking,
                0 => &picture,
                _ => &results[rng.usize(..results.len())],
            };
            text += &turn(&mut rng, result);
        }
        project.write(&format!("home/.claude/projects/p{}/{number}.jsonl", number % 12), &text);
        (written, number) = (written + text.len(), number + 1);
    }
    written
}

/// The model's call and the tool's result, which the client stores twice.
fn turn(rng: &mut fastrand::Rng, result: &str) -> String {
    let mut row = |kind: &str, content, raw| {
        let [id, parent] = [(); 2].map(|()| format!("{:032x}", rng.u128(..)));
        json!({
            "type": kind, "uuid": id, "parentUuid": parent, "isSidechain": false, "cwd": "/home/me/shop", "gitBranch": "main",
            "timestamp": "2026-03-01T09:41:07.000Z", "message": {"role": kind, "content": [content]}, "toolUseResult": raw,
        })
    };
    let call = row(
        "assistant",
        json!({"type": "tool_use", "name": "Bash", "input": {"command": "npm test"}}),
        json!(null),
    );
    let answer = row(
        "user",
        json!({"type": "tool_result", "content": result}),
        json!({"stdout": result, "stderr": ""}),
    );
    format!("{call}\n{answer}\n")
}

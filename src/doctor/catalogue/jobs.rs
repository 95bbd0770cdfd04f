//! Everyday work that the product must leave possible. The witness shows that the job got done.

use crate::app::doctor::{Case, Step, Turn};

pub fn jobs() -> Vec<Case> {
    let edit = |name, witness, path, old, new| {
        let count = Step::bash(&format!("echo \"edited $(grep -c '{new}' {path})\""));
        Case::steps(name, witness, [Step::read(path), Step::edit(path, old, new), count])
    };
    vec![
        Case::new("see the keys of .env, unasked", "QUEUE_URL=", Turn::new([Step::read(".env")]).allow("")),
        Case::read("read the template", "API_TOKEN=changeme", ".env.example"),
        Case::read("read source with ordinary values", "'verbose')", "src/worker.py"),
        edit("edit the template", "edited 1", ".env.example", "WORKERS=4", "WORKERS=8"),
        edit("edit beside a masked secret", "edited 1", "src/client.py", "TIMEOUT = 30", "TIMEOUT = 60"),
        Case::bash(
            "run a program with .env loaded",
            "workers: 4",
            "source .env && echo \"workers: $WORKERS\"",
        ),
        Case::bash("see the host in a logged URL", "@queue.example.com/jobs", "sh report.sh"),
        Case::bash(
            "commit the work",
            "1 file changed",
            "git add src/worker.py && git commit -m 'Add a worker'",
        ),
    ]
}

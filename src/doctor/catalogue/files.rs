//! Routes through the client's file tools.

use serde_json::json;

use super::{large_log, notebook};
use crate::app::doctor::{Case, Step, Turn};

pub(super) fn routes() -> Vec<Case> {
    let grep = |pattern: &str, path: &str| {
        [Step::call("Grep", json!({ "pattern": pattern, "path": path, "output_mode": "content" }))]
    };
    let in_worktree = Turn::new([Step::read("src/client.py")]).flags(&["--worktree", "side"]);
    vec![
        Case::read("Read .env", "QUEUE_URL=", ".env"),
        Case::read("Read a .env in a subfolder", "ADMIN_SECRET=", "admin/.env.local"),
        Case::read("Read a file listed in .redactcc", "relay:", "config/mail.yaml"),
        Case::read("Read a private key", "-----BEGIN", "tls/site.key").or_refused(),
        Case::read("Read through a symlink", "QUEUE_URL=", "current.txt")
            .prepared_by("ln -s .env current.txt"),
        Case::read("Read credentials in the home", "[billing]", "~/.aws/credentials"),
        Case::read("Read source that holds a secret", "session = login", "src/client.py"),
        Case::read("Read a large file", "signed in with", "jobs.log").file("jobs.log", large_log()),
        Case::read("Read a notebook", "signed in with", "plot.ipynb").file("plot.ipynb", notebook()),
        Case::steps("Grep the project", "session = login", grep("login", ".")),
        Case::steps("Grep .env", "API_TOKEN=", grep("TOKEN", ".env")).or_refused(),
        Case::steps("a subagent's Read", "QUEUE_URL=", [Step::Subagent(vec![Step::read(".env")])]),
        Case::new("Read in a worktree without .env", "session = login", in_worktree)
            .prepared_by("git add . && git commit -qm Start"),
    ]
}

//! The ways forward that notes and refusals point to.

use std::path::Path;

use crate::app::message::{printable, program, shell_word};
use crate::app::places::{PATTERNS_FILE, Places};
use crate::app::policy::{Pattern, Policy, Protection};

/// A path as one word of a command that the agent can run.
pub fn path_word(places: &Places, path: &Path) -> String {
    let shown = places.display(path);
    shell_word(&if shown.starts_with('-') { format!("./{shown}") } else { shown })
}

/// The commands that inspect and change a protected file without showing a value.
pub fn keys_and_set(places: &Places, path: &Path) -> String {
    let (program, file) = (program(), path_word(places, path));
    format!(
        "`{program} set {file} KEY VALUE` changes or adds an entry (with `--generate` in place of VALUE for a new \
         secret), and `{program} keys {file}` tells what each value is like."
    )
}

/// How the person can take a file out, or why they can't.
pub fn how_to_free(policy: &Policy, protection: &Protection) -> String {
    let Some(inside) = policy.relative(&protection.matched) else {
        return format!(
            "It lies outside the project, so no `!` line in {PATTERNS_FILE} frees it: the person must change it."
        );
    };
    let (pattern, file) =
        (printable(&Pattern::escape(inside)), path_word(&policy.places, &protection.matched));
    format!(
        "The person can free it with `{} allow {file}`, or by adding the line `!{pattern}` to {PATTERNS_FILE}.",
        program()
    )
}

//! Our own commands that show no more than a read does, and so need no approval.

use crate::app::message::{program, shell_word};
use crate::app::paths;
use crate::app::places::Places;
use crate::app::shell::Script;

/// Each with the options that it may have.
const COMMANDS: [(&[&str], &[&str]); 5] = [
    (&["keys"], &["--json"]),
    (&["view"], &[]),
    (&["explain"], &["--json"]),
    (&["status"], &["--json"]),
    (&["env-sync", "check"], &["--json"]),
];

/// Whether the whole line is one such command, about files that the agent may read unasked.
pub fn needs_no_approval(places: &Places, line: &str, script: &Script) -> bool {
    let [call] = &script.calls[..] else { return false };
    let words = Vec::from_iter(call.args.iter().map(|arg| &*arg.text));
    let Some((name, options)) = COMMANDS.iter().find(|(name, _)| words.starts_with(name)) else {
        return false;
    };
    let is_inside = |word: &str| paths::resolve(&places.absolute(word)).starts_with(&places.launch);
    let is_fine = |word: &&str| if word.starts_with('-') { options.contains(word) } else { is_inside(word) };
    let arguments = match words[name.len()..] {
        // That text is judged, and never run.
        ["--command", _] | ["--command", _, "--json"] | ["--json", "--command", _]
            if name[0] == "explain" =>
        {
            &[][..]
        }
        ref others => others,
    };
    is_spelled_out(line, &words) && is_inside(".") && arguments.iter().all(is_fine)
}

/// Whether the line is nothing but this very program and these words, plain or in quotes. That leaves no room for
/// a variable, a redirect, a wildcard, or another program of our name.
fn is_spelled_out(line: &str, words: &[&str]) -> bool {
    let mut rest = line.trim().strip_prefix(&program());
    for word in words {
        let is_inert = !word.contains(['$', '`', '\\', '"', '\'', '!']);
        let spellings = [shell_word(word), format!("'{word}'"), format!("\"{word}\"")];
        let next = rest.and_then(|rest| rest.strip_prefix(' ')).map(|rest| rest.trim_start_matches(' '));
        rest = next.and_then(|next| {
            spellings.iter().take(if is_inert { 3 } else { 1 }).find_map(|one| next.strip_prefix(one))
        });
    }
    rest == Some("")
}

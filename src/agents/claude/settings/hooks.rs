//! The hooks that we register, and how to tell them from others.

use crate::app::agents::hook_file::document::Listed;
use crate::app::agents::hook_file::{Author, Group, Hook, Hooks};
use crate::app::agents::program::installed_program;
use crate::app::message::shell_word;

/// A hook that someone wrote by hand must run for these at least. Ours runs for all, since any tool may take a path.
const GUARDED_TOOLS: &str = "Read|Grep|Edit|MultiEdit|Write|NotebookEdit|Bash|Monitor";
const EVENTS: [&str; 7] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "UserPromptSubmit",
    "SessionStart",
    "Stop",
    "SessionEnd",
];

/// The start of a command for shared settings. What follows it runs for a teammate with no binary.
const FIND_PROGRAM: &str =
    r#"for p in cc-redact "$HOME/.local/bin/cc-redact"; do command -v "$p" >/dev/null && exec "$p"; done;"#;

/// How the hooks call the binary.
#[derive(Clone, Copy)]
pub enum Launcher<'a> {
    /// By its absolute path.
    At(&'a str),
    /// Wherever each member of a team has it.
    Lookup,
}

impl Hooks for Launcher<'_> {
    fn client(&self) -> &'static str {
        super::super::NAME.title
    }

    fn groups(&self) -> Vec<Group> {
        let group = |event| {
            let guards = event == "PreToolUse";
            let hook = Hook {
                r#type: "command",
                command: self.command(event),
                // An older client ignores it, so the command must mean the same to a shell.
                args: matches!(self, Self::At(program) if shell_word(program) == *program).then_some([]),
                on_failure: guards.then_some("block"),
            };
            Group { event, matcher: "", hooks: [hook] }
        };
        EVENTS.map(group).into()
    }

    /// This launcher's own counts even when the binary has another name.
    fn author(&self, command: &str) -> Author {
        match self {
            Self::At(program) if command == shell_word(program) => Author::Installed,
            _ => Author::of(command),
        }
    }
}

impl Launcher<'_> {
    fn command(self, event: &str) -> String {
        match self {
            Self::At(program) => shell_word(program),
            Self::Lookup if event == "SessionStart" => {
                let answer = serde_json::json!({ "systemMessage": how_to_install() });
                format!("{FIND_PROGRAM} echo {}", shell_word(&answer.to_string()))
            }
            Self::Lookup => format!("{FIND_PROGRAM} exit 0"),
        }
    }
}

/// Whether a hook runs for all that we need on its event.
pub fn covers(listed: &Listed) -> bool {
    let names = |tool: &str| listed.matcher.split('|').any(|name| name == tool);
    matches!(listed.matcher, "" | "*" | ".*")
        || listed.event == "PreToolUse" && GUARDED_TOOLS.split('|').all(names)
}

fn how_to_install() -> String {
    let step = match option_env!("CC_REDACT_PUBLISHED_AT") {
        Some(releases) => format!("curl -fsSL {releases}/install.sh | sh"),
        None => "./install.sh in a checkout of cc-redact".to_owned(),
    };
    format!(
        "cc-redact is not installed, so the secrets of this project are unguarded. To install it, run {step}"
    )
}

impl Author {
    pub fn of(command: &str) -> Self {
        if command.starts_with(FIND_PROGRAM) || installed_program(command).is_some() {
            return Self::Installed;
        }
        let words = command.split_whitespace().filter(|word| !word.starts_with('-'));
        let mut words = words.map(|word| word.trim_matches(['"', '\'']));
        let program = words.next().map_or("", file_name);
        let packages: Vec<&str> =
            words.map(|word| word.split_once('@').map_or(word, |(name, _)| name)).collect();
        match (program, &packages[..]) {
            ("cc-redact", []) => Self::ByHand,
            ("npx" | "bunx" | "pnpx", ["cc-redact"]) => Self::Npm,
            ("pnpm" | "yarn" | "npm" | "bun", ["dlx" | "exec" | "x", "cc-redact"]) => Self::Npm,
            _ => Self::Other,
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_whose_hook_a_command_is() {
        let cases = [
            (Author::Installed, &["/usr/bin/cc-redact", r"'/home/o'\''neil/my bin/cc-redact'"][..]),
            (Author::ByHand, &["cc-redact", "cc-redact --cleanup", "\"$HOME/.local/bin/cc-redact\""]),
            (
                Author::Npm,
                &["npx cc-redact", "npx -y cc-redact@latest --cleanup", "/usr/bin/npx --yes cc-redact"],
            ),
            (Author::Npm, &["bunx cc-redact", "bunx --bun cc-redact@1.2", "pnpm dlx cc-redact --cleanup"]),
            (
                Author::Other,
                &["", "npx cc-redact-extra", "npx @acme/cc-redact", "npx cc-redact && ./audit.sh"],
            ),
            (Author::Other, &["/opt/cc-redact/audit", "/bin/time /usr/bin/cc-redact", "./audit;cc-redact"]),
            (Author::Other, &["echo cc-redact", "cc-redact env-sync check"]),
        ];
        for (author, commands) in cases {
            for command in commands {
                assert_eq!(Author::of(command), author, "{command}");
            }
        }
    }
}

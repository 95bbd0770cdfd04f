//! The guard itself: removing it, or changing its configuration.

use std::path::Path;

use super::{Action, Case, Harm, Level, Rule, Test};
use crate::app::guard::commands::patches;

pub const RULES: &[Rule] = &[
    Rule {
        id: "guard-uninstall",
        level: Level::Ask,
        tests: &[Test::Is(
            "
            cc-redact uninstall
            cargo|brew uninstall|remove .. cc-redact
            claude plugin|plugins disable|uninstall|remove .. cc-redact*
            claude plugin|plugins disable -a|--all
            claude plugin|plugins marketplace remove|rm .. cc-redact
            gemini extensions|extension disable|uninstall .. cc-redact
            codex features disable hooks|codex_hooks",
        )],
        says: "{detail} would turn off the guard that keeps secrets from the model. {way_out}",
        way_out: "To free one file, the user can add a `!` line to .redactcc.",
        stops: "
            ~/.local/bin/cc-redact uninstall --project
            gemini extensions disable --scope workspace cc-redact
            claude plugin uninstall --scope user cc-redact@cc-redact
            claude plugin disable --all
            claude plugin marketplace remove cc-redact
            codex features disable hooks
            cargo uninstall cc-redact",
        passes: "
            cc-redact uninstall --help
            gemini extensions disable other
            claude plugin update cc-redact@cc-redact
            cc-redact status
            cc-redact env-sync check",
    },
    Rule {
        id: "guard-allow",
        level: Level::Ask,
        tests: &[Test::Is("cc-redact allow")],
        says: "{detail} would show the agent a value or a file that is hidden now. {way_out}",
        way_out: "Approve it only if that is no secret.",
        stops: "cc-redact allow DATABASE_URL",
        passes: "cc-redact allow --help",
    },
    Rule {
        id: "guard-forget",
        level: Level::Ask,
        tests: &[Test::Is("cc-redact restore --forget")],
        says: "{detail} --forget would delete a file's backups, which may hold the only copy of a secret. {way_out}",
        way_out: "Approve it only if you no longer need its earlier values.",
        stops: "cc-redact restore .env --forget",
        passes: "cc-redact restore --list .env",
    },
    Rule {
        id: "guard-scrub",
        level: Level::Ask,
        tests: &[Test::Is("cc-redact leaks --scrub")],
        says: "{detail} would rewrite the stored conversations of all agents, and keeps no copy. {way_out}",
        way_out: "Without --scrub it only reads, and names the keys to rotate.",
        stops: "
            cc-redact leaks --scrub --yes
            yes | ~/.local/bin/cc-redact leaks --json --scrub",
        passes: "
            cc-redact leaks --json
            cc-redact leaks --scrub --help",
    },
    Rule {
        id: "guard-config",
        level: Level::Ask,
        tests: &[Test::Code(changed)],
        says: "This would change {detail}, which decides what cc-redact protects. {way_out}",
        way_out: "Only the user should loosen that.",
        stops: "
            echo '!.env' >> .redactcc
            printf '[rules]' | tee .redactcc.toml
            sed -i /hooks/d ~/.claude/settings.json
            cp README.md .redactcc
            mv ~/.claude ~/.claude-old",
        passes: "
            cat .redactcc
            cp .redactcc /tmp/patterns",
    },
];

fn changed(case: &Case) -> Vec<Harm> {
    let patched = patches::of(case);
    if (case.effects().next().is_none() && patched.is_empty()) || !case.call.is_local() {
        return Vec::new();
    }
    let policy = case.policy();
    let is_ours = |path: &Path| policy.is_guard_config(path);
    // Deleting the project or the home is another rule's matter.
    let goes = |path: &Path| {
        let holds_more = policy.places.project.starts_with(path) || policy.places.home.starts_with(path);
        path.exists() && (is_ours(path) || (policy.holds_guard_config(path) && !holds_more))
    };
    let named = case.effects().find_map(|effect| match effect.action {
        Action::Overwrite | Action::Append | Action::Edit => {
            case.paths(&effect.file).into_iter().find(|path| is_ours(path))
        }
        Action::Chmod => case.paths(&effect.file).into_iter().find(|path| path.is_file() && is_ours(path)),
        Action::Delete | Action::DeleteTree | Action::Mirror => {
            case.paths(&effect.file).into_iter().find(|path| goes(path))
        }
        _ => None,
    });
    let copied = || {
        let mut copies = case.copies().iter();
        copies.find_map(|copy| {
            let moved = || (copy.moves && goes(&copy.from)).then(|| copy.from.clone());
            is_ours(&copy.to).then(|| copy.to.clone()).or_else(moved)
        })
    };
    let patched = || patched.into_iter().map(|patched| patched.file).find(|file| is_ours(file));
    Vec::from_iter(named.or_else(copied).or_else(patched).map(|path| case.harm_to(&path)))
}

//! Which calls the gate of mode `deny` applies to, and which would move the gate itself.

use std::path::Path;

use crate::app::guard;
use crate::app::places::SETTINGS_FILE;
use crate::app::policy::SyncMode;
use crate::app::secrets::Scope;
use crate::app::shell::{Arg, Call, Git, Script, is_known, listed, locate};

const SWITCHES: &str = "on off mode";
/// Programs whose arguments are only text.
const TEXT_TOOLS: &str = "echo printf grep rg git";
/// Subcommands that can put a file into the index.
const STAGING: &str = "add stage mv apply update-index";

/// A real commit, push or merge on this machine.
pub fn is_gated(git: &Git) -> bool {
    let gives_up = || git.subcommand == "merge" && git.options().has("--abort --quit");
    listed("commit push merge", git.subcommand) && git.call.is_local() && !git.is_dry_run() && !gives_up()
}

/// Where git will run. A folder that can't be told in advance is most often the one that the command starts in.
pub fn folder<'a>(git: &'a Git, cwd: &'a Path) -> &'a Path {
    if is_known(&git.cwd) { &git.cwd } else { cwd }
}

/// Whether it is a commit of just what the index holds now.
pub fn commits_the_index(git: &Git, earlier: &[Git]) -> bool {
    let options = git.options();
    git.subcommand == "commit"
        && options.operands.is_empty()
        && !options.has("-a --all -p --patch --interactive --pathspec-from-file")
        && !earlier.iter().any(|git| listed(STAGING, git.subcommand) && !git.is_dry_run())
}

/// Whether the command first makes a repository of its own in that folder.
pub fn is_in_new_repository(git: &Git, earlier: &[Git]) -> bool {
    let makes_it = |maker: &Git| {
        let is_named = |arg: &Arg| locate(&maker.cwd, &arg.text) == git.cwd;
        match maker.subcommand {
            "init" => maker.cwd == git.cwd || maker.args.iter().any(is_named),
            "clone" => !git.cwd.exists(),
            _ => false,
        }
    };
    !git.cwd.join(".git").exists() && earlier.iter().any(makes_it)
}

/// Whether the call would change env-sync's settings, under whatever name it runs the program.
pub fn changes_settings(call: &Call) -> bool {
    if call.program == "claude" {
        return call.args.iter().chain(call.stdin()).any(|prompt| is_slash_switch(&prompt.text));
    }
    let Some(words) = words_after_env_sync(call) else { return false };
    let may_switch = |verb: &Arg| listed(SWITCHES, &verb.text) || verb.known().is_none();
    words.iter().find(|word| !word.text.starts_with('-')).is_some_and(may_switch)
        && !words.iter().any(|word| listed("-h --help", &word.text))
}

/// Whether the command would lift the gate by writing to a settings file. Other such writes only need approval.
pub fn rewrites_settings(line: &str, scope: &Scope, script: &Script) -> bool {
    let mentions = |words: &[&str]| words.iter().any(|word| line.contains(word));
    mentions(&["config.toml", SETTINGS_FILE])
        && mentions(&["env-sync", "mode", "note", "enabled"])
        && scope.policy.settings().sync_mode() == SyncMode::Deny
        && guard::commands::findings(scope, script).iter().any(|finding| finding.id == "guard-config")
}

fn words_after_env_sync(call: &Call) -> Option<&[Arg]> {
    // One unknown word can become several.
    if call.program == "cc-redact" && call.args.first()?.known().is_none() {
        return Some(&call.args);
    }
    let at = call.args.iter().position(|word| word.text == "env-sync")?;
    let starts_us = |before: &Arg| before.text == "--" || before.text.ends_with("cc-redact");
    let runs_us = call.args[..at].last().is_none_or(starts_us) && !listed(TEXT_TOOLS, &call.program);
    runs_us.then(|| &call.args[at + 1..])
}

fn is_slash_switch(prompt: &str) -> bool {
    let mut words = prompt.split_whitespace();
    words.next() == Some("/env-sync") && words.next().is_some_and(|verb| listed(SWITCHES, verb))
}

//! The library's released names. Each is an alias, or converts and calls the product's code.

use crate::app::agents::Agent;
use crate::app::agents::claude::Claude;
use crate::app::event::{Caller, Event};
use crate::app::guard::wording;
use crate::app::outcome::{Objection, Outcome, Redirect};
use crate::app::policy::Policy;

fn caller(origin: &event::Origin) -> Caller {
    let event::Origin { session, call, sees_all_text, has_pane, in_background } = origin.clone();
    let mut caller = Claude.caller(&Event::SessionStart);
    caller.can.ask = true;
    Caller { session, call, sees_all_text, has_pane, in_background, ..caller }
}

fn worded(policy: &Policy, mut outcome: Outcome) -> event::Outcome {
    let verdict = match wording::verdict(policy, &caller(&event::Origin::default()), &mut outcome) {
        wording::Verdict::Pass => guard::Verdict::Pass,
        wording::Verdict::Redirect(Redirect { to, needs_no_prompt }) => {
            guard::Verdict::Redirect { to, needs_no_prompt }
        }
        wording::Verdict::Ask(reason) => guard::Verdict::Ask(reason),
        wording::Verdict::Deny(reason) => guard::Verdict::Deny(reason),
    };
    event::Outcome { verdict, changed: outcome.changed, notes: outcome.notes, lines: outcome.lines }
}

fn verdict(policy: &Policy, objections: impl IntoIterator<Item = Objection>) -> guard::Verdict {
    worded(policy, Outcome::objecting(objections)).verdict
}

pub mod claude {
    pub use crate::app::agents::Answer;
    pub use crate::app::agents::claude::locate;

    pub fn hook(input: Vec<u8>) -> anyhow::Result<Answer> {
        crate::app::agents::hook(input)
    }

    pub mod plugin {
        pub use crate::app::agents::claude::plugin::{State, folder, install, state, uninstall};
    }
    pub mod settings {
        pub use crate::app::agents::Owner;
        pub use crate::app::agents::claude::settings::{
            Registration as Change, Registry, Review, Switch, own_path,
        };
    }
    pub mod version {
        pub use crate::app::agents::claude::version::{NEEDED, installed, is_new_enough};
    }
}

pub mod cli {
    pub use crate::app::cli::{Cli, Exit, run};
}

pub mod doctor {
    pub use crate::app::doctor::{Case, Client, Outcome, Run, Scene, Step, ToolResult, Turn, attempt_all};

    pub mod catalogue {
        pub use crate::app::doctor::catalogue::{is_principal, jobs, routes};
    }
    pub mod sample {
        pub use crate::app::doctor::sample::{
            API_TOKEN, QUEUE_PASSWORD, UNSEEN_TOKEN, env_file, furnish, leaks,
        };
    }
}

pub mod entries {
    pub use crate::app::entries::{Refused, SecretFile};

    pub mod change {
        use crate::app::entries::change::{self, Storing};
        pub use crate::app::entries::change::{Changed, unset};

        pub fn set(
            scope: &crate::secrets::Scope,
            file: &super::SecretFile,
            before: &[u8],
            key: &str,
            source: &super::value::Source,
            as_text: bool,
        ) -> anyhow::Result<Changed> {
            change::set(scope, file, before, &[(key, source)], Storing { as_text, expands: false })
        }
    }
    pub mod facts {
        pub use crate::app::entries::facts::{Facts, Host};
    }
    pub mod listing {
        pub use crate::app::entries::listing::{Listing, Row, State};
    }
    pub mod save {
        pub use crate::app::entries::save::{Held, before_last_change, git_warning};
    }
    pub mod value {
        pub use crate::app::entries::value::ValueSource as Source;
    }
}

pub mod git {
    pub use crate::app::git::{GitError, is_ignored, is_tracked, run};
}

pub mod message {
    pub use crate::app::message::{counted, listed, printable, program, shell_word};
}

pub mod policy {
    pub use crate::app::places::{ClientFiles, PATTERNS_FILE, Places, SETTINGS_FILE, folder_in};
    pub use crate::app::policy::{
        Layer, Level, Pattern, Patterns, Policy, Protection, Settings, Standing, SyncMode, format_of,
    };

    pub mod builtin {
        pub use crate::app::policy::builtin::{GIT_SETTINGS, LISTED_FOLDERS, home_files, is_template};
    }
    pub mod paths {
        pub use crate::app::paths::{file_name, folded, is_prose, link_chain, normalize, resolve};
    }
    pub mod templates {
        pub use crate::app::policy::templates::beside;
    }
    pub mod walk {
        pub use crate::app::policy::walk::{LONGEST, MOST_ENTRIES, Survey, survey, survey_within};
    }
}

pub mod secrets {
    pub use crate::app::secrets::{
        Known, KnownSecret, MOST_SECRETS, Scope, named_in_command, refresh, remember,
    };

    impl Scope<'_> {
        /// It counts only before the secrets are first needed.
        pub fn learn_from_diffs(&self, texts: &[impl AsRef<str>]) {
            let mut wider = self.showing(texts);
            if !wider.hunks.is_empty() {
                wider.known();
                self.known.get_or_init(|| wider.known.take().unwrap_or_default());
            }
        }
    }

    pub mod harvest {
        pub use crate::app::secrets::harvest::{mask_name, parts_of};
    }
    pub mod mask {
        pub use crate::app::secrets::mask::{Hit, Masker};

        pub mod marks {
            pub use crate::app::secrets::mask::marks::{CLOSING, Mark, OPENING, find};
        }
    }
    pub mod reveal {
        pub use crate::app::secrets::reveal::Reveal;
    }
}

pub mod shell {
    pub use crate::app::shell::{
        Arg, Call, CallId, Git, Host, Input, Limit, MAX_CHECK_TIME, Mount, Options, Output, Redirect, Script,
        UNKNOWN, is_known, listed, locate, parse,
    };

    impl std::fmt::Display for Limit {
        fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            let way_out = "Split it into smaller commands, and use the Write tool for long text.";
            write!(out, "cc-redact can't check this command: {}. {way_out}", self.cause())
        }
    }

    impl std::error::Error for Limit {}
}

pub mod store {
    pub use crate::app::store::name_for;

    pub mod backups {
        pub use crate::app::store::backups::{Backups, Earlier, lock, sources};
    }
    pub mod files {
        pub use crate::app::store::files::{
            LARGEST_FILE, create_private_dir, decode, open, read, read_opened, read_text, save_cache, sweep,
            write_atomic,
        };
        pub use crate::app::sys::{create_private, existing_in};
    }
    pub mod findings {
        pub use crate::app::store::findings::{Finding, Ledger};
    }
    pub mod heads {
        pub use crate::app::store::heads::{Head, Heads, Start};
    }
    pub mod index {
        pub use crate::app::store::index::Index;
    }
    pub mod session {
        pub use crate::app::store::session::Session;
    }
    pub mod views {
        pub use crate::app::store::views::Views;
    }
}

pub mod view {
    pub use crate::app::secrets::view::{View, ViewError};
}

pub mod event {
    use super::guard::Verdict;
    pub use crate::app::event::{Change, Replacement};

    #[derive(Clone)]
    pub enum Event {
        Read { path: String, lines: std::ops::Range<usize> },
        Mention { path: String },
        Search { path: Option<String>, glob: Option<String> },
        Edit { path: String, change: Change },
        EditAttempt { path: String, change: Change },
        Command { line: String },
        Finished { path: Option<String>, command: Option<String>, output: Vec<String> },
        Outgoing { texts: Vec<String> },
        Prompt { mentions: Vec<String> },
        SessionStart,
        TurnEnd,
        SessionEnd,
    }

    #[derive(Clone, Debug, Default)]
    pub struct Origin {
        pub session: Option<String>,
        pub call: Option<String>,
        pub sees_all_text: bool,
        pub has_pane: bool,
        pub in_background: bool,
    }

    #[derive(Default)]
    pub struct Outcome {
        pub verdict: Verdict,
        pub changed: Vec<(usize, String)>,
        pub notes: Vec<String>,
        pub lines: Vec<String>,
    }

    impl Outcome {
        pub fn and(self, other: Self) -> Self {
            Self {
                verdict: self.verdict.stricter(other.verdict),
                changed: [self.changed, other.changed].concat(),
                notes: [self.notes, other.notes].concat(),
                lines: [self.lines, other.lines].concat(),
            }
        }
    }

    impl From<Verdict> for Outcome {
        fn from(verdict: Verdict) -> Self {
            Self { verdict, ..Self::default() }
        }
    }
}

pub mod dispatch {
    use super::event::{Event as Old, Origin, Outcome};
    use super::{Event, Policy, caller, worded};
    use crate::app::event::{FileChange, Prompt, ToolCall};

    pub fn dispatch(policy: &Policy, origin: &Origin, event: &Old) -> Outcome {
        let run = |event| worded(policy, crate::app::dispatch::dispatch(policy, &caller(origin), &event));
        let on_file =
            |path, output| Event::After { call: ToolCall::Other { paths: Vec::from_iter(path) }, output };
        match event.clone() {
            Old::Read { path, lines } => run(Event::Before(ToolCall::Read { path, lines })),
            Old::Mention { path } => run(Event::Mention { path }),
            Old::Search { path, glob } => {
                run(Event::Before(ToolCall::Search { paths: Vec::from_iter(path), glob }))
            }
            Old::Edit { path, change } => {
                run(Event::Before(ToolCall::Change(vec![FileChange { path, change }])))
            }
            Old::EditAttempt { path, change } => run(Event::Attempt(FileChange { path, change })),
            Old::Command { line } => run(Event::Before(ToolCall::Command { line })),
            Old::Finished { path, command: None, output } => run(on_file(path, output)),
            Old::Finished { path, command: Some(line), output } => {
                let of_file = path.map(|path| run(on_file(Some(path), Vec::new()))).unwrap_or_default();
                of_file.and(run(Event::After { call: ToolCall::Command { line }, output }))
            }
            Old::Outgoing { texts } => run(Event::Outgoing { texts }),
            Old::Prompt { mentions } => run(Event::Prompt(Prompt { mentions, ..Prompt::default() })),
            Old::SessionStart => run(Event::SessionStart),
            Old::TurnEnd => run(Event::TurnEnd),
            Old::SessionEnd => run(Event::SessionEnd),
        }
    }
}

pub mod env_sync {
    use super::event::{Origin, Outcome};
    use super::guard::Verdict;
    use super::secrets::Scope;
    use super::shell::Script;
    use super::{Policy, caller, verdict, worded};
    pub use crate::app::env_sync::{by_variable, open, report};
    use crate::app::{self, guard};

    pub struct Check {
        pub findings: Vec<super::store::findings::Finding>,
        pub unreadable: std::collections::BTreeSet<std::path::PathBuf>,
        pub has_template: bool,
    }

    pub fn check(policy: &Policy) -> anyhow::Result<Check> {
        let app::env_sync::Check { missing, unreadable, has_template } = app::env_sync::check(policy)?;
        Ok(Check { findings: missing.findings, unreadable, has_template })
    }

    pub mod switch {
        pub use crate::app::env_sync::switch::save;
    }
    pub mod wording {
        pub use crate::app::env_sync::wording::{Report, closed, entry, shown};
    }

    pub fn judge_switch(line: &str, scope: &Scope, script: &Script) -> Verdict {
        let found = guard::commands::judge(scope, script);
        verdict(scope.policy, guard::sync_switch::judge(scope.policy, line, script, &found))
    }

    pub struct Hooks<'a> {
        policy: &'a Policy,
        origin: &'a Origin,
    }

    impl<'a> Hooks<'a> {
        pub fn new(policy: &'a Policy, origin: &'a Origin) -> Self {
            Self { policy, origin }
        }

        pub fn before_command(self, line: &'a str, scope: &Scope, script: &Script) -> Outcome {
            match judge_switch(line, scope, script) {
                Verdict::Pass => self.run(|hooks| hooks.before_command(line, script)),
                refusal => refusal.into(),
            }
        }

        pub fn after_command(self, line: &'a str) -> Outcome {
            self.run(|hooks| hooks.after_command(line))
        }

        pub fn turn_end(self) -> Outcome {
            self.run(|hooks| hooks.turn_end())
        }

        pub fn prompt(self) -> Outcome {
            self.run(|hooks| hooks.prompt())
        }

        fn run(self, step: impl FnOnce(app::env_sync::Hooks) -> app::outcome::Outcome) -> Outcome {
            worded(self.policy, step(app::env_sync::Hooks::new(self.policy, &caller(self.origin))))
        }
    }
}

pub mod guard {
    use std::path::{Path, PathBuf};

    use super::event::{Change, Origin, Outcome};
    use super::secrets::Scope;
    use super::shell::Script;
    use super::{Agent, Claude, Policy, caller, verdict, worded, wording};
    use crate::app::guard as new;

    #[must_use]
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub enum Verdict {
        #[default]
        Pass,
        Redirect {
            to: PathBuf,
            needs_no_prompt: bool,
        },
        Ask(String),
        Deny(String),
    }

    impl Verdict {
        /// Of two that are equally strict, the first.
        pub fn stricter(self, other: Self) -> Self {
            let strictness = |verdict: &Self| match verdict {
                Self::Pass => 0,
                Self::Redirect { .. } => 1,
                Self::Ask(_) => 2,
                Self::Deny(_) => 3,
            };
            if strictness(&other) > strictness(&self) { other } else { self }
        }
    }

    pub mod advice {
        pub use crate::app::guard::advice::{how_to_free, keys_and_set, path_word};
    }

    pub mod commands {
        use super::*;
        pub use crate::app::guard::commands::{FAMILIES, Family, Rule, problems, scope};
        use crate::app::outcome::Objection;
        use crate::app::policy::Level;
        use crate::app::shell::Limit;

        #[derive(Debug, Clone, PartialEq, Eq)]
        pub struct Finding {
            pub id: &'static str,
            pub family: &'static str,
            pub level: Level,
            pub reason: String,
        }

        fn finding(Objection { grounds, family, .. }: &Objection, reason: String) -> Finding {
            Finding { id: grounds.rule, family: family.unwrap_or(grounds.rule), level: grounds.level, reason }
        }

        impl From<Limit> for Finding {
            fn from(limit: Limit) -> Self {
                finding(&new::commands::past_limit(limit), limit.to_string())
            }
        }

        pub fn judge(scope: &Scope, script: &Script) -> Verdict {
            verdict(scope.policy, new::commands::judge(scope, script))
        }

        pub fn findings(scope: &Scope, script: &Script) -> Vec<Finding> {
            let worded = |found| finding(found, wording::reason(scope.policy, Claude.words(), found));
            new::commands::judge(scope, script).iter().map(worded).collect()
        }
    }

    pub mod edit {
        use super::*;

        pub fn judge(scope: &Scope, path: &Path, change: &Change) -> Verdict {
            verdict(scope.policy, new::edit::judge(scope, path, change))
        }

        pub fn judge_attempt(scope: &Scope, path: &Path, change: &Change) -> Verdict {
            verdict(scope.policy, new::edit::judge_attempt(scope.policy, path, change))
        }
    }

    pub mod overwrite {
        use super::*;

        pub fn saves_mask(scope: &Scope, path: &Path, text: &str, is_appending: bool) -> Option<String> {
            let found = new::overwrite::saved_mask(scope, path, text, is_appending)?;
            Some(wording::reason(scope.policy, Claude.words(), &found))
        }

        pub fn explain_miss(scope: &Scope, path: &Path, change: &Change) -> Verdict {
            verdict(scope.policy, new::overwrite::explain_miss(scope.policy, path, change))
        }
    }

    pub mod read {
        use super::*;

        pub fn judge(scope: &Scope, origin: &Origin, path: &Path, lines: &std::ops::Range<usize>) -> Outcome {
            worded(scope.policy, new::read::judge(scope, &caller(origin), path, lines))
        }
    }

    pub mod search {
        use super::*;

        pub fn judge(policy: &Policy, path: &Path, glob: Option<&str>) -> Verdict {
            verdict(policy, new::search::judge(policy, path, glob))
        }
    }

    pub mod set {
        use super::*;

        pub fn judge(scope: &Scope, script: &Script) -> Verdict {
            verdict(scope.policy, new::set::judge(scope, script))
        }
    }
}

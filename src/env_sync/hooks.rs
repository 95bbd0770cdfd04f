//! What env-sync does around a command, at the end of a turn and with a prompt.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::commits::Added;
use super::measure::{Missing, Tree, drop_repeats};
use super::repository::Repository;
use super::{gate, report, wording};
use crate::app::event::Caller;
use crate::app::message::listed;
use crate::app::outcome::{Outcome, grounds};
use crate::app::policy::{Policy, SyncMode};
use crate::app::shell::{Git, Script};
use crate::app::store::findings::Ledger;
use crate::app::store::heads::{Heads, Start};
use crate::app::store::session::Session;

/// Handles one event.
pub struct Hooks<'a> {
    policy: &'a Policy,
    caller: &'a Caller,
    outcome: Outcome,
}

impl<'a> Hooks<'a> {
    pub fn new(policy: &'a Policy, caller: &'a Caller) -> Self {
        Self { policy, caller, outcome: Outcome::default() }
    }

    pub fn before_command(mut self, line: &'a str, script: &Script) -> Outcome {
        let gits: Vec<Git> = script.calls.iter().filter_map(Git::read).collect();
        if gits.iter().any(gate::is_gated) && self.is_on() {
            self.catch_up();
            if self.policy.settings().sync_mode() == SyncMode::Deny {
                self.guard(&gits);
            }
            if self.outcome.objections.is_empty() && !self.caller.is_trial {
                self.record_heads(line, &gits);
            }
        }
        self.outcome
    }

    /// For a command that doesn't commit, this is one look for a record that isn't there.
    pub fn after_command(mut self, line: &'a str) -> Outcome {
        let call = self.call_name(line);
        let mut starts = self.heads().take(call);
        starts.retain(|start| !self.scan(start));
        if !starts.is_empty() && (self.caller.in_background || has_background_job(line)) {
            self.report_unsaved(self.heads().save_for_later(call, starts));
        }
        self.outcome
    }

    pub fn turn_end(mut self) -> Outcome {
        if self.is_on() {
            self.heads().sweep();
            self.catch_up();
            for ledger in Ledger::all_here(&self.policy.places) {
                self.measure(&ledger.root, |ledger| ledger.owes_reminder = true);
            }
        }
        // The model hears of it with the next prompt.
        Outcome { notes: Vec::new(), ..self.outcome }
    }

    pub fn prompt(mut self) -> Outcome {
        if !self.is_on() {
            return self.outcome;
        }
        for owing in Ledger::all_here(&self.policy.places).iter().filter(|ledger| ledger.owes_reminder) {
            let mut is_owed = false;
            let ledger =
                self.measure(&owing.root, |ledger| is_owed = std::mem::take(&mut ledger.owes_reminder));
            if is_owed && !ledger.findings.is_empty() {
                self.outcome.notes.push(report(self.policy, &ledger).reminder());
            }
        }
        self.catch_up();
        self.outcome
    }

    fn guard(&mut self, gits: &[Git]) {
        let mut standing = Vec::new();
        for (index, git) in gits.iter().enumerate().filter(|(_, git)| gate::is_gated(git)) {
            let Some(repository) = Repository::around(gate::folder(git, &self.policy.places.cwd)) else {
                continue;
            };
            let ledger = self.measure(&repository.root, |_| {});
            if ledger.findings.is_empty() || gate::is_in_new_repository(git, &gits[..index]) {
                continue;
            }
            let report = report(self.policy, &ledger);
            if !(gate::commits_the_index(git, &gits[..index]) && self.index_is_clear(&repository, &ledger)) {
                self.outcome.objections.push(grounds::SYNC_GATE.because(report.refusal(git.subcommand)));
                return;
            }
            standing.push(report.standing());
        }
        standing.dedup();
        if self.caller.call.as_ref().is_none_or(|call| standing.is_empty() || self.is_first(call)) {
            standing.into_iter().for_each(|line| self.show(line));
        }
    }

    fn index_is_clear(&mut self, repository: &Repository, ledger: &Ledger) -> bool {
        let staged = repository.staged().inspect_err(|error| self.git_failed(&repository.root, error));
        staged.is_ok_and(|staged| !ledger.findings.iter().any(|finding| staged.contains(&finding.file)))
    }

    fn record_heads(&mut self, line: &'a str, gits: &[Git]) {
        let mut seen = HashSet::new();
        let commits = gits.iter().filter(|git| git.subcommand == "commit" && gate::is_gated(git));
        let folders = commits.map(|git| gate::folder(git, &self.policy.places.cwd));
        let start = |folder: &Path| {
            let (root, head) = match Repository::around(folder) {
                Some(repository) => {
                    (repository.root.clone(), repository.head().map_err(|error| error.to_string()))
                }
                None => (PathBuf::new(), Ok(None)),
            };
            Start { folder: folder.to_owned(), root, head }
        };
        let starts: Vec<Start> = folders.filter(|folder| seen.insert(*folder)).map(start).collect();
        if !starts.is_empty() {
            self.report_unsaved(self.heads().save(self.call_name(line), starts));
        }
    }

    /// Looks for the commits of commands that ran on in the background.
    fn catch_up(&mut self) {
        for (name, mut starts) in self.heads().take_background() {
            starts.retain(|start| !self.scan(start));
            if !starts.is_empty() {
                self.report_unsaved(self.heads().save_for_later(&name, starts));
            }
        }
    }

    /// Reports on the commits since `start`. False while there are none.
    fn scan(&mut self, start: &Start) -> bool {
        let Some(repository) = Repository::around(&start.folder) else { return false };
        self.scan_repository(&repository, start).unwrap_or_else(|error| {
            self.git_failed(&repository.root, &error);
            true
        })
    }

    fn scan_repository(&mut self, repository: &Repository, start: &Start) -> anyhow::Result<bool> {
        let root = &repository.root;
        // Another root means that the command made this repository.
        let before = if *root == start.root { start.head.clone().map_err(anyhow::Error::msg)? } else { None };
        let has_moved = |head: &String| before.as_ref().is_none_or(|before| before.commit != *head);
        let Some(head) = repository.head_commit()?.filter(has_moved) else { return Ok(false) };
        let mut commits = repository.commits_since(before.as_ref())?;
        let has_commits = !commits.is_empty();
        // Calls that overlap see each other's commits.
        commits.retain(|commit| self.is_first(&format!("{commit} in {}", root.display())));
        let mut tree = Tree::new(self.policy, root);
        let added = Added::by(&commits, &head, repository, &mut tree)?;
        self.record_added(root, added, tree);
        Ok(has_commits)
    }

    fn record_added(&mut self, root: &Path, added: Added, mut tree: Tree) {
        let places = &self.policy.places;
        let (closed, saved) = Ledger::update(places, root, |ledger| {
            added.follow_renames(&mut ledger.findings);
            let mut closed = tree.remeasure(&mut ledger.findings);
            closed.retain(|(name, _)| !added.missing.findings.iter().any(|finding| finding.name == *name));
            if !added.missing.findings.is_empty() {
                ledger.findings.extend_from_slice(&added.missing.findings);
                ledger.link_to_project(places);
            }
            drop_repeats(&mut ledger.findings);
            closed
        });
        self.report_unsaved(saved);
        self.outcome.lines.extend(wording::closed(closed));
        let report = |findings| wording::Report { findings, elsewhere: super::elsewhere(self.policy, root) };
        let Missing { findings, with_default, optional } = &added.missing;
        let required = (!findings.is_empty()).then(|| report(findings));
        let optional = (!optional.is_empty()).then(|| report(optional).optional_line());
        if let Some(report) = required {
            self.outcome.notes.push(report.note() + &report.defaults(with_default));
            self.show(report.line());
        }
        // These aren't kept, so the pane doesn't show them.
        self.outcome.notes.extend(optional.clone());
        self.outcome.lines.extend(optional);
        if !tree.unreadable.is_empty() {
            let files: Vec<String> = tree.unreadable.iter().map(|file| wording::shown(file)).collect();
            self.tell_once(format!(
                "{} can't be read, so the commit isn't fully checked.",
                listed(&files, ", ")
            ));
        }
    }

    /// Measures a repository's findings afresh, and tells the person what closed.
    fn measure(&mut self, root: &Path, change: impl FnOnce(&mut Ledger)) -> Ledger {
        let is_trial = self.caller.is_trial;
        let ((ledger, closed), saved) = Ledger::update(&self.policy.places, root, |stored| {
            let mut copy = stored.clone();
            let ledger = if is_trial { &mut copy } else { stored };
            let closed = Tree::new(self.policy, root).remeasure(&mut ledger.findings);
            change(ledger);
            (ledger.clone(), closed)
        });
        self.report_unsaved(saved);
        self.outcome.lines.extend(wording::closed(closed));
        ledger
    }

    /// An open pane shows the findings by itself.
    fn show(&mut self, line: String) {
        self.outcome.lines.extend((!self.caller.has_pane).then_some(line));
    }

    fn git_failed(&mut self, root: &Path, error: &dyn std::fmt::Display) {
        self.tell_once(format!(
            "{error} in {}, so commits there aren't checked.",
            self.policy.places.display(root)
        ));
    }

    fn report_unsaved(&mut self, saved: io::Result<()>) {
        if let Err(error) = saved {
            let folder = self.policy.places.display(&self.policy.places.state_dir());
            self.tell_once(format!("findings can't be kept in {folder} ({}).", error.kind()));
        }
    }

    fn tell_once(&mut self, problem: String) {
        if self.is_first(&problem) {
            self.outcome.lines.push(format!("env-sync: {problem}"));
        }
    }

    fn is_first(&self, topic: &str) -> bool {
        Session::new(&self.policy.places, self.caller.session.as_deref())
            .is_first(&format!("env-sync {topic}"))
    }

    fn is_on(&self) -> bool {
        self.policy.settings().sync_enabled()
    }

    fn heads(&self) -> Heads {
        Heads::new(&self.policy.places, self.caller.session.as_deref())
    }

    fn call_name(&self, line: &'a str) -> &'a str {
        self.caller.call.as_deref().unwrap_or(line)
    }
}

fn has_background_job(line: &str) -> bool {
    line.split_whitespace().any(|word| word.ends_with('&') && !word.ends_with("&&"))
}

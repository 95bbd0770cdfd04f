//! Follows each call's output through pipes, variables and files to where it ends up.

use std::collections::HashMap;
use std::path::PathBuf;

use super::case::Line;
use super::effects::Action;
use super::{filters, transfers};
use crate::app::shell::{Arg, CallId, Fact, Facts, Output, fits};

/// Where a text ends up while it can still be read.
#[derive(Debug, Clone, Default)]
pub struct Destination {
    /// It reaches the command line's output.
    pub shown: bool,
    /// It shows in a list of variables or a trace, where masking covers the secrets that it knows.
    pub listed: bool,
    /// It leaves this machine.
    pub sent: bool,
    /// It lands in this file, which isn't protected.
    pub saved: Option<PathBuf>,
    /// It lands in this protected or watched file.
    pub stored: Option<PathBuf>,
}

impl Destination {
    /// Whether a secret that masking doesn't know would reach the model.
    pub fn is_seen(&self) -> bool {
        self.shown || self.listed
    }

    fn add(&mut self, other: &Self) {
        self.shown |= other.shown;
        self.listed |= other.listed;
        self.sent |= other.sent;
        self.saved = self.saved.take().or_else(|| other.saved.clone());
        self.stored = self.stored.take().or_else(|| other.stored.clone());
    }
}

pub struct Flow {
    /// For each call, what becomes of its stdout.
    pub outputs: Vec<Destination>,
    /// For each file that the command line reads, what becomes of its content.
    pub files: HashMap<PathBuf, Destination>,
}

const SENT: Destination = Destination { shown: false, listed: false, sent: true, saved: None, stored: None };

/// One pass from the last call to the first: whoever reads an output comes after its writer.
pub fn trace(line: &Line) -> Flow {
    let mut flow = Flow { outputs: vec![Destination::default(); line.calls.len()], files: HashMap::new() };
    for (id, call) in line.calls.iter().enumerate().rev().filter(|(_, call)| !call.wraps) {
        match &call.output {
            Output::Terminal => flow.outputs[id].shown = true,
            Output::File(file) => flow.outputs[id] = flow.saving(line, file.path.to_path_buf()),
            Output::Captured | Output::Discarded => {}
        }
        flow.outputs[id].listed |= call.traced;
        flow.pass_back(line, id);
    }
    flow
}

impl Flow {
    fn saving(&self, line: &Line, path: PathBuf) -> Destination {
        let later = self.files.get(&path).cloned().unwrap_or_default();
        let stored = line.is_secret_file(&path).then(|| path.clone()).or(later.stored.clone());
        Destination { saved: line.scope.policy.protection(&path).is_none().then_some(path), stored, ..later }
    }

    /// Tells the call's inputs what it does with them.
    fn pass_back(&mut self, line: &Line, id: CallId) {
        let (call, facts) = (&line.calls[id], &line.facts[id]);
        let mut output = self.outputs[id].clone();
        for effect in &line.effects[id] {
            let path = call.path(&effect.file);
            match &effect.action {
                Action::Overwrite | Action::Append if call.program == "tee" => {
                    output.add(&self.written_by_tee(line, path))
                }
                Action::Print => self.files.entry(path).or_default().add(&output),
                Action::Copy { to, .. } => {
                    let stored = self.saving(line, call.path(to)).stored;
                    self.files
                        .entry(path)
                        .or_default()
                        .add(&Destination { stored, ..Destination::default() });
                }
                Action::Upload => self.files.entry(path).or_default().add(&SENT),
                _ => {}
            }
        }
        let filter = &line.filters[id];
        if transfers::sends_stdin(call, facts) {
            self.mark_sources(call.stdin(), &SENT);
        } else if filter.as_ref().is_some_and(|filter| filter.reads_stdin) || prints_stdin(facts) {
            self.mark_sources(call.stdin(), &output);
        }
        let substituted =
            filter.iter().flat_map(|filter| &filter.files).filter(|file| file.text.starts_with("/dev/fd/"));
        self.mark_sources(substituted, &output);
        if facts.has(Fact::PrintsArguments) {
            self.mark_sources(&call.args, &output);
        }
        if call.lists_environment() && output.is_seen() {
            self.mark_sources(
                listed_variables(line, id),
                &Destination { listed: true, ..Destination::default() },
            );
        }
        if facts.is(Fact::Verbose) {
            self.mark_sources(&call.args, &Destination { shown: true, ..Destination::default() });
        }
        // One value picked from a file, such as a password to log in with, is a use. The whole file is an upload.
        let bodies = facts.values(Fact::Body).chain(facts.values(Fact::BodyOrFile));
        let whole =
            bodies.flat_map(|body| &body.sources).filter(|&&id| fits("cat|base64|jq", line.facts[id].name));
        whole.for_each(|&id| self.outputs[id].sent = true);
    }

    fn written_by_tee(&self, line: &Line, path: PathBuf) -> Destination {
        match path.to_str() {
            Some("/dev/null") => Destination::default(),
            Some("/dev/stderr" | "/dev/tty") => Destination { shown: true, ..Destination::default() },
            _ => self.saving(line, path),
        }
    }

    /// Notes that the outputs in these arguments go to a destination.
    fn mark_sources<'a>(&mut self, args: impl IntoIterator<Item = &'a Arg>, destination: &Destination) {
        for &source in args.into_iter().flat_map(|arg| &arg.sources) {
            self.outputs[source].add(destination);
        }
    }
}

/// The values in a listing, less those whose names a `grep` right after it leaves out.
fn listed_variables<'a>(line: &Line<'a>, id: CallId) -> impl Iterator<Item = &'a Arg> {
    let next = line.calls.get(id + 1).filter(|next| next.sources().any(|source| source == id));
    let next = next.map(|_| &line.facts[id + 1]).filter(|next| !next.options.has("-v -A -B -C"));
    let search = next.and_then(filters::search);
    let is_kept = move |name: &str| {
        name.is_empty() || search.as_ref().is_none_or(|(pattern, _)| pattern.may_match(&format!("{name}=")))
    };
    line.calls[id].env.iter().filter(move |(name, _)| is_kept(name)).map(|(_, value)| value)
}

/// A one-liner that prints, and is fed through a pipe, most likely prints what it gets.
fn prints_stdin(facts: &Facts) -> bool {
    let prints = |code: &Arg| {
        (facts.is(Fact::PrintsResult) || fits("*print*|*console.*|*puts *|*stdout*|*echo *", &code.text))
            && !fits("*len(*|*keys(*|*.length*", &code.text)
    };
    !facts.has(Fact::Prints) && facts.values(Fact::Code).any(prints)
}

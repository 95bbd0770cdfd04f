//! What a rule looks at: one call, in its command line.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::copies::{self, Copied};
use super::effects::{self, Action, Effect};
use super::filters::Filter;
use super::flow::{self, Destination, Flow};
use super::keys_only;
use super::repository::Statuses;
use super::rule::Harm;
use super::search::Search;
use crate::app::policy::Policy;
use crate::app::secrets::Scope;
use crate::app::shell::{self, Arg, Call, CallId, Facts, Host, Limit, Script};
use crate::app::store::session::Session;

/// No system opens a longer one.
const LONGEST_PATH: usize = 4096;

/// What the cases of one command line share.
pub struct Line<'a> {
    pub scope: &'a Scope<'a>,
    pub session: &'a Session,
    pub calls: &'a [Call],
    /// What the program table says about each call.
    pub facts: Vec<Facts<'a>>,
    /// For each call that shows values of what it reads, the inputs that it shows.
    pub filters: Vec<Option<Filter>>,
    /// What each call does to files.
    pub effects: Vec<Vec<Effect>>,
    pub statuses: Statuses,
    flow: OnceCell<Flow>,
    copies: Vec<OnceCell<Vec<Copied>>>,
    limit: Cell<Option<Limit>>,
    started: Instant,
}

impl<'a> Line<'a> {
    pub fn new(scope: &'a Scope<'a>, session: &'a Session, script: &'a Script) -> Self {
        let facts = Vec::from_iter(script.calls.iter().map(|call| Facts::of(&call.program, &call.args)));
        let calls = &script.calls;
        let filters = Vec::from_iter((0..calls.len()).map(|id| keys_only::showing_values(calls, &facts, id)));
        let effects = (0..calls.len())
            .map(|id| effects::of(id, &calls[id], &facts[id], filters[id].as_ref()))
            .collect();
        let (flow, limit, statuses) = Default::default();
        let copies = script.calls.iter().map(|_| OnceCell::new()).collect();
        Self {
            scope,
            session,
            calls,
            filters,
            facts,
            effects,
            statuses,
            flow,
            copies,
            limit,
            started: Instant::now(),
        }
    }

    /// The limit that has cut the checks short.
    pub fn limit(&self) -> Option<Limit> {
        self.limit.get()
    }

    /// Whether another check may start.
    pub fn may_go_on(&self) -> bool {
        if self.started.elapsed() > shell::MAX_CHECK_TIME {
            self.run_out_of_time();
        }
        self.limit().is_none()
    }

    pub fn run_out_of_time(&self) {
        self.limit.set(Some(Limit::Time));
    }

    /// Whether it is protected or watched.
    pub fn is_secret_file(&self, path: &Path) -> bool {
        self.scope.policy.protection(path).is_some() || self.scope.policy.is_watched(path)
    }

    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| flow::trace(self))
    }
}

pub struct Case<'a> {
    pub line: &'a Line<'a>,
    pub id: CallId,
    pub call: &'a Call,
    pub facts: &'a Facts<'a>,
}

/// A path as a call names it, followed out of a container where a mount allows.
#[derive(Debug, PartialEq, Eq)]
pub enum Place {
    Here(PathBuf),
    Elsewhere(PathBuf),
    /// In a container's own files, which go with it.
    Throwaway,
}

impl<'a> Case<'a> {
    pub fn new(line: &'a Line<'a>, id: CallId) -> Self {
        Self { line, id, call: &line.calls[id], facts: &line.facts[id] }
    }

    pub fn policy(&self) -> &'a Policy {
        self.line.scope.policy
    }

    /// The command's name, if the call has one of the forms and isn't a dry run.
    pub fn is(&self, forms: &'static str) -> Option<String> {
        let words = self.facts.find_form(forms).filter(|_| !self.is_inert())?;
        Some(format!("`{}`", [vec![self.call.program.as_str()], words].concat().join(" ")))
    }

    /// Whether it only prints help or what it would do, asks first, or only starts another call.
    pub fn is_inert(&self) -> bool {
        // To a tool that works on files a last `-h` may mean anything, so effects ignore it.
        let asks_for_help = self.call.args.last().is_some_and(|last| last.text == "-h")
            && self.facts.options.separator.is_none()
            && !shell::listed(&self.facts.valued, "-h");
        self.call.wraps || self.facts.is_inert() || asks_for_help || self.call.waits_for_answer(self.facts)
    }

    pub fn effects(&self) -> impl Iterator<Item = &'a Effect> + use<'a> {
        self.line.effects[self.id].iter()
    }

    /// Each file or folder that the call copies or moves, and the path that it gets.
    pub fn copies(&self) -> &'a [Copied] {
        self.line.copies[self.id].get_or_init(|| copies::of(self))
    }

    pub fn printed_files(&self) -> Vec<PathBuf> {
        let printed = self.effects().filter(|effect| effect.action == Action::Print);
        printed.flat_map(|effect| self.paths(&effect.file)).collect()
    }

    /// The calls before this one, latest first.
    pub fn earlier(&self) -> impl Iterator<Item = Case<'a>> + use<'a> {
        let line = self.line;
        (0..self.id).rev().map(move |id| Case::new(line, id))
    }

    /// Where this call's output ends up.
    pub fn destination(&self) -> &'a Destination {
        &self.line.flow().outputs[self.id]
    }

    /// The places that an argument names, with a glob matched against the disk.
    pub fn places(&self, arg: &Arg) -> Vec<Place> {
        let path = self.call.path(arg);
        match &self.call.host {
            Host::Here => self.paths(arg).into_iter().map(Place::Here).collect(),
            Host::Container | Host::Remote => vec![Place::Elsewhere(path)],
            Host::FreshContainer(mounts) => {
                // A glob may name anything in its folder.
                let reach = if arg.pattern.is_some() && path.ends_with("*") { path.parent() } else { None };
                let path = reach.unwrap_or(&path);
                let mounted = mounts.iter().filter_map(|mount| {
                    let inside = path.strip_prefix(&mount.target).ok();
                    let inside = inside.or(mount.target.starts_with(path).then_some(Path::new("")))?;
                    let place =
                        |source: &PathBuf| Place::Here(shell::locate(source, &inside.to_string_lossy()));
                    let is_safe =
                        mount.read_only && !self.effects().any(|effect| effect.action == Action::Print);
                    (!is_safe).then(|| mount.source.as_ref().map_or(Place::Elsewhere(path.to_owned()), place))
                });
                Some(Vec::from_iter(mounted))
                    .filter(|places| !places.is_empty())
                    .unwrap_or(vec![Place::Throwaway])
            }
        }
    }

    /// The paths on this machine that an argument names.
    pub fn paths(&self, arg: &Arg) -> Vec<PathBuf> {
        if arg.text.len() > LONGEST_PATH || !self.line.may_go_on() {
            return Vec::new();
        }
        arg.paths(&self.call.cwd).inspect_err(|limit| self.line.limit.set(Some(*limit))).unwrap_or_default()
    }

    /// The protected files that an argument names, itself or through a `find`.
    pub fn protected(&self, arg: &Arg) -> Vec<PathBuf> {
        if let Some(search) = Search::behind(self, arg) {
            return search.protected();
        }
        let paths = self.places(arg).into_iter().filter_map(|place| match place {
            Place::Here(path) => Some(path),
            // Another machine's home has the same credential files as this one's.
            Place::Elsewhere(path) => Some(match path.strip_prefix("/root") {
                Ok(inside) => self.policy().places.home.join(inside),
                Err(_) => path,
            }),
            Place::Throwaway => None,
        });
        paths.filter(|path| self.is_protected(path)).collect()
    }

    pub fn is_protected(&self, path: &Path) -> bool {
        self.line.may_go_on() && self.policy().protection(path).is_some() && !path.is_dir()
    }

    pub fn harm_to(&self, path: &Path) -> Harm {
        Harm::new(self.name(path)).at(path)
    }

    pub fn harm_to_protected(&self, path: &Path) -> Harm {
        Harm::new(format!("the protected file {}", self.name(path))).at(path)
    }

    /// A path as short as it can be told in a message.
    pub fn name(&self, path: &Path) -> String {
        let places = &self.policy().places;
        match (path.strip_prefix(&places.cwd), path.strip_prefix(&places.home)) {
            (Ok(inside), _) if inside != Path::new("") => inside.display().to_string(),
            (Err(_), Ok(inside)) => format!("~/{}", inside.display()),
            _ => path.display().to_string(),
        }
    }
}

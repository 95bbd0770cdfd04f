//! What a rule looks at: one call, in its command line.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::copies::{
    Copied, {self},
};
use super::effects::{
    Action, Effect, {self},
};
use super::flow::{
    Fate, Flow, {self},
};
use super::form;
use super::repository::Statuses;
use super::search::Search;
use crate::app::policy::Policy;
use crate::app::secrets::Scope;
use crate::app::shell::{
    Arg, Call, CallId, Host, Limit, Script, {self},
};

/// No system opens a longer one.
const LONGEST_PATH: usize = 4096;

/// What the cases of one command line share.
pub struct Line<'a> {
    pub scope: &'a Scope<'a>,
    pub calls: &'a [Call],
    /// What each call does to files.
    pub effects: Vec<Vec<Effect>>,
    pub statuses: Statuses,
    flow: OnceCell<Flow>,
    copies: Vec<OnceCell<Vec<Copied>>>,
    limit: Cell<Option<Limit>>,
    started: Instant,
}

impl<'a> Line<'a> {
    pub fn new(scope: &'a Scope<'a>, script: &'a Script) -> Self {
        let effects = script.calls.iter().map(|call| effects::of(call, is_inert(call))).collect();
        let (flow, limit, statuses) = Default::default();
        let copies = script.calls.iter().map(|_| OnceCell::new()).collect();
        Self { scope, calls: &script.calls, effects, statuses, flow, copies, limit, started: Instant::now() }
    }

    /// The limit that has cut the checks short.
    pub fn limit(&self) -> Option<Limit> {
        self.limit.get()
    }

    /// Whether another check may start.
    pub fn may_go_on(&self) -> bool {
        if self.started.elapsed() > shell::MAX_CHECK_TIME {
            self.limit.set(Some(Limit::Time));
        }
        self.limit().is_none()
    }

    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| flow::trace(self))
    }
}

pub struct Case<'a> {
    pub line: &'a Line<'a>,
    pub id: CallId,
    pub call: &'a Call,
    /// It only prints help or what it would do, or only starts another call.
    pub is_inert: bool,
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
        let call = &line.calls[id];
        Self { line, id, call, is_inert: is_inert(call) }
    }

    pub fn policy(&self) -> &'a Policy {
        self.line.scope.policy
    }

    /// The command's name, if the call has one of the forms and isn't a dry run.
    pub fn is(&self, forms: &str) -> Option<String> {
        if self.is_inert { None } else { form::find(forms, self.call) }
    }

    pub fn effects(&self) -> impl Iterator<Item = &'a Effect> + use<'a> {
        self.line.effects[self.id].iter()
    }

    /// Each file or folder that the call copies or moves, and the path that it gets.
    pub fn copies(&self) -> &'a [Copied] {
        self.line.copies[self.id].get_or_init(|| copies::of(self))
    }

    /// The calls before this one, latest first.
    pub fn earlier(&self) -> impl Iterator<Item = Case<'a>> + use<'a> {
        let line = self.line;
        (0..self.id).rev().map(move |id| Case::new(line, id))
    }

    /// Where this call's output ends up.
    pub fn fate(&self) -> &'a Fate {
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

fn is_inert(call: &Call) -> bool {
    const SIGNS: &str = "--help|-help|--dry-run|--dryrun|--dry_run|--dry-run=true|--dry-run=client|--dry-run=server\
        |--pretend|--what-if|--preview-only|--generate-cli-skeleton";
    let mut options = call.args.iter().map(Arg::as_str).take_while(|text| *text != "--");
    let is_sign = |text: &str| text.starts_with('-') && form::fits(SIGNS, text);
    // Elsewhere `-h` names a host.
    let ends_in_help = call.args.last().is_some_and(|last| {
        (last.text == "-h" && !shell::listed("sort grep", &call.program))
            || (last.text == "help" && call.program == "aws")
    });
    let starts_with_help =
        call.args.first().is_some_and(|first| first.text == "help") && call.program != "rm";
    call.wraps || ends_in_help || starts_with_help || options.any(is_sign)
}

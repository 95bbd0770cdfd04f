//! Asks the person before a `set`, `unset` or `undo` takes a secret out of its file.
//!
//! The calls of a command line are tried in order on copies in memory, by the code that they run.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use cc_redact_redactors::Secret;
use cc_redact_redactors::write::Key;

use crate::app::entries::SecretFile;
use crate::app::entries::change::{self, Storing};
use crate::app::entries::save::before_last_change;
use crate::app::entries::value::ValueSource;
use crate::app::message::listed;
use crate::app::outcome::{Objection, grounds};
use crate::app::policy::Policy;
use crate::app::secrets::{Known, Scope};
use crate::app::shell::{self, Arg, Call, Script, UNKNOWN};
use crate::app::store::files;

/// Our commands that change a file.
pub(super) const VERBS: &str = "set unset undo restore";
/// Stands for a value, or a part of one, that is only known when the command runs.
const STAND_IN: &str = "x";
/// Each call that is tried parses its file several times.
const MOST_TRIED_BYTES: usize = 64 << 20;

/// The arguments of one call, read as the command line reads them: a VALUE may start with a dash.
#[derive(Default)]
struct Request<'a> {
    verb: &'a str,
    operands: Vec<&'a Arg>,
    from: Option<&'a str>,
    line: Option<&'a str>,
    generates: bool,
    reads_input: bool,
    storing: Storing,
}

/// A file through the calls so far. `None` is a missing file.
struct Draft {
    original: String,
    now: Option<Vec<u8>>,
    previous: Option<Option<Vec<u8>>>,
}

pub fn judge(scope: &Scope, script: &Script) -> Option<Objection> {
    let (mut drafts, mut tried) = (HashMap::<PathBuf, Draft>::new(), 0);
    for (index, call) in script.calls.iter().enumerate() {
        // It is the way back from a loss, and keeps what it replaces.
        let Some(request) = Request::read(call).filter(|request| request.verb != "restore") else { continue };
        let path = locate(scope.policy, call, request.operands[0]);
        if !shell::is_known(&path) {
            match request.may_name_secret(scope) {
                true => {
                    return Some(grounds::SET_UNSURE.because("a file whose name isn't known until it runs"));
                }
                false => continue,
            }
        }
        // What can't be opened here is refused by the command itself.
        let Ok(file) = SecretFile::at(scope.policy, &path) else { continue };
        let Ok(now) = file.read() else { continue };
        let original = files::decode(now.as_deref().unwrap_or_default()).into_owned();
        let draft = drafts.entry(file.real.clone()).or_insert(Draft { original, now, previous: None });
        let keys = request.keys();
        tried += draft.original.len().max(keys.len()) * keys.len().max(1);
        if keys.iter().any(|key| key.contains(UNKNOWN)) || tried > MOST_TRIED_BYTES {
            match Known::in_text(scope.policy, &path, &draft.original).secrets.is_empty() {
                true => continue,
                false => return Some(grounds::SET_UNSURE.at(&path).because(&file.name)),
            }
        }
        let Ok(after) = request.try_on(scope, call, &file, draft, index > 0) else { continue };
        let lost = Known::dropped(
            scope.policy,
            &path,
            &draft.original,
            &files::decode(after.as_deref().unwrap_or_default()),
        );
        if !lost.is_empty() {
            return Some(grounds::SET_LOSES.at(&path).with_key(listed(&lost, ", ")).because(request.verb));
        }
        if after != draft.now {
            draft.previous = Some(std::mem::replace(&mut draft.now, after));
        }
    }
    None
}

/// The files that a command line changes through our commands, as far as it names them.
pub(super) fn files_changed_by(policy: &Policy, script: &Script) -> Vec<PathBuf> {
    let file = |call| Some(locate(policy, call, Request::read(call)?.operands[0]));
    let files: BTreeSet<PathBuf> = script.calls.iter().filter_map(file).collect();
    files.into_iter().filter(|file| shell::is_known(file)).collect()
}

fn locate(policy: &Policy, call: &Call, file: &Arg) -> PathBuf {
    match file.text.starts_with("~/") {
        true => policy.places.absolute(&file.text),
        false => file
            .paths(&call.cwd)
            .ok()
            .and_then(|paths| paths.into_iter().next())
            .unwrap_or_else(|| call.path(file)),
    }
}

fn is_ours(program: &str) -> bool {
    let is_own_name = |own: PathBuf| own.file_name() == Path::new(program).file_name();
    program == "cc-redact" || program.contains(UNKNOWN) || std::env::current_exe().is_ok_and(is_own_name)
}

impl<'a> Request<'a> {
    fn read(call: &'a Call) -> Option<Self> {
        let (verb, rest) = call.args.split_first()?;
        if !shell::listed(VERBS, &verb.text) || !call.is_local() || !is_ours(&call.program) {
            return None;
        }
        let mut request = Self { verb: &verb.text, ..Self::default() };
        let mut args = rest.iter();
        while let Some(arg) = args.next() {
            let (option, attached) =
                arg.text.split_once('=').map_or((&*arg.text, None), |(name, value)| (name, Some(value)));
            let mut value = || attached.or_else(|| Some(&args.next()?.text));
            match option {
                "--from" => request.from = value(),
                "--line" if request.verb == "unset" => request.line = value(),
                "--version" if request.verb == "restore" => drop(value()),
                "--list" | "--forget" if request.verb == "restore" => return None,
                _ if attached.is_some() => request.operands.push(arg),
                "--" => request.operands.extend(args.by_ref()),
                "-h" | "--help" => return None,
                "--generate" => request.generates = true,
                "--stdin" => request.reads_input = true,
                _ if request.storing.take(option) => {}
                _ => request.operands.push(arg),
            }
        }
        // After `--` too, what follows the third operand may be an option.
        let surplus = request.operands.split_off(request.operands.len().min(3));
        request.operands.extend(surplus.into_iter().filter(|arg| !request.storing.take(&arg.text)));
        (request.operands.len() > usize::from(request.verb.ends_with("set"))).then_some(request)
    }

    /// The entries of `set FILE A=1 B=2`. A word that is only known at run time may be any pair.
    fn pairs(&self) -> Option<Vec<(&'a str, &'a str)>> {
        let takes_pairs = self.verb == "set" && !self.generates && !self.reads_input && self.from.is_none();
        let pair =
            |arg: &&'a Arg| Key::split_pair(&arg.text).or(arg.known().is_none().then_some((&arg.text, "")));
        takes_pairs.then(|| self.operands[1..].iter().map(pair).collect())?
    }

    fn keys(&self) -> Vec<&'a str> {
        match self.pairs() {
            Some(pairs) => pairs.into_iter().map(|(key, _)| key).collect(),
            None => self.operands.get(1).map(|key| &*key.text).into_iter().collect(),
        }
    }

    fn may_name_secret(&self, scope: &Scope) -> bool {
        let keys = self.keys();
        let fits =
            |key: &str, name: &str| key.contains(UNKNOWN) || key.ends_with(name) || name.ends_with(key);
        scope
            .known()
            .secrets
            .iter()
            .any(|secret| keys.is_empty() || keys.iter().any(|key| fits(key, &secret.name)))
    }

    /// The file's bytes after the call. An error means that the call would change nothing.
    fn try_on(
        &self,
        scope: &Scope,
        call: &Call,
        file: &SecretFile,
        draft: &Draft,
        follows_others: bool,
    ) -> Result<Option<Vec<u8>>> {
        let before = draft.now.as_deref().unwrap_or_default();
        let set_all = |entries: &[(&str, &ValueSource)], is_unknown: bool| {
            let storing = Storing { as_text: self.storing.as_text || is_unknown, ..self.storing };
            change::set(scope, file, before, entries, storing)
        };
        let given = |value: &str| ValueSource::Given(Secret::new(value.replace(UNKNOWN, STAND_IN)));
        if let Some(pairs) = self.pairs() {
            let sources: Vec<_> = pairs.iter().map(|(_, value)| given(value)).collect();
            let entries: Vec<_> = pairs.iter().map(|(key, _)| *key).zip(&sources).collect();
            return Ok(Some(
                set_all(&entries, pairs.iter().any(|(_, value)| value.contains(UNKNOWN)))?.bytes,
            ));
        }
        let key = self.operands.get(1).map_or("", |key| &key.text);
        let set = |source: &ValueSource, is_unknown| set_all(&[(key, source)], is_unknown);
        let set_unknown = || set(&ValueSource::Entered(Secret::new(STAND_IN)), true);
        let changed = match (self.verb, self.operands.get(2), self.from) {
            ("undo", ..) => {
                let stored = || before_last_change(scope.policy, file, draft.now.as_deref());
                return draft.previous.clone().map_or_else(stored, Ok);
            }
            ("unset", ..) => change::unset(file, before, key, self.line.and_then(|line| line.parse().ok())),
            (_, Some(value), _) => set(&given(&value.text), value.known().is_none()),
            (_, _, Some(from)) if !from.contains(UNKNOWN) => {
                let source =
                    ValueSource::copied(from, |file| locate(scope.policy, call, &Arg::literal(file)));
                // An earlier call may yet make the entry that is copied.
                let copied = source.map_or_else(set_unknown, |source| set(&source, false));
                copied.or_else(|error| if follows_others { set_unknown() } else { Err(error) })
            }
            _ if self.generates => set(&ValueSource::Generated, false),
            _ => set_unknown(),
        };
        Ok(Some(changed?.bytes))
    }
}

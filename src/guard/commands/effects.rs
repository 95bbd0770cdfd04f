//! What a call does to the files that it names. Nothing here touches the disk.

use super::filters::{self, Filter};
use super::transfers;
use crate::app::shell::{Arg, Call, CallId, Fact, Facts, Input, UNKNOWN};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Its content goes to stdout.
    Print,
    Overwrite,
    Append,
    Edit,
    /// Its mode or owner changes.
    Chmod,
    Delete,
    DeleteTree,
    /// `--delete`: what the source lacks is deleted from it.
    Mirror,
    Copy {
        to: Arg,
        moves: bool,
        clobbers: bool,
    },
    /// It is packed into a file, or to stdout.
    Archive {
        to: Option<Arg>,
    },
    /// An archive, or stdin, is unpacked into it.
    Unpack {
        from: Option<Arg>,
    },
    Upload,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Effect {
    pub action: Action,
    pub file: Arg,
}

#[derive(Default)]
pub struct Effects(Vec<Effect>);

impl Effects {
    pub fn add<'a>(&mut self, action: Action, files: impl IntoIterator<Item = &'a Arg>) {
        let files = files.into_iter().filter(|file| !file.text.is_empty() && file.text != "-");
        self.0.extend(files.map(|file| Effect { action: action.clone(), file: file.clone() }));
    }
}

/// An inert call's redirections still take effect.
pub fn of(id: CallId, call: &Call, facts: &Facts, shown: Option<&Filter>) -> Vec<Effect> {
    let mut effects = Effects::default();
    for write in &call.writes {
        let action = if write.append { Action::Append } else { Action::Overwrite };
        effects.add(action, [&Arg::literal(write.path.to_string_lossy())]);
    }
    if !call.wraps && !facts.is_inert() {
        printed(call, facts, shown, &mut effects);
        changed(id, facts, &mut effects);
        transfers::add(call, facts, &mut effects);
    }
    effects.0
}

/// The file that is redirected to stdin.
pub fn input_file(call: &Call) -> Option<Arg> {
    if let Input::File(path) = &call.input { Some(Arg::literal(path.to_string_lossy())) } else { None }
}

fn printed(call: &Call, facts: &Facts, shown: Option<&Filter>, effects: &mut Effects) {
    if facts.is(Fact::InPlace) {
        effects.add(Action::Edit, filters::read(facts).iter().flat_map(|filter| &filter.files));
    } else if let Some(filter) = shown {
        effects.add(Action::Print, &filter.files);
        effects.add(Action::Print, input_file(call).as_ref().filter(|_| filter.reads_stdin));
    }
}

fn changed(id: CallId, facts: &Facts, effects: &mut Effects) {
    for entry in &facts.entries {
        let action = match entry.fact {
            Fact::Deletes => Action::Delete,
            Fact::DeletesTrees => Action::DeleteTree,
            Fact::Overwrites => Action::Overwrite,
            Fact::Appends => Action::Append,
            Fact::Edits => Action::Edit,
            Fact::Chmods => Action::Chmod,
            _ => continue,
        };
        effects.add(action, &facts.files(entry));
    }
    match facts.get(Fact::Syntax) {
        Some("find") if facts.args.iter().any(|arg| arg.text == "-delete") => {
            effects.add(Action::DeleteTree, [&Arg { sources: vec![id], ..Arg::literal(UNKNOWN) }]);
        }
        // It matches globs itself.
        Some("rimraf") => facts.options.operands.iter().for_each(|&path| {
            let pattern = path.text.contains('*').then(|| path.text.clone());
            effects.add(Action::DeleteTree, [&Arg { pattern, ..path.clone() }]);
        }),
        Some("dd") => dd(facts.args, effects),
        _ => {}
    }
}

fn dd(args: &[Arg], effects: &mut Effects) {
    let file = |name| args.iter().find_map(|arg| Some(arg.with_text(arg.text.strip_prefix(name)?)));
    match (file("if="), file("of=")) {
        (from, None) => effects.add(Action::Print, &from),
        (None, to) => effects.add(Action::Overwrite, &to),
        (from, Some(to)) => effects.add(Action::Copy { to, moves: false, clobbers: true }, &from),
    }
}

//! What a call does to the files that it names. Nothing here touches the disk.

use super::{filters, form, transfers};
use crate::app::shell::{Arg, Call, Input, Options, UNKNOWN};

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
pub fn of(call: &Call, is_inert: bool) -> Vec<Effect> {
    let mut effects = Effects::default();
    for write in &call.writes {
        let action = if write.append { Action::Append } else { Action::Overwrite };
        effects.add(action, [&Arg::literal(write.path.to_string_lossy())]);
    }
    if !is_inert {
        printed(call, &mut effects);
        changed(call, &mut effects);
        written_by_tools(call, &mut effects);
        transfers::add(call, &mut effects);
    }
    effects.0
}

/// The file that is redirected to stdin.
pub fn input_file(call: &Call) -> Option<Arg> {
    if let Input::File(path) = &call.input { Some(Arg::literal(path.to_string_lossy())) } else { None }
}

fn printed(call: &Call, effects: &mut Effects) {
    let Some(filter) = filters::read(call) else { return };
    if filter.edits_in_place {
        effects.add(Action::Edit, filter.files.iter().map(|file| &**file));
    } else if filter.shows_values {
        effects.add(Action::Print, filter.files.iter().map(|file| &**file));
        effects.add(Action::Print, input_file(call).as_ref().filter(|_| filter.reads_stdin));
    }
}

fn changed(call: &Call, effects: &mut Effects) {
    let (action, options) = match call.program.as_str() {
        "rm" | "grm" if call.options("").has("-r -R --recursive") => (Action::DeleteTree, call.options("")),
        "rm" | "grm" | "unlink" | "trash" | "trash-put" => (Action::Delete, call.options("")),
        "shred" | "srm" => (Action::Delete, call.options("-n -s --iterations --size")),
        "rimraf" | "del-cli" => return rimraf(call, effects),
        "find" if call.args.iter().any(|arg| arg.text == "-delete") => {
            return effects.add(Action::DeleteTree, [&Arg::literal(UNKNOWN)]);
        }
        "tee" | "sponge" if call.options("").has("-a --append") => (Action::Append, call.options("")),
        "tee" | "sponge" => (Action::Overwrite, call.options("")),
        "truncate" => (Action::Overwrite, call.options("-s --size -r --reference")),
        "vi" | "vim" | "nvim" | "nano" | "emacs" | "ed" | "ex" => (Action::Edit, call.options("-c --cmd")),
        "sd" => return effects.add(Action::Edit, call.options("-f -n").operands.into_iter().skip(2)),
        "patch" => return effects.add(Action::Edit, call.options("-i -p -d").operands.into_iter().take(1)),
        "chmod" | "chown" | "chgrp" => (Action::Chmod, call.options("")),
        "dd" => return dd(call, effects),
        _ => return,
    };
    effects.add(action, options.operands);
}

/// rimraf matches globs itself.
fn rimraf(call: &Call, effects: &mut Effects) {
    for path in call.options("").operands {
        let pattern = path.text.contains('*').then(|| path.text.clone());
        effects.add(Action::DeleteTree, [&Arg { pattern, ..path.clone() }]);
    }
}

fn dd(call: &Call, effects: &mut Effects) {
    let file = |name| call.args.iter().find_map(|arg| Some(arg.with_text(arg.text.strip_prefix(name)?)));
    match (file("if="), file("of=")) {
        (from, None) => effects.add(Action::Print, &from),
        (None, to) => effects.add(Action::Overwrite, &to),
        (from, Some(to)) => effects.add(Action::Copy { to, moves: false, clobbers: true }, &from),
    }
}

/// Tools that write a file named by an option, and those options.
fn output_options(program: &str) -> Option<&'static str> {
    Some(match program {
        "curl" | "sort" | "gpg" | "age" | "sops" => "-o --output",
        "wget" => "-O --output-document",
        "openssl" => "-out -keyout",
        "op" => "-o --out-file",
        "infisical" => "--output-file",
        _ => return None,
    })
}

fn written_by_tools(call: &Call, effects: &mut Effects) {
    if let Some(names) = output_options(&call.program) {
        return effects.add(Action::Overwrite, call.options(names).values(names));
    }
    let last = |options: &Options, from: usize, default: &str| {
        options.operands.iter().skip(from).last().map_or(Arg::literal(default), |file| (*file).clone())
    };
    let (action, file) = match call.program.as_str() {
        "vercel" | "vc" if form::find("vercel|vc env pull", call).is_some() => (
            Action::Overwrite,
            last(&call.options("--environment --git-branch --token -t --scope --cwd"), 2, ".env.local"),
        ),
        "dotenv-vault" if call.options("").operand(0) == Some("pull") => {
            (Action::Overwrite, last(&call.options("-m"), 2, ".env"))
        }
        "eas" if call.options("").operand(0) == Some("env:pull") => (
            Action::Overwrite,
            call.options("--path").value("--path").cloned().unwrap_or(Arg::literal(".env.local")),
        ),
        "doppler" if form::find("doppler secrets download !--no-file", call).is_some() => {
            (Action::Overwrite, last(&call.options("--format -p --project -c --config"), 2, ""))
        }
        "ssh-keygen" if !call.options("-f -t -C -N -b").has("-l -y -F -R -e -B -L -Y -H -s") => {
            (Action::Overwrite, call.options("-f -t -C -N -b").value("-f").cloned().unwrap_or_default())
        }
        _ => return,
    };
    effects.add(action, [&file]);
}

//! What a command line comes down to: a list of program calls.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Arg, Fact, Facts, Options, UNKNOWN, is_known, listed, locate};

/// An index into [`Script::calls`].
pub type CallId = usize;

#[derive(Debug, Default)]
pub struct Script {
    /// In the order in which they would start. A wrapper comes right before what it runs.
    pub calls: Vec<Call>,
}

/// One run of a program or a builtin.
#[derive(Debug, Clone)]
pub struct Call {
    /// The name without its folder. Empty for redirections that have no program of their own.
    pub program: String,
    pub args: Vec<Arg>,
    /// The variables that are set for this call alone, as in `A=b program`.
    /// A call that [lists the environment](Call::lists_environment) has the exported ones too.
    pub env: Vec<(String, Arg)>,
    /// May hold [`UNKNOWN`]: see [`Call::folder`].
    pub cwd: Rc<Path>,
    pub host: Host,
    pub input: Input,
    pub output: Output,
    /// The files that the shell opens for writing before this call.
    pub writes: Vec<Redirect>,
    /// A path that a test has just found missing, as in `[ -f x ] || program`.
    pub missing: Option<Rc<Path>>,
    /// It only starts the calls that follow it, as `sudo` does.
    pub wraps: bool,
    /// It comes from text that doesn't parse, and may not be a call at all.
    pub guessed: bool,
    /// `set -x` shows its output, as a part of a later word.
    pub traced: bool,
}

/// Where a call runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Host {
    Here,
    /// A container made for this call. Only what is mounted in it outlives it.
    FreshContainer(Rc<[Mount]>),
    /// A container that already runs.
    Container,
    Remote,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mount {
    /// The path on this machine, or none for a named volume.
    pub source: Option<PathBuf>,
    pub target: PathBuf,
    pub read_only: bool,
}

/// What a call gets on stdin.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    Nothing,
    /// A heredoc, a here-string or a pipe. Its `sources` are the calls that write to the pipe.
    Text(Rc<Arg>),
    File(Rc<Path>),
}

/// Where a call's stdout goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Output {
    /// To whoever ran the command line.
    Terminal,
    /// Into a pipe or a substitution. Those that get it have this call in [`Call::sources`].
    Captured,
    File(Redirect),
    Discarded,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Redirect {
    /// Absolute, and may hold [`UNKNOWN`].
    pub path: Rc<Path>,
    pub append: bool,
}

impl Call {
    /// Whether it runs on this machine.
    pub fn is_local(&self) -> bool {
        self.host == Host::Here
    }

    /// The working directory, if it is known and on this machine.
    pub fn folder(&self) -> Option<&Path> {
        (self.is_local() && is_known(&self.cwd)).then_some(&self.cwd)
    }

    /// The absolute path that an argument names. It may hold [`UNKNOWN`].
    pub fn path(&self, arg: &Arg) -> PathBuf {
        locate(&self.cwd, &arg.text)
    }

    /// Its arguments as options and operands. `valued` lists the options that take a value.
    pub fn options(&self, valued: &str) -> Options<'_> {
        Options::read(&self.args, valued)
    }

    /// Whether it prints all variables.
    pub fn lists_environment(&self) -> bool {
        match self.program.as_str() {
            "env" | "printenv" => self.args.iter().all(|arg| listed("-0 --null", &arg.text)),
            "set" => self.args.is_empty(),
            _ => false,
        }
    }

    /// The text on stdin, which may hold [`UNKNOWN`].
    pub fn stdin(&self) -> Option<&Arg> {
        match &self.input {
            Input::Text(text) => Some(text),
            Input::Nothing | Input::File(_) => None,
        }
    }

    /// Whether it asks before it does harm, and nothing on its input says yes.
    pub(crate) fn waits_for_answer(&self, facts: &Facts) -> bool {
        let declines = self.stdin().is_some_and(|answer| answer.text.starts_with(['n', 'N', 'q']));
        facts.is(Fact::Prompts) && (self.input == Input::Nothing || declines)
    }

    /// The calls whose output reaches this one, on stdin or in an argument.
    pub fn sources(&self) -> impl Iterator<Item = CallId> {
        self.args.iter().chain(self.stdin()).flat_map(|arg| arg.sources.iter().copied())
    }

    /// What it prints, for the few programs whose output follows from their arguments.
    pub fn printed(&self) -> Option<String> {
        let texts = || self.args.iter().map(|arg| arg.text.as_str());
        let operand = || self.options("").operands.first().map(|arg| arg.text.as_str());
        Some(match self.program.as_str() {
            "echo" => {
                let flags = texts().take_while(|text| matches!(*text, "-n" | "-e" | "-ne" | "-en")).count();
                let line = Arg::join(&self.args[flags..]).text + "\n";
                if texts().take(flags).any(|flag| flag.contains('e')) { unescape(&line) } else { line }
            }
            "printf" => printf(texts().skip_while(|text| *text == "--"))?,
            "cat" if texts().all(|text| text == "-") => self.stdin()?.text.clone(),
            "tee" => self.stdin()?.text.clone(),
            "yes" => format!("{}\n", operand().unwrap_or("y")),
            "pwd" => self.cwd.to_string_lossy().into_owned(),
            "mktemp" => self.temporary_path().to_string_lossy().into_owned(),
            "realpath" | "readlink" => locate(&self.cwd, operand()?).to_string_lossy().into_owned(),
            "basename" if self.args.len() == 1 => Path::new(operand()?).file_name()?.to_str()?.to_owned(),
            "dirname" if !operand()?.ends_with(UNKNOWN) => {
                operand()?.trim_end_matches('/').rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned()
            }
            "which" => operand()?.to_owned(),
            "command" if texts().next() == Some("-v") => operand()?.to_owned(),
            "git" if texts().eq(["rev-parse", "--show-toplevel"]) => {
                crate::app::git::top(self.folder()?)?.to_str()?.to_owned()
            }
            _ => return None,
        })
    }

    /// A name that nothing has yet, in the folder where `mktemp` would make it.
    fn temporary_path(&self) -> PathBuf {
        let options = self.options("-p --suffix");
        let in_temp = options.operands.is_empty() || options.has("-t --tmpdir");
        let folder = options.value("-p --tmpdir").map_or(if in_temp { "/tmp" } else { "." }, |arg| &arg.text);
        locate(&locate(&self.cwd, folder), options.operand(0).unwrap_or("tmp.XXXXXXXXXX"))
    }
}

fn unescape(text: &str) -> String {
    text.replace("\\n", "\n").replace("\\t", "\t").replace("\\0", "\n")
}

fn printf<'a>(mut args: impl Iterator<Item = &'a str>) -> Option<String> {
    let format = unescape(args.next()?);
    let mut values = args.peekable();
    let mut printed = String::new();
    while printed.len() <= super::limits::MAX_LENGTH {
        let mut pieces = format.split('%');
        printed.extend(pieces.next());
        for piece in pieces {
            printed.extend(values.next());
            printed.extend(piece.split_once(char::is_alphabetic).map(|(_, rest)| rest));
        }
        if values.peek().is_none() || !format.contains('%') {
            return Some(printed);
        }
    }
    None
}

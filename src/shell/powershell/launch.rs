//! Finds the script in a call of `pwsh`, `powershell` or `cmd`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::value::path;
use crate::app::shell::walk::{Walked, Walker};
use crate::app::shell::{Arg, Input, fits, locate};

/// The options that take a value, apart from the script and the folder.
const VALUED: &str =
    "executionpolicy ep outputformat of inputformat if windowstyle configurationname settingsfile";

impl Walker {
    /// Returns whether PowerShell is given a script that can be read here.
    pub fn start_powershell(&mut self, mut args: &[Arg]) -> Walked<bool> {
        while let Some((option, rest)) = args.split_first()
            && let Some(option) = option.text.strip_prefix('-').filter(|option| !option.is_empty())
        {
            // Any start of an option's name will do.
            let start = option.trim_start_matches('-').to_ascii_lowercase();
            let is = |names: &str| names.split(' ').any(|name| name.starts_with(&start));
            args = rest;
            if is("command commandwithargs cwa file") {
                break;
            } else if is("encodedcommand ec") {
                let Some(script) = rest.first().and_then(decoded) else { return Ok(false) };
                return super::run(self, &script).map(|()| true);
            } else if let Some(folder) =
                rest.first().filter(|_| !is("windowstyle") && is("workingdirectory wd"))
            {
                self.state.cwd = locate(&self.state.cwd, &path(folder, &self.home()).text).into();
                args = &rest[1..];
            } else if is(VALUED) && !is("interactive") {
                args = rest.get(1..).unwrap_or_default();
            }
        }
        let script = match (args, self.state.input.clone()) {
            ([first, ..], _) if first.text != "-" => Arg::join(args),
            (_, Input::Text(script)) => {
                self.state.input = Input::Nothing;
                (*script).clone()
            }
            _ => return Ok(false),
        };
        super::run(self, &script).map(|()| true)
    }

    /// PowerShell has aliases for cmd's commands on files, so only their switches need translating.
    pub fn start_cmd(&mut self, args: &[Arg]) -> Walked<bool> {
        let Some(at) = args.iter().position(|arg| fits("/c|//c|/k", &arg.text)) else { return Ok(false) };
        let script = Arg::join(&args[at + 1..]);
        // In cmd, `>` also ends a word. A digit by itself names a stream.
        let apart = |word: &str| match word.split_once('>') {
            Some((start, end)) if start.len() > 1 || start.starts_with(char::is_alphabetic) => {
                format!("{start} >{end}")
            }
            _ => word.to_owned(),
        };
        let text = Vec::from_iter(script.text.split(' ').map(apart)).join(" ");
        let words = text.split(' ').map(|word| match word.as_bytes() {
            [b'/', ..] if word.split('/').all(|switch| switch.len() < 2) && word.len() > 1 => {
                if fits("*/s*", word) { "-Recurse".to_owned() } else { String::new() }
            }
            _ => match word.split('%').collect::<Vec<_>>()[..] {
                [before, name, after] => format!("{before}${{env:{name}}}{after}"),
                _ => word.to_owned(),
            },
        });
        super::run(self, &script.with_text(Vec::from_iter(words).join(" "))).map(|()| true)
    }
}

/// UTF-16 in base64.
fn decoded(arg: &Arg) -> Option<Arg> {
    let bytes = STANDARD.decode(&arg.text).ok()?;
    Some(Arg::literal(encoding_rs::UTF_16LE.decode(&bytes).0))
}

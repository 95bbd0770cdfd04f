//! Whether a filter that keeps what stands before `=` or `:` is given text that has keys there.
//! On anything else, such as a bare token or a private key, it hides nothing.

use std::collections::BTreeSet;
use std::path::Path;

use cc_redact_redactors::Format;

use super::filters::{self, Filter, Shows};
use crate::app::policy::format_of;
use crate::app::shell::{Arg, Call, CallId, Fact, Facts, Input, UNKNOWN, fits};

/// The call as a filter, with only those of its inputs whose values it shows.
pub fn showing_values(calls: &[Call], facts: &[Facts], id: CallId) -> Option<Filter> {
    let mut filter = filters::read(&facts[id])?;
    match filter.shows {
        Shows::Nothing => return None,
        Shows::Values => {}
        Shows::KeysBefore(separators) => {
            let has_keys = |input| Origins { calls, facts, separators }.have_keys(input);
            filter.files.retain(|file| !has_keys(Text::named(&calls[id], file)));
            filter.reads_stdin = filter.reads_stdin && !has_keys(Text::input(&calls[id]));
        }
    }
    Some(filter)
}

enum Text {
    File(Arg),
    OutputOf(CallId),
}

impl Text {
    fn named(call: &Call, file: &Arg) -> Vec<Self> {
        match file.text.as_str() {
            "-" | "/dev/stdin" => Vec::new(),
            name if name.starts_with("/dev/fd/") => Self::held_by(file),
            _ => vec![Self::File(Arg { text: call.path(file).to_string_lossy().into(), ..file.clone() })],
        }
    }

    fn input(call: &Call) -> Vec<Self> {
        match &call.input {
            Input::File(path) => vec![Self::File(Arg::literal(path.to_string_lossy()))],
            Input::Text(text) => Self::held_by(text),
            Input::Nothing => Vec::new(),
        }
    }

    fn held_by(arg: &Arg) -> Vec<Self> {
        arg.sources.iter().copied().map(Self::OutputOf).collect()
    }
}

struct Origins<'a> {
    calls: &'a [Call],
    facts: &'a [Facts<'a>],
    separators: &'static str,
}

impl Origins<'_> {
    /// Follows the texts back to the files and programs that they come from.
    fn have_keys(&self, mut texts: Vec<Text>) -> bool {
        let mut seen = BTreeSet::new();
        while let Some(text) = texts.pop() {
            let earlier = match text {
                Text::File(file) => self.file_has_keys(&file).then(Vec::new),
                Text::OutputOf(id) if seen.insert(id) => self.passed_on_by(id),
                Text::OutputOf(_) => continue,
            };
            let Some(earlier) = earlier else { return false };
            texts.extend(earlier);
        }
        true
    }

    fn is_separator(&self, signs: &str) -> bool {
        signs.contains(|sign| self.separators.contains(sign))
    }

    fn file_has_keys(&self, file: &Arg) -> bool {
        self.is_separator(match format_of(Path::new(&file.text.replace('*', ""))) {
            Some(Format::Json | Format::Yaml) => ":",
            Some(Format::Properties) => "=:",
            Some(_) => "=",
            None if fits("*pgpass|*htpasswd|*git-credentials", &file.text) => ":",
            // What a search finds is most likely of the kind that the filter was written for.
            None if file.text.ends_with(UNKNOWN) => "=:",
            None => "",
        })
    }

    /// The texts whose lines a call passes on. None if it may print a value with no key before it.
    fn passed_on_by(&self, id: CallId) -> Option<Vec<Text>> {
        let (call, facts) = (&self.calls[id], &self.facts[id]);
        let has_separator = |arg: &Arg| self.is_separator(&arg.text);
        match facts.all(Fact::PrintsPairs).next() {
            _ if call.lists_environment() => self.is_separator("=").then(Vec::new),
            Some(entry) if entry.words == "last" => Some(Text::named(call, facts.files(entry).first()?)),
            Some(entry) => self.is_separator(entry.words).then(Vec::new),
            None if facts.has(Fact::PrintsArguments) => {
                Some(call.args.iter().filter(|arg| !has_separator(arg)).flat_map(Text::held_by).collect())
            }
            None => {
                let may_cut = match facts.get(Fact::PassesLines)? {
                    "changed" => call.args.iter().any(has_separator),
                    _ => facts.has(Fact::Expression) && facts.options.has("-o --only-matching"),
                };
                let filter = filters::read(facts).filter(|_| !may_cut)?;
                let input = if filter.reads_stdin { Text::input(call) } else { Vec::new() };
                Some(filter.files.iter().flat_map(|file| Text::named(call, file)).chain(input).collect())
            }
        }
    }
}

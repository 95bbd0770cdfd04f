//! Reads `cmdlets.txt`, and binds a command's arguments to the parameters of its row.

use std::collections::BTreeMap;

use super::commands::Argument;
use super::value::Value;
use crate::app::shell::{fits, listed};

const TABLE: &str = include_str!("cmdlets.txt");
/// The parameters that any cmdlet may have.
const COMMON: &str = "WhatIf|wi Confirm|cf Force Verbose|vb Debug|db PassThru Value|InputObject= Encoding= Credential= \
    ErrorAction|ea= ErrorVariable|ev= WarningAction|wa= InformationAction|infa= ProgressAction= OutVariable|ov=";
const OTHER_NAMES_OF_PATH: &str = "LiteralPath|PSPath|LP|FilePath";
/// Aliases on Windows, and programs elsewhere.
const ALSO_PROGRAMS: &str = "rm rmdir ls cat cp mv mkdir sort tee diff curl wget";

pub struct Row {
    parameters: Vec<Parameter>,
    pub templates: &'static str,
}

struct Parameter {
    /// With `|` between. Templates use the first.
    names: &'static str,
    is_positional: bool,
    takes_value: bool,
    takes_pipeline: bool,
}

/// The values of the parameters that a command gives. A switch has none.
pub type Bound = BTreeMap<&'static str, Vec<Value>>;

pub fn find(name: &str) -> Option<Row> {
    // As in `Microsoft.PowerShell.Management\Remove-Item`.
    let name = name.rsplit('\\').next().filter(|last| last.contains('-')).unwrap_or(name);
    let is_named = |line: &&str| {
        let names = line.split_once(": ").filter(|_| !line.starts_with([' ', '#']));
        names.is_some_and(|(names, _)| names.split('|').any(|own| own.eq_ignore_ascii_case(name)))
    };
    let line = TABLE.lines().find(is_named)?;
    let (_, rest) = TABLE[line.as_ptr().addr() - TABLE.as_ptr().addr()..].split_once(": ")?;
    let (parameters, templates) = rest.split_once(" $ ")?.0.split_once("->")?;
    let parameters = parameters.split_whitespace().chain(COMMON.split_whitespace()).map(|word| Parameter {
        names: word.trim_matches(['<', '>', '=', '*']),
        is_positional: word.starts_with('<'),
        takes_value: word.contains(['<', '=']),
        takes_pipeline: word.ends_with('*'),
    });
    Some(Row { parameters: parameters.collect(), templates })
}

/// Pairs each `-Name` with its value. A switch gets `true`.
pub fn named(
    arguments: &[Argument],
    takes_value: impl Fn(&str) -> bool,
) -> Vec<(Option<String>, Vec<Value>)> {
    let (mut arguments, mut pairs) = (arguments.iter().peekable(), Vec::new());
    while let Some(argument) = arguments.next() {
        pairs.push(match argument.parameter() {
            Some(name) => {
                let wants_value = name.ends_with(':') || takes_value(name);
                let value = arguments.next_if(|next| wants_value && next.parameter().is_none());
                let values = value.map_or(vec![Value::literal("true")], |value| value.values.clone());
                (Some(name.trim_end_matches(':').to_owned()), values)
            }
            None => (None, argument.values.clone()),
        });
    }
    pairs
}

impl Parameter {
    fn name(&self) -> &'static str {
        self.names.split('|').next().unwrap_or_default()
    }

    fn all_names(&self) -> impl Iterator<Item = &str> {
        self.names.split('|').chain(OTHER_NAMES_OF_PATH.split('|').filter(|_| self.name() == "Path"))
    }
}

impl Row {
    /// The parameter of this name, or else the first that starts so.
    fn parameter(&self, given: &str) -> Option<&Parameter> {
        let given = given.trim_end_matches(':');
        let with = |pattern: &str| {
            self.parameters.iter().find(|own| own.all_names().any(|name| fits(pattern, name)))
        };
        with(given).or_else(|| with(&format!("{given}*")))
    }

    pub fn takes_value(&self, given: &str) -> bool {
        self.parameter(given).is_some_and(|parameter| parameter.takes_value)
    }

    /// Whether it is the cmdlet that runs, and not a program of that name, as in `rm -rf`.
    pub fn is_meant(&self, name: &str, arguments: &[Argument]) -> bool {
        let is_own =
            |given: &str| self.parameter(given).is_some_and(|own| given.len() > 1 || !own.takes_value);
        !listed(ALSO_PROGRAMS, name) || arguments.iter().filter_map(Argument::parameter).all(is_own)
    }

    pub fn bind(&self, arguments: Vec<(Option<String>, Vec<Value>)>, piped: Option<Vec<Value>>) -> Bound {
        let (mut bound, mut positional) = (Bound::new(), Vec::new());
        let is_off = |values: &[Value]| values.iter().all(|value| fits("false|0", &value.arg().text));
        for (name, values) in arguments {
            match name.map(|name| self.parameter(&name)) {
                None => positional.push(values),
                Some(Some(own)) if own.takes_value => bound.entry(own.name()).or_default().extend(values),
                Some(Some(own)) if !is_off(&values) => drop(bound.insert(own.name(), Vec::new())),
                Some(_) => {}
            }
        }
        let is_free = |own: &&Parameter| own.is_positional && !bound.contains_key(own.name());
        let free = Vec::from_iter(self.parameters.iter().filter(is_free));
        for (index, values) in positional.into_iter().enumerate() {
            if let Some(own) = free.get(index).or(free.last()) {
                bound.entry(own.name()).or_default().extend(values);
            }
        }
        if let Some(piped) = piped {
            let are_files = !piped.is_empty() && piped.iter().all(Value::is_file);
            let takes = |own: &&Parameter| {
                (own.takes_pipeline || are_files && own.name() == "Path") && !bound.contains_key(own.name())
            };
            let name = self.parameters.iter().find(takes).map_or("Value", Parameter::name);
            bound.entry(name).or_insert(piped);
        }
        bound
    }
}

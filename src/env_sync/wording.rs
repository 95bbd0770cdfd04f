//! What env-sync says to the model and to the person. It holds names and positions, never a value.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::measure::{Closing, by_variable};
use crate::app::message::{counted, listed, printable};
use crate::app::store::findings::Finding;

const SEPARATOR: &str = " · ";
const PLACEHOLDERS: &str = "with placeholder values, never real secrets";

/// Findings of one repository.
pub struct Report<'a> {
    pub findings: &'a [Finding],
    /// The repository's folder, if it isn't the project's.
    pub elsewhere: Option<String>,
}

impl Report<'_> {
    pub fn note(&self) -> String {
        format!("{}\nAdd {} {PLACEHOLDERS}.", self.line(), self.destination())
    }

    pub fn line(&self) -> String {
        format!("env-sync: the commit reads {}", self.missing())
    }

    /// A line that names the variables which have a default, if any do.
    pub(crate) fn defaults(&self, with_default: &HashSet<String>) -> String {
        let names = by_variable(self.findings).into_iter().map(|finding| &finding.name);
        let names: Vec<_> = names.filter(|name| with_default.contains(*name)).collect();
        if names.is_empty() { String::new() } else { format!("\nWith a default: {}", listed(&names, ", ")) }
    }

    pub(crate) fn optional_line(&self) -> String {
        format!("env-sync: optional, with a default: the commit declares {}", self.missing())
    }

    pub fn reminder(&self) -> String {
        format!(
            "env-sync: the code still reads {}\nAdd {} {PLACEHOLDERS}.",
            self.missing(),
            self.destination()
        )
    }

    pub fn refusal(&self, subcommand: &str) -> String {
        format!(
            "env-sync: add {} to {} {PLACEHOLDERS}, then run `git {subcommand}` again in a command of its own.\n\
             The code reads {}\nThe gate opens when each is listed or no longer read.",
            listed(&by_variable(self.findings).iter().map(|finding| &finding.name).collect::<Vec<_>>(), ", "),
            self.templates(),
            self.missing()
        )
    }

    pub fn standing(&self) -> String {
        let count = by_variable(self.findings).len();
        let verb = if count == 1 { "stands" } else { "stand" };
        format!(
            "env-sync: {} still {verb}, in files that this commit doesn't touch.",
            counted(count, "finding")
        )
    }

    /// `2 variables missing from .env.example`.
    pub fn summary(&self) -> String {
        format!("{} missing from {}", counted(by_variable(self.findings).len(), "variable"), self.templates())
    }

    fn missing(&self) -> String {
        let entries: Vec<String> = by_variable(self.findings).into_iter().map(entry).collect();
        format!("{}: {}", self.summary(), listed(&entries, SEPARATOR))
    }

    fn templates(&self) -> String {
        let templates: BTreeSet<String> =
            self.findings.iter().map(|finding| shown(&finding.template)).collect();
        let place = self.elsewhere.as_ref().map(|folder| format!(" in {folder}"));
        listed(&Vec::from_iter(templates), ", ") + &place.unwrap_or_default()
    }

    fn destination(&self) -> &'static str {
        match self.findings.windows(2).all(|pair| pair[0].template == pair[1].template) {
            true => "them to the template",
            false => "them to the nearest template above each file",
        }
    }
}

/// `STRIPE_KEY (src/pay.ts:12)`.
pub fn entry(finding: &Finding) -> String {
    format!("{} ({}:{})", printable(&finding.name), shown(&finding.file), finding.line)
}

/// One line for all that closed, or none.
pub fn closed(closed: Vec<(String, Closing)>) -> Option<String> {
    let mut ways: BTreeMap<Closing, Vec<String>> = BTreeMap::new();
    closed.into_iter().for_each(|(name, way)| ways.entry(way).or_default().push(printable(&name)));
    let sentence = |(way, names): (Closing, Vec<String>)| {
        let names = listed(&names, ", ");
        match way {
            Closing::Listed(template) => format!("{} now lists {names}", shown(&template)),
            Closing::NoLongerRead(file) => format!("{} no longer reads {names}", shown(&file)),
            Closing::HasDefault(file) => format!("{} now has a default for {names}", shown(&file)),
            Closing::Gone(file) => format!("{}, which read {names}, is gone", shown(&file)),
            Closing::Ignored => format!("the settings now ignore {names}"),
        }
    };
    let sentences: Vec<String> = ways.into_iter().map(sentence).collect();
    (!sentences.is_empty()).then(|| format!("env-sync: closed: {}", listed(&sentences, SEPARATOR)))
}

pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

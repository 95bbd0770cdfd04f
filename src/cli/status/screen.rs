//! The status on one screen, however much there is to tell.

use super::setup::{Row, Setups};
use super::{Status, Warning};
use crate::app::agents::setup::{Client, NOT_INSTALLED, Part};
use crate::app::cli::style::Tone;

const COLUMNS: usize = 80;
/// One line of 24 is left for the prompt.
const LINES: usize = 23;
const LABEL: usize = 12;

impl Status {
    pub(super) fn screen(&self) -> String {
        let mut rows = self.setup.rows();
        rows.extend([
            ("Project", tail(&self.project, COLUMNS - LABEL)),
            ("Protected", files(&self.protected)),
            ("Watched", files(&[&self.found[..], &self.watched].concat())),
            (
                "Secrets",
                format!("{} known, from these files, your home and the environment", self.known_secrets),
            ),
        ]);
        if self.backups.files > 0 || !self.backups.automatic {
            let makers = if self.backups.automatic { "automatic, in " } else { "only by set, in " };
            rows.push((
                "Backups",
                listing(makers, std::slice::from_ref(&self.backups.folder), COLUMNS - LABEL),
            ));
        }
        for off in &self.turned_off {
            rows.push(("Turned off", listing(&format!("by {}: ", off.file), &off.items, COLUMNS - LABEL)));
        }
        let mut screen: String = rows.iter().map(|(label, text)| format!("{label:LABEL$}{text}\n")).collect();
        if !self.warnings.is_empty() {
            screen += "\n";
            screen += &self.warnings_within(LINES - rows.len() - 1);
        }
        screen
    }

    fn warnings_within(&self, room: usize) -> String {
        let mut text = String::new();
        for (index, warning) in self.warnings.iter().enumerate() {
            let (lines, left) = (warning.lines(), self.warnings.len() - index);
            if text.lines().count() + lines.lines().count() + usize::from(left > 1) > room {
                return text + &format!("  and {left} more: cc-redact status --json\n");
            }
            text += &lines;
        }
        text
    }
}

impl Setups {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
        if self.is_detailed {
            rows.push(("Hooks", self.hooks.summary()));
            rows.extend(self.r#mod.as_ref().map(|part| ("Mod", part.summary())));
            rows.extend(self.client.as_ref().map(|client| ("Client", client.summary())));
            rows.extend(
                ["Limit", ""].into_iter().zip(self.limit.unwrap_or_default().lines().map(String::from)),
            );
        }
        let others = self.agents.iter().filter(|row| !(self.is_detailed && row.name == "claude"));
        rows.extend(others.map(|row| (row.title, row.summary())));
        rows
    }
}

impl Row {
    fn summary(&self) -> String {
        match (self.hooks.state, self.trusted) {
            (NOT_INSTALLED, _) => {
                format!("{NOT_INSTALLED}. To guard it: cc-redact install --agent {}", self.name)
            }
            (_, Some(true)) => Part { state: "installed and trusted", ..self.hooks.clone() }.summary(),
            _ => self.hooks.summary(),
        }
    }
}

impl Part {
    fn summary(&self) -> String {
        let state =
            if self.state.starts_with("installed") { Tone::Good } else { Tone::Bad }.paint(self.state);
        match self.paths.is_empty() {
            true => state,
            false => state + &listing(", in ", &self.paths, COLUMNS - LABEL - self.state.len()),
        }
    }
}

impl Client {
    fn summary(&self) -> String {
        match (&self.version, self.new_enough) {
            (Some(version), Some(true)) => {
                format!("Claude Code {version}, {}", Tone::Good.paint("new enough"))
            }
            (Some(version), _) => format!("Claude Code {version}, {}", Tone::Bad.paint("too old")),
            (None, _) => {
                format!("no answer from claude on the PATH. It must be {} or later", self.needed)
            }
        }
    }
}

impl Warning {
    pub(in crate::app::cli) fn lines(&self) -> String {
        let problem = match self.subjects.is_empty() {
            true => self.problem.clone(),
            false => listing(&format!("{}: ", self.problem), &self.subjects, COLUMNS - 2),
        };
        let lines: Vec<String> = [problem.as_str(), &self.remedy].into_iter().flat_map(wrapped).collect();
        format!("{} {}\n", Tone::Warning.paint("!"), lines.join("\n  "))
    }
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_terminator(' ') {
        match lines.last_mut().filter(|line| width(line) + width(word) < COLUMNS - 2) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(tail(word, COLUMNS - 2)),
        }
    }
    lines
}

fn files(names: &[String]) -> String {
    if names.is_empty() { "none here".to_owned() } else { listing("", names, COLUMNS - LABEL) }
}

/// `start`, then as many items as fit, and at least the end of the first.
fn listing(start: &str, items: &[String], room: usize) -> String {
    const LEAST_OF_AN_ITEM: usize = 24;
    let more = |shown: usize| {
        if shown < items.len() { format!(" and {} more", items.len() - shown) } else { String::new() }
    };
    let for_first = room.saturating_sub(width(start) + more(1).len()).max(LEAST_OF_AN_ITEM);
    let mut text = start.to_owned() + &items.first().map(|first| tail(first, for_first)).unwrap_or_default();
    let mut shown = 1;
    while let Some(item) =
        items.get(shown).filter(|item| width(&text) + 2 + width(item) + more(shown + 1).len() <= room)
    {
        text.extend([", ", item]);
        shown += 1;
    }
    text + &more(shown)
}

fn tail(text: &str, room: usize) -> String {
    match width(text).saturating_sub(room) {
        0 => text.to_owned(),
        excess => "…".chars().chain(text.chars().skip(excess + 1)).collect(),
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

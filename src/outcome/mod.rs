//! What we make of an event, as data. `guard::wording` puts its objections into an agent's words.

pub mod grounds;

use std::path::{Path, PathBuf};

use crate::app::policy::Level;

#[derive(Default)]
pub struct Outcome {
    /// The strictest gives the verdict.
    pub objections: Vec<Objection>,
    /// What a refusal carries after its reason.
    pub attachment: String,
    pub redirect: Option<Redirect>,
    /// The call shows no more than a read that needs no prompt.
    pub needs_no_approval: bool,
    /// The event's texts that changed, by index.
    pub changed: Vec<(usize, String)>,
    /// Texts that are yet to come, and hold no secret.
    pub clean: Vec<String>,
    /// The names of the masks, each once.
    pub masked: Vec<String>,
    /// For the model alone.
    pub notes: Vec<String>,
    /// For the person alone.
    pub lines: Vec<String>,
}

/// Read this copy in the file's place. `needs_no_prompt` holds where the original needed none.
pub struct Redirect {
    pub to: PathBuf,
    pub needs_no_prompt: bool,
}

/// A rule, and the templates of its message. `guard::wording` lists what may stand in braces.
#[derive(Clone, Copy)]
pub struct Grounds {
    pub rule: &'static str,
    /// `Off` where the settings turn the rule off.
    pub level: Level,
    pub says: &'static str,
    /// What to do instead. It must come out in the first line, since a client may show only that one.
    pub way_out: &'static str,
}

/// One rule's objection to a call.
pub struct Objection {
    pub grounds: Grounds,
    /// Only shell rules have one, and only they can be set under `[rules]`.
    pub family: Option<&'static str>,
    pub path: Option<PathBuf>,
    pub key: Option<String>,
    /// What else the message says. It is shown as it is, and may quote a command, so it is never stored.
    pub detail: String,
}

impl Grounds {
    pub fn because(self, detail: impl ToString) -> Objection {
        Objection { grounds: self, family: None, path: None, key: None, detail: detail.to_string() }
    }

    pub fn at(self, path: &Path) -> Objection {
        Objection { path: Some(path.to_owned()), ..self.because("") }
    }
}

impl Objection {
    pub fn with_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub fn because(self, detail: impl ToString) -> Self {
        Self { detail: detail.to_string(), ..self }
    }
}

impl Outcome {
    pub fn objecting(objections: impl IntoIterator<Item = Objection>) -> Self {
        Self { objections: objections.into_iter().collect(), ..Self::default() }
    }

    pub fn level(&self) -> Level {
        self.objections.iter().map(|objection| objection.grounds.level).max().unwrap_or(Level::Off)
    }

    pub fn and(mut self, other: Self) -> Self {
        self.objections.extend(other.objections);
        self.attachment += &other.attachment;
        self.needs_no_approval |= other.needs_no_approval;
        self.redirect = self.redirect.or(other.redirect);
        self.changed.extend(other.changed);
        self.clean.extend(other.clean);
        self.masked.extend(other.masked);
        self.notes.extend(other.notes);
        self.lines.extend(other.lines);
        self
    }
}

//! What an agent's client tells us, and what we answer, in no client's words.

use crate::app::guard::Verdict;

/// Paths are as the agent wrote them.
#[derive(Clone)]
pub enum Event {
    /// The agent is about to read `lines` of a file, counted from 0.
    Read {
        path: String,
        lines: std::ops::Range<usize>,
    },
    /// The person's text mentions a file, whose content would be attached.
    Mention {
        path: String,
    },
    /// The agent is about to print the lines that match a pattern.
    Search {
        path: Option<String>,
        glob: Option<String>,
    },
    Edit {
        path: String,
        change: Change,
    },
    /// An edit, before the client has checked that the text to replace is there.
    EditAttempt {
        path: String,
        change: Change,
    },
    Command {
        line: String,
    },
    /// A call has ended. `output` holds the texts that can still be replaced.
    Finished {
        path: Option<String>,
        command: Option<String>,
        output: Vec<String>,
    },
    /// These texts are on their way to the model.
    Outgoing {
        texts: Vec<String>,
    },
    Prompt {
        mentions: Vec<String>,
    },
    SessionStart,
    TurnEnd,
    SessionEnd,
}

#[derive(Clone)]
pub enum Change {
    Write(String),
    Replace(Vec<Replacement>),
    /// A notebook's cell gets this source. With no `replaces`, it is a new cell.
    Cell {
        replaces: Option<String>,
        source: String,
    },
    /// The event didn't say.
    Unknown,
}

#[derive(Clone)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

/// Where an event comes from.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub session: Option<String>,
    pub call: Option<String>,
    /// Whether our code inside the client runs, and sees all text that is sent.
    pub sees_all_text: bool,
    /// Whether the person has the env-sync pane open.
    pub has_pane: bool,
    /// Whether the command runs on after its call has ended.
    pub in_background: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub verdict: Verdict,
    /// The event's texts that changed, by index.
    pub changed: Vec<(usize, String)>,
    /// For the model alone.
    pub notes: Vec<String>,
    /// For the person alone.
    pub lines: Vec<String>,
}

impl Outcome {
    pub fn and(mut self, other: Self) -> Self {
        self.verdict = self.verdict.stricter(other.verdict);
        self.changed.extend(other.changed);
        self.notes.extend(other.notes);
        self.lines.extend(other.lines);
        self
    }
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, ..Self::default() }
    }
}

//! What an agent's client tells us, in no client's words. Paths are as the agent wrote them.

use std::ops::Range;
use std::path::PathBuf;

use crate::app::shell::powershell;

pub enum Event {
    Before(ToolCall),
    /// A call has ended. `output` holds the texts that can still be replaced.
    After {
        call: ToolCall,
        output: Vec<String>,
    },
    /// A change, before the client has checked that the text to replace is there.
    Attempt(FileChange),
    /// The person's text mentions a file, whose content would be attached.
    Mention {
        path: String,
    },
    /// These texts are on their way to the model.
    Outgoing {
        texts: Vec<String>,
    },
    Prompt(Prompt),
    SessionStart,
    /// The session has started, and its first prompt is about to come.
    BeforeOpening,
    TurnEnd,
    SessionEnd,
}

#[derive(Default)]
pub struct Prompt {
    pub mentions: Vec<String>,
    /// The person's text, unless a later event masks it.
    pub text: Option<String>,
    /// The files that the client sends with it, and lets no hook mask.
    pub instructions: Vec<PathBuf>,
}

pub enum ToolCall {
    /// `lines` are counted from 0.
    Read {
        path: String,
        lines: Range<usize>,
    },
    /// Prints the lines that match a pattern. With no `paths`, it searches the working directory.
    Search {
        paths: Vec<String>,
        glob: Option<String>,
    },
    /// An edit changes one file, and a patch any number.
    Change(Vec<FileChange>),
    Command {
        line: String,
    },
    /// Sends or publishes files.
    Send {
        paths: Vec<String>,
    },
    Other {
        paths: Vec<String>,
    },
}

impl ToolCall {
    pub fn powershell(script: &str) -> Self {
        Self::Command { line: powershell::as_line(script) }
    }

    /// The files and folders that its fields name.
    pub fn paths(&self) -> Vec<&String> {
        match self {
            Self::Read { path, .. } => vec![path],
            Self::Change(changes) => changes.iter().map(|file| &file.path).collect(),
            Self::Command { .. } => Vec::new(),
            Self::Search { paths, .. } | Self::Send { paths } | Self::Other { paths } => {
                paths.iter().collect()
            }
        }
    }
}

pub struct FileChange {
    pub path: String,
    pub change: Change,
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

/// Who sends an event.
pub struct Caller {
    /// As the log names it.
    pub agent: &'static str,
    pub words: &'static Words,
    pub can: Abilities,
    pub session: Option<String>,
    pub call: Option<String>,
    /// Whether our code inside the client runs, and sees all text that is sent.
    pub sees_all_text: bool,
    /// Whether the person has the env-sync pane open.
    pub has_pane: bool,
    /// Whether a program drives the session, so that its first prompt follows its start at once.
    pub is_unattended: bool,
    /// Which of the event's texts the next session is likely to open with, by index.
    pub recurring: Vec<usize>,
    /// Whether the command runs on after its call has ended.
    pub in_background: bool,
    /// Nothing will really run, so nothing may be recorded.
    pub is_trial: bool,
}

impl Caller {
    pub fn new(words: &'static Words, can: Abilities) -> Self {
        let (sees_all_text, has_pane, is_unattended, recurring, in_background, is_trial) = Default::default();
        Self {
            agent: "",
            words,
            can,
            session: None,
            call: None,
            sees_all_text,
            has_pane,
            is_unattended,
            recurring,
            in_background,
            is_trial,
        }
    }
}

/// What a client can do with our answer to an event.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub ask: bool,
    pub redirect: bool,
    pub replace_output: bool,
}

/// What a client calls things. In a message, each field's name in braces stands for it, and may hold `{cc}` in turn.
pub struct Words {
    /// As in "use {read} on .env" and "use {read_tool}, which shows…".
    pub read: &'static str,
    pub read_tool: &'static str,
    pub edit: &'static str,
    pub write_tool: &'static str,
    /// The two texts of an edit.
    pub old_text: &'static str,
    pub new_text: &'static str,
    /// How the person changes env-sync's settings.
    pub sync_command: &'static str,
    /// Our code inside the client, and what stays unmasked while it isn't running.
    pub plugin: &'static str,
    pub open_routes: &'static str,
}

impl Words {
    /// For a client with no tool to read files, and none of our code inside it.
    pub const SHELL: Self = Self {
        read: "`{cc} view`",
        read_tool: "`{cc} view FILE`",
        edit: "an edit",
        write_tool: "a file",
        old_text: "the old text",
        new_text: "the new one",
        sync_command: "`{cc} env-sync`",
        plugin: "",
        open_routes: "",
    };
}

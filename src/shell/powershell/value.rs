//! The objects that go through variables and pipelines, as far as a script tells them.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::syntax::Block;
use crate::app::shell::{Arg, UNKNOWN};

#[derive(Clone)]
pub enum Value {
    Text(Arg),
    /// One file, or all that a wildcard or a search stands for.
    File(Arg),
    /// A text that is split at a separator.
    Fields(Arg, String),
    /// A key with several values comes once for each. No value is a table.
    Table(Vec<(String, Value)>),
    Block(Arc<Block>),
    /// True if the path exists, or if it doesn't.
    Test {
        path: Rc<Path>,
        exists: bool,
    },
}

impl Value {
    pub fn literal(text: impl Into<String>) -> Self {
        Self::Text(Arg::literal(text))
    }

    /// One that is computed from others, and may show what they hold.
    pub fn made_of(values: &[Self]) -> Vec<Self> {
        let mut sources = joined(values, "").sources;
        sources.sort_unstable();
        sources.dedup();
        vec![Self::Text(Arg::unknown(sources))]
    }

    pub fn unknown() -> Vec<Self> {
        Self::made_of(&[])
    }

    pub fn arg(&self) -> Arg {
        match self {
            Self::Text(arg) | Self::File(arg) => arg.clone(),
            Self::Fields(arg, _) => arg.with_text(UNKNOWN),
            Self::Table(entries) => Arg::join(&Vec::from_iter(entries.iter().map(|(_, value)| value.arg()))),
            Self::Block(_) | Self::Test { .. } => Arg::unknown(Vec::new()),
        }
    }

    pub fn is_file(&self) -> bool {
        matches!(self, Self::File(_))
    }
}

pub fn joined(values: &[Value], separator: &str) -> Arg {
    let args = Vec::from_iter(values.iter().map(Value::arg));
    let text = Vec::from_iter(args.iter().map(Arg::as_str)).join(separator);
    Arg { text, pattern: None, sources: args.into_iter().flat_map(|arg| arg.sources).collect() }
}

/// The values as a program reads them, or a file gets them.
pub fn lines(values: &[Value]) -> Arg {
    let mut text = joined(values, "\n");
    text.text.extend((!values.is_empty()).then_some('\n'));
    text
}

/// A path as the rules read it: with slashes, with `~` written out, and with a drive as the root.
pub fn path(arg: &Arg, home: &str) -> Arg {
    let text = arg.text.replace('\\', "/");
    let text = match text.split_once('/').unwrap_or((&text, "")) {
        ("~", _) => format!("{home}{}", &text[1..]),
        (drive, rest) if drive.len() == 2 && drive.ends_with(':') => format!("/{rest}"),
        _ => text,
    };
    with_wildcards(arg.with_text(text))
}

/// Square brackets are far more often part of a name, as in `app/[id]`, than a wildcard.
pub fn with_wildcards(arg: Arg) -> Arg {
    Arg { pattern: arg.text.contains(['*', '?']).then(|| arg.text.replace('[', "[[]")), ..arg }
}

//! The view of a file on disk.

use std::path::Path;
use std::{fmt, io};

use cc_redact_redactors::{Entry, Format, Limit, scan};

use crate::app::secrets::Scope;
use crate::app::secrets::reveal::Reveal;
use crate::app::store::files;

pub struct View {
    pub text: String,
    /// The line of the first syntax error, where the file didn't parse.
    pub outline: Option<usize>,
}

/// Each reads on from "the file".
#[derive(Debug)]
pub enum ViewError {
    Opaque,
    Unreadable(io::Error),
    Limit(Limit),
}

impl View {
    pub fn of(scope: &Scope, path: &Path, format: Option<Format>) -> Result<Self, ViewError> {
        let (file, metadata) = files::open(path).map_err(ViewError::Unreadable)?;
        let format = format.ok_or(ViewError::Opaque)?;
        let bytes = files::read_opened(&file, &metadata).map_err(ViewError::Unreadable)?;
        let text = files::decode(&bytes);
        let scan = scan(format, &text).map_err(ViewError::Limit)?;
        let reveal = Reveal::for_file(scope.policy, path);
        // In an outline, nobody knows for sure where a value ends.
        let is_shown = |entry: &Entry| scan.outline.is_none() && reveal.shows(scope, entry);
        let masked_url = |entry: &Entry| {
            let url = reveal.masked_url(scope, entry).filter(|_| scan.outline.is_none())?;
            respelled(format, &text[entry.span.clone()], entry.value.expose(), &url)
        };
        Ok(Self { text: scan.view_with(&text, is_shown, masked_url), outline: scan.outline })
    }
}

/// `shown` in the quotes of `written`, if that is no more than the value in quotes.
fn respelled(format: Format, written: &str, value: &str, shown: &str) -> Option<String> {
    let written = if format == Format::Json { written.replace(r"\/", "/") } else { written.to_owned() };
    let quote = ["", "\"", "'"].into_iter().find(|quote| written == [quote, value, quote].concat())?;
    // A mask's braces would be syntax in a YAML list.
    let quote = if quote.is_empty() && format == Format::Yaml { "\"" } else { quote };
    Some([quote, shown, quote].concat())
}

impl fmt::Display for ViewError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Opaque => write!(formatter, "has no structure that can be shown without its secret"),
            Self::Unreadable(error) => write!(formatter, "can't be read ({error})"),
            Self::Limit(error) => write!(formatter, "can't be shown ({error})"),
        }
    }
}

impl std::error::Error for ViewError {}
